/* Splits a formula into tokens. */
#ifndef CLD_TENSOR_LIBRARY_FORMULA_TOKENS_H
#define CLD_TENSOR_LIBRARY_FORMULA_TOKENS_H

#include <cladist/status.h>

#include <locale.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum cld_token_kind {
    CLD_TOKEN_END,
    CLD_TOKEN_BREAK, /* between statements */
    CLD_TOKEN_NAME,
    CLD_TOKEN_INTEGER,
    CLD_TOKEN_REAL,
    CLD_TOKEN_STRING, /* its text includes the quotes */
    CLD_TOKEN_SYMBOL
} cld_token_kind;

typedef struct cld_token {
    cld_token_kind kind;
    const char *text;
    int length;
    int64_t integer;
    double real;
} cld_token;

typedef struct cld_token_reader {
    const char *next;
    int64_t open_brackets; /* within which a newline is a space */
    locale_t numbers;
} cld_token_reader;

/* A failure leaves the token's `text` at the fault. */
cld_status cld_token_read(cld_token *token, cld_token_reader *reader);

bool cld_token_is(const cld_token *token, const char *text);

#endif
