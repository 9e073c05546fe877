#include "tensor/library/formula/tokens.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <errno.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

enum {
    MAX_TOKEN_LENGTH = 1024
};

static bool is_one_of(char character, const char *set) {
    return character != '\0' && strchr(set, character) != NULL;
}

static const char *skip_spaces(const cld_token_reader *reader) {
    const char *at = reader->next;
    for (;;) {
        at += strspn(at, reader->open_brackets > 0 ? " \t\r\n" : " \t\r");
        if (*at != '#')
            return at;
        at += strcspn(at, "\n");
    }
}

static cld_status read_number(cld_token *token, size_t *length, locale_t numbers) {
    const char *text = token->text;
    const bool is_hexadecimal = text[0] == '0' && is_one_of(text[1], "xX");
    char *end;
    errno = 0;
    if (!is_hexadecimal && is_one_of(text[strspn(text, DIGITS)], ".eE")) {
        token->kind = CLD_TOKEN_REAL;
        token->real = strtod_l(text, &end, numbers);
    } else {
        token->kind = CLD_TOKEN_INTEGER;
        token->integer = strtoll(text, &end, is_hexadecimal ? 16 : 10);
        CLD_CHECK(errno == 0, CLD_ERROR_OVERFLOW, "the integer does not fit int64");
    }
    CLD_CHECK(!is_one_of(*end, LETTERS "."), CLD_ERROR_ARGUMENT, "the number is malformed");
    *length = (size_t)(end - text);
    return CLD_OK;
}

/* An operator is one character, or one of `* / < >` twice, and may end with `=`. */
static size_t operator_length(const char *text) {
    const size_t length = is_one_of(text[0], "*/<>") && text[1] == text[0] ? 2 : 1;
    return length + (text[length] == '=');
}

cld_status cld_token_read(cld_token *token, cld_token_reader *reader) {
    const char *text = skip_spaces(reader);
    *token = (cld_token){.kind = CLD_TOKEN_SYMBOL, .text = text};
    size_t length = 1;
    if (*text == '\0') {
        token->kind = CLD_TOKEN_END;
        length = 0;
    } else if (is_one_of(*text, ";\n")) {
        token->kind = CLD_TOKEN_BREAK;
    } else if (is_one_of(*text, LETTERS)) {
        token->kind = CLD_TOKEN_NAME;
        length = strspn(text, LETTERS DIGITS);
    } else if (is_one_of(text[*text == '.'], DIGITS)) {
        CLD_TRY(read_number(token, &length, reader->numbers));
    } else if (is_one_of(*text, "'\"")) {
        token->kind = CLD_TOKEN_STRING;
        length = strcspn(text + 1, "'\"\n") + 2;
        CLD_CHECK(text[length - 1] == *text, CLD_ERROR_ARGUMENT, "the quote is not closed");
    } else if (is_one_of(*text, "(),")) {
        reader->open_brackets += (*text == '(') - (*text == ')');
    } else if (is_one_of(*text, "+-*/%@&|^~<>=!")) {
        length = operator_length(text);
    } else if (*text > ' ' && *text <= '~') {
        return CLD_FAIL(CLD_ERROR_ARGUMENT, "'%c' has no meaning in a formula", *text);
    } else {
        return CLD_FAIL(CLD_ERROR_ARGUMENT, "the byte 0x%02x has no meaning in a formula",
                        (unsigned char)*text);
    }
    CLD_CHECK(length <= MAX_TOKEN_LENGTH, CLD_ERROR_LIMIT, "a word has more than %d characters",
              MAX_TOKEN_LENGTH);
    token->length = (int)length;
    reader->next = text + length;
    return CLD_OK;
}

bool cld_token_is(const cld_token *token, const char *text) {
    return strncmp(token->text, text, (size_t)token->length) == 0 && text[token->length] == '\0';
}
