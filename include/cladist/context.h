/* Devices, and the context through which one is used. */
#ifndef CLADIST_CONTEXT_H
#define CLADIST_CONTEXT_H

#include <cladist/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One device with its queue, buffer pool and compiled programs. */
typedef struct cld_context cld_context;

/* A device, as its driver describes it. */
typedef struct cld_device_info {
    size_t size;
    char name[256];
    char platform[256];
    bool is_gpu;
    bool has_float64;
    int compute_units;
    uint64_t memory;         /* bytes */
    uint64_t max_allocation; /* bytes in one buffer */
} cld_device_info;

/* What a context has done since it was made. */
typedef struct cld_context_stats {
    size_t size;
    uint64_t bytes_in_use; /* device memory held by live objects */
    uint64_t peak_bytes;   /* the most that bytes_in_use has been */
    uint64_t pooled_bytes; /* released, and kept for reuse */
    uint64_t allocations;  /* buffers that came from the driver, not from the pool */
    uint64_t compilations;
    uint64_t launches;
    uint64_t reads; /* copies to the host, each of which waits for the device */
} cld_context_stats;

/* Counts the devices of all platforms. With none it fails with CLD_ERROR_NO_DEVICE and says what
 * to install. */
CLD_API cld_status cld_device_count(int *count);

/* Describes the device at `index`, from 0. */
CLD_API cld_status cld_device_describe(cld_device_info *info, int index);

/* Finds the index of the device that `choice` means: "gpu", "cpu", an index, or part of a device's
 * or platform's name in any case. NULL or "" defers to the variable CLADIST_DEVICE, and without it
 * means the best GPU, else the CPU. Asking for what is absent is CLD_ERROR_ARGUMENT.
 *
 * `process` is 0, or numbers one of several processes on a machine. The matching GPUs are dealt out
 * to them in turn, best first; without any, the matching CPUs are. */
CLD_API cld_status cld_device_find(int *index, const char *choice, int process);

/* Opens the device that cld_device_find() gives process 0 for `choice`. */
CLD_API cld_status cld_context_create(cld_context **context, const char *choice);

/* Ends the caller's hold. When no object needs the context, it waits for its work and frees it. */
CLD_API void cld_context_release(cld_context *context);

/* Describes the context's device. */
CLD_API cld_status cld_context_describe(cld_device_info *info, const cld_context *context);

/* Gives the counters as they are now, without waiting for the device. */
CLD_API cld_status cld_context_get_stats(cld_context_stats *stats, cld_context *context);

/* Waits for all queued work. */
CLD_API cld_status cld_context_finish(cld_context *context);

#endif
