/* What an algorithm on the frame of trials.cl reads and writes. */
#ifndef CLD_EVOLVE_ALGORITHMS_TRIALS_VIEW_CL
#define CLD_EVOLVE_ALGORITHMS_TRIALS_VIEW_CL

#include "evolve/algorithms/trials_state.h"
#include "evolve/evaluator.cl"
#include "evolve/operators/parts.cl"
#include "evolve/relay.cl"
#include "evolve/totals.cl"

/* One island in one generation. Members are counted within the island. */
typedef struct cld_view {
    global uchar *rows;
    global cld_score *scores;
    global cld_island *island;
    global uchar *notes, *aside;
} cld_view;

/* The step from one generation of an island to the next. */
typedef struct cld_step {
    cld_batch batch;
    cld_trials_shape shape;
    uint island;
    cld_view old, new;
    cld_tables tables;
} cld_step;

CLD_INLINE bool cld_is_new_island(const cld_step *step) {
    return step->batch.generation == 0 || step->island >= step->batch.old_islands;
}

/* Runs alternate between two outlooks, for variables that interact and for those that do not.
 * Adaptation alone is slow to tell which a problem has. */
CLD_INLINE bool cld_expects_coupling(const cld_island *state, const cld_step *step) {
    return (step->island + state->runs) % 2 == 0;
}

/* A score as the island's contests see it. */
CLD_INLINE cld_score cld_ease(cld_score score, global const cld_island *island) {
    const cld_real slack = island->slack.value;
    if (score.violation > 0 && score.violation <= slack && slack < INFINITY)
        score.violation = 0;
    return score;
}

/* Reals move on the scale that they are drawn on. */
CLD_INLINE cld_real4 cld_linearize(cld_real4 values, uint part) {
    cld_four_reals reals = {values};
    for (uint i = 0; i < 4; i++)
        if (CLD_IS_LOG(4 * part + i))
            reals.at[i] = log(reals.at[i]);
    return reals.all;
}

/* Applies to `from` a move on that scale. */
CLD_INLINE cld_real4 cld_displace(cld_real4 from, cld_real4 move, uint part) {
    const cld_four_reals start = {from}, by = {move};
    cld_four_reals reals = {from + move};
    for (uint i = 0; i < 4; i++)
        if (CLD_IS_LOG(4 * part + i))
            reals.at[i] = start.at[i] * exp(by.at[i]);
    return reals.all;
}

/* Moves an integer within its domain. Rounding by chance lets moves of under a half add up. */
CLD_INLINE long cld_displace_whole(long from, cld_real move, float chance, cld_discrete domain) {
    const long room = domain.count;
    const long step = (long)floor(clamp(move + chance, (cld_real)-room, (cld_real)room));
    return clamp(from + step, domain.first, domain.first + room - 1);
}

#endif
