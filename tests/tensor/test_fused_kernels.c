/* Every frame and kind of line of a fused kernel, against loops in plain C. */
#include "support/tensors.h"

#include <cladist/math/rng.h>

static int64_t modulo(int64_t x, int64_t n) {
    return (x % n + n) % n;
}

static cld_tensor *transposed(cld_tensor *x) {
    return MADE(cld_tensor_view, x, 2, LIST(x->shape[1], x->shape[0]),
                LIST(x->strides[1], x->strides[0]), x->offset);
}

static void layouts_mix_in_one_kernel(void **state) {
    for (int64_t n = 1; n <= 19; n += 9) {
        cld_tensor *x = OP2(MULTIPLY, samples(CLD_FLOAT32, 1, 2, LIST(n, n)), WHOLE(2));
        cld_tensor *row = samples(CLD_INT8, 2, 1, LIST(n));
        cld_tensor *reversed = MADE(cld_tensor_view, row, 1, LIST(n), LIST(-1), n - 1);
        const uint64_t before = current_stats().launches;
        const double *got = elements(OP2(ADD, OP2(SUBTRACT, x, transposed(x)), reversed));
        assert_int_equal(current_stats().launches - before, 1);
        for (int64_t i = 0; i < n; i++)
            for (int64_t j = 0; j < n; j++)
                SAME(got[i * n + j],
                     2 * sample(1, i * n + j) - 2 * sample(1, j * n + i) + sample(2, n - 1 - j));
    }
}

static double bordered(int64_t i, int64_t j, cld_border border) {
    if (border == CLD_BORDER_PERIODIC)
        return sample(3, modulo(i, 5) * 21 + modulo(j, 21));
    if (border == CLD_BORDER_CONSTANT && (i < 0 || i >= 5 || j < 0 || j >= 21))
        return -1;
    return sample(3, cld_clamp(i, 0, 4) * 21 + cld_clamp(j, 0, 20));
}

static void windows_show_each_border(void **state) {
    cld_tensor *x = samples(CLD_INT16, 3, 2, LIST(5, 21));
    const int64_t starts[][2] = {{-2, -3}, {1, 20}, {-13, 1000}};
    for (size_t k = 0; k < CLD_COUNT(starts); k++) {
        cld_tensor *windows[3];
        for (cld_border border = 0; border < 3; border++)
            windows[border] = MADE(cld_tensor_window, x, starts[k], LIST(9, 30), border, WHOLE(-1));
        OK(cld_tensor_evaluate(3, windows));
        for (cld_border border = 0; border < 3; border++) {
            const double *got = elements(windows[border]);
            for (int64_t i = 0; i < 270; i++)
                SAME(got[i], bordered(i / 30 + starts[k][0], i % 30 + starts[k][1], border));
        }
    }
}

static void a_reshape_cuts_across_a_shift_and_a_gather_clamps(void **state) {
    cld_tensor *shifted = rolled(samples(CLD_INT32, 4, 2, LIST(6, 10)), 1, -3);
    cld_tensor *recut = MADE(cld_tensor_view, shifted, 2, LIST(4, 7), LIST(15, 2), 1);
    cld_tensor *positions = OP2(SUBTRACT, MADE(cld_tensor_iota, context, 1, LIST(32)), WHOLE(2));
    const double *got = elements(MADE(cld_tensor_gather, recut, positions));
    for (int64_t i = 0; i < 32; i++) {
        const int64_t inner = cld_clamp(i - 2, 0, 27);
        const int64_t at = 1 + inner / 7 * 15 + inner % 7 * 2;
        SAME(got[i], sample(4, modulo(at / 10 - 1, 6) * 10 + modulo(at % 10 + 3, 10)));
    }
}

static void expect_folds(const int64_t *shape, unsigned axes) {
    cld_tensor *x = OP2(SUBTRACT, samples(CLD_FLOAT32, 5, 3, shape), WHOLE(20));
    cld_tensor *results[] = {
        x, MADE(cld_tensor_fold, CLD_REDUCE_SUM, x, axes),
        MADE(cld_tensor_fold, CLD_REDUCE_MAX, MADE(cld_tensor_cast, x, CLD_INT8), axes),
        MADE(cld_tensor_fold, CLD_REDUCE_MIN, OP1(NEGATIVE, x), axes)};
    const uint64_t before = current_stats().launches;
    OK(cld_tensor_evaluate(4, results));
    assert_in_range(current_stats().launches - before, 1, 2);

    const int64_t count = results[1]->count;
    double *sums = doubles(count);
    double *peaks = doubles(count);
    const double *got = elements(x);
    for (int64_t i = 0; i < x->count; i++) {
        int64_t to = 0;
        for (int axis = 0; axis < 3; axis++)
            if (!(axes >> axis & 1))
                to = to * shape[axis] + i / x->strides[axis] % shape[axis];
        SAME(got[i], sample(5, i) - 20);
        sums[to] += got[i];
        peaks[to] = fmax(peaks[to], sample(5, i));
    }
    for (int k = 1; k < 4; k++) {
        got = elements(results[k]);
        for (int64_t i = 0; i < count; i++)
            SAME(got[i], k == 1 ? sums[i] : k == 2 ? peaks[i] - 20 : 20 - peaks[i]);
    }
    free(sums);
    free(peaks);
    end_scope();
}

