/* What the host code and the kernels of NSGA-II and NSGA-III share. */
#ifndef CLD_EVOLVE_ALGORITHMS_NSGA_H
#define CLD_EVOLVE_ALGORITHMS_NSGA_H

#include "evolve/abi.h"

#define CLD_FRAME_GOALS 16

/* An island's marks of progress: one for each goal, the front's size, its origin, and samples. */
#define CLD_SAMPLE_MARKS 32
#define CLD_MARKS(goals) ((goals) + 2 + CLD_SAMPLE_MARKS)

/* Each round of thinning takes out about a third of what is left. */
#define CLD_THINNING_ROUNDS 8
#define CLD_THINNING_STEPS (2 * CLD_THINNING_ROUNDS + 2)
#define CLD_SCREENING_STEPS 3
#define CLD_NICHE_KEYS 3

/* A launch of a survival kernel. A step may read whatever earlier steps wrote. */
typedef struct cld_steps {
    cld_u32 first, last;
    cld_u32 groups;     /* for each island */
    cld_u32 count;      /* of an island's pool */
    cld_u32 passes;     /* that a sort takes */
    cld_u32 by_score;   /* the sort is the first, which makes its own keys */
    cld_u32 reach;      /* places on either side in which a neighbour is sought */
    cld_u32 directions; /* 0 for NSGA-II */
} cld_steps;

/* Entries are sorted by their three fields in turn. */
typedef struct cld_entry {
    cld_u64 key;
    cld_u32 tie;
    cld_u32 member; /* of the pool: the children, and then their parents */
} __attribute__((aligned(16))) cld_entry;

/* What the current phase knows about the member in one place of the sorted pool. */
typedef union cld_note {
    struct {
        cld_u32 peers; /* the first place with the same violation */
        cld_u32 front;
        cld_u32 is_copy;
    } rank;
    struct {
        cld_u32 direction;
        cld_u32 keys[CLD_NICHE_KEYS];
    } niche;
    struct {
        cld_u32 begin, end; /* of its front */
        cld_u32 nearest, second;
        float gap;   /* to the nearest, squared */
        float claim; /* to stay, against the nearest */
    } thin;
} cld_note;

/* The extent of an island's first front, by which goals are compared with each other. */
typedef struct cld_frame {
    cld_cell low[CLD_FRAME_GOALS], high[CLD_FRAME_GOALS];
    float stretch[CLD_FRAME_GOALS]; /* puts an axis's extreme at 1 */
    cld_u32 ends[CLD_FRAME_GOALS];  /* the place of each goal's best, or its extreme in NSGA-III */
    cld_u32 leaders;                /* members of the first front */
    cld_u32 contenders;             /* of all fronts that have a survivor */
} cld_frame;

#endif
