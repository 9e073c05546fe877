/* The device breeds, scores and tests the limits; the host queues generations in
 * batches, and between them looks at the clock, at interruptions and at the callback. */
#include "evolve/leg.h"

#include "evolve/job/job.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

/* Long enough that waiting for the device costs nothing, and short enough to feel prompt. */
static const double BATCH_SECONDS = 0.05;

/* A launch of several generations takes about this long at most. */
static const double LAUNCH_SECONDS = 0.01;

enum {
    MAX_BATCH_GROWTH = 4,
    LEAST_SPAN = 5, /* which takes three launches */
    LEAST_LAPS = 3  /* which take two */
};

static const cld_reason reasons[] = {
    [CLD_GO_ON] = CLD_RUNNING,
    [CLD_MET_FAULT] = CLD_STOP_FAULT,
    [CLD_MET_TARGET] = CLD_STOP_TARGET,
    [CLD_MET_GENERATIONS] = CLD_STOP_GENERATIONS,
    [CLD_MET_EVALUATIONS] = CLD_STOP_EVALUATIONS,
    [CLD_MET_PATIENCE] = CLD_STOP_STAGNATION,
    [CLD_OVERSHOT] = CLD_RUNNING,
};

static int64_t counted(const cld_search *search) {
    return (int64_t)search->standing.tally.counted;
}

/* What is left of a limit, if it is given, once `spent` is taken off. */
static cld_u64 left_of(bool given, int64_t limit, int64_t spent) {
    return (cld_u64)(given ? cld_max(cld_min(limit, INT64_MAX / 2) - spent, 0) : INT64_MAX);
}

int64_t cld_leg_patience(const cld_search *search, const cld_leg *leg) {
    const cld_setting_value *common = search->common.values;
    if (common[CLD_SET_PATIENCE].given)
        return common[CLD_SET_PATIENCE].integer;
    const bool has_budget = common[CLD_SET_MAX_GENERATIONS].given ||
                            common[CLD_SET_MAX_EVALUATIONS].given || common[CLD_SET_MAX_TIME].given;
    return leg->stops_at_stall && !has_budget ? search->plan.patience : INT64_MAX;
}

static void take_limits(cld_search *search, const cld_leg *leg) {
    const cld_setting_value *common = search->common.values;
    const cld_problem *problem = &search->problem;
    const cld_job *job = search->charter.job;
    /* Ranks that keep in step judge a stall together. */
    const bool judges_stall = job == NULL || job->terms.is_asynchronous;
    const cld_setting_value *generations = &common[CLD_SET_MAX_GENERATIONS];
    const cld_setting_value *evaluations = &common[CLD_SET_MAX_EVALUATIONS];
    const double target =
        fmin(common[CLD_SET_TARGET].real / problem->format.units[0], problem->easiest_target);
    const cld_standing *standing = &search->standing;
    search->limits = (cld_limits){
        .generations = (cld_u64)cld_min((int64_t)left_of(generations->given, generations->integer,
                                                         standing->earlier_generations),
                                        CLD_MAX_GENERATIONS - 1),
        .evaluations = left_of(evaluations->given, cld_job_allowance(job, evaluations->integer),
                               standing->earlier_evaluations),
        .max_draws = search->limits.max_draws,
        .patience = (cld_u64)(judges_stall ? cld_leg_patience(search, leg) : INT64_MAX),
        .target = cld_cell_make(&problem->format, target),
        .has_target = common[CLD_SET_TARGET].given};
    search->deadline =
        common[CLD_SET_MAX_TIME].given
            ? leg->origin + search->charter.restored_seconds + common[CLD_SET_MAX_TIME].real
            : INFINITY;
    search->has_new_settings = false;
}

static cld_batch batch_for(const cld_search *search, int64_t generation) {
    cld_batch batch = search->plan.batch;
    batch.generation = (cld_u64)generation;
    batch.islands = (cld_u32)cld_search_islands(search, generation);
    batch.old_islands = (cld_u32)cld_search_islands(search, generation - 1);
    batch.draws = cld_draws_in(batch.generation, search->limits.max_draws);
    if (generation == 0)
        batch.kept = 0;
    else
        batch.given = 0;
    return batch;
}

