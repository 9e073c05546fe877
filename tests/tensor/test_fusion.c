/* What the planner promises: few kernels, few compilations, and memory that stays flat. */
#include "support/tensors.h"
#include "tensor/storage.h"

#include <float.h>

static cld_tensor *neighbours(cld_tensor *x) {
    return OP2(ADD, OP2(ADD, rolled(x, 1, 0), rolled(x, -1, 0)),
               OP2(ADD, rolled(x, 0, 1), rolled(x, 0, -1)));
}

static cld_tensor *sum(cld_tensor *x) {
    return MADE(cld_tensor_fold, CLD_REDUCE_SUM, x, ~0U);
}

enum {
    SIDE = 24,
    CELLS = SIDE * SIDE,
    STEPS = 10000
};

static uint32_t around(const uint32_t *x, int at) {
    const int i = at / SIDE;
    const int j = at % SIDE;
    return x[(i + 1) % SIDE * SIDE + j] + x[(i + SIDE - 1) % SIDE * SIDE + j] +
           x[i * SIDE + (j + 1) % SIDE] + x[i * SIDE + (j + SIDE - 1) % SIDE];
}

/* Integers wrap, so ten thousand steps can be checked exactly. The time of a step is that of its
 * launches, its reads and its planning, all of which are bounded here. */
static void stencil_steps_stay_flat(void **state) {
    static uint32_t fields[2][2][CELLS];
    cld_tensor *u = cld_tensor_retain(samples(CLD_UINT32, 1, 2, LIST(SIDE, SIDE)));
    cld_tensor *v = cld_tensor_retain(samples(CLD_UINT32, 2, 2, LIST(SIDE, SIDE)));
    for (int i = 0; i < CELLS; i++) {
        fields[0][0][i] = (uint32_t)sample(1, i);
        fields[0][1][i] = (uint32_t)sample(2, i);
    }
    const cld_context_stats start = current_stats();
    cld_context_stats early = start;
    for (int step = 0; step < STEPS; step++) {
        cld_tensor *product = OP2(MULTIPLY, u, v);
        cld_tensor *next_u = OP2(ADD, OP2(SUBTRACT, neighbours(u), product), WHOLE(step));
        cld_tensor *next_v = cld_tensor_retain(OP2(ADD, OP2(ADD, neighbours(v), product), v));
        carry(&u, next_u);
        cld_tensor_release(v);
        v = next_v;
        assert_true(u->storage->node->height <= 400);
        if (step == STEPS / 10)
            early = current_stats();
        uint32_t(*old)[CELLS] = fields[step % 2];
        for (int i = 0; i < CELLS; i++) {
            const uint32_t both = old[0][i] * old[1][i];
            fields[1 - step % 2][0][i] = around(old[0], i) - both + (uint32_t)step;
            fields[1 - step % 2][1][i] = around(old[1], i) + both + old[1][i];
        }
    }
    OK(cld_tensor_evaluate(2, (cld_tensor *[]){u, v}));
    const cld_context_stats end = current_stats();
    assert_int_equal(end.launches - start.launches, STEPS);
    assert_int_equal(end.compilations - start.compilations, 1);
    assert_int_equal(end.allocations, early.allocations);
    assert_int_equal(end.peak_bytes, early.peak_bytes);
    assert_true(end.peak_bytes <= 4 * sizeof fields[0][0]);
    assert_int_equal(end.reads, start.reads);
    for (int k = 0; k < 2; k++) {
        const double *got = elements(k == 0 ? u : v);
        for (int i = 0; i < CELLS; i++)
            SAME(got[i], fields[STEPS % 2][k][i]);
    }
    cld_tensor_release(u);
    cld_tensor_release(v);
}

