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

#define CLD_RIPE_DRAWS 64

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
    cld_real value, error;
} cld_mean;

/* As in a score, a NaN has no share in the value, and counts as a violation of 1. */
CLD_INLINE cld_real cld_measure(cld_score score, bool of_violation) {
    return !of_violation ? score.goal[0] : score.violation == CLD_NO_VALUE ? 1 : score.violation;
}

/* The mean value or violation of the scores `a`, less those of `b` unless that is 0. */
CLD_INLINE cld_mean cld_mean_of(global const cld_score *a, global const cld_score *b,
                                bool of_violation, uint samples, local cld_summary *pad) {
    /* Measured from the first and in its size, the squares neither cancel nor overflow. */
    const cld_real first = cld_measure(a[0], of_violation);
    const cld_real unit = isfinite(first) ? fmax(fabs(first), (cld_real)1) : 1;
    const cld_real origin = isfinite(first) && !b && !of_violation ? first : 0;
    cld_totals sums = 0;
    CLD_EACH (i, samples) {
        const cld_real from = b ? cld_measure(b[i], of_violation) : origin;
        const cld_real gap = (cld_measure(a[i], of_violation) - from) / unit;
        if (!isnan(gap))
            sums += (cld_totals)(gap, gap * gap, 1, 0);
    }
    sums = cld_add_up(sums, pad);
    const cld_real variance = (sums.y - sums.x * sums.x / sums.z) / (sums.z - 1);
    const cld_mean mean = {origin + unit * (sums.x / sums.z),
                           unit * sqrt(fmax(variance, (cld_real)0) / sums.z)};
    return mean;
}

CLD_INLINE bool cld_leads(cld_mean lead, cld_real errors) {
    return lead.value > errors * lead.error;
}

CLD_KERNEL cld_judge(CLD_REFEREE_PARAMETERS) {
    local cld_summary pad[CLD_GROUP];
    if (!CLD_TOLD_TO_HALT) {
        cld_summary entered = cld_empty_summary();
        CLD_EACH (i, 4 * samples)
            entered = cld_merge(entered, cld_summary_of(results[i], i, 1));
        entered = cld_merge_group(entered, 4 * samples, pad);

        global const cld_score *rivals = results + 2 * samples;
        const cld_mean lead = cld_mean_of(results, rivals, false, samples, pad);
        const cld_mean safety = cld_mean_of(results, rivals, true, samples, pad);
        const bool is_void =
            batch.generation == 0 || progress->tally.violation.value == CLD_NO_VALUE;
        const bool has_value = !isnan(cld_mean_of(rivals, 0, false, samples, pad).value);
        const bool is_new = is_void || (has_value && safety.value > 0) ||
                            (safety.value == 0 && cld_leads(lead, CLD_WINNING_LEAD));

        global const cld_score *winners = is_new ? rivals : results;
        const cld_mean picked = cld_mean_of(winners, 0, false, samples, pad);
        const cld_real picked_violation = cld_mean_of(winners, 0, true, samples, pad).value;
        const cld_mean fresh = cld_mean_of(winners + samples, 0, false, samples, pad);
        const cld_real violation = cld_mean_of(winners + samples, 0, true, samples, pad).value;

        cld_estimate estimate = {.counted = batch.generation + 1,
                                 .evaluations = 4 * samples,
                                 .nan_count = entered.nan_count,
                                 .is_new = is_new};
        estimate.value.value = fresh.value;
        estimate.violation.value =
            isnan(fresh.value) ? CLD_NO_VALUE : fmin(violation, CLD_REAL_MAX);
        estimate.error.value = fresh.error;
        estimate.bound.value =
            picked_violation == 0 ? picked.value + CLD_TARGET_MARGIN * picked.error : INFINITY;

        /* Under a random constraint, safer and better candidates can replace each other for ever.
         * So only a record is progress. A rival that is better but fails in draws that the search
         * has not seen is progress too, while the search's draws are still growing. */
        const cld_real record = progress->tally.record.value;
        const bool is_safer = batch.generation == 0 || cld_leads(safety, CLD_CLEAR_LEAD);
        const bool is_better = cld_leads(lead, CLD_CLEAR_LEAD) && !(picked.value >= record);
        const bool is_unripe = safety.value < 0 && safety.error > 0 &&
                               cld_leads(lead, CLD_CLEAR_LEAD) &&
                               batch.draws < min((ulong)CLD_RIPE_DRAWS, limits.max_draws);
        estimate.is_clear = is_safer || (is_new && is_better) || is_unripe;
        estimate.record.value = is_safer || (is_new && is_better) ? picked.value : record;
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
