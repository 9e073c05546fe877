/* What `tsp` and `run` share: the way from a command line to an answer. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "options.h"

#include <cladist/log.h>
#include <cladist/report.h>

typedef struct session session;

/* What they do not share. */
typedef struct subcommand {
    /* Reads the input files, with no device yet. */
    outcome (*read)(session *s);
    /* Makes the search. The command line's settings follow. */
    outcome (*create)(session *s);
    /* Tells the report what only the input files know, before a page is written. */
    cld_status (*describe)(session *s);
    /* Prints and writes the result, on rank 0. */
    outcome (*answer)(session *s);
    bool has_source; /* so that what does not compile is the user's */
} subcommand;

struct session {
    const subcommand *kind;
    void *subject; /* the subcommand's own */
    command_line options;
    cld_context *context;
    cld_search *search;
    cld_log *log;
    cld_report *report;
    cld_result result; /* once the search has ended */
};

outcome run_session(const subcommand *kind, void *subject, int argc, char **argv);

/* NULL if the option was not given. */
static inline const char *option_text(const session *s, option_code code) {
    return s->options.values[code].text;
}

#endif
