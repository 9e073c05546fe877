/* Taking migrants into a search's latest generation, between two steps. */
#ifndef CLD_EVOLVE_IMMIGRATION_H
#define CLD_EVOLVE_IMMIGRATION_H

#include "evolve/migrants.h"

/* Those who are bound for one island. */
typedef struct cld_arrivals {
    int64_t island;
    int64_t count;
    const char **migrants; /* best first */
    int64_t *slots;        /* that they take, once those are chosen */
    bool brings_best;      /* the first has become the best so far */
    double *keys;          /* of the latest generation, as cld_scores_widen() gives them */
} cld_arrivals;

cld_status cld_search_immigrate(cld_search *search, cld_bytes migrants);

/* An algorithm's `welcome` is built from these two. The first gives each arrival the slot of a
 * worse candidate among the island's from `first` up to `end`, and drops those for whom there is
 * none. The second writes their rows, scores and summaries. */
void cld_arrivals_place(cld_arrivals *arrivals, const cld_search *search, int64_t first,
                        int64_t end);
cld_status cld_arrivals_move_in(const cld_arrivals *arrivals, cld_search *search);

#endif
