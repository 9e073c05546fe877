/* A replay must do what calling the step would. */
#include "support/tensors.h"

typedef struct world {
    cld_generator *generator;
    cld_tensor *clock, *indices;
    cld_tensor *leaked;
    int calls;
} world;

/* Ends a step's scope with these as its outputs. */
static cld_status give(cld_tensor **outputs, cld_tensor *first, cld_tensor *second) {
    outputs[0] = cld_tensor_retain(first);
    outputs[1] = cld_tensor_retain(second);
    return cld_scope_end(NULL, &scope, NULL);
}

static cld_tensor *owned(cld_tensor *tensor) {
    cld_tensor *result = NULL;
    carry(&result, tensor);
    return result;
}

/* Draws twice, stores a stencil, writes a border, and counts in a tensor that is no input. */
static cld_status noisy_step(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    world *w = user;
    cld_tensor *u = inputs[0];
    cld_tensor *noise = MADE(cld_tensor_normal, w->generator, u->dtype, 2, u->shape);
    cld_tensor *flux = OP2(ADD, OP2(SUBTRACT, rolled(u, 1, 0), u), noise);
    cld_tensor *rate = OP2(MULTIPLY, inputs[2], REAL(0.5));
    cld_tensor *next = OP2(ADD, u, OP2(MULTIPLY, rate, OP2(SUBTRACT, flux, rolled(flux, -1, 0))));
    OK(cld_tensor_assign(MADE(cld_tensor_view, next, 1, LIST(9), LIST(1), 0),
                         MADE(cld_tensor_uniform, w->generator, u->dtype, 1, LIST(9))));
    OK(cld_tensor_update(w->clock, CLD_OP_ADD, inputs[2]));
    w->calls++;
    return give(outputs, next, OP2(ADD, inputs[1], MADE(cld_tensor_fold, CLD_REDUCE_MAX, next, 3)));
}

static void a_replay_equals_a_call(void **state) {
    world worlds[2] = {0};
    cld_tensor *states[2][3];
    for (int i = 0; i < 2; i++) {
        OK(cld_generator_create(&worlds[i].generator, context, 3));
        OK(cld_tensor_create(&worlds[i].clock, context, widest_float(), 0, NULL, NULL));
        states[i][0] = owned(samples(CLD_FLOAT32, 1, 2, LIST(6, 9)));
        states[i][1] = owned(samples(CLD_FLOAT32, 2, 2, LIST(1, 1)));
        states[i][2] = owned(REAL(9));
    }
    cld_capture *capture;
    const uint64_t launches = current_stats().launches;
    OK(cld_capture_create(&capture, context, noisy_step, &worlds[0], 3, states[0], 5));
    assert_int_equal(cld_capture_output_count(capture), 2);
    assert_int_equal(current_stats().launches, launches);
    SAME(elements(worlds[0].clock)[0], 0);

    for (int turn = 1; turn <= 4; turn++) {
        for (int i = 0; i < 2; i++)
            carry(&states[i][2], REAL(0.125 * turn));
        OK(cld_capture_repeat(states[0], capture, 2));
        for (int twice = 0; twice < 2; twice++) {
            cld_tensor *outputs[2];
            OK(noisy_step(outputs, states[1], &worlds[1]));
            OK(cld_tensor_evaluate(2, outputs));
            for (int k = 0; k < 2; k++) {
                cld_tensor_release(states[1][k]);
                states[1][k] = outputs[k];
            }
        }
    }
    assert_int_equal(worlds[0].calls, 1);
    SAME(elements(worlds[0].clock)[0], 2.5);
    for (int k = 0; k < 2; k++) {
        double called[54];
        const size_t size = (size_t)states[1][k]->count * sizeof *called;
        memcpy(called, elements(states[1][k]), size);
        assert_memory_equal(elements(states[0][k]), called, size);
    }
    for (int i = 0; i < 2; i++) {
        cld_generator_release(worlds[i].generator);
        cld_tensor_release(worlds[i].clock);
        for (int k = 0; k < 3; k++)
            cld_tensor_release(states[i][k]);
    }
    cld_capture_release(capture);
}

