/* Running a search for a person: progress on a terminal, the log and the report. */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "session.h"

/* As cld_search_run(). A file that cannot be written meanwhile is remarked on once. */
cld_status run_watched(session *s);

/* Writes the last row and the last page. `failure` says why the search failed, or is NULL. */
outcome finish_watching(session *s, const char *failure);

#endif
