/* One piece of work for the device, over buffers that are named when it runs. */
#ifndef CLD_TENSOR_FUSE_JOB_H
#define CLD_TENSOR_FUSE_JOB_H

#include "tensor/fuse/cache.h"

typedef enum cld_fused_job_kind {
    CLD_JOB_KERNEL,
    CLD_JOB_FILL,
    CLD_JOB_COPY,
    CLD_JOB_ROUTINE
} cld_fused_job_kind;

typedef struct cld_fused_job {
    cld_fused_job_kind kind;
    int input_count, result_count;
    bool amends; /* the result starts as the first input, which a kernel is not passed */
    int64_t bytes[CLD_MAX_RESULTS];
    union {
        struct {
            cld_cached *cached;
            bool is_long; /* and so launched piece by piece */
            int64_t groups, partial_bytes;
            int64_t finish_groups, finish_team, finish_batch;
            cld_parameters parameters;
        } kernel;
        struct {
            cld_element value;
            size_t size;
        } fill;
        int64_t copy_offset; /* bytes */
        struct {
            const cld_routine *routine;
            int64_t settings[CLD_ROUTINE_SETTINGS];
        } routine;
    };
} cld_fused_job;

/* Cuts a kernel's work into tasks and groups that fill the device. */
void cld_fused_job_divide(cld_fused_job *job, const cld_listing *listing,
                          const cld_context *context);

/* Queues the job, and makes its results. With `in_place` it may overwrite the input that it amends.
 */
cld_status cld_fused_job_run(cld_buffer **results, cld_graph *graph, const cld_fused_job *job,
                             cld_buffer *const *inputs, bool in_place);

#endif
