/* cladist run */
#include "candidate.h"
#include "run_output.h"

#include <math.h>
#include <stdlib.h>

static outcome read_file(session *s) {
    problem_file *problem = s->subject;
    option_value *values = s->options.values;
    REQUIRE(!values[OPTION_TOUR].given && !values[OPTION_PLOT].given, BAD_INPUT,
            "--tour and --plot are for tsp; for a picture of a run, give --report OUT.html");
    TRY(read_problem(problem, s->options.file));
    for (option_code code = 0; code < FILE_OPTIONS; code++)
        problem->options[code].given &= !values[code].given;
    if (problem->options[OPTION_DEVICE].given)
        values[OPTION_DEVICE] = problem->options[OPTION_DEVICE];
    return DONE;
}

static outcome create(session *s) {
    return create_problem_search(&s->search, s->subject, s->context,
                                 option_text(s, OPTION_ALGORITHM));
}

/* Without the memory for its labels, the report shows the best candidate as numbers. */
static cld_status describe_best(session *s, const variable_list *variables) {
    cld_result result = {.size = sizeof result};
    candidate_lines lines = {0};
    double *best = calloc((size_t)cld_space_dimension(variables->space), sizeof *best);
    const bool is_spelt = best != NULL && cld_search_get_result(&result, s->search) == CLD_OK &&
                          !isnan(result.value) && cld_search_get_best(best, s->search) == CLD_OK &&
                          spell_candidate(&lines, variables, best, digits_for(&result));
    const cld_status status =
        cld_report_set_best(s->report, is_spelt ? (int64_t)lines.count : 0,
                            (const char *const *)lines.names, (const char *const *)lines.values);
    free_lines(&lines);
    free(best);
    return status;
}

static cld_status describe(session *s) {
    const problem_file *problem = s->subject;
    cld_status status = cld_report_set_title(s->report, problem->title);
    if (status == CLD_OK)
        status = cld_report_set_goals(s->report, problem->goals, problem->goal_names);
    return status == CLD_OK ? describe_best(s, &problem->variables) : status;
}

static outcome collect(problem_answer *found, session *s) {
    const problem_file *problem = s->subject;
    const cld_result *result = &s->result;
    const size_t room = problem->goals > 1 ? (size_t)result->population : 1;
    const size_t dimension = (size_t)cld_space_dimension(problem->variables.space);
    found->candidates = calloc(room * dimension, sizeof(double));
    found->values = calloc(room * (size_t)problem->goals, sizeof(double));
    found->errors = calloc(room * (size_t)problem->goals, sizeof(double));
    found->violations = calloc(room, sizeof(double));
    REQUIRE(found->candidates && found->values && found->errors && found->violations, FAILED,
            "out of memory");
    if (problem->goals > 1)
        return library(cld_search_get_front(&found->count, found->candidates, found->values,
                                            found->errors, found->violations, s->search,
                                            CLD_DEFAULT_DRAWS));
    found->count = 1;
    *found->values = result->value;
    *found->errors = result->standard_error;
    *found->violations = result->violation;
    return library(cld_search_get_best(found->candidates, s->search));
}

static outcome answer(session *s) {
    problem_answer found = {0};
    outcome ending = collect(&found, s);
    if (ending == DONE)
        ending = print_answer(s, s->subject, &found);
    free(found.candidates);
    free(found.values);
    free(found.errors);
    free(found.violations);
    return ending;
}

outcome run_command(int argc, char **argv) {
    static const subcommand kind = {read_file, create, describe, answer, .has_source = true};
    problem_file problem = {0};
    const outcome ending = run_session(&kind, &problem, argc, argv);
    free_problem(&problem);
    return ending;
}