static cld_status mark_corner(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    cld_tensor *corner = MADE(cld_tensor_view, inputs[0], 0, NULL, NULL, 0);
    OK(cld_tensor_update(corner, CLD_OP_ADD, inputs[1]));
    return give(outputs, NULL, NULL);
}

static void writes_reach_the_inputs_and_no_earlier_expression(void **state) {
    cld_tensor *x = owned(samples(CLD_UINT8, 1, 2, LIST(300, 300)));
    cld_tensor *inputs[] = {x, owned(WHOLE(2))};
    cld_capture *capture;
    OK(cld_capture_create(&capture, context, mark_corner, NULL, 2, inputs, 2));
    cld_tensor *before = MADE(cld_tensor_copy, x);
    OK(cld_capture_replay(NULL, capture, inputs));
    const uint64_t allocations = current_stats().allocations;
    OK(cld_capture_repeat(inputs, capture, 3));
    assert_int_equal(current_stats().allocations, allocations);
    SAME(elements(before)[0], sample(1, 0));

    cld_tensor *backwards = MADE(cld_tensor_view, x, 2, x->shape, LIST(-300, -1), x->count - 1);
    OK(cld_capture_replay(NULL, capture, (cld_tensor *[]){backwards, WHOLE(7)}));
    FAILS(cld_capture_replay(NULL, capture, (cld_tensor *[]){x, WHOLE(256)}), CLD_ERROR_OVERFLOW,
          "256 does not fit uint8");
    FAILS(cld_capture_replay(NULL, capture, (cld_tensor *[]){x, REAL(1)}), CLD_ERROR_MISMATCH,
          "input 1 is a float64 number");
    FAILS(cld_capture_replay(NULL, capture,
                             (cld_tensor *[]){samples(CLD_UINT8, 1, 1, LIST(3)), inputs[1]}),
          CLD_ERROR_MISMATCH, "(3,), but was captured as a uint8 tensor of shape (300, 300)");
    const double *got = elements(x);
    for (int64_t i = 0; i < x->count; i++)
        SAME(got[i], sample(1, i) + (i == 0 ? 8 : i == x->count - 1 ? 7 : 0));
    cld_capture_release(capture);
    cld_tensor_release(inputs[0]);
    cld_tensor_release(inputs[1]);
}

static cld_status peek(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    world *w = user;
    double value;
    w->leaked = owned(OP1(NEGATIVE, inputs[0]));
    OK(cld_tensor_zero(w->clock));
    return cld_tensor_get(&value, w->leaked, LIST(0));
}

static void reading_during_a_capture_is_an_error_and_changes_nothing(void **state) {
    world w = {.clock = owned(samples(widest_float(), 4, 1, LIST(2)))};
    cld_capture *capture;
    cld_tensor *unused;
    FAILS(cld_capture_create(&capture, context, peek, &w, 1, &w.clock, 0), CLD_ERROR_STATE,
          "while a step is captured");
    assert_null(capture);
    FAILS(cld_tensor_unary(&unused, CLD_OP_ABS, w.leaked), CLD_ERROR_STATE, "has no value");
    SAME(elements(w.clock)[1], sample(4, 1));
    cld_tensor_release(w.leaked);
    cld_tensor_release(w.clock);
}

static cld_status look_up(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    world *w = user;
    OK(cld_tensor_check_indices(w->indices, inputs[0]->count, 0));
    OK(cld_tensor_fill(MADE(cld_tensor_view, inputs[0], 0, NULL, NULL, 3), -1));
    return give(outputs, MADE(cld_tensor_gather, inputs[0], w->indices), NULL);
}

