/* A chain decides on moves by the rule of Metropolis, and notes what an island learns from. */
#ifndef CLD_EVOLVE_OPERATORS_CHAIN_CL
#define CLD_EVOLVE_OPERATORS_CHAIN_CL

#include "evolve/operators/moves.cl"

/* No uniform float is small enough for a chain to climb this many temperatures. */
#define CLD_HOPELESS_RISE 17

/* In temperatures. One great fall says little about its kind of move. */
#define CLD_MOST_PAY 4.0F

#define CLD_MAX_EXPONENT (CLD_REAL_BYTES == 8 ? 1023 : 127)

/* A policy, ready for use. */
typedef struct cld_rule {
    cld_real per_value, per_violation; /* energy, in temperatures */
    bool is_greedy;
    float marks[CLD_MOVE_KINDS];
} cld_rule;

CLD_INLINE cld_real cld_power_of_two(float exponent) {
    const float most = CLD_MAX_EXPONENT - 1;
    return exp2((cld_real)clamp(exponent, -most, most));
}

/* With no policy the rule is greedy, and has the menu's shares. */
CLD_INLINE cld_rule cld_make_rule(global const cld_policy *policy, global const cld_menu *menu) {
    cld_rule rule = {1, 1, true};
    if (policy != 0) {
        rule.per_value = cld_power_of_two(-policy->log_temperature);
        rule.per_violation = cld_power_of_two(policy->log_penalty - policy->log_temperature);
        rule.is_greedy = policy->is_greedy;
    }
    float sum = 0;
#pragma unroll
    for (uint kind = 0; kind < CLD_MOVE_KINDS; kind++)
        rule.marks[kind] = sum += policy != 0 ? policy->shares[kind] : menu->shares[kind];
    return rule;
}

CLD_INLINE cld_score cld_chain_score(const cld_chain *chain) {
    const cld_score score = {{chain->value.value}, chain->violation.value};
    return score;
}

CLD_INLINE void cld_set_chain_score(cld_chain *chain, cld_score score) {
    chain->value.value = score.goal[0];
    chain->violation.value = score.violation;
}

CLD_INLINE void cld_clear_notes(cld_chain *chain) {
    chain->nan_count = 0;
    for (uint field = 0; field < CLD_SEEN_FIELDS; field++)
        chain->seen[field] = 0;
}

/* The energy that going from one score to another takes. Where that means nothing, as between NaN
 * and a number, it is infinite or 0, by the order of scores. */
CLD_INLINE cld_real cld_rise(const cld_rule *rule, cld_score from, cld_score to) {
    const cld_real rise = (to.goal[0] - from.goal[0]) * rule->per_value +
                          (to.violation - from.violation) * rule->per_violation;
    if (!rule->is_greedy && rise == rise)
        return rise;
    return cld_is_better(from, to) ? INFINITY : cld_is_better(to, from) ? -INFINITY : 0;
}

CLD_INLINE bool cld_can_climb(cld_real rise, float luck) {
    return rise <= 0 || (rise < CLD_HOPELESS_RISE && luck < native_exp(-(float)rise));
}

/* Counts a change that is neither 0 nor infinite, and adds up the exponents of those. */
CLD_INLINE void cld_note_change(float *count, float *logs, cld_real change) {
    const int biased = (int)(CLD_REAL_BITS(fabs(change)) >> (CLD_REAL_BYTES == 8 ? 52 : 23));
    const bool counts = biased > 0 && biased <= 2 * CLD_MAX_EXPONENT;
    *count += counts ? 1.0F : 0.0F;
    *logs += counts ? (float)(biased - CLD_MAX_EXPONENT) : 0.0F;
}

CLD_INLINE void cld_note_trial(cld_chain *chain, cld_real rise, bool is_kept, cld_real value_change,
                               cld_real violation_change) {
    float *seen = chain->seen;
    seen[CLD_SEEN_FEASIBLE] += chain->violation.value == 0 ? 1.0F : 0.0F;
    if (is_kept && rise != 0) {
        /* A loop, where indexing would do, keeps the chain in a GPU's registers. */
#pragma unroll
        for (uint kind = 0; kind < CLD_MOVE_KINDS; kind++)
            seen[CLD_SEEN_PAY + kind] +=
                kind == chain->trial.kind ? fmin(fabs((float)rise), CLD_MOST_PAY) : 0.0F;
    }
    /* Some fine step is small enough for any temperature, so those must not set it. */
    if (chain->trial.is_fine)
        return;
    seen[CLD_SEEN_UPHILL] += rise > 0 ? 1.0F : 0.0F;
    seen[CLD_SEEN_CLIMBED] += rise > 0 && is_kept ? 1.0F : 0.0F;
    cld_note_change(seen + CLD_SEEN_VALUE_CHANGES, seen + CLD_SEEN_VALUE_LOGS, value_change);
    cld_note_change(seen + CLD_SEEN_VIOLATION_CHANGES, seen + CLD_SEEN_VIOLATION_LOGS,
                    violation_change);
}

/* Says whether the chain keeps the move on trial, which has this score. */
CLD_INLINE bool cld_judge_move(cld_chain *chain, const cld_rule *rule, cld_score score) {
    bool is_kept = true;
    if (chain->trial.kind != CLD_MOVE_STAY) {
        const cld_score old = cld_chain_score(chain);
        const cld_real rise = cld_rise(rule, old, score);
        is_kept = cld_can_climb(rise, chain->trial.luck);
        cld_note_trial(chain, rise, is_kept, score.goal[0] - old.goal[0],
                       score.violation - old.violation);
    }
    if (is_kept)
        cld_set_chain_score(chain, score);
    return is_kept;
}

/* These two are the work of one item, wherever the stage is. */
CLD_INLINE void cld_fetch_row(CLD_VAR uchar *staged, global const uchar *row) {
    for (uint piece = 0; piece < CLD_ROW_PIECES; piece++)
        cld_load_piece(staged, row, piece);
}

CLD_INLINE void cld_save_row(global uchar *row, CLD_VAR const uchar *staged) {
    for (uint piece = 0; piece < CLD_ROW_PIECES; piece++)
        ((global cld_piece *)row)[piece] = cld_staged_piece(staged, piece);
}

#endif
