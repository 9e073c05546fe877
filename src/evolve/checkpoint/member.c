#include "evolve/checkpoint/member.h"

#include "evolve/checkpoint/saved_settings.h"
#include "evolve/job/job.h"
#include "evolve/migrants.h"
#include "evolve/summaries.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>
#include <math.h>

enum {
    /* A record is saved without its first field, its size. */
    RECORD_START = offsetof(cld_record, generation),
    RECORD_BYTES = offsetof(cld_record, worst) + sizeof(double) - RECORD_START,
    MAX_THINNING = 40,
    ISLAND_BYTES = 8 /* at least, of that state which every island has */
};

/* Stays in the plan of an algorithm whose islands do not double. */
static const int64_t NEVER = INT64_MAX;

/* The search's own buffers come first, and only their latest generation is saved. */
static int first_of_algorithm(const cld_search *search) {
    int index = 0;
    while (search->state[index].buffer != search->summaries[1])
        index++;
    return index + 1;
}

static cld_saved_standing standing_of(const cld_search *search) {
    const cld_plan *plan = &search->plan;
    const cld_standing *standing = &search->standing;
    const cld_tally *tally = &standing->tally;
    return (cld_saved_standing){.population = plan->batch.population,
                                .islands = plan->batch.islands,
                                .first_islands = plan->first_islands,
                                .first_size = plan->first_size,
                                .given = plan->batch.given,
                                .tile = plan->batch.tile,
                                .tiles = plan->batch.tiles,
                                .counted = (int64_t)tally->counted,
                                .evaluations = (int64_t)tally->evaluations,
                                .nan_count = (int64_t)tally->nan_count,
                                .best_generation = (int64_t)tally->best_generation,
                                .fault_slot = tally->fault_slot,
                                .earlier_generations = standing->earlier_generations,
                                .earlier_evaluations = standing->earlier_evaluations,
                                .earlier_nans = standing->earlier_nans,
                                .thinning = search->history.thinning,
                                .best = tally->best,
                                .violation = tally->violation,
                                .error = tally->error,
                                .bound = tally->bound,
                                .record = tally->record,
                                .seconds = standing->seconds};
}

void cld_member_write(cld_image *image, const cld_search *search) {
    const cld_problem *problem = &search->problem;
    const cld_saved_standing standing = standing_of(search);
    const int64_t slots = cld_search_latest_slots(search);
    const size_t latest = cld_search_latest(search);
    const int64_t member = cld_section_begin(image, "member");
    cld_saved_settings_write(image, search);
    cld_section_put(image, "standing", &standing, sizeof standing);

    const int64_t history = cld_section_begin(image, "history");
    for (int64_t i = 0; i < search->history.count; i++)
        cld_image_add(image, (const char *)&search->history.records[i] + RECORD_START,
                      RECORD_BYTES);
    cld_section_end(image, history);

    cld_section_put_buffer(image, "best row", search->best_row, problem->layout->row_bytes);
    cld_section_put_buffer(image, "rows", search->rows[latest], slots * problem->layout->row_bytes);
    cld_section_put_buffer(image, "scores", search->scores[latest],
                           slots * cld_score_bytes(&problem->format));
    cld_section_put_buffer(image, "summaries", search->summaries[latest],
                           cld_search_summary_bytes(search));
    for (int i = first_of_algorithm(search); i < search->state_count; i++)
        cld_section_put_buffer(image, search->state[i].name, search->state[i].buffer,
                               search->state[i].buffer->bytes);
    cld_job_write(image, search->charter.job);
    cld_section_end(image, member);
}

static bool is_within(int64_t value, int64_t low, int64_t high) {
    return value >= low && value <= high;
}

/* The earlier part is negative where ranks have shared out what was spent. */
static bool is_spending(int64_t earlier, int64_t since) {
    return is_within(since, 0, CLD_MAX_SAVED_COUNT) &&
           is_within(earlier, -since, CLD_MAX_SAVED_COUNT);
}