static void a_stencil_is_stored_before_a_stencil_and_light_work_is_not(void **state) {
    cld_tensor *x = samples(CLD_INT32, 1, 2, LIST(SIDE, SIDE));
    uint64_t before = current_stats().launches;
    elements(neighbours(OP2(MULTIPLY, x, x)));
    assert_int_equal(current_stats().launches - before, 1);

    /* The second reading of each stage is hidden behind an operation, and made by slices. */
    cld_tensor *y = cld_tensor_retain(x);
    for (int64_t rows = SIDE - 1; rows >= SIDE - 6; rows--) {
        cld_tensor *above = MADE(cld_tensor_view, y, 2, LIST(rows, SIDE), y->strides, 0);
        cld_tensor *below =
            MADE(cld_tensor_view, OP1(NEGATIVE, y), 2, above->shape, y->strides, SIDE);
        carry(&y, OP2(SUBTRACT, above, below));
    }
    before = current_stats().launches;
    const double binomials[] = {1, 6, 15, 20, 15, 6, 1};
    double wanted = 0;
    for (int64_t k = 0; k <= 6; k++)
        wanted += binomials[k] * sample(1, k * SIDE);
    SAME(elements(y)[0], wanted);
    assert_int_equal(current_stats().launches - before, 6);
    cld_tensor_release(y);
}

static void a_history_of_sums_does_not_hold_every_state(void **state) {
    static cld_tensor *masses[1500];
    cld_tensor *u = cld_tensor_retain(samples(CLD_UINT32, 1, 2, LIST(256, 256)));
    const uint32_t mass = (uint32_t)elements(sum(u))[0];
    uint64_t most = 0;
    for (size_t step = 0; step < CLD_COUNT(masses); step++) {
        masses[step] = cld_tensor_retain(sum(u));
        carry(&u, OP2(SUBTRACT, neighbours(u), OP2(MULTIPLY, u, WHOLE(3))));
        most = current_stats().bytes_in_use > most ? current_stats().bytes_in_use : most;
    }
    assert_true(most < (uint64_t)cld_dtype_bytes(CLD_UINT32, 6 * u->count));
    for (size_t step = 0; step < CLD_COUNT(masses); step++) {
        SAME(elements(masses[step])[0], mass);
        cld_tensor_release(masses[step]);
    }
    cld_tensor_release(u);
}

static void a_loop_that_reads_each_turn_does_not_regrow_its_past(void **state) {
    cld_tensor *x = cld_tensor_retain(samples(CLD_INT64, 1, 1, LIST(100)));
    const double first = elements(sum(x))[0];
    const uint64_t before = current_stats().compilations;
    for (int turn = 1; turn <= 60; turn++) {
        carry(&x, OP2(ADD, x, WHOLE(1)));
        SAME(elements(sum(x))[0], first + 100 * turn);
    }
    assert_true(current_stats().compilations - before <= 2);
    cld_tensor_release(x);
}

static void a_thousand_scalars_and_lengths_compile_once(void **state) {
    const uint64_t before = current_stats().compilations;
    for (int64_t n = 1; n <= 1000; n++) {
        cld_tensor *x = samples(CLD_FLOAT32, 3, 1, LIST(n));
        cld_tensor *shifted =
            MADE(cld_tensor_window, x, LIST(-1), x->shape, CLD_BORDER_PERIODIC, NULL);
        double wanted = 0;
        for (int64_t i = 0; i < n; i++)
            wanted += sample(3, i) * (double)(n % 7) + sample(3, (i + n - 1) % n) - (double)n;
        SAME(elements(sum(OP2(SUBTRACT, OP2(ADD, OP2(MULTIPLY, x, WHOLE(n % 7)), shifted),
                              REAL((double)n))))[0],
             wanted);
        end_scope();
    }
    assert_int_equal(current_stats().compilations - before, 1);
}

static void expect_chosen(cld_tensor *number, cld_tensor *other, const void *wanted) {
    uint64_t got[3];
    cld_tensor *always = OP2(GREATER_EQUAL, other, WHOLE(0));
    OK(cld_tensor_read(got, sizeof got,
                       MADE(cld_tensor_ternary, CLD_OP_WHERE, always, number, other)));
    assert_memory_equal(&got[2], wanted, sizeof *got);
}

static void scalars_keep_every_bit(void **state) {
    const cld_element payload = {.uint64 = UINT64_C(0xFFF8123456789ABC)};
    const double reals[] = {0.1,      -0.0,      DBL_MIN / 8,    DBL_MAX, 1 + DBL_EPSILON,
                            INFINITY, -INFINITY, payload.float64};
    const int64_t wholes[] = {INT64_MIN, INT64_MAX, (INT64_C(1) << 53) + 1};
    for (size_t i = 0; i < CLD_COUNT(reals); i++)
        expect_chosen(REAL(reals[i]), samples(CLD_FLOAT64, 1, 1, LIST(3)), &reals[i]);
    for (size_t i = 0; i < CLD_COUNT(wholes); i++)
        expect_chosen(WHOLE(wholes[i]), samples(CLD_INT64, 1, 1, LIST(3)), &wholes[i]);
}

