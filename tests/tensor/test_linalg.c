/* Products of matrices. Their elements are small integers, so every order of adding is exact. */
#include "support/routines.h"

#include "runtime/blas.h"

#include <dlfcn.h>

/* The matrix of x that meets matrix `index` of the product, whose batch axes x broadcasts to. */
static int64_t matrix_of(const cld_tensor *x, const cld_tensor *product, int64_t index) {
    int64_t matrix = 0;
    int64_t stride = 1;
    for (int back = 3; back <= x->rank; back++) {
        const int64_t length = x->shape[x->rank - back];
        matrix += index % product->shape[product->rank - back] % length * stride;
        index /= product->shape[product->rank - back];
        stride *= length;
    }
    return matrix;
}

/* Checks up to some thousands of elements, spread over the product. */
static void check_product(cld_tensor *product, cld_tensor *a, cld_tensor *b) {
    const int64_t rows = a->shape[a->rank - 2];
    const int64_t depth = a->shape[a->rank - 1];
    const int64_t columns = b->shape[b->rank - 1];
    assert_int_equal(product->shape[product->rank - 2], rows);
    assert_int_equal(product->shape[product->rank - 1], columns);
    const long double *x = elements_of(a);
    const long double *y = elements_of(b);
    const long double *z = elements_of(product);
    for (int64_t i = product->count - 1; i >= 0; i -= product->count / 4000 | 1) {
        const int64_t index = i / columns / rows;
        const long double *row =
            x + (matrix_of(a, product, index) * rows + i / columns % rows) * depth;
        const long double *column =
            y + matrix_of(b, product, index) * depth * columns + i % columns;
        long double sum = 0;
        for (int64_t k = 0; k < depth; k++)
            sum += row[k] * column[k * columns];
        SAME((double)z[i], (double)sum);
    }
}

static void check_matmul(cld_tensor *a, cld_tensor *b) {
    check_product(MADE(cld_tensor_matmul, a, b), a, b);
}

static cld_tensor *floats(int rank, const int64_t *shape) {
    return seeded(SMALL, CLD_FLOAT32, rank, shape);
}

static cld_tensor *turned(cld_tensor *x) {
    return MADE(cld_tensor_move_axes, x, AXES(-1), INTS(-2));
}

static void no_library_is_loaded_before_it_is_needed(void **state) {
    check_matmul(floats(DIMS(10, 3, 4)), floats(DIMS(10, 4, 2)));
#ifdef CLD_CLBLAST
    assert_null(dlopen(CLD_CLBLAST, RTLD_NOW | RTLD_NOLOAD));
#endif
#ifdef CLD_CBLAS
    assert_null(dlopen(CLD_CBLAS, RTLD_NOW | RTLD_NOLOAD));
#endif
}

/* These are large enough for either library. */
static void the_library_serves_where_it_was_found(void **state) {
    bool is_built = false;
#ifdef CLD_CLBLAST
    /* CLBlast is left out on a GPU that is too small for its kernels. */
    is_built |= context->device.info.is_gpu && context->device.max_group_size >= 256 &&
                context->device.local_bytes >= 32768;
#endif
#ifdef CLD_CBLAS
    is_built |= !context->device.info.is_gpu;
#endif
    print_message("%s a BLAS\n", is_built ? "with" : "without");
    const cld_product product = {.count = 1, .rows = 170, .columns = 190, .depth = 150};
    assert_int_equal(cld_blas_suits(context, &product), is_built);

    cld_tensor *a = floats(DIMS(170, 150));
    cld_tensor *b = turned(floats(DIMS(190, 150)));
    cld_tensor *c = MADE(cld_tensor_matmul, a, b);
    const cld_context_stats before = current_stats();
    OK(cld_tensor_evaluate(1, &c));
    if (is_built) {
        assert_int_equal(current_stats().launches, before.launches + 1);
        assert_int_equal(current_stats().compilations, before.compilations);
    }
    check_product(c, a, b);
}

