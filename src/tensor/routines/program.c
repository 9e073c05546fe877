#include "tensor/routines/program.h"

#include <stdio.h>

enum {
    GROUP = 256,
    GROUPS_PER_UNIT = 8,
    LEAST_GPU_SHARE = 16,      /* elements of an item: fewer do not pay for a second pass */
    LEAST_CPU_SHARE = 1 << 16, /* or for waking a thread */
    MAX_SPAN = 1 << 30,        /* a group can count its elements in 32 bits */
    MAX_SOURCE = 320
};

int64_t cld_routine_group(const cld_context *context) {
    return cld_group_size(context, GROUP);
}

int64_t cld_routine_span(const cld_context *context, int64_t count) {
    const int64_t group = cld_routine_group(context);
    const int64_t least = group > 1 ? group * LEAST_GPU_SHARE : LEAST_CPU_SHARE;
    const int64_t groups = (int64_t)context->device.info.compute_units * GROUPS_PER_UNIT;
    return cld_clamp(cld_round_up(cld_divide_up(count, groups), group), least, MAX_SPAN);
}

cld_status cld_routine_launch(const cld_routine_program *program, const char *name, int64_t groups,
                              const cld_buffer *const *buffers, size_t buffer_count,
                              const int64_t *values, size_t value_count) {
    const cld_dtype element = program->element;
    const cld_dtype result = program->result != CLD_DEFAULT_FLOAT ? program->result : element;
    /* On a CPU, a sum of floats is made faster in one double than in two floats. */
    const cld_device_info *device = &program->context->device.info;
    const bool widens =
        result == CLD_FLOAT32 && !program->multiplies && !device->is_gpu && device->has_float64;
    char source[MAX_SOURCE];
    snprintf(source, sizeof source,
             "#define CLD_ELEMENT %s\n#define CLD_RESULT %s\n#define CLD_IS_FLOAT %d\n"
             "#define CLD_IS_BOOL %d\n#define CLD_MULTIPLIES %d\n#define CLD_WIDENS %d\n"
             "#include \"tensor/routines/%s\"\n",
             cld_dtype_device_name(element), cld_dtype_device_name(result),
             cld_dtype_is_float(result), result == CLD_BOOL, program->multiplies, widens,
             program->file);
    const cld_kernel *kernel;
    CLD_TRY(cld_routine_kernel(&kernel, program->context, source,
                               widens || element == CLD_FLOAT64 || result == CLD_FLOAT64, name,
                               cld_routine_group(program->context)));
    cld_call call = cld_call_begin(kernel);
    for (size_t i = 0; i < buffer_count; i++)
        cld_call_buffer(&call, buffers[i]);
    for (size_t i = 0; i < value_count; i++)
        cld_call_value(&call, &values[i], sizeof values[i]);
    return cld_call_launch(&call, groups);
}

cld_dtype cld_dtype_bits(cld_dtype dtype) {
    static const cld_dtype by_size[] = {
        [1] = CLD_UINT8, [2] = CLD_UINT16, [4] = CLD_UINT32, [8] = CLD_UINT64};
    return by_size[cld_dtype_size(dtype)];
}

cld_dtype cld_dtype_of_total(cld_dtype dtype) {
    if (cld_dtype_is_float(dtype))
        return dtype;
    return cld_dtype_is_unsigned(dtype) ? CLD_UINT64 : CLD_INT64;
}

cld_tensor *cld_routine_step(cld_scope *scope, const cld_routine_call *call) {
    return CLD_MAKE(scope, cld_tensor_routine, call);
}

cld_tensor *cld_reshaped(cld_scope *scope, cld_tensor *x, int rank, const int64_t *shape) {
    return CLD_MAKE(scope, cld_tensor_reshape, x, rank, shape, CLD_COPY_IF_NEEDED);
}

cld_tensor *cld_flattened(cld_scope *scope, cld_tensor *x) {
    return x != NULL ? cld_reshaped(scope, x, 1, &x->count) : NULL;
}

cld_tensor *cld_axis_moved(cld_scope *scope, cld_tensor *x, int from, int to) {
    return CLD_MAKE(scope, cld_tensor_move_axes, x, 1, &from, &to);
}
