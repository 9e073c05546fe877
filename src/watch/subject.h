/* What a page says about a search's problem, which the public API does not give back. */
#ifndef CLD_WATCH_SUBJECT_H
#define CLD_WATCH_SUBJECT_H

#include "evolve/space.h"

#include <cladist/tsp.h>

/* It borrows from the search. */
typedef struct cld_subject {
    const cld_space *space;
    const cld_tsp *tsp; /* or NULL */
    int goals;
    const char *goal_names[CLD_MAX_GOALS]; /* may be NULL or empty */
    bool maximizes[CLD_MAX_GOALS];
    bool is_noisy;
    int64_t first_generation; /* that was scored by the present objective */
} cld_subject;

cld_subject cld_subject_of(const cld_search *search);

#endif