static void operands_are_transposed_batched_and_broadcast(void **state) {
    check_matmul(turned(floats(DIMS(150, 170))), floats(DIMS(150, 190)));
    check_matmul(floats(DIMS(5, 90, 100)), turned(floats(DIMS(5, 110, 100))));
    check_matmul(floats(DIMS(5, 90, 100)), floats(DIMS(100, 110)));
    check_matmul(turned(floats(DIMS(5, 100, 90))), floats(DIMS(1, 100, 110)));
    check_matmul(floats(DIMS(90, 100)), floats(DIMS(5, 100, 110)));
    check_matmul(floats(DIMS(2, 1, 90, 100)), floats(DIMS(3, 100, 110)));
    check_matmul(seeded(SMALL, widest_float(), DIMS(170, 150)), floats(DIMS(150, 190)));
}

/* CLBlast has another kernel for these, which pads them in a temporary buffer. */
static void large_matrices(void **state) {
    const int64_t side = context->device.info.is_gpu ? 1700 : 300;
    check_matmul(floats(DIMS(side + 1, side)), floats(DIMS(2, side, side + 3)));
}

static void a_result_ignores_what_its_buffer_held(void **state) {
    float *spoilt = (float *)doubles(INT64_C(170) * 190);
    for (int i = 0; i < 170 * 190; i++)
        spoilt[i] = NAN;
    cld_tensor *earlier;
    OK(cld_tensor_create(&earlier, context, CLD_FLOAT32, DIMS(170, 190), spoilt));
    free(spoilt);
    cld_tensor *a = floats(DIMS(170, 300));
    cld_tensor *b = floats(DIMS(300, 190));
    cld_tensor_release(earlier);
    check_matmul(a, b);
}

static void fused_products(void **state) {
    check_matmul(floats(DIMS(1000, 3, 4)), floats(DIMS(1000, 4, 2)));
    check_matmul(floats(DIMS(2, 1, 2, 1, 1, 3, 3, 4)), floats(DIMS(2, 1, 1, 2, 3, 4, 2)));
    check_matmul(floats(DIMS(3, 0)), floats(DIMS(0, 2)));
    check_matmul(floats(DIMS(0, 3, 4)), floats(DIMS(4, 2)));
    cld_tensor *a = seeded(SMALL, CLD_INT8, DIMS(20, 30));
    cld_tensor *b = seeded(SMALL, CLD_INT16, DIMS(30, 40));
    cld_tensor *c = MADE(cld_tensor_matmul, a, b);
    assert_int_equal(c->dtype, CLD_INT16);
    check_product(c, a, b);
    cld_tensor *edges = array_of(CLD_BOOL, DIMS(2, 2), ITEMS(1, 1, 0, 1));
    HOLDS(MADE(cld_tensor_matmul, edges, edges), CLD_BOOL, DIMS(2, 2), ITEMS(1, 1, 0, 1));
}

static void a_vector_is_a_row_or_a_column(void **state) {
    cld_tensor *matrix = counting(DIMS(2, 3));
    cld_tensor *three = counting(DIMS(3));
    HOLDS(MADE(cld_tensor_matmul, matrix, three), CLD_INT32, DIMS(2), ITEMS(5, 14));
    HOLDS(MADE(cld_tensor_vecdot, matrix, three, -1), CLD_INT32, DIMS(2), ITEMS(5, 14));
    HOLDS(MADE(cld_tensor_matmul, counting(DIMS(2)), matrix), CLD_INT32, DIMS(3), ITEMS(3, 4, 5));
    HOLDS(MADE(cld_tensor_vecdot, counting(DIMS(2)), matrix, 0), CLD_INT32, DIMS(3),
          ITEMS(3, 4, 5));
    HOLDS(MADE(cld_tensor_matmul, three, three), CLD_INT32, 0, NULL, ITEMS(5));
}

