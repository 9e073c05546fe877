/* Quantities and draws from tables on the device. */
#include "dist/multivariate/call.h"
#include "runtime/error.h"
#include "tensor/function.h"

#include <inttypes.h>

/* The dimension of a table of that length, or 0 if there is none. */
static int64_t dimension_of(const cld_table_family *family, int64_t length) {
    int64_t low = 1;
    for (int64_t high = family->max_dimension; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (family->length(middle) < length)
            low = middle + 1;
        else
            high = middle;
    }
    return family->length(low) == length ? low : 0;
}

static cld_shape leading_axes(const cld_tensor *x) {
    cld_shape shape = cld_shape_of(x);
    shape.rank--;
    return shape;
}

static cld_status begin_call(cld_table_call *call, cld_multivariate family, cld_tensor *tables) {
    *call = (cld_table_call){.tables = tables};
    CLD_TRY(cld_table_family_find(&call->family, family));
    const char *name = call->family->name;
    CLD_TRY(cld_tensor_check_together(1, &tables, name));
    CLD_CHECK(cld_dtype_is_float(tables->dtype), CLD_ERROR_TYPE, "%s: a table holds floats, not %s",
              name, cld_dtype_name(tables->dtype));
    if (tables->rank > 0)
        call->dimension = dimension_of(call->family, tables->shape[tables->rank - 1]);
    CLD_CHECK(call->dimension > 0, CLD_ERROR_ARGUMENT,
              "%s: a tensor of shape %s holds no tables: prepare the parameters first", name,
              CLD_SHAPE(tables->rank, tables->shape));
    return CLD_OK;
}

static cld_status finish_call(cld_tensor **result, const cld_table_call *call) {
    cld_scope scope = {.context = call->tables->context};
    return cld_scope_end(result, &scope, cld_table_call_step(&scope, call));
}

static cld_status add_points(cld_table_call *call, cld_tensor *points) {
    const char *name = call->family->name;
    CLD_TRY(cld_tensor_check_together(2, (cld_tensor *[]){call->tables, points}, name));
    const bool are_vectors = cld_table_family_has_vectors(call->family);
    CLD_CHECK(!are_vectors ||
                  (points->rank > 0 && points->shape[points->rank - 1] == call->dimension),
              CLD_ERROR_ARGUMENT, "%s: a point has %" PRId64 " coordinates, and x has shape %s",
              name, call->dimension, CLD_SHAPE(points->rank, points->shape));
    *(are_vectors ? &call->vectors : &call->values[0]) = points;
    cld_shape shape = are_vectors ? leading_axes(points) : cld_shape_of(points);
    const cld_shape batch = leading_axes(call->tables);
    return cld_shape_broadcast(&shape, &batch, name);
}

cld_status cld_tensor_multivariate(cld_tensor **result, cld_multivariate family, cld_tensor *tables,
                                   cld_quantity quantity, cld_tensor *points) {
    CLD_CLEAR_RESULT(result);
    cld_table_call call;
    const cld_table_function *function;
    CLD_TRY(begin_call(&call, family, tables));
    CLD_TRY(cld_table_family_function(&function, call.family, quantity));
    const bool takes_points = function->of_number != NULL || function->of_vectors != NULL;
    CLD_CHECK(takes_points == (points != NULL), CLD_ERROR_ARGUMENT, "%s.%s %s points",
              call.family->name, function->name, takes_points ? "needs" : "takes no");
    if (takes_points)
        CLD_TRY(add_points(&call, points));
    call.name = function->name;
    call.takes_indices = function->of_index != NULL;
    call.coordinate_axes = call.takes_indices;
    return finish_call(result, &call);
}

cld_status cld_tensor_multivariate_covariance(cld_tensor **result, cld_multivariate family,
                                              cld_tensor *tables) {
    CLD_CLEAR_RESULT(result);
    cld_table_call call;
    CLD_TRY(begin_call(&call, family, tables));
    CLD_TRY(cld_table_family_check_covariance(call.family));
    call.name = "cov";
    call.takes_indices = true;
    call.coordinate_axes = 2;
    return finish_call(result, &call);
}

/* Sets the shape of the result: that of the draws, and then that of a point. */
static cld_status add_shape(cld_table_call *call, int rank, const int64_t *lengths) {
    const char *name = call->family->name;
    cld_shape *shape = &call->shape;
    CLD_TRY(cld_shape_make(shape, rank, lengths));
    cld_shape batch = leading_axes(call->tables);
    CLD_CHECK(cld_shape_broadcast(&batch, shape, name) == CLD_OK && cld_shape_equal(&batch, shape),
              CLD_ERROR_ARGUMENT, "%s: a batch of parameters of shape %s does not fit the size %s",
              name, CLD_SHAPE(call->tables->rank - 1, call->tables->shape),
              CLD_SHAPE(rank, lengths));
    if (!cld_table_family_has_vectors(call->family))
        return CLD_OK;
    CLD_CHECK(rank < CLD_MAX_RANK, CLD_ERROR_LIMIT, "%s: the size may have %d axes, not %d", name,
              CLD_MAX_RANK - 1, rank);
    shape->lengths[shape->rank++] = call->dimension;
    call->takes_indices = true;
    call->coordinate_axes = 1;
    return CLD_OK;
}

cld_status cld_tensor_multivariate_draw(cld_tensor **result, cld_multivariate family,
                                        cld_tensor *tables, cld_generator *generator, int rank,
                                        const int64_t *shape) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(generator);
    cld_table_call call;
    CLD_TRY(begin_call(&call, family, tables));
    CLD_CHECK(generator->context == tables->context, CLD_ERROR_ARGUMENT,
              "%s: the generator and the tensors belong to different contexts", call.family->name);
    CLD_TRY(add_shape(&call, rank, shape));
    call.generator = generator;
    cld_scope scope = {.context = tables->context};
    return cld_scope_end(result, &scope, call.family->draw_tensor(&scope, &call));
}
