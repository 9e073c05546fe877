/* The structs and codes that the host and the kernels of a search share. Every field has the same
 * size and place on both sides. */
#ifndef CLD_EVOLVE_ABI_H
#define CLD_EVOLVE_ABI_H

#include <cladist/math/portable.h>

#define CLD_NO_SLOT 0xFFFFFFFFU

/* A stream's name has 40 bits for the generation and 20 for the island. */
#define CLD_MAX_GENERATIONS 0xFFFFFFFFFFL
#define CLD_MAX_ISLANDS 0x100000

/* A fault is stored as a negative violation, so its code must be exact in a float. */
#define CLD_MAX_USER_FAULT 1000000
#define CLD_FAULT_BAD_CROSSOVER (CLD_MAX_USER_FAULT + 1)
#define CLD_FAULT_BAD_MUTATION (CLD_MAX_USER_FAULT + 2)
#define CLD_FAULT_BAD_REPAIR (CLD_MAX_USER_FAULT + 3)
#define CLD_FAULT_BAD_DELTA (CLD_MAX_USER_FAULT + 4)

/* Why the device stopped. */
typedef enum cld_verdict {
    CLD_GO_ON,
    CLD_MET_FAULT,
    CLD_MET_TARGET,
    CLD_MET_GENERATIONS,
    CLD_MET_EVALUATIONS,
    CLD_MET_PATIENCE,
    CLD_OVERSHOT /* a launch of several generations went past a limit, and none of them counts */
} cld_verdict;

/* Holds one cld_value, the type of scores, which differs between programs. */
typedef union cld_cell {
    cld_i64 bits;
#ifdef __OPENCL_VERSION__
    cld_value value;
#else
    float f32;
    double f64;
#endif
} cld_cell;

/* The candidates of a launch. An island's slots are its kept candidates and then its tiles; it has
 * a summary for each tile, and a last one for the kept. */
typedef struct cld_batch {
    cld_u64 seed;
    cld_u64 generation;
    cld_u32 islands;
    cld_u32 population;  /* of one island */
    cld_u32 kept;        /* candidates that are carried over, and not scored again */
    cld_u32 tile;        /* candidates that one work group takes */
    cld_u32 tiles;       /* of one island */
    cld_u32 given;       /* in generation 0, the first slots, which the user filled */
    cld_u32 draws;       /* of a noisy objective, whose mean is one score */
    cld_u32 old_islands; /* in the generation before, where their number grows */
    /* Generations in the launch, from this one on. At most one of these is above 1. */
    cld_u32 laps; /* of a relay: see relay.cl */
    cld_u32 span; /* see spans.cl */
} cld_batch;

typedef struct cld_limits {
    cld_u64 generations;
    cld_u64 evaluations;
    cld_u64 next_cost; /* the evaluations that one more generation takes */
    cld_u64 patience;
    cld_cell target;
    cld_u64 first_record; /* the generation that goes first in cld_progress.records */
    cld_u64 max_draws;
    cld_u32 has_target;
    cld_u32 resume; /* ignore an earlier halt, and test again */
} cld_limits;

/* Ranking by single draws would find the best median. Means of ever more draws find the best mean,
 * while the early generations stay cheap. */
#define CLD_GENERATIONS_PER_DRAW 16

CLD_INLINE cld_u32 cld_draws_in(cld_u64 generation, cld_u64 max_draws) {
    const cld_u64 draws = 1 + generation / CLD_GENERATIONS_PER_DRAW;
    return (cld_u32)(draws < max_draws ? draws : max_draws);
}

/* Floating-point scores are summed in this unit, so that the largest cannot overflow. */
#define CLD_SUM_UNIT 0x1p30F

typedef struct cld_raw_record {
    cld_u64 evaluations;
    cld_u64 feasible;
    cld_cell best, violation, sum, worst;
} cld_raw_record;

#define CLD_MAX_BATCH 1024 /* generations queued before the host looks */

typedef struct cld_tally {
    cld_u64 counted; /* generations, the starting population included */
    cld_u64 evaluations;
    cld_u64 nan_count;
    cld_u64 best_generation;
    cld_u64 due_count; /* after CLD_OVERSHOT, what `counted` was when the limit was met */
    cld_cell best, violation;
    cld_cell error, bound, record; /* as in cld_estimate */
    cld_u32 verdict;
    cld_u32 fault_slot;
    /* Launch g reads halt[(g + 1) % 2] and writes halt[g % 2], so no group races the monitor. */
    cld_u32 halt[2];
} cld_tally;

/* What the referee of a noisy search found after a generation. */
typedef struct cld_estimate {
    cld_u64 counted; /* that generation, plus 1 */
    cld_cell value, violation;
    cld_cell error;  /* the value's standard error */
    cld_cell bound;  /* from other draws, a value that the true mean is very likely within */
    cld_cell record; /* the value of the latest clear winner */
    cld_u32 evaluations, nan_count;
    cld_u32 is_new;   /* the generation's best has replaced the best so far */
    cld_u32 is_clear; /* the search has made more progress than chance explains */
} cld_estimate;

/* Added to `played` by the monitor that halts a relay. It is more than the roles of any. */
#define CLD_RELAY_HALTED 0x40000000U

typedef struct cld_progress {
    cld_tally tally;
    cld_estimate estimate;
    cld_raw_record records[CLD_MAX_BATCH];
    /* The counts of a relay. All its groups contend for each, so each has a cache line. */
    cld_u32 before[32], tickets, between[31], played, after[31];
} cld_progress;

/* The values of an integer, a boolean or a choice: `count` of them, from `first` upwards or, for a
 * choice, from that place in the table of options. */
typedef struct cld_discrete {
    cld_i64 first;
    cld_i64 count;
    cld_i64 is_choice;
} cld_discrete;

enum {
    CLD_PERMUTATION,
    CLD_SUBSET,
    CLD_SIMPLEX
};

/* A variable whose numbers depend on each other. From `items` on, the table of items holds its
 * `count` items sorted by value. For a subset there follow the position of each of those in the
 * user's list, and that list. */
typedef struct cld_compound {
    cld_u32 kind;
    cld_u32 first; /* gene */
    cld_u32 size;
    cld_u32 count;
    cld_u32 items;
    cld_u32 is_plain; /* the list is 0..count-1 */
} cld_compound;

#endif
