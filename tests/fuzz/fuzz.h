/* What the harnesses share. Each gives its bytes to one reader, and checks what that accepts.
 * libFuzzer drives them in scripts/fuzz, and replay.c in the tests. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "support/files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whether the reader took the latest input. */
extern bool was_accepted;

/* Writes a file in the one folder that all inputs share. The path is valid until the next call. */
const char *put_input(const char *name, const void *bytes, size_t size);

/* Sets `was_accepted`. A refusal must blame the input, and name its file. */
void judge(cld_status status, const char *path);

#endif
