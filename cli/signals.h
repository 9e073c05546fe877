/* Ctrl-C and SIGTERM. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include "command.h"

/* Call it before OpenCL or MPI starts a thread. Until a search runs, either ends the process. */
outcome watch_for_signals(void);

/* From now on the first signal stops this search with its best so far, and a further Ctrl-C ends
 * the process. NULL says that the search is over. */
void set_running(cld_search *search);

/* INTERRUPTED or TERMINATED, or DONE if no signal came. */
outcome signal_received(void);

#endif
