#include "watch/markup.h"

#include "runtime/error.h"

#include <iconv.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

static bool xml_allows(wchar_t c) {
    return c == '\n' || c == '\t' || (c >= ' ' && c < 0xD800) || (c >= 0xE000 && c < 0xFFFE) ||
           (c >= 0x10000 && c < 0x110000);
}

void cld_write_text(FILE *out, const char *text, int longest) {
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    for (int written = 0; *text != '\0' && written < longest; written++) {
        wchar_t c = 0;
        char *end = (char *)text;
        size_t left = strnlen(text, 4);
        size_t room = sizeof c;
        iconv(decoder, &end, &left, &(char *){(char *)&c}, &room);
        if (!xml_allows(c))
            fputs(u8"\uFFFD", out);
        else if (end == text + 1 && strchr("<>&\"'", *text) != NULL)
            fprintf(out, "&#%d;", *text);
        else
            fwrite(text, 1, (size_t)(end - text), out);
        text = end > text ? end : text + 1;
    }
    if (*text != '\0')
        fputs("…", out);
    iconv_close(decoder);
}

void cld_write_count(FILE *out, int64_t count) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    for (int i = 0; i < length; i++)
        fprintf(out, "%s%c", i > 0 && (length - i) % 3 == 0 ? "," : "", digits[i]);
}

void cld_write_number(FILE *out, double number) {
    if (isnan(number))
        fputs("none", out);
    else if (isinf(number))
        fputs(number < 0 ? "-∞" : "∞", out);
    else
        fprintf(out, number == floor(number) && fabs(number) < 0x1p53 ? "%.0f" : "%.10g",
                number + 0.0);
}

cld_status cld_enter_c_locale(locale_t *callers) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    CLD_CHECK_ALLOCATED(plain);
    *callers = uselocale(plain);
    return CLD_OK;
}

void cld_leave_c_locale(locale_t callers) {
    freelocale(uselocale(callers));
}