static cld_record make_record(const cld_search *search, const cld_raw_record *raw,
                              int64_t generation) {
    const cld_score_format *format = &search->problem.format;
    const double unit = format->units[0];
    const double best = cld_cell_load(format, raw->best);
    const double worst = cld_cell_load(format, raw->worst);
    const double violation = cld_cell_load(format, raw->violation);
    const double mean = cld_cell_load(format, raw->sum) /
                        (double)cld_max((int64_t)raw->feasible, 1) *
                        (format->dtype == CLD_INT64 ? 1 : CLD_SUM_UNIT);
    return (cld_record){.size = sizeof(cld_record),
                        .generation = search->standing.earlier_generations + generation,
                        .evaluations =
                            search->standing.earlier_evaluations + (int64_t)raw->evaluations,
                        .feasible = (int64_t)raw->feasible,
                        .best = isfinite(violation) ? unit * best : NAN,
                        .violation = isfinite(violation) ? violation : NAN,
                        /* A rounded sum can stray outside its terms. */
                        .mean = raw->feasible ? unit * fmin(fmax(mean, best), worst) : NAN,
                        .worst = raw->feasible ? unit * worst : NAN};
}

cld_status cld_search_value_best(cld_search *search) {
    const cld_problem *problem = &search->problem;
    cld_standing *standing = &search->standing;
    const bool has_value = isfinite(cld_cell_load(&problem->format, standing->tally.violation));
    standing->best_value =
        has_value ? problem->format.units[0] * cld_cell_load(&problem->format, standing->tally.best)
                  : NAN;
    if (problem->measure == NULL)
        return CLD_OK;
    double *best = cld_allocate(problem->layout->space->dimension, sizeof(double));
    CLD_CHECK_ALLOCATED(best);
    const cld_status status = cld_layout_read(best, problem->layout, search->best_row, 0, 1);
    if (status == CLD_OK)
        standing->best_value = problem->measure(problem->data, best);
    free(best);
    return status;
}

/* Has the device count the generations before `next` and test the limits, and reads the outcome. */
static cld_status review(cld_search *search, const cld_leg *leg, int64_t next) {
    const int64_t first = counted(search);
    const cld_batch batch = batch_for(search, next);
    const cld_tally before = search->standing.tally;
    cld_progress *seen = search->seen;
    CLD_TRY(cld_search_queue_review(search, &batch));
    const cld_raw_record *end = &seen->records[cld_max(search->planned_end - first, 0)];
    CLD_TRY(cld_buffer_read(seen, search->progress, 0, (const char *)end - (char *)seen));
    search->planned_end = 0;
    search->standing.tally = seen->tally;
    search->standing.seconds = cld_now() - leg->origin;
    search->reason = reasons[seen->tally.verdict];
    for (int64_t generation = first; generation < counted(search); generation++) {
        const cld_record record =
            make_record(search, &seen->records[generation - first], generation);
        cld_history_append(&search->history, &record);
    }
    const bool improved = first == 0 ? counted(search) > 0
                                     : seen->tally.best.bits != before.best.bits ||
                                           seen->tally.violation.bits != before.violation.bits;
    return improved ? cld_search_value_best(search) : CLD_OK;
}

cld_status cld_leg_resume(cld_search *search, const cld_leg *leg) {
    if (search->planned_end > 0)
        CLD_TRY(review(search, leg, search->queued_end));
    take_limits(search, leg);
    search->limits.resume = true;
    const cld_status status = review(search, leg, counted(search));
    search->limits.resume = false;
    return status;
}

/* Until the starting population is counted there is no best to report. */
bool cld_leg_is_pressed(const cld_search *search) {
    return counted(search) > 0 && (search->interrupted || cld_now() >= search->deadline);
}

bool cld_search_abandons(void *user) {
    cld_search *search = user;
    search->abandoned |= cld_leg_is_pressed(search);
    return search->abandoned;
}

static int64_t choose_batch(const cld_search *search, const cld_leg *leg) {
    const int64_t next = counted(search);
    if (next <= 1 || search->largest_batch == 0)
        return 1;
    const double seconds = fmin(BATCH_SECONDS, search->deadline - cld_now());
    const double fitting = fmin(fmax(seconds / search->generation_seconds, 1), CLD_MAX_BATCH);
    int64_t last = next - 1 + cld_min((int64_t)fitting, MAX_BATCH_GROWTH * search->largest_batch);
    last = cld_min(last, cld_min(leg->last_generation, (int64_t)search->limits.generations));
    if ((int64_t)search->standing.tally.due_count > next)
        last = cld_min(last, (int64_t)search->standing.tally.due_count - 1);
    /* The time of a generation says little about those that take far more evaluations. */
    while (last > next &&
           cld_search_breeding_cost(search, last) > 2 * cld_search_breeding_cost(search, next - 1))
        last = (next + last) / 2;
    const int64_t earlier = search->standing.earlier_generations;
    if (search->charter.callback_every > 0 && search->charter.callback_every <= earlier + last)
        last =
            cld_min(last, cld_round_up(earlier + next, search->charter.callback_every) - earlier);
    return last - next + 1;
}

