/* What a context holds. */
#ifndef CLD_RUNTIME_CONTEXT_H
#define CLD_RUNTIME_CONTEXT_H

#include "runtime/device.h"

#include <pthread.h>
#include <stdatomic.h>

struct cld_context {
    atomic_int references;
    cld_device device;
    cl_context handle;
    cl_command_queue queue; /* in order, which is what makes reusing a released buffer safe */

    pthread_mutex_t pool_lock;
    struct cld_buffer *pool;
    atomic_uint_fast64_t bytes_in_use; /* can be read without the lock */
    uint64_t peak_bytes, pooled_bytes, allocations;

    pthread_mutex_t staging_lock;
    char *staging; /* holds what small writes carry until the device has taken it */
    int64_t staged_bytes;

    pthread_mutex_t program_lock;
    struct cld_program *programs; /* the latest used first */

    pthread_mutex_t idle_lock;
    struct cld_kernel_label *idle_kernels; /* the latest released first */

    /* The tensors' state, made at first use under the programs' lock. */
    struct cld_graph *_Atomic graph;
    void (*free_graph)(struct cld_graph *graph);

    atomic_uint_fast64_t compilations, launches, reads;
    atomic_bool uses_clblast;
};

cld_context *cld_context_retain(cld_context *context);

/* Of local memory, which an item can count on in a group of cld_group_size(). */
#define CLD_LOCAL_BYTES_PER_ITEM 96

/* The work-group size for a kernel that likes `wanted` items on a GPU. It is 1 on a CPU, where a
 * kernel's loops over a group's work then run straight through, with no barriers. */
int64_t cld_group_size(const cld_context *context, int64_t wanted);

#endif
