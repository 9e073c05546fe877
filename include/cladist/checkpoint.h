/* Saving a search, and going on with it in another process. See docs/checkpoints.md. */
#ifndef CLADIST_CHECKPOINT_H
#define CLADIST_CHECKPOINT_H

#include <cladist/search.h>

#define CLD_CHECKPOINT_VERSION 1 /* of the files that this release writes */

/* Writes the whole state of a search that has started, also from its callback. The file is replaced
 * in one step: after CLD_ERROR_WRITE, or if the process is killed, the old one is still whole. In a
 * job every rank calls this, outside a callback, and rank 0 writes one file for all. */
CLD_API cld_status cld_search_save(cld_search *search, const char *path);

/* Gives the search the state in a file, which may come from another device or number of ranks. It
 * then goes on along the saved search's path. Its limits, its callback and any rates that were set
 * stay; its other settings, and the algorithm if that was "auto", become the file's. Generations
 * and evaluations count from the start of the saved search, and max_time from here.
 *
 * A damaged file, a newer version, another problem, or a setting that contradicts the file is
 * CLD_ERROR_FILE, and leaves the search as it was. In a job every rank calls this. */
CLD_API cld_status cld_search_restore(cld_search *search, const char *path);

/* Restores the file if it exists, so call this after the settings. From then on the search saves
 * there whenever it stops, other than by a fault, and from time to time while it runs: see the
 * setting "checkpoint_every". NULL ends the saving. In a job every rank calls this, and rank 0's
 * path holds.
 *
 * A path that cannot be written is CLD_ERROR_WRITE. A later failure does not end the search, and
 * shows in cld_result.save_error. If the save at a stop fails, the step or run returns
 * CLD_ERROR_WRITE, and its result can be read as usual.
 *
 * The library handles no signals. To save on one, call cld_search_interrupt() from its handler. */
CLD_API cld_status cld_search_set_checkpoint(cld_search *search, const char *path);

/* A checkpoint knows its problem by the objective's source, the names in it, and its data. A
 * program that generates those, or scores on the host, gives two texts to be compared instead: one
 * that stands for the objective and its operators, and one for the data. They hold until they are
 * set again, so set them before cld_search_set_objective(). */
CLD_API cld_status cld_search_set_identity(cld_search *search, const char *code, const char *data);

/* Sets a text that is saved with the search, for what the caller must know to restore it. */
CLD_API cld_status cld_search_set_note(cld_search *search, const char *note);

/* Checks a file and gives its note, as snprintf() would: at most `capacity` bytes, the last of them
 * NUL. `length`, unless NULL, gets the length of the whole note. */
CLD_API cld_status cld_checkpoint_read_note(char *note, size_t capacity, size_t *length,
                                            const char *path);

#endif
