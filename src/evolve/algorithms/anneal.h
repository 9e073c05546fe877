/* What annealing's host code and kernels share. */
#ifndef CLD_EVOLVE_ALGORITHMS_ANNEAL_H
#define CLD_EVOLVE_ALGORITHMS_ANNEAL_H

#include "evolve/operators/moves.h"

/* What the schedule asks of one generation. */
typedef struct cld_anneal_phase {
    cld_u32 steps;  /* of each chain */
    cld_u32 active; /* chains of each island; the others rest */
    cld_u32 is_stale;
    float climb_rate; /* the share of uphill moves to keep; 0 for a quench */
    float selection;  /* the chance, for each temperature of energy, to copy a better chain */
} cld_anneal_phase;

/* What an island has learned: sums of its chains' notes, in which the old fade. */
typedef struct cld_anneal_memory {
    float seen[CLD_SEEN_FIELDS];
    float tries[CLD_MOVE_KINDS];
    cld_u32 is_calibrated;
} cld_anneal_memory;

#endif
