#include "evolve/immigration.h"

#include "evolve/summaries.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/migration.h>

typedef struct migrant_key {
    double at[CLD_MAX_GOALS + 1];
} migrant_key;

static migrant_key key_of(const cld_score_format *format, const char *migrant) {
    migrant_key key;
    cld_score_widen(key.at, format, migrant);
    return key;
}

static migrant_key key_of_best(const cld_search *search) {
    const cld_score_format *format = &search->problem.format;
    const cld_tally *tally = &search->standing.tally;
    return (migrant_key){
        {cld_cell_load(format, tally->best), cld_cell_load(format, tally->violation)}};
}

/* Whether a resident makes the migrant needless: it has the same score or, with several goals, one
 * that is no worse in any. */
static bool is_covered(const double *key, const double *resident, int goals) {
    if (resident[goals] != key[goals])
        return goals > 1 && resident[goals] < key[goals];
    bool covers = true;
    for (int g = 0; g < goals; g++)
        covers &= goals > 1 ? resident[g] <= key[g] : resident[g] == key[g];
    return covers;
}

/* With several goals, survival has put the island in order. */
static int64_t worst_slot(const cld_arrivals *arrivals, const cld_score_format *format,
                          int64_t first, int64_t end, int64_t placed) {
    if (format->goals > 1)
        return end - 1 - placed;
    int64_t worst = end - 1;
    for (int64_t slot = end - 2; slot >= first; slot--)
        if (cld_key_beats(cld_key_at(arrivals->keys, format, worst),
                          cld_key_at(arrivals->keys, format, slot), format))
            worst = slot;
    return worst;
}

void cld_arrivals_place(cld_arrivals *arrivals, const cld_search *search, int64_t first,
                        int64_t end) {
    const cld_score_format *format = &search->problem.format;
    const int64_t base = arrivals->island * search->plan.batch.population;
    /* The island keeps half of its own. */
    const int64_t most = cld_divide_up(end - first, 2);
    int64_t placed = 0;
    for (int64_t i = 0; i < arrivals->count && placed < most; i++) {
        const migrant_key key = key_of(format, arrivals->migrants[i]);
        const int64_t slot = worst_slot(arrivals, format, base + first, base + end, placed);
        bool enters = format->goals > 1 ||
                      cld_key_beats(key.at, cld_key_at(arrivals->keys, format, slot), format);
        for (int64_t other = base + first; enters && other < base + end; other++)
            enters = !is_covered(key.at, cld_key_at(arrivals->keys, format, other), format->goals);
        if (!enters)
            continue;
        memcpy(arrivals->keys + slot * (format->goals + 1), key.at,
               (size_t)(format->goals + 1) * sizeof(double));
        arrivals->migrants[placed] = arrivals->migrants[i];
        arrivals->slots[placed++] = slot;
    }
    arrivals->count = placed;
}

cld_status cld_arrivals_move_in(const cld_arrivals *arrivals, cld_search *search) {
    const cld_problem *problem = &search->problem;
    const int64_t score_bytes = cld_score_bytes(&problem->format);
    const int64_t row_bytes = problem->layout->row_bytes;
    const size_t latest = cld_search_latest(search);
    for (int64_t i = 0; i < arrivals->count; i++) {
        const char *migrant = arrivals->migrants[i];
        const int64_t slot = arrivals->slots[i];
        CLD_TRY(cld_buffer_write(search->rows[latest], slot * row_bytes,
                                 cld_migrant_row(problem, migrant), row_bytes));
        CLD_TRY(cld_buffer_write(search->scores[latest], slot * score_bytes, migrant, score_bytes));
        CLD_TRY(cld_search_summarize_slot(search, arrivals->keys, slot));
    }
    return CLD_OK;
}

static cld_status take_as_best(cld_search *search, const char *migrant) {
    const cld_problem *problem = &search->problem;
    cld_tally *tally = &search->standing.tally;
    cld_score_to_cells(&tally->best, &tally->violation, &problem->format, migrant);
    tally->best_generation = tally->counted - 1;
    CLD_TRY(cld_buffer_write(search->progress, 0, tally, sizeof *tally));
    CLD_TRY(cld_buffer_write(search->best_row, 0, cld_migrant_row(problem, migrant),
                             problem->layout->row_bytes));
    return cld_search_value_best(search);
}

/* They join the leading island, and the others go on looking elsewhere. A search that has left its
 * best behind, to start afresh, is not drawn back by migrants who are no better than that. */
static cld_status direct_by_rank(cld_arrivals *arrivals, cld_search *search) {
    const cld_score_format *format = &search->problem.format;
    int64_t leader = 0;
    for (int64_t slot = 1; slot < cld_search_latest_slots(search); slot++)
        if (cld_key_beats(cld_key_at(arrivals->keys, format, slot),
                          cld_key_at(arrivals->keys, format, leader), format))
            leader = slot;
    arrivals->island = leader / search->plan.batch.population;
    if (cld_search_is_noisy(search))
        return CLD_OK;

    const migrant_key best = key_of_best(search);
    int64_t better = 0;
    while (better < arrivals->count &&
           cld_key_beats(key_of(format, arrivals->migrants[better]).at, best.at, format))
        better++;
    if (cld_key_beats(best.at, cld_key_at(arrivals->keys, format, leader), format))
        arrivals->count = better;
    arrivals->brings_best = better > 0;
    return better > 0 ? take_as_best(search, arrivals->migrants[0]) : CLD_OK;
}

static cld_status settle(cld_arrivals *arrivals, cld_search *search) {
    if (search->problem.format.goals == 1)
        CLD_TRY(direct_by_rank(arrivals, search));
    else
        arrivals->island =
            (int64_t)search->standing.tally.counted % cld_search_latest_islands(search);
    if (search->algorithm->welcome != NULL)
        return search->algorithm->welcome(search, arrivals);
    cld_arrivals_place(arrivals, search, 0, search->plan.batch.population);
    return cld_arrivals_move_in(arrivals, search);
}

static cld_status take_in(cld_search *search, cld_bytes sorted) {
    const cld_problem *problem = &search->problem;
    const int64_t count = cld_migrant_count(problem, sorted);
    cld_arrivals arrivals = {.count = count,
                             .migrants = (const char **)cld_allocate(count, sizeof(const char *)),
                             .slots = cld_allocate(count, sizeof(int64_t))};
    cld_status status = arrivals.migrants != NULL && arrivals.slots != NULL
                            ? cld_scores_read_keys(&arrivals.keys, &problem->format,
                                                   search->scores[cld_search_latest(search)],
                                                   cld_search_latest_slots(search))
                            : CLD_OUT_OF_MEMORY();
    for (int64_t i = 0; status == CLD_OK && i < count; i++)
        arrivals.migrants[i] = cld_migrant_at(problem, sorted, i);
    if (status == CLD_OK)
        status = settle(&arrivals, search);
    free((void *)arrivals.migrants);
    free(arrivals.slots);
    free(arrivals.keys);
    return status;
}

cld_status cld_search_immigrate(cld_search *search, cld_bytes migrants) {
    if (search->standing.tally.fault_slot != CLD_NO_SLOT)
        return CLD_OK;
    cld_image sorted = {0};
    cld_status status = cld_migrants_pick(&sorted, &search->problem, migrants, CLD_MAX_MIGRANTS);
    if (status == CLD_OK && sorted.size > 0) {
        search->charter.saving.is_current = false;
        status = take_in(search, cld_image_bytes(&sorted));
    }
    cld_image_release(&sorted);
    return status;
}
