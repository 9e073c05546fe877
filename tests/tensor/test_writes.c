/* Writes, shared memory, and the errors of the core. */
#include "support/tensors.h"

#include <cladist/opencl.h>
#include <cladist/tensor/indexing.h>

static void a_write_is_seen_through_views_and_not_by_earlier_expressions(void **state) {
    cld_tensor *x = samples(CLD_INT32, 1, 1, LIST(8));
    cld_tensor *odd = MADE(cld_tensor_view, x, 1, LIST(4), LIST(2), 1);
    cld_tensor *first = OP1(NEGATIVE, x);
    OK(cld_tensor_set(x, LIST(-1), &(int32_t){50}));
    cld_tensor *second = OP1(NEGATIVE, x);
    OK(cld_tensor_update(x, CLD_OP_ADD, WHOLE(1)));
    cld_tensor *third = OP1(NEGATIVE, x);
    OK(cld_tensor_zero(odd));
    SAME(elements(first)[7], -sample(1, 7));
    SAME(elements(second)[7], -50);
    SAME(elements(third)[7], -51);
    SAME(elements(x)[7], 0);
    int32_t value;
    OK(cld_tensor_get(&value, x, LIST(6)));
    SAME(value, sample(1, 6) + 1);
}

static void writing_an_element_copies_nothing(void **state) {
    cld_tensor *x = samples(CLD_INT32, 1, 1, LIST(5000));
    const cld_context_stats before = current_stats();
    for (int32_t i = 0; i < 100; i++)
        OK(cld_tensor_set(x, LIST(i), &i));
    assert_int_equal(current_stats().allocations, before.allocations);
    assert_int_equal(current_stats().launches, before.launches);
    SAME(elements(x)[99], 99);
}

static void an_interior_and_its_borders_are_one_kernel(void **state) {
    cld_tensor *u = samples(CLD_INT32, 2, 2, LIST(20, 30));
    cld_tensor *inside = MADE(cld_tensor_view, u, 2, LIST(18, 28), u->strides, 31);
    cld_tensor *left = MADE(cld_tensor_view, u, 2, LIST(18, 28), u->strides, 30);
    const uint64_t before = current_stats().launches;
    OK(cld_tensor_update(inside, CLD_OP_ADD, left));
    OK(cld_tensor_fill(MADE(cld_tensor_view, u, 1, LIST(30), LIST(1), 0), -1));
    OK(cld_tensor_fill(MADE(cld_tensor_view, u, 1, LIST(20), LIST(30), 29), -2));
    const double *got = elements(u);
    assert_int_equal(current_stats().launches - before, 1);
    for (int64_t i = 0; i < 600; i++)
        SAME(got[i], i % 30 == 29 ? -2
                     : i < 30     ? -1
                                  : sample(2, i) + (i < 570 && i % 30 > 0 ? sample(2, i - 1) : 0));
}

static void exposed_memory_is_read_at_once_and_written_in_place(void **state) {
    cld_tensor *x = OP1(NEGATIVE, samples(CLD_INT32, 3, 1, LIST(8)));
    cld_tensor *earlier = OP1(NEGATIVE, x);
    cl_mem memory;
    OK(cld_tensor_expose(&memory, x));
    cld_tensor *later = OP1(NEGATIVE, x);
    cld_tensor *copy = MADE(cld_tensor_copy, x);
    int32_t values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    cl_command_queue queue = cld_context_queue(context);
    assert_int_equal(
        clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL), 0);
    SAME(elements(earlier)[2], sample(3, 2));
    SAME(elements(later)[2], sample(3, 2));
    SAME(elements(copy)[2], -sample(3, 2));

    OK(cld_tensor_assign(x, MADE(cld_tensor_view, x, 1, LIST(8), LIST(-1), 7)));
    assert_int_equal(
        clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL), 0);
    assert_memory_equal(values, ((const int32_t[]){8, 7, 6, 5, 4, 3, 2, 1}), sizeof values);
}

