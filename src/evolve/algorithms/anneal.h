/* What annealing's host code and kernels share. */
#ifndef CLD_EVOLVE_ALGORITHMS_ANNEAL_H
#define CLD_EVOLVE_ALGORITHMS_ANNEAL_H

#include "evolve/operators/moves.h"

/* What the schedule asks of one generation. */
typedef struct cld_anneal_phase {
    cld_u32 steps;  /* of each chain */
    cld_u32 active; /* chains of each island; the others rest */
    cld_u32 is_stale;
    float progress;   /* of the epoch's cooling; from 1 on it is a quench */
    float log_length; /* of a chain's steps in the epoch */
    float log_neighbors;
    float selection; /* the chance, for each temperature of energy, to copy a better chain */
} cld_anneal_phase;

/* What an island has learned. A rate is the share of uphill moves that chains keep. */
typedef struct cld_anneal_memory {
    cld_cell best, violation; /* of this epoch's cooling */
    float log_rate;           /* that the generation aims at */
    float log_fruitful_rate;  /* at which that best was found */
    float thaw;               /* in octaves, how far above the usual rate an epoch ends */
    float drought;            /* grows while no chain is feasible */
    /* Sums of the chains' notes, in which the old fade. */
    float seen[CLD_SEEN_FIELDS];
    float tries[CLD_MOVE_KINDS];
    cld_u32 is_calibrated;
} cld_anneal_memory;

#endif
