/* Tables from parameters that lie on the device. */
#include "dist/multivariate/family.h"
#include "tensor/routines/program.h"

#include <stdio.h>

enum {
    GROUP = 64,
    CPU_SHARE = 1 << 14, /* reals that a group writes: enough to hide its cost */
    MAX_SOURCE = 320
};

/* The routine's settings. */
enum {
    FAMILY,
    DTYPE,
    DIMENSION,
    COUNT
};

static cld_status run(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                      const int64_t *settings) {
    const cld_table_family *family;
    CLD_TRY(cld_table_family_find(&family, (cld_multivariate)settings[FAMILY]));
    const cld_dtype dtype = (cld_dtype)settings[DTYPE];
    char source[MAX_SOURCE];
    snprintf(source, sizeof source,
             "#define CLD_ELEMENT %s\n#define CLD_HAS_MATRIX %d\n"
             "#define CLD_PREPARE cld_%s_prepare%s\n#include \"dist/multivariate/rows.cl\"\n"
             "#include <cladist/math/%s.h>\n#include \"dist/multivariate/prepare.cl\"\n",
             cld_dtype_device_name(dtype), family->matrix != NULL, family->name,
             dtype == CLD_FLOAT32 ? "_f32" : "", family->name);
    const int64_t group = cld_group_size(context, GROUP);
    const cld_kernel *kernel;
    CLD_TRY(
        cld_routine_kernel(&kernel, context, source, dtype == CLD_FLOAT64, "cld_prepare", group));

    const int64_t length = family->length(settings[DIMENSION]);
    const int64_t span = group > 1 ? group : cld_divide_up(CPU_SHARE, length);
    const int64_t values[] = {settings[DIMENSION], length, settings[COUNT], span};
    cld_call call = cld_call_begin(kernel);
    cld_call_buffer(&call, output);
    cld_call_buffer(&call, inputs[0]);
    cld_call_buffer(&call, family->matrix != NULL ? inputs[1] : NULL);
    for (size_t i = 0; i < CLD_COUNT(values); i++)
        cld_call_value(&call, &values[i], sizeof values[i]);
    return cld_call_launch(&call, cld_divide_up(settings[COUNT], span));
}

/* Finds the leading axes, which the two parameters share. */
static cld_status batch_of(cld_shape *batch, const cld_table_family *family,
                           const cld_tensor *vectors, const cld_tensor *matrices) {
    CLD_CHECK(vectors->rank > 0, CLD_ERROR_ARGUMENT, "%s: %s must have at least one axis",
              family->name, family->vector);
    *batch = cld_shape_of(vectors);
    const int64_t dimension = batch->lengths[--batch->rank];
    CLD_TRY(cld_table_family_check_parameters(family, dimension, matrices != NULL));
    if (matrices == NULL)
        return CLD_OK;
    cld_shape other = cld_shape_of(matrices);
    other.rank -= 2;
    CLD_CHECK(other.rank >= 0 && other.lengths[other.rank] == dimension &&
                  other.lengths[other.rank + 1] == dimension,
              CLD_ERROR_ARGUMENT, "%s: %s of shape %s does not fit %s of shape %s", family->name,
              family->matrix, CLD_SHAPE(matrices->rank, matrices->shape), family->vector,
              CLD_SHAPE(vectors->rank, vectors->shape));
    CLD_TRY(cld_shape_broadcast(batch, &other, family->name));
    CLD_CHECK(batch->rank + 2 <= CLD_MAX_RANK, CLD_ERROR_LIMIT, "%s: %s has too many axes",
              family->name, family->vector);
    return CLD_OK;
}

/* A parameter of `axes` axes, once for each table. */
static cld_tensor *spread(cld_scope *scope, cld_tensor *x, cld_shape batch, int axes,
                          cld_dtype dtype) {
    for (int i = 0; i < axes; i++)
        batch.lengths[batch.rank++] = x->shape[x->rank - 1];
    return cld_cast(scope, CLD_MAKE(scope, cld_tensor_broadcast, x, batch.rank, batch.lengths),
                    dtype);
}

cld_status cld_tensor_multivariate_prepare(cld_tensor **tables, cld_multivariate family,
                                           cld_dtype dtype, cld_tensor *vectors,
                                           cld_tensor *matrices) {
    static const cld_routine routine = {run, false};
    CLD_CLEAR_RESULT(tables);
    const cld_table_family *found;
    CLD_TRY(cld_table_family_find(&found, family));
    const int count = matrices != NULL ? 2 : 1;
    CLD_TRY(cld_tensor_check_together(count, (cld_tensor *[]){vectors, matrices}, found->name));
    CLD_TRY(cld_dtype_resolve(&dtype, vectors->context));
    CLD_CHECK(cld_dtype_is_float(dtype), CLD_ERROR_TYPE, "%s computes in floats, not in %s",
              found->name, cld_dtype_name(dtype));
    cld_shape batch;
    CLD_TRY(batch_of(&batch, found, vectors, matrices));
    const int64_t dimension = vectors->shape[vectors->rank - 1];
    cld_routine_call call = {.routine = &routine, .dtype = dtype, .input_count = count};
    batch.lengths[batch.rank] = found->length(dimension);
    CLD_TRY(cld_shape_make(&call.shape, batch.rank + 1, batch.lengths));
    call.settings[FAMILY] = family;
    call.settings[DTYPE] = dtype;
    call.settings[DIMENSION] = dimension;
    call.settings[COUNT] = cld_shape_count(&batch);

    cld_scope scope = {.context = vectors->context};
    call.inputs[0] = spread(&scope, vectors, batch, 1, dtype);
    if (matrices != NULL)
        call.inputs[1] = spread(&scope, matrices, batch, 2, dtype);
    return cld_scope_end(tables, &scope, cld_routine_step(&scope, &call));
}
