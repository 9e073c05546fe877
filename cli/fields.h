/* Taking values of the right type out of a JSON document. A missing one is an error too.
 *
 * A list of `words` or `keys` is parted by spaces. */
#ifndef CLI_FIELDS_H
#define CLI_FIELDS_H

#include "document.h"

#include <limits.h>

/* Says that the value is not what is `wanted`, such as "a number". Always BAD_INPUT. */
outcome refuse_type(const node *place, const char *wanted);

/* Says that `word` is none of `words`, and which is nearest. Always BAD_INPUT. */
outcome refuse_word(const node *place, const char *what, const char *word, const char *words);

outcome expect_object(const node *place);

/* Expects an object with no other keys than these and "comment". */
outcome expect_keys(const node *place, const char *keys);

outcome get_text(const char **text, const node *place);
outcome get_real(double *value, const node *place);

/* 1e6 and 2.0 are whole numbers too. */
bool is_whole(const json_t *value);
outcome get_whole(int64_t *value, const node *place);

/* These two leave the result as it is if the value is missing. */
outcome get_optional_flag(bool *flag, const node *place);
outcome get_optional_word(int *index, const node *place, const char *words);

/* The path of a file that can be read. A relative one starts at the document's folder. */
outcome get_path(char path[PATH_MAX], const node *place);

/* The kernel source in such a file, marked so that a compiler's errors name it. The caller frees
 * it, also on failure. */
outcome get_source(char **source, const node *place);

#endif
