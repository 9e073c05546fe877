#include "session.h"

#include "files.h"
#include "ranks.h"
#include "signals.h"
#include "watch.h"

#include <inttypes.h>

static outcome read_inputs(session *s) {
    TRY(s->kind->read(s));
    output_file outputs[OPTION_PLOT + 1 - OPTION_CHECKPOINT];
    for (option_code code = OPTION_CHECKPOINT; code <= OPTION_PLOT; code++)
        outputs[code - OPTION_CHECKPOINT] =
            (output_file){option_rules[code].name, option_text(s, code),
                          .has_draft = code == OPTION_CHECKPOINT || code == OPTION_REPORT};
    return is_first_rank() ? check_outputs(outputs, COUNT(outputs)) : DONE;
}

static outcome find_device(session *s) {
    return open_device(&s->context, option_text(s, OPTION_DEVICE));
}

static outcome create_search(session *s) {
    TRY(s->kind->create(s));
    return apply_options(s->search, &s->options);
}

static outcome join(session *s) {
    return join_ranks(s->search);
}

/* Before the search, a file that cannot be written is bad usage. */
static outcome setting_up(cld_status status) {
    const outcome ending = library(status);
    return status == CLD_ERROR_WRITE ? BAD_INPUT : ending;
}

static outcome resume(session *s) {
    const char *path = option_text(s, OPTION_CHECKPOINT);
    if (path == NULL)
        return DONE;
    TRY(setting_up(cld_search_set_checkpoint(s->search, path)));
    if (cld_search_get_result(&s->result, s->search) == CLD_OK)
        remark("resuming %s from generation %" PRId64, path, s->result.generations);
    return DONE;
}

static outcome open_log_and_report(session *s) {
    const char *log = option_text(s, OPTION_LOG);
    const char *report = option_text(s, OPTION_REPORT);
    if (is_first_rank() && log != NULL)
        TRY(setting_up(cld_log_create(&s->log, log, s->search)));
    if (is_first_rank() && report != NULL)
        TRY(setting_up(cld_report_create(&s->report, report)));
    return DONE;
}

/* Each output is tried even if another fails, so that the answer is not lost. */
static outcome search_and_answer(session *s) {
    const cld_status status = run_watched(s);
    const bool has_answer = status == CLD_OK || status == CLD_ERROR_WRITE;
    outcome ending = library(status);
    if (status == CLD_ERROR_COMPILE && s->kind->has_source)
        ending = BAD_INPUT;
    ending = first_failure(ending, finish_watching(s, has_answer ? NULL : cld_last_error()));
    if (!has_answer)
        return ending;
    TRY(library(cld_search_get_result(&s->result, s->search)));
    if (is_first_rank()) {
        ending = first_failure(ending, s->kind->answer(s));
        ending = first_failure(ending, flush_output());
    }
    return first_failure(ending,
                         s->result.reason == CLD_STOP_INTERRUPTED ? signal_received() : DONE);
}

/* The ranks agree after each step, so that none waits in the next for one that has failed. */
static outcome conduct(session *s, int argc, char **argv) {
    static outcome (*const steps[])(session *) = {
        read_inputs, find_device,         create_search,    join,
        resume,      open_log_and_report, search_and_answer};
    TRY(watch_for_signals());
    TRY(start_ranks());
    TRY(agree(parse_options(&s->options, argc, argv)));
    if (s->options.values[OPTION_HELP].given)
        return is_first_rank() ? print_help() : DONE;
    for (size_t i = 0; i < COUNT(steps); i++)
        TRY(agree(steps[i](s)));
    return DONE;
}

outcome run_session(const subcommand *kind, void *subject, int argc, char **argv) {
    session s = {.kind = kind, .subject = subject, .result.size = sizeof s.result};
    const outcome ending = conduct(&s, argc, argv);
    cld_report_release(s.report);
    cld_log_release(s.log);
    cld_search_release(s.search);
    cld_context_release(s.context);
    end_ranks();
    return ending;
}
