/* Running a search for a person: progress on a terminal, and Ctrl-C. */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "command.h"

/* Call it before any use of OpenCL. Until a search runs, Ctrl-C ends the process. */
outcome watch_for_interrupts(void);

/* Runs the search. The first Ctrl-C stops it with its best so far, and a second ends the process.
 */
outcome run_watched(cld_search *search);

#endif