/* The launch that begins with generation `next`, with `left` to go in the batch. */
static cld_batch choose_launch(const cld_search *search, int64_t next, int64_t left) {
    const cld_plan *plan = &search->plan;
    cld_batch batch = batch_for(search, next);
    if (batch.islands < plan->batch.islands)
        left = cld_min(left, plan->doubling - next % plan->doubling);
    const double each = search->generation_seconds;
    const int64_t fitting = left > 1 ? (int64_t)fmin(LAUNCH_SECONDS / each, (double)left) : 1;
    if (fitting >= LEAST_SPAN && plan->max_span > 1 && each <= plan->span_seconds)
        batch.span = (cld_u32)(cld_min(fitting, plan->max_span) - 1) | 1;
    else if (fitting >= LEAST_LAPS && plan->relay_groups > 0 && each <= plan->relay_seconds)
        batch.laps = (cld_u32)fitting;
    return batch;
}

static cld_status run_batch(cld_search *search, const cld_leg *leg) {
    const int64_t first = counted(search);
    const int64_t count = choose_batch(search, leg);
    CLD_TRY(cld_history_reserve(&search->history, count));
    const double start = cld_now();
    search->limits.first_record = (cld_u64)first;
    search->abandoned = false;

    cld_status status = CLD_OK;
    int64_t next = first;
    bool has_relayed = false;
    while (next < first + count) {
        const cld_batch batch = choose_launch(search, next, first + count - next);
        status = cld_search_queue(search, &batch);
        if (status != CLD_OK || search->abandoned)
            break;
        next += cld_batch_length(&batch);
        has_relayed |= batch.laps > 1;
    }
    /* Also after a failure, so that the finished generations are not lost. */
    search->queued_end = next;
    search->planned_end = first + count;
    CLD_TRY(review(search, leg, next));
    if (status == CLD_ERROR_FAULT)
        search->reason = CLD_STOP_FAULT;
    if (status == CLD_OK && search->standing.tally.verdict == CLD_OVERSHOT)
        return cld_leg_resume(search, leg);

    if (next > first) {
        search->largest_batch = cld_max(next - first, search->largest_batch);
        search->generation_seconds =
            (cld_now() - start) / (double)cld_max(counted(search) - first, 1);
        /* A generation that many cores made quick is slow on one, and would go back and forth. */
        cld_plan *plan = &search->plan;
        if (has_relayed && plan->relay_groups == 1 &&
            search->generation_seconds > plan->relay_seconds)
            plan->relay_seconds /= 2;
        for (int i = 0; i < CLD_MAX_PACES; i++)
            cld_pace_observe(&search->paces[i], search->generation_seconds);
        cld_pace_observe(&search->referee.pace, search->generation_seconds);
    }
    return status;
}

static cld_status call_back(cld_search *search, const cld_leg *leg) {
    const int64_t every = search->charter.callback_every;
    if (search->charter.callback == NULL || search->reason == CLD_STOP_FAULT ||
        (every > 0 && cld_search_generation(search) % every != 0))
        return CLD_OK;
    cld_result result = {.size = sizeof result};
    CLD_TRY(cld_search_get_result(&result, search));
    const bool stop = search->charter.callback(search, &result, search->charter.callback_user);
    if (search->has_new_settings)
        CLD_TRY(cld_leg_resume(search, leg));
    if (stop && search->reason == CLD_RUNNING)
        search->reason = CLD_STOP_CALLBACK;
    return CLD_OK;
}

cld_reason cld_leg_take_plea(cld_search *search) {
    if (!cld_leg_is_pressed(search))
        return CLD_RUNNING;
    return atomic_exchange(&search->interrupted, false) ? CLD_STOP_INTERRUPTED : CLD_STOP_TIME;
}

cld_status cld_leg_advance(cld_search *search, const cld_leg *leg) {
    const int64_t before = counted(search);
    const cld_status status = run_batch(search, leg);
    search->charter.saving.is_current &= counted(search) == before;
    CLD_TRY(status);
    return counted(search) > before ? call_back(search, leg) : CLD_OK;
}
