/* Texts and numbers, as they are written into HTML and SVG. */
#ifndef CLD_WATCH_MARKUP_H
#define CLD_WATCH_MARKUP_H

#include <cladist/status.h>

#include <locale.h>
#include <stdint.h>
#include <stdio.h>

/* In characters. */
enum {
    CLD_LONGEST_NAME = 120,
    CLD_LONGEST_VALUE = 1500
};

/* Writes a user's text so that it stays text in an element or an attribute. What is not UTF-8, or
 * not allowed in XML, becomes U+FFFD. After `longest` characters an ellipsis stands for the rest.
 */
void cld_write_text(FILE *out, const char *text, int longest);

/* With commas between thousands. */
void cld_write_count(FILE *out, int64_t count);

/* To 10 digits, or all of a whole number. */
void cld_write_number(FILE *out, double number);

/* Between these two, this thread prints a decimal point whatever the program's locale. */
cld_status cld_enter_c_locale(locale_t *callers);
void cld_leave_c_locale(locale_t callers);

#endif
