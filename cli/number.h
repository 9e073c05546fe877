/* Numbers as spreadsheets write them: with a decimal point or comma, and perhaps with the other
 * or a space between thousands, and the sign of a currency. */
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include <stdbool.h>

/* Reads `text` with `mark`, a point or a comma, as its decimal mark. False if it is no finite
 * number under that convention. */
bool read_number(double *value, const char *text, char mark);

/* The sign of a currency in the text, or NULL. One currency always gives the same pointer. */
const char *currency_of(const char *text);

/* Under either convention. */
bool is_number(const char *text);

#endif
