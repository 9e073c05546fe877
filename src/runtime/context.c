#include "runtime/context.h"

#include "runtime/blas.h"
#include "runtime/buffer.h"
#include "runtime/driver.h"
#include "runtime/program.h"
#include "runtime/util.h"

static cld_status wrap_queue(cld_context **result, const cld_device *device, cl_context handle,
                             cl_command_queue queue) {
    cld_context *context = cld_allocate(1, sizeof *context);
    CLD_CHECK_ALLOCATED(context);
    atomic_init(&context->references, 1);
    pthread_mutex_init(&context->pool_lock, NULL);
    pthread_mutex_init(&context->staging_lock, NULL);
    pthread_mutex_init(&context->program_lock, NULL);
    pthread_mutex_init(&context->idle_lock, NULL);
    context->device = *device;
    context->handle = handle;
    context->queue = queue;
    clRetainContext(handle);
    clRetainCommandQueue(queue);
    *result = context;
    return CLD_OK;
}

cld_status cld_context_create(cld_context **context, const char *choice) {
    CLD_CLEAR_RESULT(context);
    int index = 0;
    cld_device device;
    CLD_TRY(cld_device_choose(&device, &index, choice, 0));

    cl_int code;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device.platform, 0};
    cl_context handle = clCreateContext(properties, 1, &device.id, NULL, NULL, &code);
    CLD_TRY_CL(code, "open the device");
    cl_command_queue queue = clCreateCommandQueue(handle, device.id, 0, &code);
    cld_status status = cld_driver_status(code, "make a queue");
    if (status == CLD_OK) {
        status = wrap_queue(context, &device, handle, queue);
        clReleaseCommandQueue(queue);
    }
    clReleaseContext(handle);
    return status;
}

static cld_status ask_queue(void *value, size_t size, cl_command_queue queue,
                            cl_command_queue_info what) {
    return cld_driver_status(clGetCommandQueueInfo(queue, what, size, value, NULL),
                             "inspect the queue");
}

cld_status cld_context_adopt(cld_context **context, cl_command_queue queue) {
    CLD_CLEAR_RESULT(context);
    CLD_CHECK_GIVEN(queue);
    CLD_TRY(cld_driver_enter());
    cl_command_queue_properties properties;
    cl_context handle;
    cl_device_id id;
    CLD_TRY(ask_queue(&properties, sizeof properties, queue, CL_QUEUE_PROPERTIES));
    CLD_TRY(ask_queue(&handle, sizeof(cl_context), queue, CL_QUEUE_CONTEXT));
    CLD_TRY(ask_queue(&id, sizeof(cl_device_id), queue, CL_QUEUE_DEVICE));
    CLD_CHECK(!(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), CLD_ERROR_ARGUMENT,
              "the queue runs commands out of order: pass an in-order queue");
    cld_device device;
    CLD_TRY(cld_device_query(&device, id));
    return wrap_queue(context, &device, handle, queue);
}

cld_context *cld_context_retain(cld_context *context) {
    atomic_fetch_add(&context->references, 1);
    return context;
}

void cld_context_release(cld_context *context) {
    if (context == NULL || atomic_fetch_sub(&context->references, 1) > 1 || !cld_driver_usable())
        return;
    clFinish(context->queue);
    if (context->graph != NULL)
        context->free_graph(context->graph);
    cld_pool_empty(context);
    cld_programs_empty(context);
    cld_blas_forget(context);
    clReleaseCommandQueue(context->queue);
    clReleaseContext(context->handle);
    pthread_mutex_destroy(&context->pool_lock);
    pthread_mutex_destroy(&context->staging_lock);
    pthread_mutex_destroy(&context->program_lock);
    pthread_mutex_destroy(&context->idle_lock);
    free(context->staging);
    free(context);
}

cl_command_queue cld_context_queue(const cld_context *context) {
    return context->queue;
}

cld_status cld_context_describe(cld_device_info *info, const cld_context *context) {
    CLD_CHECK_GIVEN(context);
    return cld_fill_sized(info, &context->device.info, sizeof context->device.info);
}

cld_status cld_context_get_stats(cld_context_stats *stats, cld_context *context) {
    CLD_CHECK_GIVEN(context);
    pthread_mutex_lock(&context->pool_lock);
    const cld_context_stats now = {.bytes_in_use = context->bytes_in_use,
                                   .peak_bytes = context->peak_bytes,
                                   .pooled_bytes = context->pooled_bytes,
                                   .allocations = context->allocations,
                                   .compilations = context->compilations,
                                   .launches = context->launches,
                                   .reads = context->reads};
    pthread_mutex_unlock(&context->pool_lock);
    return cld_fill_sized(stats, &now, sizeof now);
}

cld_status cld_context_finish(cld_context *context) {
    CLD_CHECK_GIVEN(context);
    CLD_TRY(cld_driver_enter());
    return cld_driver_status(clFinish(context->queue), "finish the queued work");
}

int64_t cld_group_size(const cld_context *context, int64_t wanted) {
    if (!context->device.info.is_gpu)
        return 1;
    const int64_t fitting = context->device.local_bytes / CLD_LOCAL_BYTES_PER_ITEM;
    return cld_floor_power_of_two(
        cld_min(cld_min(wanted, fitting), context->device.max_group_size));
}
