/* The frame of algorithms in which each member of the population makes one trial a generation, and
 * gives way to it unless it is worse. The frame scores, selects and restarts; see trials.cl. */
#ifndef CLD_EVOLVE_ALGORITHMS_TRIALS_H
#define CLD_EVOLVE_ALGORITHMS_TRIALS_H

#include "evolve/algorithms/trials_state.h"
#include "evolve/search.h"

/* The algorithm's private state. */
typedef struct cld_trials {
    cld_evaluator evaluator;
    cld_trials_shape shape;
    int64_t own_bytes;
    cld_kernel generation, settle;
    cld_buffer *own[2]; /* the search's */
    cld_buffer *tables;
    /* Within a span, these hold every second generation. Where scoring is not fused, the first two
     * hold the trials instead. */
    cld_buffer *spare_rows, *spare_scores, *spare_own;
} cld_trials;

typedef struct cld_trials_design {
    int64_t population; /* of an island, by default */
    int64_t note_bytes;
    int64_t most_noted, most_aside; /* members of an island */
    bool restarts;
} cld_trials_design;

cld_status cld_trials_plan(cld_search *search, cld_plan *plan, const cld_trials_design *design);

/* `file` is the algorithm's part of the kernels. */
void cld_trials_write_source(cld_text *text, const cld_search *search, const char *file);

cld_status cld_trials_advance(cld_search *search, const cld_batch *batch, const void *rates,
                              size_t rates_size);

/* These serve the descriptor as they are. */
cld_status cld_trials_open(cld_search *search, const char *source);
int64_t cld_trials_cost(const cld_search *search, int64_t generation);
void cld_trials_close(cld_search *search);

#endif
