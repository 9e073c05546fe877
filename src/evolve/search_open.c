/* A search's device side: its buffers and its program. */
#include "evolve/search.h"

#include "evolve/job/job.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_DOUBLINGS = 20 /* from 1 to CLD_MAX_ISLANDS */
};

/* A generation that takes longer gains nothing from a relay. A CPU runs one on a single core. */
static const double GPU_RELAY_SECONDS = 1e-4;
static const double CPU_RELAY_SECONDS = 6e-5;

static const cld_u64 ODD_SPREADER = 0x9E3779B97F4A7C15U;  /* 2^64 over the golden ratio */
static const cld_u64 RANK_SPREADER = 0xC13FA9A902A6328FU; /* and over the plastic number */

cld_status cld_search_add_state(cld_buffer **buffer, cld_search *search, const char *name,
                                int64_t bytes) {
    CLD_CHECK(search->state_count < CLD_MAX_STATE_BUFFERS, CLD_ERROR_LIMIT,
              "a search has at most %d buffers of state", CLD_MAX_STATE_BUFFERS);
    CLD_TRY(cld_buffer_create(buffer, search->problem.context, bytes, NULL));
    search->state[search->state_count++] = (cld_state_buffer){name, *buffer};
    return cld_buffer_zero(*buffer);
}

int64_t cld_search_islands(const cld_search *search, int64_t generation) {
    const cld_plan *plan = &search->plan;
    if (plan->first_islands == 0)
        return plan->batch.islands;
    const int64_t doublings = cld_clamp(generation / plan->doubling, 0, MAX_DOUBLINGS);
    return cld_min(plan->first_islands << doublings, plan->batch.islands);
}

int64_t cld_one_score_each(const cld_search *search, int64_t generation) {
    return search->plan.batch.population * cld_search_islands(search, generation);
}

int64_t cld_search_breeding_cost(const cld_search *search, int64_t generation) {
    return search->algorithm->cost(search, generation) *
           cld_draws_in((cld_u64)generation, search->limits.max_draws);
}

cld_call cld_search_call(const cld_search *search, const cld_kernel *kernel,
                         const cld_batch *batch) {
    cld_call call = cld_call_begin(kernel);
    cld_call_value(&call, batch, sizeof *batch);
    const int64_t generation = (int64_t)batch->generation;
    cld_limits limits = search->limits;
    limits.next_cost = (cld_u64)(cld_search_breeding_cost(search, generation) +
                                 cld_referee_cost(search, generation));
    cld_call_value(&call, &limits, sizeof limits);
    cld_call_buffer(&call, search->progress);
    cld_call_buffer(&call, search->best_row);
    for (cld_u64 age = 1; age <= 2; age++) {
        const cld_u64 parity = (batch->generation + age) % 2;
        cld_call_buffer(&call, search->rows[parity]);
        cld_call_buffer(&call, search->scores[parity]);
        cld_call_buffer(&call, search->summaries[parity]);
    }
    return call;
}

cld_scoring_job cld_search_job(cld_search *search, const cld_batch *batch, cld_buffer *rows,
                               cld_buffer *scores) {
    return (cld_scoring_job){.batch = *batch,
                             .rows = rows,
                             .scores = scores,
                             .progress = search->progress,
                             .pace = &search->paces[CLD_MAX_PACES - 1],
                             .abandon = cld_search_abandons,
                             .user = search};
}

cld_status cld_search_launch_roles(cld_search *search, const cld_call *call,
                                   const cld_batch *batch) {
    const int64_t tiles = (int64_t)batch->islands * batch->tiles;
    if (batch->laps > 1)
        return cld_call_launch(call,
                               cld_min(search->plan.relay_groups, 1 + batch->islands + tiles));
    return cld_call_launch_paced(call, 1 + batch->islands, tiles, &search->paces[0],
                                 cld_search_abandons, search);
}

cld_status cld_search_queue_review(const cld_search *search, const cld_batch *batch) {
    const cld_call call = cld_search_call(search, &search->review, batch);
    return cld_call_launch(&call, 1);
}

