/* Reading what a search has found. */
#include "evolve/search.h"

#include "evolve/candidates.h"
#include "evolve/job/accounts.h"
#include "evolve/migrants.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>
#include <math.h>

cld_status cld_search_check_settled(const cld_search *search) {
    CLD_CHECK(search->planned_end == 0 || search->standing.tally.counted == 0, CLD_ERROR_STATE,
              "the device failed before the latest generations were counted: step the search again "
              "first, or restore a checkpoint");
    return CLD_OK;
}

cld_status cld_search_check_started(const cld_search *search) {
    CLD_CHECK(search != NULL, CLD_ERROR_ARGUMENT, "the search is NULL");
    CLD_CHECK(
        search->standing.tally.counted > 0, CLD_ERROR_STATE,
        "the search has scored nothing yet: no step or run has finished its starting population");
    return CLD_OK;
}

cld_result cld_search_own_result(const cld_search *search) {
    const cld_standing *standing = &search->standing;
    const cld_tally *tally = &standing->tally;
    const int64_t earlier = standing->earlier_generations;
    const double violation = cld_cell_load(&search->problem.format, tally->violation);
    return (cld_result){.value = standing->best_value,
                        .violation = isfinite(violation) ? violation : NAN,
                        .feasible = violation == 0,
                        .reason = search->reason,
                        .generations = cld_search_generation(search),
                        .evaluations = standing->earlier_evaluations + (int64_t)tally->evaluations,
                        .nan_count = standing->earlier_nans + (int64_t)tally->nan_count,
                        .best_generation = earlier + (int64_t)tally->best_generation,
                        .seconds = standing->seconds,
                        .seed = search->common.values[CLD_SET_SEED].integer,
                        .population = cld_search_latest_slots(search),
                        .dtype = search->problem.format.dtype,
                        .algorithm = search->algorithm->name,
                        .islands = cld_search_latest_islands(search),
                        .standard_error = search->referee.samples > 0
                                              ? cld_cell_load(&search->problem.format, tally->error)
                                              : NAN,
                        .rank = cld_job_rank(search->charter.job),
                        .ranks = cld_job_ranks(search->charter.job),
                        .goals = search->problem.format.goals,
                        .save_error = search->charter.saving.error};
}

cld_status cld_search_get_result(cld_result *result, const cld_search *search) {
    CLD_TRY(cld_search_check_started(search));
    cld_result now = cld_search_own_result(search);
    cld_job_add_up(&now, search);
    return cld_fill_sized(result, &now, sizeof now);
}

cld_status cld_search_get_best(double *candidate, cld_search *search) {
    CLD_CHECK_GIVEN(candidate);
    CLD_TRY(cld_search_check_started(search));
    const cld_account *leader = cld_job_other_leader(search);
    if (leader != NULL && isfinite(leader->key[1])) {
        cld_migrants_unpack(candidate, NULL, NULL, &search->problem,
                            cld_image_bytes(&search->charter.job->best));
        return CLD_OK;
    }
    CLD_CHECK(!isnan(search->standing.best_value), CLD_ERROR_ALL_NAN,
              "there is no best candidate: none has had a value");
    return cld_layout_read(candidate, search->problem.layout, search->best_row, 0, 1);
}

cld_status cld_search_get_population(double *candidates, double *values, double *violations,
                                     cld_search *search) {
    CLD_TRY(cld_search_check_started(search));
    const cld_problem *problem = &search->problem;
    const int64_t slots = cld_search_latest_slots(search);
    if (candidates != NULL)
        CLD_TRY(cld_layout_read(candidates, problem->layout,
                                search->rows[cld_search_latest(search)], 0, slots));
    return cld_scores_read(values, violations, NULL, &problem->format,
                           search->scores[cld_search_latest(search)], 0, slots);
}

cld_status cld_search_get_variable(cld_tensor **values, cld_search *search, const char *name) {
    CLD_CLEAR_RESULT(values);
    CLD_TRY(cld_search_check_started(search));
    const int64_t slots = cld_search_latest_slots(search);
    const cld_candidates latest = {.layout = search->problem.layout,
                                   .rows = search->rows[cld_search_latest(search)],
                                   .islands = 1,
                                   .population = slots,
                                   .count = slots};
    return cld_candidates_get_variable(values, &latest, name);
}

cld_status cld_search_get_scores(cld_tensor **values, cld_tensor **violations, cld_search *search) {
    if (values != NULL)
        *values = NULL;
    if (violations != NULL)
        *violations = NULL;
    CLD_TRY(cld_search_check_started(search));
    return cld_scores_to_tensors(values, violations, &search->problem.format,
                                 search->scores[cld_search_latest(search)],
                                 cld_search_latest_slots(search));
}

cld_status cld_search_get_fault(int *code, double *candidate, cld_search *search) {
    CLD_TRY(cld_search_check_started(search));
    const int64_t slot = search->standing.tally.fault_slot;
    CLD_CHECK(slot != CLD_NO_SLOT, CLD_ERROR_STATE, "no candidate has caused a fault");
    if (code != NULL) {
        cld_fault fault;
        CLD_TRY(cld_scores_read(NULL, NULL, &fault, &search->problem.format,
                                search->scores[cld_search_latest(search)], slot, 1));
        *code = fault.code;
    }
    if (candidate == NULL)
        return CLD_OK;
    return cld_layout_read(candidate, search->problem.layout,
                           search->rows[cld_search_latest(search)], slot, 1);
}

cld_status cld_search_report_fault(cld_search *search, cld_status status) {
    if (status != CLD_OK || search->reason != CLD_STOP_FAULT)
        return status;
    int code;
    CLD_TRY(cld_search_get_fault(&code, NULL, search));
    return cld_report_fault(code, search->problem.layout, search->rows[cld_search_latest(search)],
                            search->standing.tally.fault_slot);
}

int64_t cld_search_history_length(const cld_search *search) {
    return search != NULL ? search->history.count : 0;
}

static cld_status get_record(cld_record *record, const cld_search *search, int64_t index) {
    CLD_CHECK(index >= 0 && index < search->history.count, CLD_ERROR_ARGUMENT,
              "record %" PRId64 " is outside 0..%" PRId64, index, search->history.count - 1);
    return cld_fill_sized(record, &search->history.records[index], sizeof(cld_record));
}

cld_status cld_search_get_records(cld_record *records, const cld_search *search, int64_t first,
                                  int64_t count) {
    CLD_TRY(cld_search_check_started(search));
    CLD_CHECK(count >= 0, CLD_ERROR_ARGUMENT, "there cannot be %" PRId64 " records", count);
    if (count > 0)
        CLD_TRY(get_record(records, search, first));
    for (int64_t i = 1; i < count; i++) {
        cld_record *record = (cld_record *)((char *)records + (size_t)i * records->size);
        record->size = records->size;
        CLD_TRY(get_record(record, search, first + i));
    }
    return CLD_OK;
}

const char *cld_reason_name(cld_reason reason) {
    static const char *const names[] = {[CLD_RUNNING] = "running",
                                        [CLD_STOP_GENERATIONS] = "generations",
                                        [CLD_STOP_EVALUATIONS] = "evaluations",
                                        [CLD_STOP_TIME] = "time",
                                        [CLD_STOP_TARGET] = "target",
                                        [CLD_STOP_STAGNATION] = "stagnation",
                                        [CLD_STOP_CALLBACK] = "callback",
                                        [CLD_STOP_INTERRUPTED] = "interrupted",
                                        [CLD_STOP_FAULT] = "fault"};
    return (size_t)reason < CLD_COUNT(names) ? names[reason] : "unknown";
}
