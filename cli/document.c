/* jansson keeps no positions, so they are found again in the text when a message needs one. */
#include "document.h"

#include "files.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

enum {
    MAX_PATH_TEXT = 256,
    MAX_DEPTH = 12, /* to which a syntax error is followed */
    MAX_COMPLAINT = 8192
};

node root_of(const json_document *document) {
    return (node){.document = document, .value = document->root};
}

node member(const node *object, const char *key) {
    return (node){object->document, object, key, 0, json_object_get(object->value, key)};
}

node element(const node *list, size_t index) {
    return (node){list->document, list, NULL, index, json_array_get(list->value, index)};
}

/* Parses one value and moves past it and any comma or colon. NULL if it is malformed. */
static json_t *take_value(const char **at, const char *end) {
    json_error_t error;
    json_t *value =
        json_loadb(*at, (size_t)(end - *at),
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);
    if (value != NULL)
        *at += (size_t)error.position + strspn(*at + error.position, SPACE ",:");
    return value;
}

static bool skip_value(const char **at, const char *end) {
    json_t *value = take_value(at, end);
    const bool is_valid = value != NULL;
    json_decref(value);
    return is_valid;
}

static void extend_path(char path[MAX_PATH_TEXT], const char *key, size_t index) {
    const size_t used = strlen(path);
    if (key != NULL)
        snprintf(path + used, MAX_PATH_TEXT - used, "%s%s", used > 0 ? "." : "", key);
    else
        snprintf(path + used, MAX_PATH_TEXT - used, "[%zu]", index);
}

/* Finds where a value starts in the text, or its parent if it is missing, and spells its path. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the nodes, which the format limits
static const char *locate(char path[MAX_PATH_TEXT], const node *place) {
    const char *text = place->document->text;
    if (place->parent == NULL)
        return text + strspn(text, SPACE);
    const char *parent = locate(path, place->parent);
    extend_path(path, place->key, place->index);
    if (place->value == NULL)
        return parent;
    const char *end = parent + strlen(parent);
    const char *at = parent + 1 + strspn(parent + 1, SPACE);
    for (size_t index = 0;; index++) {
        bool is_found = index == place->index;
        if (place->key != NULL) {
            json_t *key = take_value(&at, end);
            is_found = key == NULL || strcmp(json_string_value(key), place->key) == 0;
            json_decref(key);
        }
        if (is_found || !skip_value(&at, end))
            return at;
    }
}

/* Spells the path of the innermost list or object around the text that did not parse. */
static void locate_error(char path[MAX_PATH_TEXT], const char *text, const char *fault) {
    const char *at = text + strspn(text, SPACE);
    for (int depth = 0; depth < MAX_DEPTH && at < fault && (*at == '{' || *at == '['); depth++) {
        const bool is_object = *at == '{';
        at += 1 + strspn(at + 1, SPACE);
        json_t *key = NULL;
        size_t index = 0;
        for (;; index++) {
            json_decref(key);
            key = is_object && at < fault ? take_value(&at, fault) : NULL;
            if ((is_object && !json_is_string(key)) || at >= fault || !skip_value(&at, fault))
                break;
        }
        if (!is_object || json_is_string(key))
            extend_path(path, json_string_value(key), index);
        json_decref(key);
    }
}

static void complain_on_line(const json_document *document, const char *at, const char *path,
                             const char *message) {
    long line = 1;
    for (const char *c = document->text; c < at; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    complain("%s:%ld: %s%s%s", document->path, line, path, *path != '\0' ? ": " : "", message);
}

void complain_at(const node *place, const char *format, ...) {
    char message[MAX_COMPLAINT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    char path[MAX_PATH_TEXT] = "";
    const char *at = locate(path, place);
    complain_on_line(place->document, at, path, message);
}

outcome library_at(const node *place, cld_status status) {
    if (status != CLD_OK)
        complain_at(place, "%s", cld_last_error());
    return outcome_of(status);
}

static const char *hint_for(const json_error_t *error) {
    const char *near = strstr(error->text, " near ");
    if (json_error_code(error) == json_error_invalid_utf8)
        return " (save the file as UTF-8)";
    if (json_error_code(error) != json_error_invalid_syntax || near == NULL)
        return "";
    const char token = near[strlen(" near '")];
    if (token == '/' || token == '#')
        return " (JSON has no comments: use a key \"comment\")";
    if (token == '}' || token == ']')
        return " (is there a comma too many before it?)";
    return token == '"' ? " (is a comma or a colon missing before it?)" : "";
}

outcome read_document(json_document *document, const char *path) {
    document->path = path;
    TRY(read_input(&document->text, path));
    json_error_t error;
    document->root = json_loads(document->text, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (document->root != NULL)
        return DONE;
    const char *fault = document->text + strnlen(document->text, (size_t)error.position);
    char place[MAX_PATH_TEXT] = "";
    char message[MAX_COMPLAINT];
    locate_error(place, document->text, fault);
    const enum json_error_code code = json_error_code(&error);
    snprintf(message, sizeof message, "%s%s",
             code == json_error_duplicate_key    ? "this key is given twice"
             : code == json_error_null_character ? "a text cannot hold \\u0000"
                                                 : error.text,
             hint_for(&error));
    complain_on_line(document, fault, place, message);
    return BAD_INPUT;
}

void free_document(json_document *document) {
    json_decref(document->root);
    free(document->text);
}