cld_status cld_member_get_standing(cld_saved_standing *saved, cld_bytes member) {
    CLD_TRY(cld_section_get(saved, member, "standing", sizeof *saved));
    CLD_CHECK(is_within(saved->population, 2, CLD_MAX_POPULATION) &&
                  is_within(saved->islands, 1, CLD_MAX_ISLANDS) &&
                  is_within(saved->first_islands, 0, CLD_MAX_POPULATION) &&
                  is_within(saved->first_size, 0, saved->population) &&
                  is_within(saved->given, 0, CLD_MAX_POPULATION) &&
                  is_within(saved->counted, 1, CLD_MAX_GENERATIONS) &&
                  is_within(saved->best_generation, 0, CLD_MAX_GENERATIONS) &&
                  is_within(saved->earlier_generations, 0, CLD_MAX_SAVED_COUNT) &&
                  is_spending(saved->earlier_evaluations, saved->evaluations) &&
                  is_spending(saved->earlier_nans, saved->nan_count) &&
                  (saved->fault_slot == CLD_NO_SLOT ||
                   is_within(saved->fault_slot, 0, saved->population * saved->islands - 1)) &&
                  is_within(saved->thinning, 0, MAX_THINNING) && saved->seconds >= 0 &&
                  isfinite(saved->seconds),
              CLD_ERROR_FILE, "it is damaged: its counts are impossible");
    return CLD_OK;
}

/* Before they are allocated. An island that has yet to join has no rows, but some state. */
static cld_status check_islands(const cld_saved_standing *saved, cld_bytes member,
                                int64_t row_bytes) {
    const int64_t rows = cld_section_find(member, "rows", 0).size / row_bytes;
    const int64_t joined =
        saved->first_islands > 0 ? cld_min(saved->first_islands, saved->islands) : saved->islands;
    CLD_CHECK(rows >= saved->population * joined && saved->islands <= member.size / ISLAND_BYTES,
              CLD_ERROR_FILE,
              "it is damaged: it is too short for %" PRId64 " islands of %" PRId64 " candidates",
              saved->islands, saved->population);
    return CLD_OK;
}

static void take_standing(cld_search *next, const cld_saved_standing *saved) {
    next->plan = (cld_plan){.batch = {.population = (cld_u32)saved->population,
                                      .islands = (cld_u32)saved->islands,
                                      .given = (cld_u32)saved->given},
                            .first_islands = saved->first_islands,
                            .doubling = NEVER,
                            .first_size = saved->first_size,
                            .is_settled = true};
    next->standing = (cld_standing){.tally = {.counted = (cld_u64)saved->counted,
                                              .evaluations = (cld_u64)saved->evaluations,
                                              .nan_count = (cld_u64)saved->nan_count,
                                              .best_generation = (cld_u64)saved->best_generation,
                                              .fault_slot = (cld_u32)saved->fault_slot,
                                              .best = saved->best,
                                              .violation = saved->violation,
                                              .error = saved->error,
                                              .bound = saved->bound,
                                              .record = saved->record},
                                    .seconds = saved->seconds,
                                    .earlier_generations = saved->earlier_generations,
                                    .earlier_evaluations = saved->earlier_evaluations,
                                    .earlier_nans = saved->earlier_nans};
}

static cld_status take_history(cld_history *history, cld_bytes member, int64_t thinning) {
    cld_bytes saved = cld_section_find(member, "history", 0);
    const int64_t count = cld_clamp(saved.size / RECORD_BYTES, 1, CLD_MAX_HISTORY);
    CLD_TRY(cld_section_view(&saved, member, "history", count * RECORD_BYTES));
    *history = (cld_history){cld_allocate(count, sizeof(cld_record)), count, count, (int)thinning};
    CLD_CHECK_ALLOCATED(history->records);
    for (int64_t i = 0; i < count; i++) {
        history->records[i].size = sizeof(cld_record);
        memcpy((char *)&history->records[i] + RECORD_START, saved.at + i * RECORD_BYTES,
               RECORD_BYTES);
        CLD_CHECK(history->records[i].generation >= 0, CLD_ERROR_FILE,
                  "it is damaged: its history is impossible");
    }
    return CLD_OK;
}

static cld_status fill(cld_buffer *buffer, cld_bytes member, const char *name, int64_t size) {
    cld_bytes saved;
    CLD_TRY(cld_section_view(&saved, member, name, size));
    return cld_buffer_write(buffer, 0, saved.at, size);
}

/* Another device cuts a generation into other tiles. */
static cld_status summarize_anew(cld_search *next) {
    double *keys;
    CLD_TRY(cld_scores_read_keys(&keys, &next->problem.format, next->scores[0],
                                 cld_search_latest_slots(next)));
    const cld_status status = cld_search_summarize_all(next, keys);
    free(keys);
    return status;
}

