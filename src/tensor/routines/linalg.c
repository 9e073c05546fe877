/* Products of matrices: by a BLAS where that pays, and otherwise as a fused reduction. */
#include "runtime/blas.h"
#include "tensor/routines/program.h"

#include <cladist/tensor/linalg.h>

#include <inttypes.h>

_Static_assert(sizeof(cld_product) <= sizeof(int64_t[CLD_ROUTINE_SETTINGS]),
               "a product is a routine's settings");

static cld_status run(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                      const int64_t *settings) {
    cld_product product;
    memcpy(&product, settings, sizeof product);
    return cld_blas_multiply(context, &product, output, inputs[0], inputs[1]);
}

/* Sums x * y over one axis, which keeps a length of 1. Of bools that is `any`. */
static cld_tensor *sum_of_products(cld_scope *scope, cld_tensor *x, cld_tensor *y, int axis) {
    cld_tensor *products = cld_binary(scope, CLD_OP_MULTIPLY, x, y);
    return CLD_MAKE(scope, cld_tensor_fold, CLD_REDUCE_SUM, products,
                    1U << (products->rank + axis));
}

/* The stack of matrices x, broadcast to the `batch` axes, which become one. */
static cld_tensor *as_one_batch(cld_scope *scope, cld_tensor *x, cld_shape batch) {
    if (x == NULL)
        return NULL;
    const int64_t merged[] = {cld_shape_count(&batch), x->shape[x->rank - 2],
                              x->shape[x->rank - 1]};
    batch.lengths[batch.rank++] = merged[1];
    batch.lengths[batch.rank++] = merged[2];
    return cld_reshaped(scope, CLD_MAKE(scope, cld_tensor_broadcast, x, batch.rank, batch.lengths),
                        3, merged);
}

static cld_tensor *fused_product(cld_scope *scope, cld_tensor *a, cld_tensor *b,
                                 const cld_shape *batch) {
    if (batch->rank + 3 > CLD_MAX_RANK) {
        a = as_one_batch(scope, a, *batch);
        b = as_one_batch(scope, b, *batch);
    }
    cld_tensor *rows = CLD_MAKE(scope, cld_tensor_expand, a, -1);
    cld_tensor *columns = CLD_MAKE(scope, cld_tensor_expand, b, -3);
    return sum_of_products(scope, rows, columns, -2);
}

/* An operand as a BLAS takes it: one matrix, or one for each product, by rows or by columns. */
static cld_tensor *blas_operand(cld_scope *scope, cld_operand *operand, cld_tensor *x,
                                const cld_shape *batch, cld_dtype dtype) {
    const int64_t matrix = x->shape[x->rank - 2] * x->shape[x->rank - 1];
    cld_tensor *turned = cld_axis_moved(scope, x, -1, -2);
    operand->is_shared = x->count == matrix;
    operand->is_transposed =
        turned != NULL && !cld_tensor_is_row_major(x) && cld_tensor_is_row_major(turned);
    x = operand->is_transposed ? turned : x;
    return cld_cast(scope, operand->is_shared ? x : as_one_batch(scope, x, *batch), dtype);
}

static cld_tensor *matrix_product(cld_scope *scope, cld_tensor *a, cld_tensor *b,
                                  const cld_shape *batch, const cld_shape *shape, cld_dtype dtype) {
    static const cld_routine routine = {run, false};
    if (scope->status != CLD_OK)
        return NULL;
    if (a->count == 0 || b->count == 0)
        return CLD_MAKE(scope, cld_tensor_create, scope->context, dtype, shape->rank,
                        shape->lengths, NULL);
    cld_product product = {.float64 = dtype == CLD_FLOAT64,
                           .count = cld_shape_count(batch),
                           .rows = a->shape[a->rank - 2],
                           .columns = b->shape[b->rank - 1],
                           .depth = a->shape[a->rank - 1]};
    /* Matrices that lie one after another, and meet the same one, are one tall matrix. */
    if (b->count == product.depth * product.columns && cld_tensor_is_row_major(a)) {
        product.rows *= product.count;
        product.count = 1;
    }
    if (!cld_dtype_is_float(dtype) || !cld_blas_suits(scope->context, &product))
        return cld_reshaped(scope, fused_product(scope, a, b, batch), shape->rank, shape->lengths);

    cld_routine_call call = {
        .routine = &routine, .dtype = dtype, .shape = *shape, .input_count = 2};
    call.inputs[0] = blas_operand(scope, &product.a, a, batch, dtype);
    call.inputs[1] = blas_operand(scope, &product.b, b, batch, dtype);
    memcpy(call.settings, &product, sizeof product);
    return cld_routine_step(scope, &call);
}

static cld_shape batch_axes(const cld_tensor *x) {
    cld_shape batch = cld_shape_of(x);
    batch.rank = x->rank > 2 ? x->rank - 2 : 0;
    return batch;
}

static cld_status mismatch(const char *what, const cld_tensor *a, const cld_tensor *b,
                           const char *why) {
    return CLD_FAIL(CLD_ERROR_ARGUMENT, "%s cannot multiply shapes %s and %s: %s", what,
                    CLD_SHAPE(a->rank, a->shape), CLD_SHAPE(b->rank, b->shape), why);
}

static cld_status check_pair(const char *what, const cld_tensor *a, int a_axis, const cld_tensor *b,
                             int b_axis) {
    if (a->shape[a_axis] == b->shape[b_axis])
        return CLD_OK;
    cld_set_error("axis %d of the first has length %" PRId64 ", and axis %d of the second %" PRId64,
                  a_axis, a->shape[a_axis], b_axis, b->shape[b_axis]);
    return mismatch(what, a, b, cld_last_error());
}