static void a_sum_of_a_thousand_arrays_fits(void **state) {
    cld_tensor *total = cld_tensor_retain(WHOLE(0));
    double wanted = 0;
    for (int64_t k = 0; k < 1000; k++) {
        carry(&total, OP2(ADD, total, samples(CLD_FLOAT32, k, 1, LIST(9))));
        wanted += sample(k, 8);
    }
    SAME(elements(total)[8], wanted);
    cld_tensor_release(total);
}

static void a_hundred_tanh_are_one_kernel(void **state) {
    cld_tensor *x = cld_tensor_retain(samples(CLD_FLOAT32, 1, 1, LIST(50)));
    double wanted = sample(1, 49);
    const uint64_t before = current_stats().launches;
    for (int i = 0; i < 100; i++) {
        carry(&x, OP1(TANH, OP2(ADD, x, REAL(0.01))));
        wanted = tanh(wanted + 0.01);
    }
    NEAR(elements(x)[49], wanted, 1e-6);
    assert_int_equal(current_stats().launches - before, 1);
    cld_tensor_release(x);
}

static void *build_million(void *unused) {
    cld_tensor *x = cld_tensor_retain(samples(CLD_INT32, 1, 1, LIST(5)));
    cld_tensor *one = cld_tensor_retain(WHOLE(1));
    for (int i = 0; i < 500000; i++)
        carry(&x, OP2(ADD, x, one));
    SAME(elements(x)[4], sample(1, 4) + 500000);

    /* Evaluation keeps a user's graph low, so a deep one is made by hand. */
    cld_graph *graph;
    OK(cld_graph_enter(&graph, context));
    cld_node *node = cld_node_retain(x->storage->node);
    const cld_strided layout = cld_tensor_layout(x);
    for (int i = 0; i < 1000000; i++)
        OK(cld_node_view(&node, graph, &layout));
    assert_int_equal(node->height, 1000000);
    cld_node_release(node);
    cld_graph_leave(graph, CLD_OK);
    cld_tensor_release(one);
    cld_tensor_release(x);
    return NULL;
}

