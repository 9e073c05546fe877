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

const char *currency_of(const char *text) {
    static const char *const signs[] = {"$", u8"\u20AC", u8"\u00A3", u8"\u00A5"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (strstr(text, signs[i]) != NULL)
            return signs[i];
    return NULL;
}

static void skip_spaces(const char **text) {
    while (skip(text, " ") || skip(text, u8"\u00A0"))
        continue;
}

/* Whether only spaces are left, and perhaps the currency's sign. */
static bool is_at_end(const char *text, const char *currency) {
    skip_spaces(&text);
    if (currency != NULL && skip(&text, currency))
        skip_spaces(&text);
    return *text == '\0';
}

bool read_number(double *value, const char *text, char mark) {
    char plain[MAX_LENGTH];
    size_t length = 0;
    skip_spaces(&text);
    if (strlen(text) >= sizeof plain)
        return false;
    if (skip(&text, "-") || skip(&text, u8"\u2212"))
        plain[length++] = '-';
    const char *currency = currency_of(text);
    if (currency != NULL && skip(&text, currency)) {
        skip_spaces(&text);
        currency = NULL;
    }

    const size_t leading = strspn(text, DIGITS);
    bool may_group = leading >= 1 && leading <= GROUP && *text != '0';
    while (!is_at_end(text, currency)) {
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