cld_status cld_search_queue(cld_search *search, const cld_batch *batch) {
    CLD_TRY(search->algorithm->advance(search, batch));
    if (cld_batch_length(batch) == 1)
        return cld_referee_queue(search, batch);
    if (batch->span > 1) {
        const cld_call call = cld_search_call(search, &search->merge_span, batch);
        CLD_TRY(cld_call_launch(&call, batch->span - 1));
    }
    cld_batch next = *batch;
    next.generation += (cld_u64)cld_batch_length(batch);
    next.old_islands = batch->islands;
    return cld_search_queue_review(search, &next);
}

void cld_plan_population(cld_plan *plan, int64_t total, int64_t least) {
    cld_batch *batch = &plan->batch;
    if (batch->population == 0)
        batch->population =
            (cld_u32)cld_max(cld_divide_up(cld_max(total, batch->given), batch->islands), least);
}

void cld_plan_relays(cld_search *search) {
    const cld_device *device = &search->problem.context->device;
    cld_plan *plan = &search->plan;
    const int64_t roles = 1 + (int64_t)plan->batch.islands * (plan->batch.tiles + 1);
    if (device->info.is_gpu && !device->has_fences)
        return;
    plan->relay_groups = device->info.is_gpu ? roles : 1;
    plan->relay_seconds = device->info.is_gpu ? GPU_RELAY_SECONDS : CPU_RELAY_SECONDS;
}

/* After a change of problem, generations count from 0 again and need streams of their own. */
static cld_u64 seed_of(const cld_search *search) {
    return (cld_u64)search->common.values[CLD_SET_SEED].integer +
           (cld_u64)search->standing.earlier_generations * ODD_SPREADER +
           (cld_u64)cld_job_rank(search->charter.job) * RANK_SPREADER;
}

static cld_status check_slots(const cld_search *search) {
    CLD_CHECK(cld_search_slots(search) <= CLD_MAX_POPULATION, CLD_ERROR_LIMIT,
              "the islands hold %" PRId64 " candidates in all, and the limit is %d",
              cld_search_slots(search), CLD_MAX_POPULATION);
    return CLD_OK;
}

static cld_status make_plan(cld_search *search) {
    const cld_setting_value *common = search->common.values;
    if (!search->plan.is_settled)
        search->plan =
            (cld_plan){.batch = {.islands = (cld_u32)common[CLD_SET_ISLANDS].integer,
                                 .population = (cld_u32)common[CLD_SET_POPULATION].integer,
                                 .given = (cld_u32)search->start_count}};
    search->plan.batch.seed = seed_of(search);
    search->plan.batch.draws = search->plan.batch.span = search->plan.batch.laps = 1;
    search->plan.max_span = 1;
    search->plan.relay_groups = 0;
    /* The host draws its own random numbers, and as many as it sees fit. */
    const cld_objective *objective = search->problem.objective;
    const bool averages = objective != NULL && objective->noisy && !objective->on_host;
    search->limits.max_draws = averages ? (cld_u64)common[CLD_SET_MAX_DRAWS].integer : 1;
    /* Before the plan too, whose sizes could overflow. */
    CLD_TRY(check_slots(search));
    CLD_TRY(search->algorithm->plan(search, &search->plan));
    search->plan.batch.old_islands = search->plan.batch.islands;
    CLD_TRY(check_slots(search));
    const int64_t slots = cld_search_slots(search);
    CLD_CHECK(search->start_count <= slots, CLD_ERROR_ARGUMENT,
              "%" PRId64 " starting candidates do not fit a population of %" PRId64,
              search->start_count, slots);
    return CLD_OK;
}

