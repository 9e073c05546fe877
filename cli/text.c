#include "text.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum {
    LEAST_PART = 3 /* letters that suggest a longer name */
};

bool is_utf8(const char *text) {
    json_t *string = json_string(text);
    const bool valid = string != NULL;
    json_decref(string);
    return valid;
}

void blank_controls(char *text, const char *spared) {
    for (; *text != '\0'; text++)
        if (iscntrl((unsigned char)*text) && strchr(spared, *text) == NULL)
            *text = ' ';
}

char *printable_copy(const char *text) {
    char *copy = strdup(text);
    if (copy != NULL)
        blank_controls(copy, "");
    return copy;
}

/* A byte that starts no character stands for itself. */
static wchar_t take_character(const char **text) {
    wchar_t character = (unsigned char)**text;
    const int bytes = mbtowc(&character, *text, MB_CUR_MAX);
    *text += bytes >= 0 ? bytes : 1;
    return character;
}

int text_width(const char *text) {
    int width = 0;
    while (*text != '\0')
        width += abs(wcwidth(take_character(&text)));
    return width;
}

static wint_t take_letter(const char **text, const wchar_t *ends) {
    for (;;) {
        const wchar_t character = take_character(text);
        if (wcschr(ends, character) != NULL)
            return 0;
        if (wcschr(L" \t\r\n\u00A0\u200B_-:", character) == NULL)
            return towlower((wint_t)character);
    }
}

bool is_same_heading(const char *heading, const char *wanted, bool past_unit) {
    for (wint_t letter; (letter = take_letter(&wanted, L"")) != 0;)
        if (letter != take_letter(&heading, L""))
            return false;
    return take_letter(&heading, past_unit ? L"([" : L"") == 0;
}

int find_word(const char *word, const char *words) {
    for (int place = 0; *words != '\0'; place++) {
        const size_t length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(word, words, length) == 0)
            return place;
        words += length + (words[length] == ' ');
    }
    return -1;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Levenshtein's distance, blind to case. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t columns = strnlen(b, MAX_COMPARED);
    size_t row[MAX_COMPARED + 1];
    for (size_t j = 0; j <= columns; j++)
        row[j] = j;
    for (size_t i = 0; i < MAX_COMPARED && a[i] != '\0'; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < columns; j++) {
            const bool differs = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]);
            const size_t replaced = diagonal + differs;
            diagonal = row[j + 1];
            row[j + 1] = least(replaced, least(row[j], diagonal) + 1);
        }
    }
    return row[columns];
}

void consider(nearest_name *nearest, const char *name) {
    /* A name that was cut short, or added to, is nearer than its length suggests. */
    const bool is_part =
        strnlen(name, LEAST_PART) == LEAST_PART &&
        strnlen(nearest->wanted, LEAST_PART) == LEAST_PART &&
        (strcasestr(name, nearest->wanted) != NULL || strcasestr(nearest->wanted, name) != NULL);
    const size_t distance = edit_distance(nearest->wanted, name) * (is_part ? 1 : 4);
    if (*name != '\0' && (nearest->name[0] == '\0' || distance < nearest->distance)) {
        snprintf(nearest->name, sizeof nearest->name, "%s", name);
        nearest->distance = distance;
    }
}

nearest_name nearest_word(const char *wanted, const char *words) {
    nearest_name nearest = {.wanted = wanted};
    while (*words != '\0') {
        char word[MAX_COMPARED];
        const size_t length = strcspn(words, " ,");
        snprintf(word, sizeof word, "%.*s", (int)length, words);
        consider(&nearest, word);
        words += length + (words[length] != '\0');
    }
    return nearest;
}
