/* Kernel source: the files built into the library, and text assembled from them. */
#ifndef CLD_RUNTIME_SOURCE_H
#define CLD_RUNTIME_SOURCE_H

#include <cladist/status.h>

#include <stdint.h>
#include <stdio.h>

typedef struct cld_embedded_file {
    const char *name; /* as an #include names it */
    const unsigned char *text;
} cld_embedded_file;

#define CLD_MAX_EMBEDDED_FILES 512

/* Written by the build. It ends with a NULL name. */
extern const cld_embedded_file cld_embedded_files[];

/* Text that grows as it is printed to `out`. Errors wait for cld_text_close(). */
typedef struct cld_text {
    FILE *out;
    char *data;
    size_t length;
} cld_text;

cld_status cld_text_open(cld_text *text);

/* Ends the writing. On success the caller frees `text->data`. */
cld_status cld_text_close(cld_text *text);

void cld_text_define(cld_text *text, const char *name, int64_t value);

/* Adds a user's source, so that the compiler reports its lines as lines of `name`. */
void cld_text_add_user_source(cld_text *text, const char *name, const char *source);

/* Replaces each #include of an embedded file by its text, so that the driver needs no files. The
 * caller frees the result. */
cld_status cld_source_expand(char **expanded, const char *source);

/* Copies a compiler's log, with each place as its file and line. NVIDIA's compiler ignores #line,
 * and counts the lines of the expanded source. */
void cld_source_rewrite_log(FILE *out, const char *log, const char *expanded);

#endif
