/* The structs and sizes that the host and the kernels of tour searches share. */
#ifndef CLD_TSP_ABI_H
#define CLD_TSP_ABI_H

#include <cladist/math/portable.h>

/* A table of edges has a place for each neighbour of each city. A city's other edges share this
 * many places by hashing. */
#define CLD_SPARE_EDGE_BITS 3
#define CLD_SPARE_EDGES (1 << CLD_SPARE_EDGE_BITS)

/* An island of EAX has converged after this many generations without a new best, or without any
 * gain. */
#define CLD_BEST_PATIENCE 50
#define CLD_ANY_PATIENCE 5

#define CLD_CITIES_A_COPIER 256 /* whose edge counts one work group copies */

/* The most cities at which a child of edge assembly may differ from its parent. */
#define CLD_MOST_CHANGES 2048

typedef struct cld_eax_options {
    cld_u32 children;
    cld_u32 first_size; /* of the first epoch */
    cld_u32 workers;    /* work groups that share an island's tours */
} cld_eax_options;

/* An island's run of edge assembly, from new tours until they have converged. */
typedef struct cld_epoch {
    cld_u64 start;           /* generation */
    cld_i64 best, sum;       /* of the lengths */
    cld_u32 size;            /* the island's first tours, which take part */
    cld_u32 since_best;      /* generations since the best length fell */
    cld_u32 since_any;       /* and since any did */
    cld_u32 champion_source; /* the slot of the best tour before the start */
} cld_epoch;

/* An island of ants. It counts in rounds, in each of which every ant makes one tour. */
typedef struct cld_colony {
    cld_i64 best;       /* length since the trails were reset */
    cld_u32 age;        /* rounds since then */
    cld_u32 since_best; /* and since that length fell */
    cld_u32 best_slot;
    cld_u32 unused;
} cld_colony;

#endif
