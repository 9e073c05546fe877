/* The one evaluator: rows in, scores out. An algorithm fuses it into its own kernel through
 * evaluator.cl where it can, and otherwise calls cld_evaluator_run() after that kernel. */
#ifndef CLD_EVOLVE_EVALUATOR_H
#define CLD_EVOLVE_EVALUATOR_H

#include "evolve/objective.h"
#include "evolve/scores.h"
#include "runtime/launch.h"

/* Which random stream the objective gets. */
typedef enum cld_noise {
    CLD_OWN_STREAMS,    /* one for each candidate */
    CLD_SHARED_STREAMS, /* the same for all, and a score is the mean over the batch's draws */
    CLD_PAIRED_STREAMS  /* one for each place in an island, the same on all islands */
} cld_noise;

typedef struct cld_evaluator {
    const cld_objective *objective; /* borrowed */
    cld_score_format format;
    cld_placement placement;
    cld_noise noise;
    int64_t group_size;
    int64_t lanes;
    int64_t max_tile;    /* candidates that a group can hold */
    int64_t tile_stride; /* bytes from one of them to the next */
    bool by_group;       /* several items score one candidate */
    bool fusible;        /* a group can score the tile that it has bred */

    cld_buffer *shapes, *scratch;
    cld_kernel evaluate, summarize;
} cld_evaluator;

/* The buffers that one scoring works on. */
typedef struct cld_scoring_job {
    cld_batch batch;
    cld_buffer *rows;
    cld_buffer *scores;    /* a fault that is there already stays */
    cld_buffer *summaries; /* may be NULL */
    cld_buffer *progress;  /* nothing is done once it says halt; may be NULL */
    cld_pace *pace;
    cld_abandon abandon; /* may be NULL */
    void *user;
} cld_scoring_job;

cld_score_format cld_objective_score_format(const cld_objective *objective);

/* Decides the shape of the kernels from the objective and its device. Allocates nothing. */
cld_status cld_evaluator_plan(cld_evaluator *evaluator, const cld_objective *objective);

/* Sets the batch's tiles for its population. */
void cld_evaluator_tile(const cld_evaluator *evaluator, cld_batch *batch);

double cld_evaluator_scratch_bytes(const cld_evaluator *evaluator, const cld_batch *batch);

/* The most candidates that a default population should have, for the memory that they take. */
int64_t cld_evaluator_affordable(const cld_evaluator *evaluator);

/* A program is the head, then any kernels that use the evaluator, then the objective, then any
 * other user source. Users' text comes last so that their macros cannot disturb ours. */
void cld_evaluator_write_head(cld_text *text, const cld_evaluator *evaluator, bool fused);
void cld_evaluator_write_objective(cld_text *text, const cld_evaluator *evaluator);

/* Allocates for batches of this shape. Unless `fused`, takes its kernels from the program. */
cld_status cld_evaluator_open(cld_evaluator *evaluator, const cld_batch *batch, const char *source,
                              bool fused);
void cld_evaluator_release(cld_evaluator *evaluator);

/* Passes a kernel's CLD_ENV_PARAMETERS. */
void cld_evaluator_pass(cld_call *call, const cld_evaluator *evaluator);

cld_status cld_evaluator_run(const cld_evaluator *evaluator, const cld_scoring_job *job);

/* The part of a run that hands the batch to the host. */
cld_status cld_evaluator_run_host(const cld_evaluator *evaluator, const cld_scoring_job *job);

#endif
