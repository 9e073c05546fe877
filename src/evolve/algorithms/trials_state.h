/* What the host code and the kernels of differential evolution and the particle swarm share. */
#ifndef CLD_EVOLVE_ALGORITHMS_TRIALS_STATE_H
#define CLD_EVOLVE_ALGORITHMS_TRIALS_STATE_H

#include "evolve/abi.h"

/* One generation's own state is one buffer: each island's, then notes, then rows set aside. */
typedef struct cld_trials_shape {
    cld_u64 notes_at, aside_at; /* bytes */
    cld_u32 noted, aside;       /* the first members of each island that have those */
    cld_u32 restarts;           /* whether an island that has converged starts afresh */
    cld_u32 stall_limit;        /* generations */
} cld_trials_shape;

#define CLD_DE_MEMORY 6

typedef struct cld_island {
    cld_cell best, violation;          /* of this run */
    cld_cell record, record_violation; /* of its earlier runs */
    cld_cell slack;                    /* violations up to this count as none, in the contests */
    cld_u32 runs;                      /* those earlier ones */
    cld_u32 stalled;                   /* generations since this run's best improved */
    cld_u32 leader;                    /* the best member, a generation ago */
    cld_u32 is_spent;                  /* the next generation is drawn at random */
    /* Differential evolution's memory of the rates that have worked. */
    float scale[CLD_DE_MEMORY], crossover[CLD_DE_MEMORY];
    cld_u32 oldest;
    /* While it probes, the generations of that so far; `oldest` then counts the spoiled ones. */
    cld_u32 probed;
} cld_island;

enum {
    CLD_CURRENT_TO_PBEST,
    CLD_CURRENT_TO_BEST,
    CLD_RAND_TO_BEST,
    CLD_BEST,
    CLD_RAND
};

/* A negative rate adapts. */
typedef struct cld_de_rates {
    float least_scale, most_scale;
    float crossover;
    cld_u32 strategy;
    cld_u32 tournament_size;
} cld_de_rates;

typedef struct cld_de_note {
    float scale, crossover;
    float gain; /* 0 unless the trial was better than its member */
} cld_de_note;

typedef struct cld_pso_rates {
    float inertia, cognitive, social;
    cld_u32 neighbors;
} cld_pso_rates;

#endif
