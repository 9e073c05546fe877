#include <cladist/tensor/reductions.h>

#include "runtime/error.h"
#include "tensor/library/strided.h"

#include <cladist/tensor/creation.h>
#include <cladist/tensor/views.h>

#include <inttypes.h>

/* A reduction in progress. Its steps leave the reduced axes with length 1. */
typedef struct reducing {
    cld_scope scope;
    unsigned axes;
    cld_shape reduced; /* the operand's shape, with 1 for the axes that stay */
} reducing;

static cld_status begin(reducing *r, const cld_tensor *x, int count, const int *axes) {
    *r = (reducing){.scope.context = x->context, .reduced = cld_shape_of(x)};
    CLD_TRY(cld_axes_resolve(&r->axes, count, axes, x->rank));
    for (int axis = 0; axis < x->rank; axis++)
        if (!(r->axes >> axis & 1))
            r->reduced.lengths[axis] = 1;
    return CLD_OK;
}

static cld_status end(cld_tensor **result, reducing *r, cld_tensor *value, bool keep) {
    if (!keep && r->scope.status == CLD_OK) {
        cld_strided strided = cld_strided_of(value);
        cld_strided_drop(&strided, r->axes);
        value = CLD_MAKE(&r->scope, cld_strided_view, value, &strided);
    }
    return cld_scope_end(result, &r->scope, value);
}

static cld_tensor *fold(reducing *r, cld_reduction reduction, cld_tensor *x) {
    return CLD_MAKE(&r->scope, cld_tensor_fold, reduction, x, r->axes);
}

static cld_tensor *widen(reducing *r, cld_tensor *x) {
    if (cld_dtype_is_float(x->dtype))
        return x;
    return cld_cast(&r->scope, x, cld_dtype_is_unsigned(x->dtype) ? CLD_UINT64 : CLD_INT64);
}

static cld_tensor *as_float(reducing *r, cld_tensor *x) {
    return cld_dtype_is_float(x->dtype) ? x : cld_cast(&r->scope, x, CLD_DEFAULT_FLOAT);
}

static cld_tensor *average(reducing *r, cld_tensor *x, double correction) {
    const double divisor = (double)cld_shape_count(&r->reduced) - correction;
    return cld_binary(&r->scope, CLD_OP_DIVIDE, fold(r, CLD_REDUCE_SUM, x),
                      cld_real_number(&r->scope, divisor < 0 ? 0 : divisor));
}

/* The least position that holds the extreme. If that is NaN, only a NaN holds it. */
static cld_tensor *locate(reducing *r, cld_reduction extreme, cld_tensor *x) {
    cld_scope *scope = &r->scope;
    cld_tensor *holds = cld_binary(scope, CLD_OP_EQUAL, x, fold(r, extreme, x));
    if (cld_dtype_is_float(x->dtype))
        holds = cld_binary(scope, CLD_OP_LOGICAL_OR, holds, cld_unary(scope, CLD_OP_ISNAN, x));
    cld_tensor *positions =
        CLD_MAKE(scope, cld_tensor_iota, x->context, r->reduced.rank, r->reduced.lengths);
    cld_tensor *last = cld_number(scope, cld_shape_count(&r->reduced) - 1);
    return fold(r, CLD_REDUCE_MIN, cld_where(scope, holds, positions, last));
}

static cld_tensor *reduce(reducing *r, cld_reduction reduction, cld_tensor *x) {
    cld_scope *scope = &r->scope;
    switch (reduction) {
    case CLD_REDUCE_SUM:
    case CLD_REDUCE_PROD:
        return fold(r, reduction, widen(r, x));
    case CLD_REDUCE_MIN:
    case CLD_REDUCE_MAX:
        return fold(r, reduction, x);
    case CLD_REDUCE_ARGMIN:
        return locate(r, CLD_REDUCE_MIN, x);
    case CLD_REDUCE_ARGMAX:
        return locate(r, CLD_REDUCE_MAX, x);
    case CLD_REDUCE_ALL:
        return fold(r, CLD_REDUCE_PROD, cld_cast(scope, x, CLD_BOOL));
    case CLD_REDUCE_ANY:
        return fold(r, CLD_REDUCE_SUM, cld_cast(scope, x, CLD_BOOL));
    case CLD_REDUCE_COUNT_NONZERO:
        return fold(r, CLD_REDUCE_SUM, cld_cast(scope, cld_cast(scope, x, CLD_BOOL), CLD_INT64));
    case CLD_REDUCE_MEAN:
        return average(r, as_float(r, x), 0);
    }
    cld_scope_note(scope, CLD_FAIL(CLD_ERROR_ARGUMENT, "%d is no cld_reduction", (int)reduction));
    return NULL;
}

cld_status cld_tensor_reduce(cld_tensor **result, cld_reduction reduction, cld_tensor *x, int count,
                             const int *axes, bool keep) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    reducing r;
    CLD_TRY(begin(&r, x, count, axes));
    return end(result, &r, reduce(&r, reduction, x), keep);
}

/* Two passes, since the mean square less the squared mean can lose every digit. */
static cld_tensor *variance(reducing *r, cld_tensor *x, double correction) {
    cld_tensor *values = as_float(r, x);
    cld_tensor *deviations = cld_binary(&r->scope, CLD_OP_SUBTRACT, values, average(r, values, 0));
    return average(r, cld_unary(&r->scope, CLD_OP_SQUARE, deviations), correction);
}

cld_status cld_tensor_var(cld_tensor **result, cld_tensor *x, int count, const int *axes, bool keep,
                          double correction) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    reducing r;
    CLD_TRY(begin(&r, x, count, axes));
    return end(result, &r, variance(&r, x, correction), keep);
}

cld_status cld_tensor_std(cld_tensor **result, cld_tensor *x, int count, const int *axes, bool keep,
                          double correction) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    reducing r;
    CLD_TRY(begin(&r, x, count, axes));
    return end(result, &r, cld_unary(&r.scope, CLD_OP_SQRT, variance(&r, x, correction)), keep);
}

cld_status cld_tensor_diff(cld_tensor **result, cld_tensor *x, int axis, int64_t order) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_TRY(cld_axis_resolve(&axis, x->rank));
    CLD_CHECK(order >= 0, CLD_ERROR_ARGUMENT, "a difference cannot have the order %" PRId64, order);
    if (order >= x->shape[axis] || x->count == 0) {
        cld_shape empty = cld_shape_of(x);
        empty.lengths[axis] = order < x->shape[axis] ? x->shape[axis] - order : 0;
        return cld_tensor_create(result, x->context, x->dtype, empty.rank, empty.lengths, NULL);
    }
    const cld_op op = x->dtype == CLD_BOOL ? CLD_OP_NOT_EQUAL : CLD_OP_SUBTRACT;
    cld_status status = cld_tensor_copy(result, x);
    for (int64_t i = 0; i < order && status == CLD_OK; i++) {
        cld_scope scope = {.context = x->context};
        cld_tensor *previous = cld_scope_keep(&scope, CLD_OK, result);
        *result = NULL;
        cld_tensor *later = CLD_MAKE(&scope, cld_tensor_slice, previous, axis, 1, INT64_MAX, 1);
        cld_tensor *earlier = CLD_MAKE(&scope, cld_tensor_slice, previous, axis, 0, -1, 1);
        status = cld_scope_end(result, &scope, cld_binary(&scope, op, later, earlier));
    }
    return status;
}