static void a_write_to_exposed_memory_may_overlap_its_source(void **state) {
    cld_tensor *x = samples(CLD_INT32, 3, 1, LIST(100));
    cl_mem memory;
    OK(cld_tensor_expose(&memory, x));
    OK(cld_tensor_assign(MADE(cld_tensor_view, x, 1, x->shape, LIST(-1), 99), x));
    SAME(elements(x)[0], sample(3, 99));
    SAME(elements(x)[1], sample(3, 98));

    cld_tensor *again = MADE(cld_tensor_wrap, context, memory, CLD_INT32, 1, x->shape);
    OK(cld_tensor_assign(x, MADE(cld_tensor_view, again, 1, x->shape, LIST(-1), 99)));
    const double *got = elements(x);
    for (int64_t i = 0; i < x->count; i++)
        SAME(got[i], sample(3, i));
}

static void integer_division_by_zero_gives_zero(void **state) {
    cld_tensor *a = MADE(cld_tensor_create, context, CLD_INT32, 1, LIST(3),
                         (const int32_t[]){7, INT32_MIN, -7});
    cld_tensor *b =
        MADE(cld_tensor_create, context, CLD_INT32, 1, LIST(3), (const int32_t[]){0, -1, 2});
    cld_tensor *results[] = {OP2(FLOOR_DIVIDE, a, b), OP2(REMAINDER, a, b)};
    OK(cld_tensor_evaluate(2, results));
    assert_memory_equal(elements(results[0]), ((const double[]){0, INT32_MIN, -4}), 24);
    assert_memory_equal(elements(results[1]), ((const double[]){0, 0, 1}), 24);
}

static void errors_name_their_cause(void **state) {
    cld_tensor *a = samples(CLD_UINT8, 1, 2, LIST(2, 3));
    cld_tensor *b = samples(CLD_FLOAT32, 1, 1, LIST(4));
    cld_tensor *t;
    uint8_t value;
    FAILS(cld_tensor_binary(&t, CLD_OP_ADD, a, b), CLD_ERROR_ARGUMENT, "(2, 3) and (4,)");
    FAILS(cld_tensor_assign(a, b), CLD_ERROR_ARGUMENT,
          "(4,) cannot be written to the shape (2, 3)");
    FAILS(cld_tensor_get(&value, a, LIST(0, 3)), CLD_ERROR_INDEX, "index 3 is out of range");
    FAILS(cld_tensor_binary(&t, CLD_OP_ADD, a, WHOLE(-1)), CLD_ERROR_OVERFLOW, "-1 does not fit");
    FAILS(cld_tensor_unary(&t, CLD_OP_BITWISE_INVERT, b), CLD_ERROR_TYPE, "does not take float32");
    FAILS(cld_tensor_update(a, CLD_OP_DIVIDE, a), CLD_ERROR_TYPE, "in place to uint8");
    FAILS(cld_tensor_unary(&t, CLD_OP_ADD, a), CLD_ERROR_ARGUMENT, "takes 2 operands");
    FAILS(cld_tensor_unary(&t, 999, a), CLD_ERROR_ARGUMENT, "not a cld_op");
    FAILS(cld_tensor_binary(&t, CLD_OP_ADD, a, NULL), CLD_ERROR_ARGUMENT, "NULL");
    FAILS(cld_tensor_zero(WHOLE(1)), CLD_ERROR_ARGUMENT, "a number cannot be written");
    FAILS(cld_tensor_zero(MADE(cld_tensor_view, b, 1, LIST(2), LIST(0), 0)), CLD_ERROR_ARGUMENT,
          "broadcast view");
    assert_null(t);

    cld_function *function;
    cld_function_spec spec = {.size = sizeof spec,
                              .source = "float f(float x) {\n    return y;\n}",
                              .name = "f",
                              .result = CLD_FLOAT32,
                              .operand_count = 1,
                              .types = {CLD_FLOAT32}};
    FAILS(cld_function_create(&function, context, &spec), CLD_ERROR_COMPILE, "f:2");
    spec.name = "f(0); g";
    FAILS(cld_function_create(&function, context, &spec), CLD_ERROR_ARGUMENT, "not the name");
}

