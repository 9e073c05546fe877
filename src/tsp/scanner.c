#include "tsp/scanner.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool ends_line(int c) {
    return c == '\n' || c == '\r' || c == EOF;
}

static bool parts_words(int c) {
    return c == ' ' || c == '\t' || c == ':' || ends_line(c);
}

static cld_status step(cld_scanner *scanner) {
    const int left = scanner->next;
    scanner->next = getc_unlocked(scanner->file);
    scanner->next_line += left == '\n' || (left == '\r' && scanner->next != '\n');
    CLD_CHECK(scanner->next != EOF || !ferror(scanner->file), CLD_ERROR_FILE, "%s: %s",
              scanner->path, strerror(errno));
    CLD_EXPECT(scanner, scanner->next_line, scanner->next != '\0',
               "this is not plain text: unpack the file, or save it as UTF-8");
    return CLD_OK;
}

cld_status cld_scanner_open(cld_scanner *scanner, const char *path) {
    *scanner = (cld_scanner){.path = path, .next = ' ', .next_line = 1, .line = 1};
    scanner->numbers = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    CLD_CHECK_ALLOCATED(scanner->numbers);
    scanner->file = fopen(path, "rb");
    CLD_CHECK(scanner->file != NULL, CLD_ERROR_FILE, "%s: %s", path, strerror(errno));
    CLD_TRY(step(scanner));
    for (const char *mark = "\xEF\xBB\xBF"; scanner->next == (unsigned char)*mark; mark++)
        CLD_TRY(step(scanner));
    return cld_scanner_advance(scanner);
}

void cld_scanner_close(cld_scanner *scanner) {
    if (scanner->file != NULL)
        fclose(scanner->file);
    if (scanner->numbers != (locale_t)0)
        freelocale(scanner->numbers);
}

cld_status cld_scanner_advance(cld_scanner *scanner) {
    while (scanner->next != EOF && parts_words(scanner->next))
        CLD_TRY(step(scanner));
    if (scanner->next != EOF)
        scanner->line = scanner->next_line;
    size_t length = 0;
    while (!parts_words(scanner->next)) {
        CLD_EXPECT(scanner, scanner->line, length + 1 < sizeof scanner->word,
                   "a word is longer than %zu characters", length);
        scanner->word[length++] = (char)scanner->next;
        CLD_TRY(step(scanner));
    }
    scanner->word[length] = '\0';
    return CLD_OK;
}

cld_status cld_scanner_take_line(char *text, size_t size, cld_scanner *scanner) {
    size_t length = 0;
    while (!ends_line(scanner->next)) {
        if (length + 1 < size && (length > 0 || !parts_words(scanner->next)))
            text[length++] = (char)scanner->next;
        CLD_TRY(step(scanner));
    }
    while (length > 0 && parts_words(text[length - 1]))
        length--;
    text[length] = '\0';
    return cld_scanner_advance(scanner);
}

bool cld_scanner_at_number(const cld_scanner *scanner) {
    return strspn(scanner->word, "0123456789+-.") > 0;
}

cld_status cld_scanner_take_number(double *number, cld_scanner *scanner) {
    char *end;
    *number = strtod_l(scanner->word, &end, scanner->numbers);
    CLD_EXPECT(scanner, scanner->line, end != scanner->word && *end == '\0' && isfinite(*number),
               "'%s' is not a number%s", scanner->word,
               *end == ',' ? " (TSPLIB uses a decimal point, and spaces between numbers)" : "");
    return cld_scanner_advance(scanner);
}