/* Slots that an algorithm leaves alone hold the same in both generations' buffers. */
static cld_status fill_buffers(cld_search *next, cld_bytes member, bool has_same_tiles) {
    const cld_problem *problem = &next->problem;
    const int64_t slots = cld_search_latest_slots(next);
    for (int p = 0; p < 2; p++) {
        CLD_TRY(fill(next->rows[p], member, "rows", slots * problem->layout->row_bytes));
        CLD_TRY(fill(next->scores[p], member, "scores", slots * cld_score_bytes(&problem->format)));
        if (has_same_tiles)
            CLD_TRY(fill(next->summaries[p], member, "summaries", cld_search_summary_bytes(next)));
    }
    if (!has_same_tiles)
        CLD_TRY(summarize_anew(next));
    for (int i = first_of_algorithm(next); i < next->state_count; i++)
        CLD_TRY(
            fill(next->state[i].buffer, member, next->state[i].name, next->state[i].buffer->bytes));
    CLD_TRY(fill(next->best_row, member, "best row", problem->layout->row_bytes));
    return cld_buffer_write(next->progress, 0, &next->standing.tally, sizeof(cld_tally));
}

/* The host takes a tour's cities for indices, in measuring and in printing it. */
static cld_status check_tour(const cld_problem *problem, const char *row) {
    if (problem->objective != NULL)
        return CLD_OK;
    double *tour = cld_allocate(problem->layout->space->dimension, sizeof *tour);
    CLD_CHECK_ALLOCATED(tour);
    cld_layout_unpack(tour, problem->layout, row);
    const cld_status status = cld_candidate_admit(tour, problem->layout->space);
    free(tour);
    CLD_CHECK(status != CLD_ERROR_ARGUMENT, CLD_ERROR_FILE, "it is damaged: %s", cld_last_error());
    return status;
}

cld_status cld_member_read(cld_search *next, const cld_search *search, cld_bytes member) {
    const int64_t row_bytes = next->problem.layout->row_bytes;
    cld_saved_standing saved;
    cld_bytes best_row;
    CLD_TRY(cld_saved_settings_read(next, search, member));
    CLD_TRY(cld_member_get_standing(&saved, member));
    CLD_TRY(check_islands(&saved, member, row_bytes));
    CLD_TRY(cld_section_view(&best_row, member, "best row", row_bytes));
    CLD_TRY(check_tour(&next->problem, best_row.at));
    take_standing(next, &saved);
    CLD_TRY(take_history(&next->history, member, saved.thinning));
    /* Opening runs the kernels once, which neither the clock nor an interruption may cut short. */
    next->deadline = INFINITY;
    CLD_TRY(cld_search_open(next));
    CLD_CHECK((saved.first_islands == 0 || next->plan.doubling != NEVER) &&
                  next->algorithm->cost(next, 0) > 0,
              CLD_ERROR_FILE, "it is damaged: its islands do not suit its algorithm");
    CLD_TRY(
        fill_buffers(next, member,
                     saved.tile == next->plan.batch.tile && saved.tiles == next->plan.batch.tiles));
    return cld_search_value_best(next);
}

cld_status cld_member_emigrate(cld_image *migrants, const cld_problem *problem, cld_bytes member,
                               int64_t most) {
    const int64_t row_bytes = problem->layout->row_bytes;
    const cld_bytes scores = cld_section_find(member, "scores", 0);
    const int64_t count = scores.size / cld_score_bytes(&problem->format);
    cld_saved_standing saved;
    cld_bytes rows;
    cld_bytes best_row;
    const int64_t start = migrants->size;
    CLD_TRY(cld_member_get_standing(&saved, member));
    CLD_TRY(cld_section_view(&rows, member, "rows", count * row_bytes));
    CLD_TRY(cld_section_view(&best_row, member, "best row", row_bytes));
    if (problem->format.goals == 1) {
        cld_cell score[2];
        cld_score_from_cells(score, &problem->format, saved.best, saved.violation);
        cld_migrants_add(migrants, problem, score, best_row.at);
    }
    CLD_TRY(cld_migrants_pick_rows(migrants, problem, scores.at, rows.at, count, most));
    for (int64_t at = start; at < migrants->size; at += cld_migrant_bytes(problem))
        CLD_TRY(check_tour(problem, cld_migrant_row(problem, migrants->bytes + at)));
    return CLD_OK;
}
