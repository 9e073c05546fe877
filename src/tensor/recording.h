/* What a capture holds, and how the rest of the library adds to one that is being recorded. A slot
 * is a buffer that each replay has, and a feed is a number that each has. */
#ifndef CLD_TENSOR_RECORDING_H
#define CLD_TENSOR_RECORDING_H

#include "tensor/check.h"
#include "tensor/fuse/job.h"

#define CLD_LIST(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        int64_t count, capacity;                                                                   \
    }

/* A tensor that a replay reads: an input, or one that the step found for itself. */
typedef struct cld_import {
    cld_tensor *tensor; /* a stand-in for an input while it is recorded; else the whole storage */
    cld_node *stand_in, *hidden; /* while it is recorded: what its storage shows, and had held */
    cld_dtype dtype;
    cld_shape shape;
    bool is_number;
    int slot;    /* or for a number its feed */
    int written; /* the slot of its new value, or CLD_NONE */
} cld_import;

typedef struct cld_export {
    cld_dtype dtype;
    cld_shape shape;
    bool is_number;
    int slot;
} cld_export;

typedef struct cld_slot {
    cld_buffer *fixed; /* made by the step from host memory, or NULL */
    int64_t last_job;  /* after which it is released */
} cld_slot;

typedef struct cld_feed {
    cld_dtype dtype;
    int stream; /* or CLD_NONE for an input */
    uint64_t draw;
} cld_feed;

typedef struct cld_stream {
    cld_generator *generator;
    uint64_t draws; /* in one replay */
} cld_stream;

typedef struct cld_recorded {
    cld_fused_job job;
    int64_t first_slot; /* in `operands`: those of its inputs, and then of its results */
    int64_t first_patch, patch_count;
} cld_recorded;

typedef struct cld_deferred {
    cld_check check;
    cld_node *finding; /* while it is recorded */
    int slot;
} cld_deferred;

struct cld_capture {
    cld_context *context;
    int input_count; /* the first imports */
    CLD_LIST(cld_import) imports;
    CLD_LIST(cld_export) exports;
    CLD_LIST(cld_slot) slots;
    CLD_LIST(cld_feed) feeds;
    CLD_LIST(cld_stream) streams;
    CLD_LIST(cld_recorded) jobs;
    CLD_LIST(int) operands;
    CLD_LIST(cld_patch) patches;
    CLD_LIST(cld_deferred) checks;
};

/* Puts a stand-in in place of the node of a storage that the step did not make. */
cld_status cld_capture_adopt(cld_capture *capture, struct cld_storage *storage);

/* Records the job, with the workshop's patches if it is a kernel, and stores its results in slots.
 */
cld_status cld_capture_record(cld_capture *capture, const cld_fused_job *job,
                              cld_node *const *inputs, cld_node *const *results);

/* Gives the feed for the number of the generator's next draw. */
cld_status cld_capture_draw(int *feed, cld_capture *capture, cld_generator *generator);

/* Leaves a check to each replay, and takes over its messages. */
cld_status cld_capture_defer(cld_capture *capture, cld_check *check, cld_tensor *finding);

#endif
