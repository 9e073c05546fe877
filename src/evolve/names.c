#include "evolve/names.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <stdbool.h>
#include <stdio.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* The keywords of OpenCL C, and the macros that a user is likely to pick as a name. */
static const char reserved_words[] =
    " auto bool break case char const constant continue default do double else enum extern false"
    " float for generic global goto half if image1d_t image2d_t image3d_t inline int kernel local"
    " long pipe private read_only read_write register restrict return sampler_t short signed"
    " sizeof static struct switch true typedef union unsigned vec_step void volatile while"
    " write_only INFINITY M_E M_PI NAN NULL ";

static bool is_reserved(const char *text) {
    char word[sizeof(cld_name) + 2];
    snprintf(word, sizeof word, " %s ", text);
    const bool compilers = text[0] == '_' && (text[1] == '_' || (text[1] >= 'A' && text[1] <= 'Z'));
    const bool ours = strncmp(text, "cld_", 4) == 0 || strncmp(text, "CLD_", 4) == 0;
    return compilers || ours || strstr(reserved_words, word) != NULL;
}

cld_status cld_name_set(cld_name name, const char *text, const char *what) {
    CLD_CHECK(text != NULL && *text != '\0', CLD_ERROR_ARGUMENT, "a %s needs a name", what);
    const size_t length = strlen(text);
    CLD_CHECK(length <= CLD_MAX_NAME, CLD_ERROR_LIMIT,
              "%s name '%.20s...' is longer than %d characters", what, text, CLD_MAX_NAME);
    CLD_CHECK(strspn(text, LETTERS DIGITS "_") == length && strchr(DIGITS, *text) == NULL,
              CLD_ERROR_ARGUMENT,
              "%s name '%s' is not a C identifier: use letters, digits and _, and no digit first",
              what, text);
    CLD_CHECK(!is_reserved(text), CLD_ERROR_ARGUMENT,
              "%s name '%s' is reserved in kernel source: choose another", what, text);
    memcpy(name, text, length + 1);
    return CLD_OK;
}
