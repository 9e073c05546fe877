/* A CSV file that gains a row as a search goes. docs/watching.md lists its columns.
 *
 * Make a log, update it from the search's callback, and finish it after the run. In a job only
 * rank 0 makes one: the others can pass NULL, with which every later call does nothing. */
#ifndef CLADIST_LOG_H
#define CLADIST_LOG_H

#include <cladist/search.h>

/* One log file, and when its next row is due. */
typedef struct cld_log cld_log;

/* Call this after any checkpoint is restored. If the search has started, its log goes on from the
 * search's generation, and any later rows are dropped. Otherwise an old log is replaced. Nothing in
 * the file changes before the first row is written.
 *
 * A path that cannot be written is CLD_ERROR_WRITE. A file that holds anything but a log, or for a
 * started search the log of another seed, is CLD_ERROR_FILE. */
CLD_API cld_status cld_log_create(cld_log **log, const char *path, const cld_search *search);

/* Closes the file. It writes no last row: cld_log_finish() does. */
CLD_API void cld_log_release(cld_log *log);

/* Writes a row, unbuffered, if one is due and the search has started. The first is always due.
 * After CLD_ERROR_WRITE the file holds whole rows, and updates can go on. */
CLD_API cld_status cld_log_update(cld_log *log, const cld_search *search);

/* Ends the log of a search that has started with its final state. If it goes on, so can the log. */
CLD_API cld_status cld_log_finish(cld_log *log, const cld_search *search);

/* The least seconds between rows. By default it is a hundredth of the time since the first row, up
 * to 1. With 0 every update writes. */
CLD_API cld_status cld_log_set_interval(cld_log *log, double seconds);

#endif
