#include "runtime/launch.h"

#include "runtime/driver.h"
#include "runtime/util.h"

#include <math.h>

/* A tenth of the 2 s after which a display's watchdog resets the GPU. */
static const double PIECE_SECONDS = 0.2;

/* A piece is at most this many times the one before, whose time may have been misleading. */
static const double MAX_GROWTH = 16;

cld_call cld_call_begin(const cld_kernel *kernel) {
    return (cld_call){.kernel = kernel, .next = 1};
}

void cld_call_value(cld_call *call, const void *value, size_t size) {
    if (call->error == CL_SUCCESS && cld_driver_usable())
        call->error = clSetKernelArg(call->kernel->handle, call->next++, size, value);
}

void cld_call_buffer(cld_call *call, const cld_buffer *buffer) {
    cl_mem handle = buffer != NULL ? buffer->handle : NULL;
    cld_call_value(call, &handle, sizeof(cl_mem));
}

static cld_status launch(const cld_call *call, int64_t first, int64_t groups) {
    CLD_TRY(cld_driver_enter());
    if (groups == 0) /* OpenCL 1.2 has no empty launch. */
        return CLD_OK;
    const cld_kernel *kernel = call->kernel;
    const cl_uint first_group = (cl_uint)first;
    const size_t local = (size_t)kernel->group_size;
    const size_t global = (size_t)groups * local;
    CLD_TRY_CL(call->error, "pass a kernel's arguments");
    CLD_TRY_CL(clSetKernelArg(kernel->handle, 0, sizeof first_group, &first_group),
               "pass a kernel's arguments");
    kernel->context->launches++;
    return cld_driver_status(clEnqueueNDRangeKernel(kernel->context->queue, kernel->handle, 1, NULL,
                                                    &global, &local, 0, NULL, NULL),
                             "launch a kernel");
}

cld_status cld_call_launch(const cld_call *call, int64_t groups) {
    return launch(call, 0, groups);
}

cld_status cld_call_launch_paced(const cld_call *call, int64_t light, int64_t groups,
                                 cld_pace *pace, cld_abandon abandon, void *user) {
    if (pace->groups >= groups)
        return launch(call, 0, light + groups);

    cld_context *context = call->kernel->context;
    /* Fewer groups than this leave part of the device idle, and end no sooner. */
    const int64_t least = context->device.info.compute_units;
    CLD_TRY(cld_context_finish(context));
    pace->timed = true;
    for (int64_t first = 0; first < groups;) {
        if (first > 0 && abandon != NULL && abandon(user))
            break;
        const int64_t wanted = cld_max(pace->groups, least);
        const int64_t count = cld_min(wanted, groups - first);
        const double start = cld_now();
        CLD_TRY(first == 0 ? launch(call, 0, light + count) : launch(call, light + first, count));
        CLD_TRY(cld_context_finish(context));
        const double growth = fmin(PIECE_SECONDS / (cld_now() - start), MAX_GROWTH);
        const int64_t fitting = (int64_t)((double)count * growth);
        /* A short last piece says little, unless it was slow. */
        if (count == wanted || growth < 1 || fitting > pace->groups)
            pace->groups = fitting > least ? fitting / least * least : cld_max(fitting, 1);
        first += count;
    }
    return CLD_OK;
}

void cld_pace_observe(cld_pace *pace, double seconds) {
    if (!pace->timed && seconds > 2 * PIECE_SECONDS)
        pace->groups = 0;
    pace->timed = false;
}
