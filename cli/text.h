/* Names and labels that come from users. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_COMPARED = 128 /* bytes of a name that count in looking for the nearest */
};

bool is_utf8(const char *text);

/* Control characters would act on a terminal. This makes spaces of all but the `spared`. */
void blank_controls(char *text, const char *spared);

/* A copy with no control characters, or NULL if memory ran out. */
char *printable_copy(const char *text);

/* The columns that the text takes on a terminal. */
int text_width(const char *text);

/* Whether two headings differ at most in case, spaces and `_-:`. With `past_unit`,
 * what `heading` has in brackets does not count either. */
bool is_same_heading(const char *heading, const char *wanted, bool past_unit);

/* The place of `word` among `words`, which are parted by spaces, or -1. */
int find_word(const char *word, const char *words);

/* The name most like `wanted` of those considered so far. Start it with `wanted` alone. */
typedef struct nearest_name {
    const char *wanted;
    char name[MAX_COMPARED];
    size_t distance;
} nearest_name;

void consider(nearest_name *nearest, const char *name);

/* Considers a list that is parted by spaces or commas. */
nearest_name nearest_word(const char *wanted, const char *words);

#endif
