#include "runtime/buffer.h"

#include "runtime/driver.h"
#include "runtime/util.h"

#include <math.h>

enum {
    GRANULE = 256,     /* capacities are multiples of this */
    SLACK_DIVISOR = 8, /* a recycled buffer is at most an eighth too large */
    POOL_DIVISOR = 4,  /* the pool holds at most a quarter of the device's memory */
    MAX_POOLED = 256   /* and this many buffers, which bounds a look-up */
};

enum {
    MAX_STAGED_WRITE = 1 << 13,
    STAGING_BYTES = 1 << 18
};

static const double GIB = 1024.0 * 1024.0 * 1024.0;

cld_status cld_check_room(cld_context *context, double total, double largest, const char *what) {
    const cld_device_info *info = &context->device.info;
    pthread_mutex_lock(&context->pool_lock);
    const double room = (double)info->memory - (double)context->bytes_in_use;
    pthread_mutex_unlock(&context->pool_lock);
    CLD_CHECK(total <= room, CLD_ERROR_LIMIT, "%s needs %.3g GiB of memory, and %s has %.3g GiB",
              what, total / GIB, info->name, room / GIB);
    CLD_CHECK(largest <= (double)info->max_allocation, CLD_ERROR_LIMIT,
              "%s needs %.3g GiB of memory in one buffer, and %s allows %.3g GiB", what,
              largest / GIB, info->name, (double)info->max_allocation / GIB);
    return CLD_OK;
}

/* Frees all but the latest buffers that fit in `bytes`. Needs the pool's lock. */
static void trim_pool(cld_context *context, int64_t bytes) {
    cld_buffer **link = &context->pool;
    for (int kept = 0; *link != NULL;) {
        cld_buffer *buffer = *link;
        if (buffer->capacity <= bytes && kept < MAX_POOLED) {
            bytes -= buffer->capacity;
            kept++;
            link = &buffer->next_pooled;
        } else {
            *link = buffer->next_pooled;
            context->pooled_bytes -= (uint64_t)buffer->capacity;
            clReleaseMemObject(buffer->handle);
            free(buffer);
        }
    }
}

void cld_pool_empty(cld_context *context) {
    pthread_mutex_lock(&context->pool_lock);
    trim_pool(context, 0);
    pthread_mutex_unlock(&context->pool_lock);
}

static cld_buffer *take_pooled(cld_context *context, int64_t capacity) {
    for (cld_buffer **link = &context->pool; *link != NULL; link = &(*link)->next_pooled) {
        cld_buffer *buffer = *link;
        const int64_t slack = buffer->capacity - capacity;
        if (slack >= 0 && slack <= capacity / SLACK_DIVISOR) {
            *link = buffer->next_pooled;
            context->pooled_bytes -= (uint64_t)buffer->capacity;
            return buffer;
        }
    }
    return NULL;
}

static cld_status take_new(cld_buffer **result, cld_context *context, int64_t capacity) {
    /* Some drivers report a lack of memory only at a launch, so make room beforehand. */
    trim_pool(context, (int64_t)(context->device.info.memory - context->bytes_in_use) - capacity);
    cld_buffer *buffer = cld_allocate(1, sizeof *buffer);
    CLD_CHECK_ALLOCATED(buffer);
    cl_int code;
    buffer->handle =
        clCreateBuffer(context->handle, CL_MEM_READ_WRITE, (size_t)capacity, NULL, &code);
    if (code != CL_SUCCESS) {
        free(buffer);
        trim_pool(context, 0);
        return cld_driver_status(code, "allocate device memory");
    }
    buffer->capacity = capacity;
    context->allocations++;
    *result = buffer;
    return CLD_OK;
}

