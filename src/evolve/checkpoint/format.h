/* A checkpoint's file: a head, sections, and a checksum. docs/checkpoints.md describes it. */
#ifndef CLD_EVOLVE_CHECKPOINT_FORMAT_H
#define CLD_EVOLVE_CHECKPOINT_FORMAT_H

#include "runtime/image.h"

#include <cladist/search.h>

/* The sections are added between these two. */
void cld_checkpoint_begin(cld_image *image);
cld_status cld_checkpoint_write(cld_image *image, const char *path);

/* Reads and checks a file, and leaves its sections in an image that starts empty. */
cld_status cld_checkpoint_read(cld_image *sections, const char *path);

/* The same, and refuses a file that is not of the search's problem. */
cld_status cld_checkpoint_open(cld_image *file, cld_search *search, const char *path);

#endif
