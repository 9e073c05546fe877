#include "watch.h"

#include "ranks.h"
#include "signals.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct watcher {
    session *session;
    bool on_terminal;
    bool warned_of_checkpoint, warned_of_log, warned_of_report;
} watcher;

static void clear_progress(const watcher *w) {
    if (w->on_terminal)
        fputs("\r\033[K", stderr);
}

static void warn_once(const watcher *w, bool *warned, const char *problem) {
    if (*warned)
        return;
    *warned = true;
    clear_progress(w);
    remark("%s; the search goes on, and will try again", problem);
}

static void update_files(watcher *w) {
    session *s = w->session;
    if (cld_log_update(s->log, s->search) != CLD_OK)
        warn_once(w, &w->warned_of_log, cld_last_error());
    if (s->report != NULL && cld_report_is_due(s->report) &&
        (s->kind->describe(s) != CLD_OK || cld_report_update(s->report, s->search) != CLD_OK))
        warn_once(w, &w->warned_of_report, cld_last_error());
}

static bool observe(cld_search *search, const cld_result *result, void *user) {
    (void)search;
    watcher *w = user;
    if (result->save_error != NULL)
        warn_once(w, &w->warned_of_checkpoint, result->save_error);
    update_files(w);
    clear_progress(w);
    if (w->on_terminal)
        fprintf(stderr, "%.1f s  generation %" PRId64 "  best %.10g%s  (Ctrl-C stops)",
                result->seconds, result->generations, result->value,
                result->feasible ? "" : " (infeasible)");
    return false;
}

cld_status run_watched(session *s) {
    watcher w = {.session = s, .on_terminal = is_first_rank() && isatty(STDERR_FILENO)};
    cld_search_set_callback(s->search, is_first_rank() ? observe : NULL, 0, &w);
    set_running(s->search);
    update_files(&w);
    if (w.on_terminal)
        fputs("compiling kernels", stderr);
    const cld_status status = cld_search_run(s->search);
    clear_progress(&w);
    set_running(NULL);
    cld_search_set_callback(s->search, NULL, 0, NULL);
    return status;
}

outcome finish_watching(session *s, const char *failure) {
    char *kept = failure != NULL ? strdup(failure) : NULL; /* from the calls below */
    outcome ending = library(cld_log_finish(s->log, s->search));
    if (s->report != NULL) {
        ending = first_failure(ending, library(s->kind->describe(s)));
        ending = first_failure(ending, library(cld_report_finish(s->report, s->search, kept)));
    }
    free(kept);
    return ending == DONE ? DONE : FAILED;
}