cld_status cld_tensor_matmul(cld_tensor **result, cld_tensor *a, cld_tensor *b) {
    CLD_CLEAR_RESULT(result);
    cld_dtype dtype;
    CLD_TRY(cld_tensor_common_type(&dtype, 2, (cld_tensor *[]){a, b}, "matmul"));
    if (a->rank == 0 || b->rank == 0)
        return mismatch("matmul", a, b, "each needs at least one axis");
    CLD_TRY(check_pair("matmul", a, a->rank - 1, b, b->rank > 1 ? b->rank - 2 : 0));
    cld_shape batch = batch_axes(a);
    const cld_shape b_batch = batch_axes(b);
    if (cld_shape_broadcast(&batch, &b_batch, "matmul") != CLD_OK)
        return mismatch("matmul", a, b, "their leading axes do not broadcast");
    cld_shape wanted = batch;
    if (a->rank > 1)
        wanted.lengths[wanted.rank++] = a->shape[a->rank - 2];
    if (b->rank > 1)
        wanted.lengths[wanted.rank++] = b->shape[b->rank - 1];
    cld_shape shape;
    CLD_TRY(cld_shape_make(&shape, wanted.rank, wanted.lengths));

    cld_scope scope = {.context = a->context};
    cld_tensor *left = a->rank > 1 ? a : CLD_MAKE(&scope, cld_tensor_expand, a, 0);
    cld_tensor *right = b->rank > 1 ? b : CLD_MAKE(&scope, cld_tensor_expand, b, 1);
    return cld_scope_end(result, &scope,
                         matrix_product(&scope, left, right, &batch, &shape, dtype));
}

/* A matrix with a row for each index of the free axes of x, whose lengths are appended to `free`.
 * The `summed` axes run along the row. */
static cld_tensor *as_matrix(cld_scope *scope, int64_t *free, cld_tensor *x, int count,
                             const int *summed) {
    int last[CLD_MAX_RANK];
    for (int i = 0; i < count; i++)
        last[i] = i - count;
    cld_tensor *moved =
        count > 0 ? CLD_MAKE(scope, cld_tensor_move_axes, x, count, summed, last) : x;
    if (moved == NULL)
        return NULL;
    int64_t shape[] = {1, 1};
    for (int axis = 0; axis < x->rank; axis++)
        shape[axis >= x->rank - count] *= moved->shape[axis];
    memcpy(free, moved->shape, (size_t)(x->rank - count) * sizeof *free);
    return cld_reshaped(scope, moved, 2, shape);
}

cld_status cld_tensor_tensordot(cld_tensor **result, cld_tensor *a, cld_tensor *b, int count,
                                const int *a_axes, const int *b_axes) {
    CLD_CLEAR_RESULT(result);
    cld_dtype dtype;
    CLD_TRY(cld_tensor_common_type(&dtype, 2, (cld_tensor *[]){a, b}, "tensordot"));
    if (count < 0 || count > a->rank || count > b->rank) {
        cld_set_error("they do not have %d pairs of axes", count);
        return mismatch("tensordot", a, b, cld_last_error());
    }
    CLD_CHECK(count == 0 || (a_axes != NULL && b_axes != NULL), CLD_ERROR_ARGUMENT,
              "tensordot needs the axes of both tensors");
    for (int i = 0; i < count; i++) {
        int a_axis = a_axes[i];
        int b_axis = b_axes[i];
        CLD_TRY(cld_axis_resolve(&a_axis, a->rank));
        CLD_TRY(cld_axis_resolve(&b_axis, b->rank));
        CLD_TRY(check_pair("tensordot", a, a_axis, b, b_axis));
    }
    const int rank = a->rank + b->rank - 2 * count;
    CLD_CHECK(rank <= CLD_MAX_RANK, CLD_ERROR_LIMIT,
              "tensordot of shapes %s and %s would have %d axes, and the most is %d",
              CLD_SHAPE(a->rank, a->shape), CLD_SHAPE(b->rank, b->shape), rank, CLD_MAX_RANK);

    cld_scope scope = {.context = a->context};
    int64_t shape[CLD_MAX_RANK] = {0};
    cld_tensor *left = as_matrix(&scope, shape, a, count, a_axes);
    cld_tensor *right = as_matrix(&scope, shape + a->rank - count, b, count, b_axes);
    right = cld_axis_moved(&scope, right, 0, 1);
    cld_tensor *product = CLD_MAKE(&scope, cld_tensor_matmul, left, right);
    return cld_scope_end(result, &scope,
                         cld_cast(&scope, cld_reshaped(&scope, product, rank, shape), dtype));
}

cld_status cld_tensor_vecdot(cld_tensor **result, cld_tensor *a, cld_tensor *b, int axis) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(a);
    CLD_CHECK_GIVEN(b);
    int a_axis = axis;
    int b_axis = axis;
    CLD_TRY(cld_axis_resolve(&a_axis, a->rank));
    CLD_TRY(cld_axis_resolve(&b_axis, b->rank));
    CLD_TRY(check_pair("vecdot", a, a_axis, b, b_axis));
    cld_scope scope = {.context = a->context};
    cld_tensor *left = cld_axis_moved(&scope, a, axis, -1);
    cld_tensor *right = cld_axis_moved(&scope, b, axis, -1);
    if (scope.status == CLD_OK) {
        cld_shape shape = cld_shape_of(left);
        const cld_shape other = cld_shape_of(right);
        if (cld_shape_broadcast(&shape, &other, "vecdot") != CLD_OK)
            cld_scope_note(&scope, mismatch("vecdot", a, b, "their other axes do not broadcast"));
    }
    cld_tensor *sums = sum_of_products(&scope, left, right, -1);
    return cld_scope_end(result, &scope, CLD_MAKE(&scope, cld_tensor_select, sums, -1, 0));
}
