/* Operations that do not fuse, such as a sort. They are lazy nodes too, so that a capture holds
 * them: a routine may run long after its call, and many times. */
#ifndef CLD_TENSOR_ROUTINE_H
#define CLD_TENSOR_ROUTINE_H

#include "runtime/launch.h"
#include "tensor/tensor.h"

enum {
    CLD_ROUTINE_INPUTS = 4,
    CLD_ROUTINE_SETTINGS = 12
};

typedef struct cld_routine {
    /* Fills `output` from `inputs`, each row-major from the start of its buffer. It may make
     * buffers and launch kernels, and calls nothing that takes a tensor. It is not run for a result
     * without elements. */
    cld_status (*run)(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                      const int64_t *settings);
    /* `output` starts with the elements of the first input, and is that very buffer if nothing
     * else needs it. */
    bool amends;
} cld_routine;

typedef struct cld_routine_call {
    const cld_routine *routine;
    cld_dtype dtype;
    cld_shape shape;
    int input_count;
    cld_tensor *inputs[CLD_ROUTINE_INPUTS];
    int64_t settings[CLD_ROUTINE_SETTINGS];
} cld_routine_call;

cld_status cld_tensor_routine(cld_tensor **result, const cld_routine_call *call);

/* For `run`: a kernel from the context's cache, valid until `run` returns. The source is compiled
 * once, after a definition of CLD_GROUP as `group_size`. */
cld_status cld_routine_kernel(const cld_kernel **kernel, cld_context *context, const char *source,
                              bool float64, const char *name, int64_t group_size);

#endif
