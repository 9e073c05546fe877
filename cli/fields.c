#include "fields.h"

#include "files.h"
#include "text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_SHOWN = 40,       /* bytes of a wrong value */
    MAX_SOURCE_NAME = 200 /* in a compiler's message */
};

outcome refuse_type(const node *place, const char *wanted) {
    const json_t *value = place->value;
    EXPECT(value != NULL, place, "this key is missing; it takes %s", wanted);
    char shown[MAX_SHOWN + 1] = "";
    if (json_is_real(value))
        snprintf(shown, sizeof shown, "%.15g", json_real_value(value));
    else if (json_dumpb(value, shown, MAX_SHOWN, JSON_ENCODE_ANY) > MAX_SHOWN)
        snprintf(shown, sizeof shown, "%s",
                 json_is_array(value)    ? "a list"
                 : json_is_object(value) ? "an object"
                                         : "a text");
    complain_at(place, "expected %s, found %s", wanted, shown);
    return BAD_INPUT;
}

outcome refuse_word(const node *place, const char *what, const char *word, const char *words) {
    const nearest_name nearest = nearest_word(word, words);
    complain_at(place, "unknown %s '%s'; the nearest valid one is '%s' (of: %s)", what, word,
                nearest.name, words);
    return BAD_INPUT;
}

outcome expect_object(const node *place) {
    return json_is_object(place->value) ? DONE : refuse_type(place, "an object");
}

outcome expect_keys(const node *place, const char *keys) {
    TRY(expect_object(place));
    EACH_KEY(key, place) {
        const node entry = member(place, key);
        if (find_word(key, keys) < 0 && strcmp(key, "comment") != 0)
            return refuse_word(&entry, "key", key, keys);
    }
    return DONE;
}

outcome get_text(const char **text, const node *place) {
    *text = json_string_value(place->value);
    return *text != NULL ? DONE : refuse_type(place, "a text");
}

outcome get_real(double *value, const node *place) {
    *value = json_number_value(place->value);
    return json_is_number(place->value) ? DONE : refuse_type(place, "a number");
}

bool is_whole(const json_t *value) {
    const double real = json_real_value(value);
    return json_is_integer(value) ||
           (json_is_real(value) && real == floor(real) && fabs(real) < 0x1p63);
}

outcome get_whole(int64_t *value, const node *place) {
    if (!is_whole(place->value))
        return refuse_type(place, "a whole number");
    *value = json_is_integer(place->value) ? json_integer_value(place->value)
                                           : (int64_t)json_real_value(place->value);
    return DONE;
}

outcome get_optional_flag(bool *flag, const node *place) {
    if (place->value == NULL)
        return DONE;
    *flag = json_is_true(place->value);
    return json_is_boolean(place->value) ? DONE : refuse_type(place, "true or false");
}

outcome get_optional_word(int *index, const node *place, const char *words) {
    if (place->value == NULL)
        return DONE;
    const char *word;
    TRY(get_text(&word, place));
    *index = find_word(word, words);
    return *index >= 0 ? DONE : refuse_word(place, "value", word, words);
}

outcome get_path(char path[PATH_MAX], const node *place) {
    const char *name = json_string_value(place->value);
    if (name == NULL || *name == '\0')
        return refuse_type(place, "the name of a file");
    const char *document = place->document->path;
    const int folder = *name == '/' ? 0 : (int)(basename(document) - document);
    EXPECT(snprintf(path, PATH_MAX, "%.*s%s", folder, document, name) < PATH_MAX, place, "%s",
           strerror(ENAMETOOLONG));
    EXPECT(access(path, R_OK) == 0, place, "%s: %s%s", path, strerror(errno),
           strchr(name, '\\') != NULL ? " (part folders with /)" : "");
    return DONE;
}

outcome get_source(char **source, const node *place) {
    char path[PATH_MAX];
    TRY(get_path(path, place));
    /* The name as it is written, so that a checkpoint knows the source from any working folder. */
    char name[MAX_SOURCE_NAME];
    snprintf(name, sizeof name, "%s", json_string_value(place->value));
    blank_controls(name, "");
    for (char *c = name; (c = strpbrk(c, "\"\\?*")) != NULL;)
        *c = '_';
    char *text;
    const outcome ending = read_input(&text, path);
    if (ending != DONE || asprintf(source, "#line 1 \"%s\"\n%s", name, text) < 0)
        *source = NULL;
    free(text);
    TRY(ending);
    REQUIRE_MEMORY(*source);
    return DONE;
}