static void folds_take_any_axes_and_share_a_kernel(void **state) {
    for (unsigned axes = 1; axes < 8; axes++)
        expect_folds(LIST(5, 6, 13), axes);
    expect_folds(LIST(40, 1, 2), 4);
    expect_folds(LIST(1, 1, 1), 7);
}

static void long_folds_are_split_and_joined(void **state) {
    expect_folds(LIST(3, 5, 2203), 7);
    expect_folds(LIST(300, 2, 7), 1);
}

static void writes_go_through_strided_views(void **state) {
    cld_tensor *x = samples(CLD_INT64, 6, 2, LIST(4, 23));
    cld_tensor *ahead = MADE(cld_tensor_view, x, 2, LIST(2, 19), LIST(46, 1), 3);
    cld_tensor *behind = MADE(cld_tensor_view, x, 2, LIST(2, 19), LIST(46, 1), 1);
    OK(cld_tensor_assign(ahead, behind));
    OK(cld_tensor_fill(MADE(cld_tensor_view, x, 1, LIST(4), LIST(-23), 91), -5));
    const double *got = elements(x);
    for (int64_t i = 0; i < 92; i++)
        SAME(got[i], i % 23 == 22 ? -5 : sample(6, i / 23 % 2 == 0 && i % 23 >= 3 ? i - 2 : i));
}

static void draws_are_philox_on_the_host(void **state) {
    cld_generator *generator;
    OK(cld_generator_create(&generator, context, 77));
    cld_tensor *draws[] = {MADE(cld_tensor_uniform, generator, CLD_FLOAT32, 1, LIST(21)),
                           MADE(cld_tensor_uniform, generator, CLD_FLOAT64, 1, LIST(21)),
                           MADE(cld_tensor_normal, generator, CLD_FLOAT32, 1, LIST(21)),
                           MADE(cld_tensor_normal, generator, CLD_FLOAT64, 1, LIST(21))};
    cld_generator_release(generator);
    OK(cld_tensor_evaluate(4, draws));
    for (uint32_t draw = 0; draw < 4; draw++) {
        const double *got = elements(draws[draw]);
        for (uint32_t i = 0; i < 21; i++) {
            cld_rng rng = cld_rng_start(77, i / (draw % 2 ? 2 : 4), 0, draw);
            const cld_philox_block block = cld_rng_block(&rng, 0);
            const double first = cld_rng_uniform_f64(&rng);
            const double second = cld_rng_uniform_f64(&rng);
            const double size = draw == 3 ? first : (block.word[i & 2] | 1) * 0x1p-32;
            const double angle =
                2 * M_PI * (draw == 3 ? second : cld_unit_f32(block.word[i % 4 | 1]));
            if (draw < 2)
                SAME(got[i], draw == 0 ? cld_unit_f32(block.word[i % 4]) : i % 2 ? second : first);
            else
                NEAR(got[i], sqrt(-2 * log(size)) * (i % 2 ? sin(angle) : cos(angle)),
                     draw == 2 ? 3e-6 : 1e-14);
        }
    }
}

static void a_function_takes_operands_tables_and_a_stream(void **state) {
    const cld_function_spec spec = {
        .size = sizeof spec,
        .source = "long pick(int i, float scale, global const short *table, cld_rng *rng) {\n"
                  "    return (long)(table[i] * scale) + cld_rng_u32(rng);\n}",
        .name = "pick",
        .result = CLD_INT64,
        .operand_count = 2,
        .table_count = 1,
        .types = {CLD_INT32, CLD_FLOAT32, CLD_INT16},
        .is_random = true};
    cld_function *function;
    cld_generator *generator;
    OK(cld_function_create(&function, context, &spec));
    OK(cld_generator_create(&generator, context, 5));
    cld_tensor *arguments[] = {samples(CLD_UINT8, 7, 1, LIST(11)), REAL(3),
                               OP2(ADD, samples(CLD_INT16, 8, 1, LIST(17)), WHOLE(1))};
    cld_tensor *picked = MADE(cld_tensor_map, function, 3, arguments, generator);
    cld_function_release(function);
    cld_generator_release(generator);
    const double *got = elements(OP1(NEGATIVE, picked));
    for (uint32_t i = 0; i < 11; i++) {
        cld_rng rng = cld_rng_start(5, i, 0, 0);
        SAME(got[i], -(3 * (sample(8, (int64_t)sample(7, i)) + 1) + cld_rng_u32(&rng)));
    }
}

static void indices_past_32_bits_work(void **state) {
    const int64_t side = INT64_C(1) << 20;
    cld_tensor *all = rolled(MADE(cld_tensor_iota, context, 2, LIST(side, side)), 1, 2);
    const double *got = elements(MADE(cld_tensor_view, all, 1, LIST(11), LIST(1), 0));
    for (int64_t j = 0; j < 11; j++)
        SAME(got[j], (double)((side - 1) * side + modulo(j - 2, side)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TENSOR_TEST(layouts_mix_in_one_kernel),
        TENSOR_TEST(windows_show_each_border),
        TENSOR_TEST(a_reshape_cuts_across_a_shift_and_a_gather_clamps),
        TENSOR_TEST(folds_take_any_axes_and_share_a_kernel),
        TENSOR_TEST(long_folds_are_split_and_joined),
        TENSOR_TEST(writes_go_through_strided_views),
        TENSOR_TEST(draws_are_philox_on_the_host),
        TENSOR_TEST(a_function_takes_operands_tables_and_a_stream),
        TENSOR_TEST(indices_past_32_bits_work)};
    return RUN(tests);
}