static void each_replay_checks_its_indices(void **state) {
    world w = {0};
    OK(cld_tensor_create(&w.indices, context, CLD_INT32, 1, LIST(2), (const int32_t[]){1, 40}));
    cld_tensor *x = owned(samples(CLD_INT32, 5, 1, LIST(10)));
    cld_capture *capture;
    cld_tensor *taken;
    OK(cld_capture_create(&capture, context, look_up, &w, 1, &x, 2));
    FAILS(cld_capture_replay(&taken, capture, &x), CLD_ERROR_INDEX, "index 40 is out of range");
    assert_null(taken);
    SAME(elements(x)[3], sample(5, 3));
    OK(cld_tensor_set(w.indices, LIST(1), &(int32_t){3}));
    OK(cld_capture_replay(&taken, capture, &x));
    SAME(elements(taken)[0], sample(5, 1));
    SAME(elements(taken)[1], -1);
    cld_tensor_release(taken);
    cld_tensor_release(x);
    cld_tensor_release(w.indices);
    cld_capture_release(capture);
}

static cld_status compare_with(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    return give(outputs, OP2(LESS, inputs[0], OP2(MULTIPLY, inputs[2], WHOLE(-300))),
                OP2(GREATER, inputs[1], inputs[2]));
}

static void a_number_need_not_fit_what_it_is_compared_with(void **state) {
    cld_tensor *inputs[] = {
        owned(MADE(cld_tensor_full, context, CLD_UINT8, 0, NULL, &(const uint8_t){200})),
        owned(MADE(cld_tensor_full, context, CLD_UINT64, 0, NULL, &(const uint64_t){7})),
        owned(WHOLE(-1))};
    cld_capture *capture;
    cld_tensor *outputs[2];
    OK(cld_capture_create(&capture, context, compare_with, NULL, 3, inputs, 2));
    OK(cld_capture_replay(outputs, capture, inputs));
    for (int i = 0; i < 2; i++) {
        SAME(elements(outputs[i])[0], true);
        cld_tensor_release(outputs[i]);
    }
    for (int i = 0; i < 3; i++)
        cld_tensor_release(inputs[i]);
    cld_capture_release(capture);
}

static cld_status tick(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    return give(outputs, OP2(ADD, inputs[0], inputs[1]), OP2(ADD, inputs[1], REAL(0.5)));
}

/* Without doubles, a computed number is a float32 where the captured one was a float64. */
static void a_number_can_be_fed_back_without_doubles(void **state) {
    context->device.info.has_float64 = false;
    cld_tensor *inputs[] = {
        owned(MADE(cld_tensor_full, context, CLD_FLOAT32, 0, NULL, &(const float){0})),
        owned(REAL(1))};
    cld_capture *capture;
    OK(cld_capture_create(&capture, context, tick, NULL, 2, inputs, 2));
    OK(cld_capture_repeat(inputs, capture, 3));
    SAME(elements(inputs[0])[0], 1 + 1.5 + 2);
    SAME(elements(inputs[1])[0], 2.5);
    for (int i = 0; i < 2; i++)
        cld_tensor_release(inputs[i]);
    cld_capture_release(capture);
}

static cld_status many_steps(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    cld_tensor *u = cld_tensor_retain(inputs[0]);
    for (int step = 0; step < 1000; step++)
        carry(&u, OP2(SUBTRACT, OP2(ADD, rolled(u, 0, 1), u), u));
    outputs[0] = u;
    return CLD_OK;
}

static void a_long_capture_reuses_its_buffers(void **state) {
    cld_tensor *u = owned(samples(CLD_INT32, 6, 2, LIST(1, 1001)));
    cld_capture *capture;
    OK(cld_capture_create(&capture, context, many_steps, NULL, 1, &u, 1));
    const uint64_t allocations = current_stats().allocations;
    OK(cld_capture_repeat(&u, capture, 2));
    assert_true(current_stats().allocations - allocations <= 2);
    SAME(elements(u)[0], sample(6, 2));
    cld_capture_release(capture);
    cld_tensor_release(u);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TENSOR_TEST(a_replay_equals_a_call),
        TENSOR_TEST(writes_reach_the_inputs_and_no_earlier_expression),
        TENSOR_TEST(reading_during_a_capture_is_an_error_and_changes_nothing),
        TENSOR_TEST(each_replay_checks_its_indices),
        TENSOR_TEST(a_number_need_not_fit_what_it_is_compared_with),
        TENSOR_TEST(a_number_can_be_fed_back_without_doubles),
        TENSOR_TEST(a_long_capture_reuses_its_buffers)};
    return RUN(tests);
}
