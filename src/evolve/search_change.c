/* Changing the problem of a search. Once it has started, that is a new start from its latest
 * generation, so an algorithm needs no code for it. */
#include "evolve/search.h"

#include "evolve/job/job.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

/* A restart may have dropped the best so far. It then takes the last place. */
static cld_status carry_best(cld_search *next, const cld_search *search) {
    if (search->problem.format.goals > 1 || isnan(search->standing.best_value))
        return CLD_OK;
    const size_t bytes = (size_t)search->problem.layout->row_bytes;
    const cld_record *latest = &search->history.records[search->history.count - 1];
    const double violation =
        cld_cell_load(&search->problem.format, search->standing.tally.violation);
    if (latest->best == search->standing.best_value && latest->violation == violation)
        return CLD_OK;
    char *last = (char *)next->start_rows + (size_t)(next->start_count - 1) * bytes;
    return cld_buffer_read(last, search->best_row, 0, (int64_t)bytes);
}

static cld_status carry_population(cld_search *next, const cld_search *search) {
    const cld_buffer *rows = search->rows[cld_search_latest(search)];
    const cld_standing *old = &search->standing;
    next->start_count = cld_search_latest_slots(search);
    next->start_rows = cld_allocate(rows->bytes, 1);
    CLD_CHECK_ALLOCATED(next->start_rows);
    next->standing = (cld_standing){
        .seconds = old->seconds,
        .earlier_generations = cld_search_generation(search),
        .earlier_evaluations = old->earlier_evaluations + (int64_t)old->tally.evaluations,
        .earlier_nans = old->earlier_nans + (int64_t)old->tally.nan_count};
    /* As if the user had set them, so that no plan chooses others. One whose islands grow goes on
     * from as many as the rows fill. */
    if (search->plan.first_islands == 0) {
        cld_setting_value *common = search->common.values;
        cld_setting_inherit(&common[CLD_SET_POPULATION], search->plan.batch.population);
        cld_setting_inherit(&common[CLD_SET_ISLANDS], search->plan.batch.islands);
    }
    CLD_TRY(cld_buffer_read(next->start_rows, rows, 0, rows->bytes));
    CLD_TRY(carry_best(next, search));
    return cld_search_open(next);
}

/* Frees what `search` does not share with `other`. */
static void discard(cld_search *search, const cld_search *other) {
    if (search->private_state != NULL)
        cld_search_close(search);
    search->problem.release(search->problem.data);
    free(search->private_state);
    if (search->start_rows != other->start_rows)
        free(search->start_rows);
}

cld_status cld_search_change_problem(cld_search *search, const cld_problem *problem) {
    const bool has_started = search->standing.tally.counted > 0;
    cld_search next = {.problem = *problem,
                       .algorithm = search->algorithm,
                       .private_state = cld_allocate(1, search->algorithm->private_size),
                       .common = search->common,
                       .specific = search->specific,
                       .start_rows = search->start_rows,
                       .start_count = search->start_count,
                       .charter = search->charter,
                       .standing = search->standing,
                       .history = search->history,
                       .interrupted = search->interrupted};
    cld_status status = next.private_state != NULL ? CLD_OK : CLD_OUT_OF_MEMORY();
    if (status == CLD_OK && has_started)
        status = carry_population(&next, search);
    status = cld_job_agree_on_problem(search->charter.job, &next, status);
    if (status != CLD_OK) {
        discard(&next, search);
        return status;
    }
    discard(search, &next);
    *search = next;
    search->charter.saving.is_current = false;
    cld_job_begin_afresh(search->charter.job);
    return has_started ? cld_search_step(search, 0) : CLD_OK;
}
