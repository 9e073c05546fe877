/* The monitor counts a finished generation, keeps the best so far and tests the limits.
 *
 * It runs as one work group of the launch that breeds the next generation, from the summaries that
 * the last launch left. If it finds a limit met, that next generation is ignored, later launches
 * do nothing, and a resumed search breeds it again. */
#ifndef CLD_EVOLVE_MONITOR_CL
#define CLD_EVOLVE_MONITOR_CL

#include "evolve/summary.cl"

/* The best of a noisy objective is the referee's choice, not the luckiest score. */
#define CLD_REFEREED (CLD_NOISY && CLD_GOALS == 1)

/* Defined as 1 by an algorithm that can breed several generations in a launch: see spans.cl. */
#ifndef CLD_SPANS
#define CLD_SPANS 0
#endif

/* Every algorithm's generation kernel starts with these; cld_search_call() passes them. */
#define CLD_SEARCH_PARAMETERS                                                                      \
    uint first_group, cld_batch batch, cld_limits limits, global cld_progress *progress,           \
        global uchar *best_row, global const uchar *restrict old_rows,                             \
        global const cld_score *restrict old_scores,                                               \
        global const cld_summary *restrict old_summaries, global uchar *rows,                      \
        global cld_score *scores, global cld_summary *summaries

#define CLD_HALTED (progress->tally.halt[(batch.generation + 1) % 2] != 0)

#define CLD_MONITOR_IF(halted, pad)                                                                \
    cld_monitor(&batch, &limits, progress, best_row, old_rows, old_summaries, halted, false, pad)
#define CLD_MONITOR(pad) CLD_MONITOR_IF(CLD_HALTED, pad)

CLD_INLINE cld_verdict cld_test_limits(const cld_tally *tally, const cld_limits *limits) {
    if (tally->counted == 0)
        return CLD_GO_ON;
    const ulong generation = tally->counted - 1;
    if (tally->fault_slot != CLD_NO_SLOT)
        return CLD_MET_FAULT;
    if (limits->has_target && tally->violation.value == 0 &&
        tally->best.value <= limits->target.value &&
        (!CLD_REFEREED || tally->bound.value <= limits->target.value))
        return CLD_MET_TARGET;
    if (generation >= limits->generations)
        return CLD_MET_GENERATIONS;
    if (tally->evaluations + limits->next_cost > limits->evaluations)
        return CLD_MET_EVALUATIONS;
    if (generation - tally->best_generation >= limits->patience)
        return CLD_MET_PATIENCE;
    return CLD_GO_ON;
}

/* Says whether the generation holds a new best. */
CLD_INLINE bool cld_take_best(cld_tally *tally, cld_summary all) {
    const bool improved =
        tally->counted == 0 ||
        cld_beats(all.best, all.violation, tally->best.value, tally->violation.value);
    if (improved) {
        tally->best.value = all.best;
        tally->violation.value = all.violation;
    }
    if (CLD_GOALS > 1 ? all.advances != 0 : improved)
        tally->best_generation = tally->counted;
    return improved;
}

/* The same, from the referee's estimate if it made one for this generation. */
CLD_INLINE bool cld_take_estimate(cld_tally *tally, cld_estimate estimate) {
    if (estimate.counted != tally->counted + 1)
        return false;
    tally->best = estimate.value;
    tally->violation = estimate.violation;
    tally->error = estimate.error;
    tally->bound = estimate.bound;
    tally->record = estimate.record;
    tally->evaluations += estimate.evaluations;
    tally->nan_count += estimate.nan_count;
    if (estimate.is_clear)
        tally->best_generation = tally->counted;
    return estimate.is_new;
}

/* Adds the generation to the tally and the records, and says whether it holds a new best. */
CLD_INLINE bool cld_count_generation(cld_tally *tally, cld_summary all, const cld_limits *limits,
                                     global cld_progress *progress) {
    const bool improved =
        CLD_REFEREED ? cld_take_estimate(tally, progress->estimate) : cld_take_best(tally, all);
    const ulong draws = CLD_NOISY ? cld_draws_in(tally->counted, limits->max_draws) : 1;
    global cld_raw_record *record = &progress->records[tally->counted - limits->first_record];
    tally->counted++;
    tally->evaluations += all.evaluations * draws;
    tally->nan_count += all.nan_count * draws;
    tally->fault_slot = all.fault_slot;
    if (CLD_ITEM == 0) {
        record->evaluations = tally->evaluations;
        record->feasible = all.feasible;
        record->best.value = all.best;
        record->violation.value = all.violation;
        record->sum.value = all.sum;
        record->worst.value = all.worst;
    }
    return improved;
}

#if CLD_SPANS
#include "evolve/spans.cl"
#endif

/* `is_alone` says that no other group runs, so that both halt flags can be written. */
CLD_INLINE void cld_monitor(const cld_batch *batch, const cld_limits *limits,
                            global cld_progress *progress, global uchar *best_row,
                            global const uchar *old_rows, global const cld_summary *old_summaries,
                            bool halted, bool is_alone, local cld_summary *pad) {
    cld_tally tally = progress->tally;
    halted = halted && !limits->resume;
    uint winner = CLD_NO_SLOT;
    bool overshot = false;
#if CLD_SPANS
    if (is_alone && !halted)
        overshot = !cld_count_span(&tally, &winner, batch, limits, progress, old_summaries);
#endif
    const bool is_due = !halted && !overshot && tally.counted + 1 == batch->generation;

    const uint count = is_due ? batch->old_islands * (batch->tiles + 1) : 0;
    const cld_summary all = cld_merge_group(cld_merge_share(old_summaries, count), count, pad);

    if (is_due && cld_count_generation(&tally, all, limits, progress))
        winner = all.best_slot != CLD_NO_SLOT ? all.best_slot : 0;
    if (is_due && winner != CLD_NO_SLOT)
        cld_copy_row(best_row, CLD_ROW(old_rows, winner));
    if (CLD_ITEM != 0)
        return;
    global cld_tally *shared = &progress->tally;
    if (overshot) {
        shared->due_count = tally.counted;
        shared->verdict = CLD_OVERSHOT;
        halted = true;
    } else if (!halted) {
        /* Field by field, because other groups are reading one of the halt flags. */
        shared->counted = tally.counted;
        shared->evaluations = tally.evaluations;
        shared->nan_count = tally.nan_count;
        shared->best_generation = tally.best_generation;
        shared->best = tally.best;
        shared->violation = tally.violation;
        if (CLD_REFEREED) {
            shared->error = tally.error;
            shared->bound = tally.bound;
            shared->record = tally.record;
        }
        shared->fault_slot = tally.fault_slot;
        shared->verdict = cld_test_limits(&tally, limits);
        halted = shared->verdict != CLD_GO_ON;
    }
    shared->halt[batch->generation % 2] = halted;
    if (is_alone)
        shared->halt[(batch->generation + 1) % 2] = halted;
}

/* The monitor alone, for the end of a batch and for when the limits have changed. */
CLD_KERNEL cld_review(CLD_SEARCH_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    const bool halted = CLD_HALTED || progress->played >= CLD_RELAY_HALTED;
    cld_monitor(&batch, &limits, progress, best_row, old_rows, old_summaries, halted, true, pad);
    if (CLD_ITEM == 0)
        progress->tickets = progress->played = 0;
}

#endif
