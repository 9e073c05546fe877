/* Gives a noisy search a best candidate and a value that owe nothing to luck: see referee.cl. */
#ifndef CLD_EVOLVE_REFEREE_H
#define CLD_EVOLVE_REFEREE_H

#include "evolve/evaluator.h"

#include <cladist/search.h>

typedef struct cld_referee {
    int64_t least_samples, samples; /* in an estimate; 0 if the search has no referee */
    cld_batch batch;                /* the largest, with an island for each of the two candidates */
    cld_evaluator evaluator;
    cld_kernel nominate, judge;
    cld_buffer *entries, *results;
    cld_pace pace;
} cld_referee;

/* Does nothing unless the search has one noisy goal. */
cld_status cld_referee_open(cld_search *search);
void cld_referee_close(cld_referee *referee);

/* The evaluations that it takes after a generation; 0 after those that it skips. */
int64_t cld_referee_cost(const cld_search *search, int64_t generation);

/* Follows the launches of the batch's generation. */
cld_status cld_referee_queue(cld_search *search, const cld_batch *batch);

#endif
