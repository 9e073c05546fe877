#include "number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    MAX_LENGTH = 128,
    GROUP = 3
};

bool read_number(double *value, const char *text, char mark) {
    const char grouping = mark == '.' ? ',' : '.';
    char plain[MAX_LENGTH];
    size_t length = 0;
    text += strspn(text, " ");
    if (strlen(text) >= sizeof plain)
        return false;
    if (*text == '-' || *text == '+')
        plain[length++] = *text++;

    const size_t leading = strspn(text, DIGITS);
    bool may_group = leading >= 1 && leading <= GROUP && *text != '0';
    for (; *text != '\0' && text[strspn(text, " ")] != '\0'; text++) {
        if (*text == grouping) {
            if (!may_group || strspn(text + 1, DIGITS) != GROUP)
                return false;
        } else if (*text == mark || strchr(DIGITS "eE+-", *text) != NULL) {
            may_group = may_group && strchr(DIGITS, *text) != NULL;
            plain[length++] = (char)(*text == mark ? '.' : *text);
        } else {
            return false;
        }
    }
    plain[length] = '\0';
    char *end;
    *value = strtod(plain, &end);
    return length > 0 && *end == '\0' && isfinite(*value);
}
