/* Device memory, counted by reference and recycled through the context's pool. */
#ifndef CLD_RUNTIME_BUFFER_H
#define CLD_RUNTIME_BUFFER_H

#include "runtime/context.h"

typedef struct cld_buffer {
    atomic_int references;
    cld_context *context;
    cl_mem handle;
    int64_t bytes;    /* asked for */
    int64_t capacity; /* allocated; 0 for wrapped memory */
    bool shared;      /* the caller knows the handle, so it is never recycled */
    struct cld_buffer *next_pooled;
} cld_buffer;

/* Checks, before anything is allocated, that `total` more bytes fit the device and that `largest`
 * fit one buffer. `what` is the subject of the message. Doubles, because the sizes may be absurd.
 */
cld_status cld_check_room(cld_context *context, double total, double largest, const char *what);

/* Makes a buffer, with a copy of `contents` unless that is NULL. 0 bytes is allowed. */
cld_status cld_buffer_create(cld_buffer **result, cld_context *context, int64_t bytes,
                             const void *contents);

cld_status cld_buffer_wrap(cld_buffer **result, cld_context *context, cl_mem handle);

cld_buffer *cld_buffer_retain(cld_buffer *buffer);
void cld_buffer_release(cld_buffer *buffer);

/* Reading waits for the device, and so may writing, after which `source` is free for other use. The
 * others are queued. */
cld_status cld_buffer_read(void *target, const cld_buffer *buffer, int64_t offset, int64_t bytes);
cld_status cld_buffer_write(cld_buffer *buffer, int64_t offset, const void *source, int64_t bytes);
cld_status cld_buffer_copy(cld_buffer *target, const cld_buffer *source, int64_t source_offset);
cld_status cld_buffer_zero(cld_buffer *buffer);
cld_status cld_buffer_fill(cld_buffer *buffer, const void *element, size_t size);

/* Makes a buffer with a copy of the first `bytes` of another. */
cld_status cld_buffer_duplicate(cld_buffer **copy, const cld_buffer *buffer, int64_t bytes);

/* Gives the pooled memory back to the driver. */
void cld_pool_empty(cld_context *context);

#endif