static cld_status take(cld_buffer **buffer, cld_context *context, int64_t capacity) {
    pthread_mutex_lock(&context->pool_lock);
    *buffer = take_pooled(context, capacity);
    const cld_status status = *buffer != NULL ? CLD_OK : take_new(buffer, context, capacity);
    if (status == CLD_OK) {
        context->bytes_in_use += (uint64_t)(*buffer)->capacity;
        if (context->bytes_in_use > context->peak_bytes)
            context->peak_bytes = context->bytes_in_use;
    }
    pthread_mutex_unlock(&context->pool_lock);
    return status;
}

cld_status cld_buffer_create(cld_buffer **result, cld_context *context, int64_t bytes,
                             const void *contents) {
    *result = NULL;
    CLD_TRY(cld_driver_enter());
    const double padded = ceil(fmax((double)bytes, 1) / GRANULE) * GRANULE;
    CLD_TRY(cld_check_room(context, padded, padded, "an array"));
    cld_buffer *buffer;
    CLD_TRY(take(&buffer, context, (int64_t)padded));
    atomic_init(&buffer->references, 1);
    buffer->context = cld_context_retain(context);
    buffer->bytes = bytes;
    const cld_status status = contents ? cld_buffer_write(buffer, 0, contents, bytes) : CLD_OK;
    if (status == CLD_OK)
        *result = buffer;
    else
        cld_buffer_release(buffer);
    return status;
}

static cld_status ask_memory(void *value, size_t size, cl_mem handle, cl_mem_info what) {
    return cld_driver_status(clGetMemObjectInfo(handle, what, size, value, NULL),
                             "inspect the buffer");
}

cld_status cld_buffer_wrap(cld_buffer **result, cld_context *context, cl_mem handle) {
    CLD_TRY(cld_driver_enter());
    cl_context owner;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t bytes;
    CLD_TRY(ask_memory(&owner, sizeof(cl_context), handle, CL_MEM_CONTEXT));
    CLD_TRY(ask_memory(&type, sizeof type, handle, CL_MEM_TYPE));
    CLD_TRY(ask_memory(&flags, sizeof flags, handle, CL_MEM_FLAGS));
    CLD_TRY(ask_memory(&bytes, sizeof bytes, handle, CL_MEM_SIZE));
    CLD_CHECK(type == CL_MEM_OBJECT_BUFFER, CLD_ERROR_ARGUMENT, "the memory is not a buffer");
    /* What a kernel does against these flags is undefined. */
    CLD_CHECK(!(flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)), CLD_ERROR_ARGUMENT,
              "kernels may not both read and write the buffer: make it with CL_MEM_READ_WRITE");
    CLD_CHECK(owner == context->handle, CLD_ERROR_ARGUMENT,
              "the buffer belongs to another cl_context: adopt a queue of that one");
    cld_buffer *buffer = cld_allocate(1, sizeof *buffer);
    CLD_CHECK_ALLOCATED(buffer);
    clRetainMemObject(handle);
    atomic_init(&buffer->references, 1);
    buffer->context = cld_context_retain(context);
    buffer->handle = handle;
    buffer->bytes = (int64_t)bytes;
    buffer->shared = true;
    *result = buffer;
    return CLD_OK;
}

cld_buffer *cld_buffer_retain(cld_buffer *buffer) {
    atomic_fetch_add(&buffer->references, 1);
    return buffer;
}

void cld_buffer_release(cld_buffer *buffer) {
    if (buffer == NULL || atomic_fetch_sub(&buffer->references, 1) > 1 || !cld_driver_usable())
        return;
    cld_context *context = buffer->context;
    pthread_mutex_lock(&context->pool_lock);
    context->bytes_in_use -= (uint64_t)buffer->capacity;
    if (buffer->shared) {
        clReleaseMemObject(buffer->handle);
        free(buffer);
    } else {
        buffer->next_pooled = context->pool;
        context->pool = buffer;
        context->pooled_bytes += (uint64_t)buffer->capacity;
        trim_pool(context, (int64_t)(context->device.info.memory / POOL_DIVISOR));
    }
    pthread_mutex_unlock(&context->pool_lock);
    cld_context_release(context);
}

