/* What the tensors of a context share. One lock guards it, and all their nodes and storages. */
#ifndef CLD_TENSOR_GRAPH_H
#define CLD_TENSOR_GRAPH_H

#include "tensor/node.h"

#include <cladist/tensor/capture.h>

enum {
    CLD_CACHE_BUCKETS = 1024
};

/* The lists of storages whose nodes must not wait for ever. */
typedef enum cld_watch {
    CLD_WATCH_DUE,   /* small values that wait on large ones, and hold them, as a history of sums */
    CLD_WATCH_TALL,  /* long chains of recipes */
    CLD_WATCH_HEAVY, /* values that may hold many arrays, as a history of their means does */
    CLD_WATCHES
} cld_watch;

struct cld_graph {
    cld_context *context;
    pthread_mutex_t lock; /* recursive, since a capture holds it throughout */
    uint64_t serial;      /* of the latest node */
    uint64_t stamp;       /* of the latest walk over nodes */

    struct {
        struct cld_storage *first, *last; /* the oldest and the newest */
        int count;
    } watched[CLD_WATCHES];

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
static inline cld_status cld_graph_leave(cld_graph *graph, cld_status status) {
    pthread_mutex_unlock(&graph->lock);
    return status;
}

#endif