static void a_million_nodes_need_no_deep_stack(void **state) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8 << 20);
    assert_int_equal(pthread_create(&thread, &attributes, build_million, NULL), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static void a_random_tensor_has_one_set_of_values(void **state) {
    for (cld_dtype dtype = CLD_FLOAT32; dtype <= widest_float(); dtype++) {
        cld_tensor *same[3];
        for (int i = 0; i < 3; i++) {
            cld_generator *generator;
            OK(cld_generator_create(&generator, context, 9));
            same[i] = MADE(cld_tensor_normal, generator, dtype, 2, LIST(7, 19));
            cld_generator_release(generator);
        }
        double values[7 * 19];
        memcpy(values, elements(same[0]), sizeof values);
        assert_memory_equal(elements(same[0]), values, sizeof values);
        const double *got = elements(OP2(SUBTRACT, same[1], rolled(same[1], 2, 3)));
        for (int i = 0; i < 7 * 19; i++) {
            const double gap = values[i] - values[(i / 19 + 5) % 7 * 19 + (i % 19 + 16) % 19];
            SAME(got[i], dtype == CLD_FLOAT32 ? (float)gap : gap);
        }
        cld_tensor *column = MADE(cld_tensor_view, same[2], 1, LIST(7), LIST(-19), 6 * 19 + 5);
        double peak = -INFINITY;
        for (int i = 0; i < 7; i++)
            peak = fmax(peak, values[i * 19 + 5]);
        SAME(elements(MADE(cld_tensor_fold, CLD_REDUCE_MAX, column, 1))[0], peak);
    }
}

static void a_long_float32_sum_is_accurate(void **state) {
    const int64_t count = INT64_C(1) << 26;
    const float tenth = 0.1F;
    /* Equal terms all round the same way, which is the worst case. */
    cld_tensor *equal =
        MADE(cld_tensor_full, context, CLD_FLOAT32, 2, LIST(count / 16, 16), &tenth);
    NEAR(elements(sum(equal))[0] / (tenth * (double)count), 1, 1e-6);
    NEAR(elements(MADE(cld_tensor_fold, CLD_REDUCE_SUM, equal, 1))[3] * 16 /
             (tenth * (double)count),
         1, 1e-6);
    cld_tensor *ramp =
        MADE(cld_tensor_cast, MADE(cld_tensor_iota, context, 1, &count), CLD_FLOAT32);
    double wanted = 0;
    for (int64_t i = 0; i < count; i++)
        wanted += (float)i;
    NEAR(elements(sum(ramp))[0] / wanted, 1, 1e-6);
    assert_true(isinf(elements(sum(OP2(MULTIPLY, equal, REAL(1e38))))[0]));
}

static void running_out_of_memory_loses_nothing(void **state) {
    const int64_t side = INT64_C(1) << 22;
    cld_tensor *x = samples(CLD_FLOAT32, 1, 1, LIST(8));
    cld_tensor *vast =
        OP1(NEGATIVE, MADE(cld_tensor_view, x, 3, LIST(side, side, 8), LIST(0, 0, 1), 0));
    FAILS(cld_tensor_evaluate(1, &vast), CLD_ERROR_MEMORY, "GiB");

    context->device.info.memory = 1 << 20;
    cld_tensor *blocks[5];
    for (int i = 0; i < 5; i++)
        blocks[i] = OP1(NEGATIVE, MADE(cld_tensor_view, x, 2, LIST(8000, 8), LIST(0, 1), 0));
    FAILS(cld_tensor_evaluate(5, blocks), CLD_ERROR_MEMORY, "GiB");
    assert_true(current_stats().bytes_in_use < 1000);
    SAME(elements(blocks[4])[15], -sample(1, 7));
    SAME(elements(MADE(cld_tensor_view, vast, 1, LIST(8), LIST(1), 80))[2], -sample(1, 2));
}

static void arrays_that_only_a_sum_holds_are_let_go(void **state) {
    const int64_t count = 1 << 14;
    context->device.info.memory = (uint64_t)cld_dtype_bytes(CLD_FLOAT32, 40 * count);
    cld_tensor *total = cld_tensor_retain(WHOLE(0));
    for (int k = 0; k < 100; k++)
        carry(&total, OP2(ADD, total, samples(CLD_FLOAT32, 1, 1, &count)));
    SAME(elements(total)[5], 100 * sample(1, 5));
    cld_tensor_release(total);
}

static void a_history_of_totals_lets_go_of_their_terms(void **state) {
    const int64_t count = 1 << 10;
    context->device.info.memory = (uint64_t)cld_dtype_bytes(CLD_FLOAT32, 200 * count);
    cld_tensor *totals[30] = {0};
    for (int i = 0; i < 30; i++) {
        carry(&totals[i], samples(CLD_FLOAT32, i, 1, &count));
        for (int k = 1; k < 11; k++)
            carry(&totals[i], OP2(ADD, totals[i], samples(CLD_FLOAT32, i, 1, &count)));
    }
    for (int i = 0; i < 30; i++) {
        SAME(elements(totals[i])[5], 11 * sample(i, 5));
        cld_tensor_release(totals[i]);
    }
}

static void sums_that_fit_no_kernel_together_store_no_vast_term(void **state) {
    cld_tensor *x = samples(CLD_INT64, 1, 1, LIST(4));
    cld_tensor *vast = OP1(NEGATIVE, MADE(cld_tensor_view, x, 2, LIST(50000, 4), LIST(0, 1), 0));
    context->device.info.memory = 1 << 20;
    cld_tensor *sums[16];
    for (int i = 0; i < 16; i++) {
        cld_tensor *term = vast;
        for (int k = 0; k < 8; k++)
            term = OP2(ADD, term, WHOLE(i));
        sums[i] = sum(term);
    }
    OK(cld_tensor_evaluate(16, sums));
    const double total = sample(1, 0) + sample(1, 1) + sample(1, 2) + sample(1, 3);
    SAME(elements(sums[15])[0], 50000 * (4 * 8 * 15 - total));
}

static void a_small_state_is_not_computed_from_the_start_at_each_step(void **state) {
    cld_tensor *u = cld_tensor_retain(samples(CLD_INT32, 1, 1, LIST(2)));
    const uint64_t before = current_stats().compilations;
    for (int step = 0; step < 40; step++)
        carry(&u, OP2(SUBTRACT, u, sum(u)));
    SAME(elements(u)[0], sample(1, 0));
    assert_true(current_stats().compilations - before <= 8);
    cld_tensor_release(u);
}

static cld_tensor *added_to(cld_tensor *total, cld_tensor *term) {
    cld_tensor *next = cld_tensor_retain(OP2(ADD, total, term));
    cld_tensor_release(total);
    return next;
}

static void a_running_total_and_its_path_are_cut_together(void **state) {
    cld_tensor *x = cld_tensor_retain(samples(CLD_UINT32, 1, 1, LIST(500)));
    cld_tensor *total = cld_tensor_retain(x);
    uint32_t wanted[2] = {(uint32_t)sample(1, 0), (uint32_t)sample(1, 0)};
    context->peak_bytes = 0;
    uint64_t early = 0;
    for (int step = 0; step < 3000; step++) {
        cld_tensor *next = OP2(ADD, OP2(MULTIPLY, x, OP2(BITWISE_OR, x, WHOLE(1))), WHOLE(step));
        total = added_to(total, next);
        carry(&x, next);
        wanted[0] = wanted[0] * (wanted[0] | 1) + (uint32_t)step;
        wanted[1] += wanted[0];
        early = step == 600 ? current_stats().compilations : early;
    }
    assert_int_equal(current_stats().compilations, early);
    assert_true(current_stats().peak_bytes <= 6 * UINT64_C(2048));
    SAME(elements(total)[0], wanted[1]);
    cld_tensor_release(total);
    cld_tensor_release(x);
}

static void a_sum_of_sorts_does_not_wait_for_all_at_once(void **state) {
    const int64_t count = 1 << 12;
    cld_tensor *x = cld_tensor_retain(samples(CLD_INT32, 1, 1, &count));
    context->device.info.memory = (uint64_t)cld_dtype_bytes(CLD_INT32, 32 * count);
    cld_tensor *total = cld_tensor_retain(WHOLE(0));
    for (int k = 0; k < 64; k++)
        carry(&total, OP2(ADD, total, MADE(cld_tensor_sort, x, 0, false)));
    SAME(elements(total)[count - 1], 64 * 16);
    cld_tensor_release(total);
    cld_tensor_release(x);
}

static void a_long_kernel_is_launched_in_pieces_on_a_gpu(void **state) {
    const int64_t count = INT64_C(1) << 30;
    context->device.info.compute_units = 1;
    const uint64_t before = current_stats().launches;
    cld_tensor *total = sum(OP2(BITWISE_AND, MADE(cld_tensor_iota, context, 1, &count), WHOLE(7)));
    SAME(elements(total)[0], 3.5 * (double)count);
    assert_int_equal(current_stats().launches - before > 2, context->device.info.is_gpu);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TENSOR_TEST(stencil_steps_stay_flat),
        TENSOR_TEST(a_stencil_is_stored_before_a_stencil_and_light_work_is_not),
        TENSOR_TEST(a_history_of_sums_does_not_hold_every_state),
        TENSOR_TEST(a_loop_that_reads_each_turn_does_not_regrow_its_past),
        TENSOR_TEST(a_thousand_scalars_and_lengths_compile_once),
        TENSOR_TEST(scalars_keep_every_bit),
        TENSOR_TEST(a_sum_of_a_thousand_arrays_fits),
        TENSOR_TEST(a_hundred_tanh_are_one_kernel),
        TENSOR_TEST(a_million_nodes_need_no_deep_stack),
        TENSOR_TEST(a_random_tensor_has_one_set_of_values),
        TENSOR_TEST(a_long_float32_sum_is_accurate),
        TENSOR_TEST(running_out_of_memory_loses_nothing),
        TENSOR_TEST(arrays_that_only_a_sum_holds_are_let_go),
        TENSOR_TEST(a_history_of_totals_lets_go_of_their_terms),
        TENSOR_TEST(sums_that_fit_no_kernel_together_store_no_vast_term),
        TENSOR_TEST(a_small_state_is_not_computed_from_the_start_at_each_step),
        TENSOR_TEST(a_running_total_and_its_path_are_cut_together),
        TENSOR_TEST(a_sum_of_sorts_does_not_wait_for_all_at_once),
        TENSOR_TEST(a_long_kernel_is_launched_in_pieces_on_a_gpu)};
    return RUN(tests);
}
