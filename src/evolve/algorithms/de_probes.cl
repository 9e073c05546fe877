/* Before its first run, the second island finds out whether the variables can be improved one by
 * one. Member 0 is a base, and each other member is that base with one gene moved. The next base
 * takes every move that helped, so a generation can improve all genes at once, where crossover
 * spreads a few. If the moves spoil each other, the variables interact, and the island soon gives
 * up. Part of de.cl. */

#define CLD_CAN_PROBE (CLD_REALS == CLD_GENES && CLD_REALS >= 8 && CLD_COMPOUNDS == 0 && !CLD_NOISY)
#define CLD_LEAST_PROBERS 16
#define CLD_MOST_SPOILED 8 /* generations */
/* A loss below this share of the members' spread is rounding. */
#define CLD_NEGLIGIBLE_LOSS 1e-6F
/* Moves are spread evenly over this many octaves below a gene's range. A quarter go on down to its
 * rounding, or the search's best would rest short of that while the other islands catch up. */
#define CLD_PROBE_OCTAVES (CLD_REAL_BYTES == 8 ? 30 : 20)
#define CLD_ALL_OCTAVES (CLD_REAL_BYTES == 8 ? 54 : 25)

/* Not where the user has chosen the rates, or has given the island candidates. */
CLD_INLINE bool cld_begins_probing(const cld_step *step, const cld_de_rates *rates) {
    const uint population = step->batch.population;
    return CLD_CAN_PROBE && step->island == 1 && step->shape.restarts &&
           step->batch.given <= population && population >= CLD_LEAST_PROBERS &&
           population == step->shape.noted && rates->strategy == CLD_CURRENT_TO_PBEST &&
           rates->least_scale < 0 && rates->crossover < 0;
}

/* `old` sums up the old generation, and `state` holds the best of the one before. */
CLD_INLINE bool cld_ends_probing(cld_island *state, cld_summary old, const cld_step *step) {
    const cld_score base = step->old.scores[0];
    const cld_real margin = old.feasible > 1 ? CLD_NEGLIGIBLE_LOSS * (old.worst - old.best) : 0;
    state->oldest +=
        cld_beats(state->best.value + margin, state->violation.value, base.goal[0], base.violation);
    return state->oldest >= CLD_MOST_SPOILED || ++state->probed > step->shape.stall_limit;
}

/* Members take the genes in turn, and each generation goes on where the last one stopped. */
CLD_INLINE uint cld_first_probed(const cld_step *step, ulong generation) {
    return (uint)(generation * (step->batch.population - 1) % max(CLD_REALS, 1U));
}

CLD_INLINE cld_real cld_best_probe(const cld_step *step, uint gene, uint first_probed) {
    uint winner = 0;
    cld_score best = step->old.scores[0];
    const uint first = 1 + gene - first_probed + (gene < first_probed ? CLD_REALS : 0);
#pragma unroll 1
    for (uint member = first; member < step->batch.population; member += CLD_REALS) {
        const cld_score score = step->old.scores[member];
        if (cld_is_better(score, best)) {
            winner = member;
            best = score;
        }
    }
    return ((global const cld_real *)CLD_ROW(step->old.rows, winner))[gene];
}

/* Half the moves go anywhere in the range. */
CLD_INLINE void cld_probe(CLD_VAR uchar *trial, const cld_step *step, uint index, uint gene) {
    const cld_rng stream = cld_stream(&step->batch, step->island, index, CLD_FOR_VARIATION);
    const uint bits = cld_rng_block(&stream, 0).word[0];
    const float octaves = bits & 12 ? CLD_PROBE_OCTAVES : CLD_ALL_OCTAVES;
    const float size = cld_rough_exp2(-octaves * cld_unit_f32(bits));
    if (bits & 2)
        ((CLD_VAR cld_real *)trial)[gene] = CLD_LOW(step->tables)[gene];
    cld_nudge_real(trial, step->tables, gene,
                   bits & 2   ? cld_unit_f32(bits)
                   : bits & 1 ? size
                              : -size);
}

/* All items call it, for the first `count` trials of the tile. */
CLD_INLINE void cld_make_probes(CLD_VAR uchar *stage, const cld_step *step, const cld_tile *tile,
                                uint count) {
    if (count > 0) {
        const uint first_probed = cld_first_probed(step, step->batch.generation - 1);
#pragma unroll 1
        CLD_EACH (gene, CLD_REALS) {
            const cld_real value = cld_best_probe(step, gene, first_probed);
#pragma unroll 1
            for (uint t = 0; t < count; t++)
                ((CLD_VAR cld_real *)CLD_STAGED(stage, t))[gene] = value;
        }
    }
    CLD_SYNC_STAGE();
    CLD_EACH_OWN(t, count) {
        const uint index = tile->candidate + t;
        const uint turn = cld_first_probed(step, step->batch.generation) + index - 1;
        if (index > 0)
            cld_probe(CLD_STAGED(stage, t), step, index, turn % max(CLD_REALS, 1U));
    }
}
