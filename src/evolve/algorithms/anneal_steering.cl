/* One work group an island turns what its chains met in the last generation into the policy for the
 * next. It steers by rates and ratios alone, so the objective's scale does not matter. Part of
 * anneal.cl. */

#define CLD_POLLED_CHAINS 1024

/* Where all uphill moves are alike, the rate of climbing changes -ln(rate) times as fast as the
 * temperature, and otherwise slower. So this gain, over -log2(rate), corrects most of an error. */
#define CLD_TEMPERATURE_GAIN 1.6F

/* A penalty that is barely enough leaves a wide valley beyond a constraint. A higher one makes the
 * constraint's edge a gorge, along which few moves lead. */
#define CLD_FEASIBLE_SHARE 0.04F
#define CLD_PENALTY_GAIN 0.5F
#define CLD_DROUGHT_GAIN 0.02F
#define CLD_WORST_DROUGHT 0.5F

/* In octaves from the typical change of a move. */
#define CLD_FIRST_TEMPERATURE (-4.0F)
#define CLD_HIGHEST_TEMPERATURE 16.0F
#define CLD_LOWEST_TEMPERATURE (-52.0F)
#define CLD_PENALTY_RANGE 12.0F

/* Memory fades by this part in a generation, or by less if that had under so many moves. */
#define CLD_FADING 0.25F
#define CLD_TELLING_MOVES 1024.0F

/* Of the moves, this part keeps the menu's shares, so that a kind can prove itself again. */
#define CLD_EXPLORING 0.15F
#define CLD_PRIOR_PAY 4.0F

CLD_INLINE void cld_remember(cld_anneal_memory *memory, const float *seen, const cld_policy *policy,
                             float moves) {
    const float kept = 1 - CLD_FADING * fmin(moves / CLD_TELLING_MOVES, 1.0F);
    for (uint field = 0; field < CLD_SEEN_FIELDS; field++)
        memory->seen[field] = kept * memory->seen[field] + seen[field];
    for (uint kind = 0; kind < CLD_MOVE_KINDS; kind++)
        memory->tries[kind] = kept * memory->tries[kind] + moves * policy->shares[kind];
}

/* A kind's share follows the square of its pay for each try. */
CLD_INLINE void cld_share_moves(cld_policy *policy, const cld_anneal_memory *memory,
                                global const cld_menu *menu) {
    float all_tries = 1;
    for (uint kind = 0; kind < CLD_MOVE_KINDS; kind++)
        all_tries += memory->tries[kind];
    float total = FLT_MIN;
    for (uint kind = 0; kind < CLD_MOVE_KINDS; kind++) {
        const float pay = memory->seen[CLD_SEEN_PAY + kind] / (memory->tries[kind] + 1) +
                          CLD_PRIOR_PAY / all_tries;
        total += policy->shares[kind] = menu->shares[kind] * pay * pay;
    }
    for (uint kind = 0; kind < CLD_MOVE_KINDS; kind++)
        policy->shares[kind] = mix(policy->shares[kind] / total, menu->shares[kind], CLD_EXPLORING);
}

/* The mean logarithm of the changes that are counted in `field`. */
CLD_INLINE float cld_typical_change(const cld_anneal_memory *memory, uint field, float fallback) {
    return memory->seen[field] > FLT_MIN ? memory->seen[field + 1] / memory->seen[field] : fallback;
}

/* The share of feasible chains says how far the penalty is too high, but not how far too low. So
 * steps upwards grow for as long as none is feasible. */
CLD_INLINE float cld_penalty_step(cld_anneal_memory *memory, float feasible,
                                  const cld_anneal_phase *last) {
    /* Chains answer a new penalty only as their genes get their turns. */
    const float pace = fmin(sqrt((float)last->steps / CLD_GENES), 1.0F);
    memory->drought =
        feasible > 0 ? 0 : fmin(memory->drought + pace * CLD_DROUGHT_GAIN, CLD_WORST_DROUGHT);
    return pace * CLD_PENALTY_GAIN * (CLD_FEASIBLE_SHARE - feasible + memory->drought);
}

CLD_INLINE void cld_steer_energy(cld_policy *policy, cld_anneal_memory *memory, const float *seen,
                                 const cld_anneal_phase *last, float moves) {
    const bool has_values = memory->seen[CLD_SEEN_VALUE_CHANGES] > FLT_MIN;
    const bool has_violations = memory->seen[CLD_SEEN_VIOLATION_CHANGES] > FLT_MIN;
    const float violation = cld_typical_change(memory, CLD_SEEN_VIOLATION_CHANGES, 0);
    const float value =
        cld_typical_change(memory, CLD_SEEN_VALUE_CHANGES, violation + policy->log_penalty);
    if (!memory->is_calibrated) {
        memory->is_calibrated = has_values || has_violations;
        policy->log_temperature = value + CLD_FIRST_TEMPERATURE;
        policy->log_penalty = value - violation;
    } else if (!policy->is_greedy) {
        const float wanted = exp2(memory->log_rate) * seen[CLD_SEEN_UPHILL];
        policy->log_temperature += CLD_TEMPERATURE_GAIN / -memory->log_rate *
                                   log2((wanted + 1) / (seen[CLD_SEEN_CLIMBED] + 1));
        if (has_values)
            policy->log_penalty += cld_penalty_step(memory, seen[CLD_SEEN_FEASIBLE] / moves, last);
    }
    if (has_violations)
        policy->log_penalty = clamp(policy->log_penalty, value - violation - CLD_PENALTY_RANGE,
                                    value - violation + CLD_PENALTY_RANGE);
    else
        policy->log_penalty = value - violation;
    if (has_values || has_violations)
        policy->log_temperature = clamp(policy->log_temperature, value + CLD_LOWEST_TEMPERATURE,
                                        value + CLD_HIGHEST_TEMPERATURE);
}

/* All items call it, with the island's own chains, policies and memories. */
CLD_INLINE __attribute__((always_inline)) void
cld_steer(global cld_policy *new_policy, global cld_anneal_memory *new_memory,
          global const cld_policy *old_policy, global const cld_anneal_memory *old_memory,
          global const cld_chain *old_chains, cld_summary found, const cld_anneal_phase *last,
          const cld_anneal_phase *phase, global const cld_menu *menu, local float *sums) {
    const uint polled = min(last->active, (uint)CLD_POLLED_CHAINS);
    CLD_EACH (field, CLD_SEEN_FIELDS) {
        float sum = 0;
#pragma unroll 8
        for (uint chain = 0; chain < polled; chain++)
            sum += old_chains[chain].seen[field];
        sums[field] = sum;
    }
    CLD_SYNC();
    if (CLD_ITEM == 0) {
        cld_policy policy = *old_policy;
        cld_anneal_memory memory = *old_memory;
        float seen[CLD_SEEN_FIELDS];
        for (uint field = 0; field < CLD_SEEN_FIELDS; field++)
            seen[field] = sums[field];
        /* The host's scores come a generation late. */
        const uint steps =
            CLD_ON_HOST ? !(CLD_NOISY && !last->is_stale) : last->steps - last->is_stale;
        const float moves = (float)polled * (float)steps;
        if (moves > 0) {
            cld_remember(&memory, seen, &policy, moves);
            cld_steer_energy(&policy, &memory, seen, last, moves);
        }
        cld_cool(&memory, found, last, phase);
        cld_share_moves(&policy, &memory, menu);
        policy.is_greedy = !memory.is_calibrated || phase->progress >= 1;
        *new_policy = policy;
        *new_memory = memory;
    }
}
