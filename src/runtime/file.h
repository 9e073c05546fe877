/* Writing a file so that no reader, crash or full disk ever leaves half of one. */
#ifndef CLD_RUNTIME_FILE_H
#define CLD_RUNTIME_FILE_H

#include <cladist/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Writes PATH.cladist-part and renames it. A `durable` file is on the disk when this returns. A
 * failure is CLD_ERROR_WRITE, and leaves the old file. */
cld_status cld_file_replace(const char *path, const void *bytes, size_t size, bool durable);

/* Finds out early whether that can work, and leaves no trace. */
cld_status cld_file_probe(const char *path);

/* Sets the message from errno, and returns CLD_ERROR_WRITE. */
cld_status cld_cannot_write(const char *path);

/* A number that changes when the file does, or 0 if there is none. */
int64_t cld_file_stamp(const char *path);

#endif
