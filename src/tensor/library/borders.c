/* Shifts, padding and convolutions are all made of windows. */
#include <cladist/tensor/borders.h>

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/library/strided.h"

#include <cladist/tensor/views.h>

#include <inttypes.h>

enum {
    /* A convolution with more weights than this loops over them, where it has the axes to. */
    MAX_UNROLLED_WEIGHTS = 32,
    MAX_TERMS = 4096
};

static cld_status check_fill(const cld_tensor *fill) {
    CLD_CHECK(fill == NULL || fill->rank == 0, CLD_ERROR_ARGUMENT,
              "a border's fill is one value, and this has shape %s",
              CLD_SHAPE(fill->rank, fill->shape));
    return CLD_OK;
}

/* Where the window of a shift starts. The least int64 has no negative, but one length more shifts
 * alike under every border. */
static int64_t start_of_shift(int64_t amount, int64_t length) {
    return -(amount == INT64_MIN ? amount + cld_max(length, 1) : amount);
}

cld_status cld_tensor_shift(cld_tensor **result, cld_tensor *x, const int64_t *amounts,
                            cld_border border, cld_tensor *fill) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_TRY(check_fill(fill));
    int64_t start[CLD_MAX_RANK] = {0};
    for (int axis = 0; axis < x->rank; axis++) {
        CLD_CHECK_GIVEN(amounts);
        start[axis] = start_of_shift(amounts[axis], x->shape[axis]);
    }
    return cld_tensor_window(result, x, start, x->shape, border, fill);
}

cld_status cld_tensor_roll(cld_tensor **result, cld_tensor *x, int64_t amount, int axis) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_TRY(cld_axis_resolve(&axis, x->rank));
    int64_t start[CLD_MAX_RANK] = {0};
    start[axis] = start_of_shift(amount, x->shape[axis]);
    return cld_tensor_window(result, x, start, x->shape, CLD_BORDER_PERIODIC, NULL);
}

cld_status cld_tensor_pad(cld_tensor **result, cld_tensor *x, const int64_t *before,
                          const int64_t *after, cld_border border, cld_tensor *fill) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_TRY(check_fill(fill));
    int64_t start[CLD_MAX_RANK] = {0};
    int64_t shape[CLD_MAX_RANK] = {0};
    for (int axis = 0; axis < x->rank; axis++) {
        CLD_CHECK_GIVEN(before);
        CLD_CHECK_GIVEN(after);
        CLD_CHECK(before[axis] >= 0 && after[axis] >= 0, CLD_ERROR_ARGUMENT,
                  "cannot pad axis %d by %" PRId64 " and %" PRId64 ": widths cannot be negative",
                  axis, before[axis], after[axis]);
        CLD_CHECK(before[axis] <= INT64_MAX - x->shape[axis] - after[axis], CLD_ERROR_LIMIT,
                  "padding makes axis %d too long", axis);
        start[axis] = -before[axis];
        shape[axis] = x->shape[axis] + after[axis] + before[axis];
    }
    return cld_tensor_window(result, x, start, shape, border, fill);
}

/* result[i] is the sum over j of weights[j] * x[i + j - centre]. It has a term for each index of
 * the weights' first axes. A term reduces over their other axes, which are `folded`. */
typedef struct correlation {
    cld_tensor *x, *weights, *fill;
    cld_border border;
    int64_t centre[CLD_MAX_RANK];
    int folded;
} correlation;

/* Sums the products of the weights with each box of their size in `padded`. */
static cld_tensor *slide(cld_scope *scope, cld_tensor *padded, cld_tensor *weights,
                         const cld_tensor *x) {
    if (scope->status != CLD_OK)
        return NULL;
    cld_strided boxes = cld_strided_of(padded);
    boxes.shape = cld_shape_of(x);
    unsigned axes = 0;
    for (int i = 0; i < weights->rank; i++) {
        const int axis = boxes.shape.rank++;
        boxes.shape.lengths[axis] = weights->shape[i];
        boxes.strides[axis] = boxes.strides[axis - weights->rank];
        axes |= 1U << axis;
    }
    cld_tensor *products = cld_binary(scope, CLD_OP_MULTIPLY,
                                      CLD_MAKE(scope, cld_strided_view, padded, &boxes), weights);
    cld_tensor *sums = CLD_MAKE(scope, cld_tensor_fold, CLD_REDUCE_SUM, products, axes);
    return CLD_MAKE(scope, cld_tensor_reshape, sums, x->rank, x->shape, CLD_COPY_IF_NEEDED);
}

