/* An island's keeper decides, a generation behind, when the island starts afresh. Part of
 * trials.cl. */

/* A run is given up once it trails the island's record by this many times its own spread. */
#define CLD_HOPELESS_GAP 1000
/* Scores or genes that agree to within this many roundings have converged. */
#define CLD_SAME_WITHIN (4 * CLD_REAL_EPSILON)
#define CLD_PROBES 16
/* Plateaus are crossed by drifting, which takes a few generations. */
#define CLD_LEAST_STALL 8
#define CLD_SLACK_SAMPLE 1024
#define CLD_SLACK_DECAY 0.93F

/* Whether some members differ from the best by more than a rounding of the genes' ranges. Towards
 * an optimum at 0, a search would otherwise go on to the smallest float. */
CLD_INLINE bool cld_is_spread_out(const cld_step *step, uint leader, local cld_summary *pad) {
    global const cld_real *best = (global const cld_real *)CLD_ROW(step->old.rows, leader);
    cld_totals differing = 0;
#pragma unroll 1
    CLD_EACH (i, min(step->batch.population, (uint)CLD_PROBES) * CLD_REALS) {
        const uint gene = i % max(CLD_REALS, 1U);
        const cld_real other =
            ((global const cld_real *)CLD_ROW(step->old.rows, i / max(CLD_REALS, 1U)))[gene];
        const cld_real range = CLD_HIGH(step->tables)[gene] - CLD_LOW(step->tables)[gene];
        const cld_real size = CLD_IS_LOG(gene) ? 0 : range * CLD_REAL_EPSILON;
        differing.x += fabs(other - best[gene]) > CLD_SAME_WITHIN * fmax(fabs(other), size);
    }
    return cld_add_up(differing, pad).x > 0;
}

CLD_INLINE bool cld_is_spent(const cld_island *state, cld_summary old, const cld_step *step,
                             local cld_summary *pad) {
    const bool is_probed = CLD_REALS == CLD_GENES && step->batch.generation % CLD_PROBES == 0;
    if (is_probed && old.best_slot != CLD_NO_SLOT && !cld_is_spread_out(step, state->leader, pad))
        return true;
    const bool is_whole = old.feasible == step->batch.population;
    const cld_real spread = old.worst - old.best;
    const bool is_flat = is_whole && spread <= CLD_SAME_WITHIN * fabs(old.best);
    /* Scores of different generations of a noisy search cannot be compared. */
    if (CLD_NOISY)
        return false;
    return state->stalled >= (is_flat ? CLD_LEAST_STALL : step->shape.stall_limit) ||
           (is_whole && spread > 0 && state->runs > 0 && state->record_violation.value == 0 &&
            old.best - state->record.value > CLD_HOPELESS_GAP * spread);
}

/* A population that must first become feasible arrives at a narrow region in one clump, which then
 * barely moves along it. Takahama and Sakai's remedy is to overlook small violations at first. Here
 * that slack shrinks whenever most members are within it. */
CLD_INLINE cld_real cld_next_slack(const cld_island *state, cld_summary old, const cld_step *step,
                                   local cld_summary *pad) {
    const cld_real slack = state->slack.value;
    if (slack == 0 || old.feasible > step->batch.population / 2)
        return 0;
    const uint count = min(step->batch.population, (uint)CLD_SLACK_SAMPLE);
    cld_totals sums = 0;
#pragma unroll 1
    CLD_EACH (i, count) {
        const cld_real violation = step->old.scores[i].violation;
        const bool is_within = violation <= fmin(slack, CLD_REAL_MAX);
        sums += (cld_totals)(is_within, is_within ? violation / count : 0, 0, 0);
    }
    sums = cld_add_up(sums, pad);
    if (slack == INFINITY)
        return sums.y;
    return sums.x > count / 2 ? slack * CLD_SLACK_DECAY : slack;
}

#if !CLD_CAN_PROBE
#define cld_begins_probing(step, rates) false
#define cld_ends_probing(state, old, step) false
#endif

/* `old` sums up the island's old generation. */
CLD_INLINE void cld_keep_island(const cld_step *step, cld_summary old, const cld_rates *rates,
                                local cld_summary *pad) {
    cld_island state = {0};
    if (!cld_is_new_island(step))
        state = *step->old.island;
    if (cld_is_new_island(step) || state.is_spent) {
        if (state.runs == 0 || cld_beats(state.best.value, state.violation.value,
                                         state.record.value, state.record_violation.value)) {
            state.record = state.best;
            state.record_violation = state.violation;
        }
        state.runs += state.is_spent && state.probed == 0;
        state.probed = cld_is_new_island(step) && cld_begins_probing(step, rates);
        state.violation.value = CLD_NO_VALUE;
        state.stalled = state.leader = state.is_spent = 0;
        state.slack.value = cld_expects_coupling(&state, step) ? INFINITY : 0;
        cld_begin_run(&state, step);
    } else if (CLD_CAN_PROBE && state.probed > 0) {
        state.is_spent = cld_ends_probing(&state, old, step);
        state.best.value = old.best;
        state.violation.value = old.violation;
    } else {
        state.stalled++;
        if (cld_beats(old.best, old.violation, state.best.value, state.violation.value)) {
            state.best.value = old.best;
            state.violation.value = old.violation;
            state.stalled = 0;
        }
        state.leader = old.best_slot % step->batch.population;
        const cld_real slack = cld_next_slack(&state, old, step, pad);
        state.stalled = slack < state.slack.value && slack > 0 ? 0 : state.stalled;
        state.slack.value = slack;
        cld_learn(&state, step, rates, pad);
        state.is_spent = step->shape.restarts && cld_is_spent(&state, old, step, pad);
    }
    if (CLD_ITEM == 0)
        *step->new.island = state;
}
