#include "number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    MAX_LENGTH = 128,
    GROUP = 3
};

static bool skip(const char **text, const char *prefix) {
    const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool skip_separator(const char **text, char mark) {
    return skip(text, mark == '.' ? "," : ".") || skip(text, " ") || skip(text, u8"\u00A0") ||
           skip(text, u8"\u202F");
}

bool read_number(double *value, const char *text, char mark) {
    char plain[MAX_LENGTH];
    size_t length = 0;
    text += strspn(text, " ");
    if (strlen(text) >= sizeof plain)
        return false;
    if (skip(&text, "-") || skip(&text, u8"\u2212"))
        plain[length++] = '-';

    const size_t leading = strspn(text, DIGITS);
    bool may_group = leading >= 1 && leading <= GROUP && *text != '0';
    while (text[strspn(text, " ")] != '\0') {
        if (skip_separator(&text, mark)) {
            if (!may_group || strspn(text, DIGITS) != GROUP)
                return false;
        } else if (*text == mark || strchr(DIGITS "eE+-", *text) != NULL) {
            may_group = may_group && strchr(DIGITS, *text) != NULL;
            plain[length++] = (char)(*text == mark ? '.' : *text);
            text++;
        } else {
            return false;
        }
    }
    plain[length] = '\0';
    char *end;
    *value = strtod(plain, &end);
    return length > 0 && *end == '\0' && isfinite(*value);
}

bool is_number(const char *text) {
    double value;
    return read_number(&value, text, '.') || read_number(&value, text, ',');
}
