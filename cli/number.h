/* Numbers as spreadsheets write them: with a decimal point or comma, and perhaps with the other
 * or a space between thousands. */
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include <stdbool.h>

/* Reads `text` with `mark`, a point or a comma, as its decimal mark. False if it is no finite
 * number under that convention. */
bool read_number(double *value, const char *text, char mark);

/* Under either convention. */
bool is_number(const char *text);

#endif
