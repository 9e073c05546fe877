/* Reading the inputs, and keeping the outputs off them and off one another. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "command.h"

/* Reads a text file, less its byte-order mark, and notes it as an input. The caller frees the text,
 * also on failure. */
outcome read_input(char **text, const char *path);

/* For a file that the library reads. */
outcome note_input(const char *path);

typedef struct output_file {
    const char *option, *path; /* NULL if it is not wanted */
    bool has_draft;            /* The library writes PATH.cladist-part, and renames that. */
} output_file;

/* Finds out before the search that an output cannot be written, or is an input or another output.
 * It changes no file. */
outcome check_outputs(const output_file *outputs, size_t count);

#endif
