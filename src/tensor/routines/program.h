/* How routines launch their kernels, and what else they share. */
#ifndef CLD_TENSOR_ROUTINES_PROGRAM_H
#define CLD_TENSOR_ROUTINES_PROGRAM_H

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/routine.h"
#include "tensor/scope.h"

#include <cladist/tensor/views.h>

/* A .cl file of this folder, specialised for an element type. It begins with elements.cl. */
typedef struct cld_routine_program {
    cld_context *context;
    const char *file;
    cld_dtype element;
    cld_dtype result; /* of the output, or of the arithmetic; by default `element` */
    bool multiplies;
} cld_routine_program;

/* Items in a work group of any routine. */
int64_t cld_routine_group(const cld_context *context);

/* How many elements each group takes in a row, if `count` are to keep the device busy. */
int64_t cld_routine_span(const cld_context *context, int64_t count);

/* Queues a kernel whose parameters are buffers, which may be NULL, and then longs. */
cld_status cld_routine_launch(const cld_routine_program *program, const char *name, int64_t groups,
                              const cld_buffer *const *buffers, size_t buffer_count,
                              const int64_t *values, size_t value_count);

#define CLD_LIST(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define CLD_BUFFERS(...) CLD_LIST(const cld_buffer *, __VA_ARGS__)
#define CLD_VALUES(...) CLD_LIST(int64_t, __VA_ARGS__)

/* The unsigned type of the same size. One program then serves all types of that size. */
cld_dtype cld_dtype_bits(cld_dtype dtype);

/* The type of a sum: 64 bits for integers. */
cld_dtype cld_dtype_of_total(cld_dtype dtype);

/* Steps of a scope. */
cld_tensor *cld_routine_step(cld_scope *scope, const cld_routine_call *call);
cld_tensor *cld_reshaped(cld_scope *scope, cld_tensor *x, int rank, const int64_t *shape);
cld_tensor *cld_flattened(cld_scope *scope, cld_tensor *x);
cld_tensor *cld_axis_moved(cld_scope *scope, cld_tensor *x, int from, int to);

#endif
