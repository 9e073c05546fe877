/* What the tensors of a context share. One lock guards it, and all their nodes and storages. */
#ifndef CLD_TENSOR_GRAPH_H
#define CLD_TENSOR_GRAPH_H

#include "tensor/node.h"

#include <cladist/tensor/capture.h>

enum {
    CLD_CACHE_BUCKETS = 1024
};

struct cld_graph {
    cld_context *context;
    pthread_mutex_t lock; /* recursive, since a capture holds it throughout */
    uint64_t serial;      /* of the latest node */
    uint64_t stamp;       /* of the latest walk over nodes */

    /* Storages whose small values wait on large ones, oldest first. */
    struct cld_storage *first_due, *last_due;
    int due_count;

    cld_capture *capture; /* being recorded */
    uint64_t era;         /* its number, or 0 */
    uint64_t captures;

    struct cld_cached *cache[CLD_CACHE_BUCKETS];
    int cached;
    struct cld_workshop *workshop;
    int jobs_since_wait;
};

/* Takes the lock. The caller must keep the context alive until it leaves. */
cld_status cld_graph_enter(cld_graph **graph, cld_context *context);

/* Gives the lock back, and returns `status`. */
cld_status cld_graph_leave(cld_graph *graph, cld_status status);

#endif
