/* A checkpoint's algorithm and settings, and how they combine with the caller's. */
#ifndef CLD_EVOLVE_CHECKPOINT_SAVED_SETTINGS_H
#define CLD_EVOLVE_CHECKPOINT_SAVED_SETTINGS_H

#include "evolve/search.h"
#include "runtime/image.h"

void cld_saved_settings_write(cld_image *image, const cld_search *search);

/* Gives `next` its algorithm, private state and settings. */
cld_status cld_saved_settings_read(cld_search *next, const cld_search *search, cld_bytes member);

#endif