static void two_functions_may_use_the_same_names(void **state) {
    cld_tensor *x = samples(CLD_INT32, 1, 1, LIST(5));
    const char *const sources[] = {"int g(int x) { return x + 1; } int f(int x) { return g(x); }",
                                   "int g(int x) { return x * 3; } int f(int x) { return g(x); }"};
    for (int i = 0; i < 2; i++) {
        const cld_function_spec spec = {.size = sizeof spec,
                                        .source = sources[i],
                                        .name = "f",
                                        .result = CLD_INT32,
                                        .operand_count = 1,
                                        .types = {CLD_INT32}};
        cld_function *function;
        OK(cld_function_create(&function, context, &spec));
        x = MADE(cld_tensor_map, function, 1, &x, NULL);
        cld_function_release(function);
    }
    SAME(elements(x)[4], 3 * (sample(1, 4) + 1));
}

static void a_device_without_doubles_computes_in_float32(void **state) {
    context->device.info.has_float64 = false;
    cld_tensor *x = OP2(DIVIDE, samples(CLD_INT64, 1, 1, LIST(4)), OP2(ADD, REAL(1.5), WHOLE(1)));
    assert_int_equal(x->dtype, CLD_FLOAT32);
    SAME(elements(x)[3], (float)sample(1, 3) / 2.5F);
    cld_tensor *t;
    FAILS(cld_tensor_unary(&t, CLD_OP_ABS, samples(CLD_FLOAT64, 1, 1, LIST(4))), CLD_ERROR_TYPE,
          "cannot compute in float64");
}

static void *count_up(void *counter) {
    cld_tensor *one;
    bool fine = cld_tensor_integer(&one, context, 1) == CLD_OK;
    for (int i = 0; fine && i < 2000; i++)
        fine = cld_tensor_update(counter, CLD_OP_ADD, one) == CLD_OK;
    cld_tensor_release(one);
    return fine ? counter : NULL;
}

static void *count_under_a_mask(void *counter) {
    cld_scope own = {.context = context};
    const cld_subscript mask = {.kind = CLD_SUBSCRIPT_TENSOR,
                                .tensor = CLD_MAKE(&own, cld_tensor_full, context, CLD_BOOL, 1,
                                                   LIST(5), &(const bool){true})};
    cld_tensor *one = cld_number(&own, 1);
    for (int i = 0; i < 2000; i++) {
        cld_scope_note(&own, cld_tensor_scatter_add(counter, 1, &mask, one));
        cld_scope_note(&own, cld_tensor_evaluate(1, (cld_tensor *[]){counter}));
    }
    return cld_scope_end(NULL, &own, NULL) == CLD_OK ? counter : NULL;
}

static void count_in_threads(void *(*count)(void *)) {
    cld_tensor *counter = samples(CLD_INT32, 1, 1, LIST(5));
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count, counter), 0);
    for (int i = 0; i < 4; i++) {
        void *outcome;
        pthread_join(threads[i], &outcome);
        assert_non_null(outcome);
    }
    SAME(elements(counter)[4], sample(1, 4) + 8000);
}

static void threads_share_a_tensor(void **state) {
    count_in_threads(count_up);
    count_in_threads(count_under_a_mask);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TENSOR_TEST(a_write_is_seen_through_views_and_not_by_earlier_expressions),
        TENSOR_TEST(writing_an_element_copies_nothing),
        TENSOR_TEST(an_interior_and_its_borders_are_one_kernel),
        TENSOR_TEST(exposed_memory_is_read_at_once_and_written_in_place),
        TENSOR_TEST(a_write_to_exposed_memory_may_overlap_its_source),
        TENSOR_TEST(integer_division_by_zero_gives_zero),
        TENSOR_TEST(errors_name_their_cause),
        TENSOR_TEST(two_functions_may_use_the_same_names),
        TENSOR_TEST(a_device_without_doubles_computes_in_float32),
        TENSOR_TEST(threads_share_a_tensor)};
    return RUN(tests);
}