static cld_status allocate(cld_search *search) {
    static const char *const names[2][3] = {{"even rows", "even scores", "even summaries"},
                                            {"odd rows", "odd scores", "odd summaries"}};
    const cld_problem *problem = &search->problem;
    const cld_batch *batch = &search->plan.batch;
    const int64_t row_bytes = problem->layout->row_bytes;
    const int64_t champions = search->plan.max_span > 1 ? batch->islands : 0;
    const int64_t rows = (cld_search_slots(search) + champions) * row_bytes;
    const int64_t scores = cld_search_slots(search) * cld_score_bytes(&problem->format);
    const int64_t summaries = search->plan.max_span * batch->islands * (batch->tiles + 1) *
                              cld_summary_bytes(&problem->format);

    char what[96];
    snprintf(what, sizeof what, "a population of %" PRId64 " with %" PRId64 " bytes a candidate",
             cld_search_slots(search), row_bytes);
    const double extra = search->plan.extra_bytes;
    CLD_TRY(cld_check_room(problem->context, 2 * (double)(rows + scores + summaries) + extra,
                           fmax((double)cld_max(rows, scores), extra), what));

    search->seen = cld_allocate(1, sizeof *search->seen);
    CLD_CHECK_ALLOCATED(search->seen);
    CLD_TRY(cld_search_add_state(&search->progress, search, "progress", sizeof(cld_progress)));
    CLD_TRY(cld_search_add_state(&search->best_row, search, "best row", row_bytes));
    for (int p = 0; p < 2; p++) {
        CLD_TRY(cld_search_add_state(&search->rows[p], search, names[p][0], rows));
        CLD_TRY(cld_search_add_state(&search->scores[p], search, names[p][1], scores));
        CLD_TRY(cld_search_add_state(&search->summaries[p], search, names[p][2], summaries));
    }
    return cld_buffer_write(search->rows[1], 0, search->start_rows,
                            search->start_count * row_bytes);
}

static cld_status compile(cld_search *search) {
    cld_text text;
    CLD_TRY(cld_text_open(&text));
    search->algorithm->write_source(&text, search);
    CLD_TRY(cld_text_close(&text));
    cld_status status =
        cld_kernel_create(&search->review, search->problem.context, text.data, search->plan.float64,
                          "cld_review", search->plan.group_size);
    if (status == CLD_OK && search->plan.max_span > 1)
        status = cld_kernel_create(&search->merge_span, search->problem.context, text.data,
                                   search->plan.float64, "cld_merge_span", search->plan.group_size);
    if (status == CLD_OK)
        status = search->algorithm->open(search, text.data);
    free(text.data);
    return status;
}

/* Some drivers finish compiling at a kernel's first launch. Launching each once while halted keeps
 * that out of the search's time. An earlier search may have done so. */
static cld_status warm_up(cld_search *search) {
    const cld_tally halted = {.fault_slot = CLD_NO_SLOT, .halt = {true, true}};
    CLD_TRY(cld_buffer_write(search->progress, 0, &halted, sizeof halted));
    if (search->review.is_recycled)
        return cld_context_finish(search->problem.context);
    for (int i = 0; i < CLD_MAX_PACES; i++)
        search->paces[i].groups = INT64_MAX;
    CLD_TRY(cld_search_queue_review(search, &search->plan.batch));
    search->referee.pace.groups = INT64_MAX;
    cld_batch batch = search->plan.batch;
    batch.span = (cld_u32)search->plan.max_span;
    CLD_TRY(cld_search_queue(search, &batch));
    search->referee.pace = (cld_pace){0};
    memset(search->paces, 0, sizeof search->paces);
    return cld_context_finish(search->problem.context);
}

static cld_status open_in_steps(cld_search *search) {
    CLD_TRY(make_plan(search));
    CLD_TRY(allocate(search));
    CLD_TRY(compile(search));
    CLD_TRY(cld_referee_open(search));
    return warm_up(search);
}

cld_status cld_search_open(cld_search *search) {
    const cld_status status = open_in_steps(search);
    if (status == CLD_OK)
        search->is_open = true;
    else
        cld_search_close(search);
    return status;
}

void cld_search_close(cld_search *search) {
    search->algorithm->close(search);
    memset(search->private_state, 0, search->algorithm->private_size);
    cld_kernel_release(&search->review);
    cld_kernel_release(&search->merge_span);
    cld_referee_close(&search->referee);
    while (search->state_count > 0)
        cld_buffer_release(search->state[--search->state_count].buffer);
    free(search->seen);
    search->seen = NULL;
}
