/* Reads a text file word by word, knowing the line. It holds one word at a time, so a file of any
 * size is refused as soon as its header is. */
#ifndef CLD_TSP_SCANNER_H
#define CLD_TSP_SCANNER_H

#include "runtime/error.h"

#include <locale.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct cld_scanner {
    FILE *file;
    locale_t numbers; /* the C locale, whatever the program's is */
    const char *path;
    int next;       /* the character after the word */
    long next_line; /* and its line */
    char word[128]; /* empty at the end of the file */
    long line;
} cld_scanner;

/* Moves to the first word. A failed scanner is closed like any other. */
cld_status cld_scanner_open(cld_scanner *scanner, const char *path);
void cld_scanner_close(cld_scanner *scanner);

/* Moves to the next word. White space and colons part words. */
cld_status cld_scanner_advance(cld_scanner *scanner);

/* Copies what fits of the line after the word, and moves to the first word of the next line. */
cld_status cld_scanner_take_line(char *text, size_t size, cld_scanner *scanner);

/* Whether the word is meant as a number, well formed or not. */
bool cld_scanner_at_number(const cld_scanner *scanner);

/* Converts the word, and moves on. */
cld_status cld_scanner_take_number(double *number, cld_scanner *scanner);

/* Puts the file and the line before the current message. */
static inline cld_status cld_scanner_blame(const cld_scanner *scanner, long line,
                                           cld_status status) {
    return CLD_FAIL(status, "%s:%ld: %s", scanner->path, line, cld_last_error());
}

#define CLD_EXPECT(scanner, line, condition, ...)                                                  \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return cld_scanner_blame(scanner, line, CLD_FAIL(CLD_ERROR_FILE, __VA_ARGS__));        \
    } while (0)

#endif