static void tensordot_sums_over_pairs_of_axes(void **state) {
    double wanted[4][5] = {{0}};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 5; j++)
            for (int p = 0; p < 2; p++)
                for (int q = 0; q < 3; q++)
                    wanted[i][j] += (p * 12 + i * 3 + q) * (q * 10 + p * 5 + j);
    HOLDS(MADE(cld_tensor_tensordot, counting(DIMS(2, 4, 3)), counting(DIMS(3, 2, 5)), AXES(-1, 0),
               INTS(0, 1)),
          CLD_INT32, DIMS(4, 5), 20, (const double *)wanted);
    HOLDS(MADE(cld_tensor_tensordot, counting(DIMS(2)), counting(DIMS(3)), 0, NULL, NULL),
          CLD_INT32, DIMS(2, 3), ITEMS(0, 0, 0, 0, 1, 2));
}

static cld_status square(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    return cld_tensor_matmul(&outputs[0], inputs[0], inputs[0]);
}

static void a_capture_replays_a_product(void **state) {
    cld_tensor *x = floats(DIMS(170, 170));
    cld_capture *capture;
    OK(cld_capture_create(&capture, context, square, NULL, 1, &x, 1));
    for (int replay = 0; replay < 2; replay++) {
        x = floats(DIMS(170, 170));
        check_product(MADE(cld_capture_replay, capture, &x), x, x);
    }
    cld_capture_release(capture);
}

static void a_mismatch_names_both_shapes(void **state) {
    cld_tensor *a = counting(DIMS(2, 3, 4));
    cld_tensor *b = counting(DIMS(5, 4, 4));
    cld_tensor *wide = counting(DIMS(1, 1, 1, 1, 1));
    FAILS(cld_tensor_matmul(&unmade, b, a), CLD_ERROR_ARGUMENT, "(5, 4, 4) and (2, 3, 4): axis 2");
    FAILS(cld_tensor_matmul(&unmade, a, b), CLD_ERROR_ARGUMENT, "(2, 3, 4) and (5, 4, 4): their");
    FAILS(cld_tensor_matmul(&unmade, a, MADE(cld_tensor_real, context, 2)), CLD_ERROR_ARGUMENT,
          "(2, 3, 4) and ()");
    FAILS(cld_tensor_vecdot(&unmade, a, b, -1), CLD_ERROR_ARGUMENT, "(2, 3, 4) and (5, 4, 4)");
    FAILS(cld_tensor_vecdot(&unmade, a, wide, -1), CLD_ERROR_ARGUMENT, "length 4");
    FAILS(cld_tensor_tensordot(&unmade, a, b, AXES(0), INTS(0)), CLD_ERROR_ARGUMENT, "length 2");
    FAILS(cld_tensor_tensordot(&unmade, a, b, AXES(2, 2), INTS(1, 2)), CLD_ERROR_ARGUMENT,
          "axis 2");
    FAILS(cld_tensor_tensordot(&unmade, a, b, -1, NULL, NULL), CLD_ERROR_ARGUMENT, "-1 pairs");
    FAILS(cld_tensor_tensordot(&unmade, wide, wide, 0, NULL, NULL), CLD_ERROR_LIMIT, "10 axes");
}

int main(void) {
    const struct CMUnitTest tests[] = {ROUTINE_TEST(no_library_is_loaded_before_it_is_needed),
                                       ROUTINE_TEST(the_library_serves_where_it_was_found),
                                       ROUTINE_TEST(operands_are_transposed_batched_and_broadcast),
                                       ROUTINE_TEST(large_matrices),
                                       ROUTINE_TEST(a_result_ignores_what_its_buffer_held),
                                       ROUTINE_TEST(fused_products),
                                       ROUTINE_TEST(a_vector_is_a_row_or_a_column),
                                       ROUTINE_TEST(tensordot_sums_over_pairs_of_axes),
                                       ROUTINE_TEST(a_capture_replays_a_product),
                                       ROUTINE_TEST(a_mismatch_names_both_shapes)};
    return RUN(tests);
}