cld_status cld_buffer_read(void *target, const cld_buffer *buffer, int64_t offset, int64_t bytes) {
    CLD_TRY(cld_driver_enter());
    if (bytes == 0)
        return CLD_OK;
    buffer->context->reads++;
    return cld_driver_status(clEnqueueReadBuffer(buffer->context->queue, buffer->handle, CL_TRUE,
                                                 (size_t)offset, (size_t)bytes, target, 0, NULL,
                                                 NULL),
                             "read device memory");
}

static cld_status queue_write(cld_buffer *buffer, int64_t offset, const void *source, int64_t bytes,
                              cl_bool waits) {
    return cld_driver_status(clEnqueueWriteBuffer(buffer->context->queue, buffer->handle, waits,
                                                  (size_t)offset, (size_t)bytes, source, 0, NULL,
                                                  NULL),
                             "write device memory");
}

/* Copying a little costs less than waiting for the device. Needs the staging lock. */
static cld_status stage_write(cld_buffer *buffer, int64_t offset, const void *source,
                              int64_t bytes) {
    cld_context *context = buffer->context;
    if (context->staging == NULL)
        context->staging = malloc(STAGING_BYTES);
    CLD_CHECK_ALLOCATED(context->staging);
    if (context->staged_bytes + bytes > STAGING_BYTES) {
        CLD_TRY(cld_context_finish(context));
        context->staged_bytes = 0;
    }
    const void *copy = memcpy(context->staging + context->staged_bytes, source, (size_t)bytes);
    context->staged_bytes += cld_round_up(bytes, GRANULE);
    return queue_write(buffer, offset, copy, bytes, CL_FALSE);
}

cld_status cld_buffer_write(cld_buffer *buffer, int64_t offset, const void *source, int64_t bytes) {
    CLD_TRY(cld_driver_enter());
    if (bytes == 0)
        return CLD_OK;
    if (bytes > MAX_STAGED_WRITE || buffer->shared) {
        CLD_TRY(queue_write(buffer, offset, source, bytes, CL_TRUE));
        /* A blocking write need only have taken the bytes, and the caller may use a shared buffer
         * in another queue next. */
        return buffer->shared ? cld_context_finish(buffer->context) : CLD_OK;
    }
    pthread_mutex_lock(&buffer->context->staging_lock);
    const cld_status status = stage_write(buffer, offset, source, bytes);
    pthread_mutex_unlock(&buffer->context->staging_lock);
    return status;
}

cld_status cld_buffer_copy(cld_buffer *target, const cld_buffer *source, int64_t source_offset) {
    CLD_TRY(cld_driver_enter());
    if (target->bytes == 0)
        return CLD_OK;
    return cld_driver_status(clEnqueueCopyBuffer(target->context->queue, source->handle,
                                                 target->handle, (size_t)source_offset, 0,
                                                 (size_t)target->bytes, 0, NULL, NULL),
                             "copy device memory");
}

cld_status cld_buffer_duplicate(cld_buffer **copy, const cld_buffer *buffer, int64_t bytes) {
    CLD_TRY(cld_buffer_create(copy, buffer->context, bytes, NULL));
    const cld_status status = cld_buffer_copy(*copy, buffer, 0);
    if (status != CLD_OK) {
        cld_buffer_release(*copy);
        *copy = NULL;
    }
    return status;
}

cld_status cld_buffer_fill(cld_buffer *buffer, const void *element, size_t size) {
    CLD_TRY(cld_driver_enter());
    return cld_driver_status(clEnqueueFillBuffer(buffer->context->queue, buffer->handle, element,
                                                 size, 0, (size_t)buffer->capacity, 0, NULL, NULL),
                             "fill device memory");
}

cld_status cld_buffer_zero(cld_buffer *buffer) {
    const cl_uint zero = 0;
    return cld_buffer_fill(buffer, &zero, sizeof zero);
}
