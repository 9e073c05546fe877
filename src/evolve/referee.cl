/* The referee of a noisy search scores the best so far and the best of a generation on the same
 * fresh draws. One half of the draws picks between them. The other half, which has picked nothing,
 * gives the winner's value without bias. */
#include "evolve/evaluator.cl"
#include "evolve/monitor.cl"
#include "evolve/totals.cl"

/* In standard errors: the lead that replaces the best, the lead that renews `patience`, and the
 * margin by which the target must be met. The last two are tested again and again. */
#define CLD_WINNING_LEAD 1
#define CLD_CLEAR_LEAD 3
#define CLD_TARGET_MARGIN 3

#define CLD_REFEREE_PARAMETERS                                                                     \
    CLD_SEARCH_PARAMETERS, uint samples, global uchar *entries, global cld_score *results

CLD_INLINE cld_summary cld_summarize_generation(const cld_batch *batch, bool is_due,
                                                global const cld_summary *summaries,
                                                local cld_summary *pad) {
    const uint count = is_due ? batch->islands * (batch->tiles + 1) : 0;
    return cld_merge_group(cld_merge_share(summaries, count), count, pad);
}

/* Fills the entries: 2 * samples copies of the holder, and as many of the challenger. */
CLD_KERNEL cld_nominate(CLD_REFEREE_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    const bool is_due = !CLD_TOLD_TO_HALT;
    const cld_summary all = cld_summarize_generation(&batch, is_due, summaries, pad);
    global const uchar *challenger =
        CLD_ROW(rows, all.best_slot != CLD_NO_SLOT ? all.best_slot : 0);
    for (uint i = get_group_id(0); is_due && i < 4 * samples; i += get_num_groups(0)) {
        cld_copy_row(CLD_ROW(entries, i),
                     i < 2 * samples && batch.generation > 0 ? best_row : challenger);
        if (CLD_ITEM == 0)
            results[i] = cld_fault_score(0);
    }
}

typedef struct cld_mean {
    cld_real value, error, violation;
} cld_mean;

/* The mean of the scores `a`, less those of `b` unless that is 0. */
CLD_INLINE cld_mean cld_mean_of(global const cld_score *a, global const cld_score *b, uint samples,
                                local cld_summary *pad) {
    /* Measured from the first, the squares do not cancel. */
    const cld_real first = a[0].goal[0] - (b ? b[0].goal[0] : 0);
    const cld_real origin = isfinite(first) ? first : 0;
    cld_totals sums = 0;
    CLD_EACH (i, samples) {
        const cld_real gap = a[i].goal[0] - (b ? b[i].goal[0] : 0) - origin;
        sums += (cld_totals)(gap, gap * gap, a[i].violation / samples, a[i].violation > 0);
    }
    sums = cld_add_up(sums, pad);
    const cld_real variance = (sums.y - sums.x * sums.x / samples) / (samples - 1);
    cld_mean mean = {origin + sums.x / samples, sqrt(fmax(variance, (cld_real)0) / samples)};
    mean.violation = sums.w > 0 ? clamp(sums.z, (cld_real)FLT_MIN, CLD_REAL_MAX) : 0;
    mean.violation = !b && isnan(mean.value) ? CLD_NO_VALUE : mean.violation;
    return mean;
}

CLD_KERNEL cld_judge(CLD_REFEREE_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    if (!CLD_TOLD_TO_HALT) {
        cld_summary entered = cld_empty_summary();
        CLD_EACH (i, 4 * samples)
            entered = cld_merge(entered, cld_summary_of(results[i], i, 1));
        entered = cld_merge_group(entered, 4 * samples, pad);

        global const cld_score *rivals = results + 2 * samples;
        const cld_mean holder = cld_mean_of(results, 0, samples, pad);
        const cld_mean rival = cld_mean_of(rivals, 0, samples, pad);
        const cld_mean lead = cld_mean_of(results, rivals, samples, pad);
        const bool is_fairer = batch.generation == 0 || rival.violation < holder.violation;
        const bool is_level = rival.violation == holder.violation;
        const bool is_new = is_fairer || (is_level && lead.value > CLD_WINNING_LEAD * lead.error);
        const cld_mean picked = is_new ? rival : holder;
        const cld_mean fresh = cld_mean_of((is_new ? rivals : results) + samples, 0, samples, pad);

        cld_estimate estimate = {.counted = batch.generation + 1,
                                 .evaluations = 4 * samples,
                                 .nan_count = entered.nan_count,
                                 .is_new = is_new};
        estimate.is_clear = is_new && (is_fairer ? holder.violation > 2 * rival.violation
                                                 : lead.value > CLD_CLEAR_LEAD * lead.error);
        estimate.value.value = fresh.value;
        estimate.violation.value = fresh.violation;
        estimate.error.value = fresh.error;
        estimate.bound.value =
            picked.violation == 0 ? picked.value + CLD_TARGET_MARGIN * picked.error : INFINITY;
        if (CLD_ITEM == 0)
            progress->estimate = estimate;

        /* The monitor reports a fault from the population, where it takes the first place. */
        if (entered.fault_slot != CLD_NO_SLOT) {
            cld_copy_row(rows, CLD_ROW(entries, entered.fault_slot));
            if (CLD_ITEM == 0) {
                scores[0] = results[entered.fault_slot];
                summaries[0].fault_slot = 0;
            }
        }
    }
}
