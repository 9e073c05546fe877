/* A context's compiled kernels, ready to launch. They are used under the graph's lock. */
#ifndef CLD_TENSOR_FUSE_CACHE_H
#define CLD_TENSOR_FUSE_CACHE_H

#include "tensor/fuse/listing.h"

typedef struct cld_cached {
    int references; /* the cache's own, and those of captures */
    cld_kernel kernel, finish;
    struct cld_cached *next;
    bool is_recent;
    uint64_t hash;
    size_t key_size;
    unsigned char key[];
} cld_cached;

/* The kernels for the workshop's listing, valid until the next cld_cache_trim(). */
cld_status cld_cache_find(cld_cached **cached, cld_graph *graph);

/* Once the cache is full, drops what has not been used since it last was. */
void cld_cache_trim(cld_graph *graph);

void cld_cached_release(cld_cached *cached);
void cld_cache_empty(cld_graph *graph);

#endif
