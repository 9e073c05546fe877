/* An objective as the user described it. Nothing here is compiled. */
#ifndef CLD_EVOLVE_OBJECTIVE_H
#define CLD_EVOLVE_OBJECTIVE_H

#include "evolve/layout.h"
#include "evolve/scores.h"

#include <cladist/objective.h>

/* Where a candidate lies while it is bred and scored. It changes speed, never results. */
typedef enum cld_placement {
    CLD_PLACE_AUTO,
    CLD_PLACE_LOCAL,
    CLD_PLACE_GLOBAL
} cld_placement;

typedef struct cld_data {
    cld_name name;
    cld_dtype dtype;
    int rank;
    int64_t shape[CLD_MAX_RANK];
    cld_buffer *buffer; /* never written, so copies of the objective share it */
} cld_data;

typedef struct cld_scratch {
    cld_name name;
    cld_dtype dtype;
    int64_t length;
} cld_scratch;

typedef struct cld_goal {
    cld_name name; /* empty for the first, which is returned */
    cld_direction direction;
} cld_goal;

struct cld_objective {
    cld_context *context;
    cld_space *space;
    cld_layout layout;
    char *source; /* NULL if the host scores */
    bool on_host;
    cld_host_function score_rows; /* The host scores with one of these two. */
    cld_batch_function score_batch;
    void *user;
    cld_scoring scoring;
    cld_placement placement; /* Tests override the evaluator's choice here. */
    bool noisy;
    int data_count, scratch_count, goal_count;
    cld_data data[CLD_MAX_DATA];
    cld_scratch scratch[CLD_MAX_SCRATCH];
    cld_goal goals[CLD_MAX_GOALS];
    cld_fault fault; /* of the latest evaluation */
};

/* The length of the C comment that begins here, or 0. */
size_t cld_comment_length(const char *at);

cld_status cld_objective_copy(cld_objective **copy, const cld_objective *objective);

#endif