static cld_tensor *term(cld_scope *scope, const correlation *c, int64_t number) {
    const int rank = c->weights->rank;
    cld_strided own = cld_strided_of(c->weights);
    cld_shape window = cld_shape_of(c->x);
    int64_t start[CLD_MAX_RANK] = {0};
    for (int i = rank - 1, axis = window.rank - 1; i >= 0; i--, axis--) {
        const int64_t length = own.shape.lengths[i];
        start[axis] = -c->centre[i];
        if (i >= rank - c->folded) {
            window.lengths[axis] += length - 1;
        } else {
            start[axis] += number % length;
            own.offset += number % length * own.strides[i];
            number /= length;
        }
    }
    cld_strided_drop(&own, (1U << (rank - c->folded)) - 1);
    cld_tensor *weights = CLD_MAKE(scope, cld_strided_view, c->weights, &own);
    cld_tensor *shifted =
        CLD_MAKE(scope, cld_tensor_window, c->x, start, window.lengths, c->border, c->fill);
    return c->folded == 0 ? cld_binary(scope, CLD_OP_MULTIPLY, shifted, weights)
                          : slide(scope, shifted, weights, c->x);
}

static cld_status filter(cld_tensor **result, cld_tensor *x, cld_tensor *weights, cld_border border,
                         cld_tensor *fill, bool flips) {
    const char *what = flips ? "convolve" : "correlate";
    cld_dtype dtype;
    CLD_TRY(cld_tensor_common_type(&dtype, 2, (cld_tensor *const[]){x, weights}, what));
    CLD_TRY(check_fill(fill));
    CLD_CHECK(weights->rank <= x->rank && weights->count > 0, CLD_ERROR_ARGUMENT,
              "cannot %s shape %s with weights of shape %s, which %s", what,
              CLD_SHAPE(x->rank, x->shape), CLD_SHAPE(weights->rank, weights->shape),
              weights->count > 0 ? "have more axes" : "are empty");
    if (x->count == 0)
        return cld_tensor_cast(result, x, dtype);

    correlation c = {.fill = fill, .border = border};
    if (weights->count > MAX_UNROLLED_WEIGHTS)
        c.folded = (int)cld_min(weights->rank, CLD_MAX_RANK - x->rank);
    int64_t terms = 1;
    for (int i = 0; i < weights->rank; i++) {
        c.centre[i] = (weights->shape[i] - flips) / 2;
        terms *= i < weights->rank - c.folded ? weights->shape[i] : 1;
    }
    CLD_CHECK(terms <= MAX_TERMS, CLD_ERROR_LIMIT,
              "weights of shape %s are too many for a tensor of %d axes: merge its first axes",
              CLD_SHAPE(weights->rank, weights->shape), x->rank);

    cld_scope scope = {.context = x->context};
    c.x = cld_cast(&scope, x, dtype);
    c.weights = flips ? CLD_MAKE(&scope, cld_tensor_flip, weights, 0, NULL) : weights;
    if (weights->is_number)
        c.weights = cld_cast(&scope, weights, dtype);
    cld_tensor *sum = NULL;
    for (int64_t number = 0; number < terms && scope.status == CLD_OK; number++) {
        cld_tensor *next = term(&scope, &c, number);
        sum = number == 0 ? next : cld_binary(&scope, CLD_OP_ADD, sum, next);
    }
    return cld_scope_end(result, &scope, sum);
}

cld_status cld_tensor_convolve(cld_tensor **result, cld_tensor *x, cld_tensor *weights,
                               cld_border border, cld_tensor *fill) {
    CLD_CLEAR_RESULT(result);
    return filter(result, x, weights, border, fill, true);
}

cld_status cld_tensor_correlate(cld_tensor **result, cld_tensor *x, cld_tensor *weights,
                                cld_border border, cld_tensor *fill) {
    CLD_CLEAR_RESULT(result);
    return filter(result, x, weights, border, fill, false);
}
