#include <cladist/tensor/creation.h>

#include "runtime/error.h"
#include "tensor/library/strided.h"

#include <inttypes.h>
#include <math.h>

/* Every double of a lesser size fits an int64. */
static const double INT64_BOUND = 0x1p63;

/* first + i * step, computed in `working` and cast to `dtype`. The two are numbers. */
static cld_tensor *progression(cld_scope *scope, cld_dtype dtype, cld_dtype working, int64_t count,
                               cld_tensor *first, cld_tensor *step) {
    cld_tensor *places = cld_cast(scope, cld_ramp(scope, count, 0), working);
    cld_tensor *distances = cld_binary(scope, CLD_OP_MULTIPLY, places, step);
    return cld_cast(scope, cld_binary(scope, CLD_OP_ADD, distances, first), dtype);
}

/* As in NumPy, the step is the distance between the first two elements in their own type. */
cld_status cld_tensor_arange(cld_tensor **result, cld_context *context, cld_dtype dtype,
                             double start, double stop, double step) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(context);
    CLD_TRY(cld_dtype_resolve(&dtype, context));
    const double steps = (stop - start) / step;
    CLD_CHECK(step != 0 && !isnan(steps), CLD_ERROR_ARGUMENT,
              "no range goes from %g to %g in steps of %g", start, stop, step);
    CLD_CHECK(steps < INT64_BOUND, CLD_ERROR_LIMIT,
              "the range from %g to %g in steps of %g is too long", start, stop, step);
    /* The quotient may underflow to 0. */
    const bool is_empty = step > 0 ? stop <= start : stop >= start;
    const int64_t count = is_empty ? 0 : (int64_t)fmax(ceil(steps), 1);
    const double first = is_empty ? 0 : start;
    const double second = count > 1 ? start + step : first;

    cld_scope scope = {.context = context};
    if (cld_dtype_is_float(dtype)) {
        const double gap = dtype == CLD_FLOAT32 ? (float)second - (float)first : second - first;
        cld_tensor *values =
            progression(&scope, dtype, dtype, count, cld_real_number(&scope, first),
                        cld_real_number(&scope, gap));
        return cld_scope_end(result, &scope, values);
    }
    CLD_CHECK(fabs(first) < INT64_BOUND && fabs(second) < INT64_BOUND, CLD_ERROR_OVERFLOW,
              "a range from %g in steps of %g does not fit %s", start, step, cld_dtype_name(dtype));
    const uint64_t gap = (uint64_t)(int64_t)second - (uint64_t)(int64_t)first;
    cld_tensor *values =
        progression(&scope, dtype, CLD_INT64, count, cld_number(&scope, (int64_t)first),
                    cld_number(&scope, (int64_t)gap));
    return cld_scope_end(result, &scope, values);
}

cld_status cld_tensor_arange_integers(cld_tensor **result, cld_context *context, cld_dtype dtype,
                                      int64_t start, int64_t stop, int64_t step) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(context);
    CLD_CHECK(step != 0, CLD_ERROR_ARGUMENT, "a range's step cannot be 0");
    uint64_t count = 0;
    if (step > 0 && stop > start)
        count = ((uint64_t)stop - (uint64_t)start - 1) / (uint64_t)step + 1;
    else if (step < 0 && stop < start)
        count = ((uint64_t)start - (uint64_t)stop - 1) / -(uint64_t)step + 1;
    CLD_CHECK(count <= INT64_MAX, CLD_ERROR_LIMIT,
              "the range from %" PRId64 " to %" PRId64 " is too long", start, stop);
    cld_scope scope = {.context = context};
    cld_tensor *values = progression(&scope, dtype, CLD_INT64, (int64_t)count,
                                     cld_number(&scope, start), cld_number(&scope, step));
    return cld_scope_end(result, &scope, values);
}

cld_status cld_tensor_linspace(cld_tensor **result, cld_context *context, cld_dtype dtype,
                               double start, double stop, int64_t count, bool endpoint) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(context);
    CLD_CHECK(count >= 0, CLD_ERROR_ARGUMENT, "cannot space %" PRId64 " values", count);
    const int64_t gaps = count - endpoint;
    const double step = gaps > 0 ? (stop - start) / (double)gaps : 0;

    cld_scope scope = {.context = context};
    cld_tensor *values = progression(&scope, CLD_DEFAULT_FLOAT, CLD_DEFAULT_FLOAT, count,
                                     cld_real_number(&scope, start), cld_real_number(&scope, step));
    /* Without `endpoint`, no element has the place of `stop`. */
    cld_tensor *at_stop = cld_binary(&scope, CLD_OP_EQUAL, cld_ramp(&scope, count, 0),
                                     cld_number(&scope, gaps > 0 ? gaps : -1));
    values = cld_where(&scope, at_stop, cld_real_number(&scope, stop), values);
    if (cld_dtype_is_integer(dtype))
        values = cld_unary(&scope, CLD_OP_FLOOR, values);
    return cld_scope_end(result, &scope, cld_cast(&scope, values, dtype));
}

/* Compares the diagonal of each element of a matrix with the given one. */
static cld_tensor *compare_diagonals(cld_scope *scope, cld_op comparison, int64_t rows,
                                     int64_t columns, int64_t diagonal) {
    cld_tensor *own =
        cld_binary(scope, CLD_OP_SUBTRACT, cld_ramp(scope, columns, 0), cld_ramp(scope, rows, 1));
    return cld_binary(scope, comparison, own, cld_number(scope, diagonal));
}

cld_status cld_tensor_eye(cld_tensor **result, cld_context *context, cld_dtype dtype, int64_t rows,
                          int64_t columns, int64_t diagonal) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(context);
    cld_shape shape;
    CLD_TRY(cld_shape_make(&shape, 2, (const int64_t[]){rows, columns}));
    cld_scope scope = {.context = context};
    cld_tensor *ones = compare_diagonals(&scope, CLD_OP_EQUAL, rows, columns, diagonal);
    return cld_scope_end(result, &scope, cld_cast(&scope, ones, dtype));
}

static cld_status triangle(cld_tensor **result, cld_tensor *x, cld_op comparison,
                           int64_t diagonal) {
    CLD_CHECK(x->rank >= 2, CLD_ERROR_ARGUMENT, "a triangle needs two axes, and the shape is %s",
              CLD_SHAPE(x->rank, x->shape));
    cld_scope scope = {.context = x->context};
    const int64_t *matrix = &x->shape[x->rank - 2];
    cld_tensor *kept = compare_diagonals(&scope, comparison, matrix[0], matrix[1], diagonal);
    cld_tensor *zero = cld_cast(&scope, cld_number(&scope, 0), x->dtype);
    return cld_scope_end(result, &scope, cld_where(&scope, kept, x, zero));
}

cld_status cld_tensor_tril(cld_tensor **result, cld_tensor *x, int64_t diagonal) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    return triangle(result, x, CLD_OP_LESS_EQUAL, diagonal);
}

cld_status cld_tensor_triu(cld_tensor **result, cld_tensor *x, int64_t diagonal) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    return triangle(result, x, CLD_OP_GREATER_EQUAL, diagonal);
}
