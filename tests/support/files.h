/* Files for a test, in a folder that goes when the program ends. */
#ifndef TESTS_FILES_H
#define TESTS_FILES_H

#include "support/support.h"

#include "runtime/image.h"

/* Of a file that does not exist yet. Valid until the program ends. */
const char *scratch_path(void);

cld_image read_file(const char *path);
void write_file(const char *path, cld_bytes contents);

/* Unpacks tests/fixtures/NAME.gz, and gives the path of that copy. */
const char *unpack_fixture(const char *name);

/* Runs this program again with these arguments, which end with NULL. Gives the child's pid. */
int run_again(const char *first, ...);

/* Waits for it, and gives its status as waitpid() does. */
int await_child(int pid);

#endif
