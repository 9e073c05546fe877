#include "support/arrays.h"

/* The names of every formula here. `x` starts as 0..5 in two rows, and `y` has no value. */
static cld_tensor *x;
static cld_tensor *y;
static cld_generator *rng;

static int bind_names(void **state) {
    x = cld_tensor_retain(counting(DIMS(2, 3)));
    y = NULL;
    return (int)cld_generator_create(&rng, context, 1);
}

static int release_names(void **state) {
    cld_tensor_release(x);
    cld_tensor_release(y);
    cld_generator_release(rng);
    return end_tensor_test(state);
}

static cld_status compute(const char *formulas) {
    const cld_binding names[] = {{"y", &y, NULL}, {"x", &x, NULL}, {"rng", NULL, rng}};
    return cld_tensor_compute(formulas, 3, names);
}

static cld_tensor *value_of(const char *formulas) {
    OK(compute(formulas));
    return MADE(cld_tensor_copy, y);
}

static void operators_bind_as_in_python(void **state) {
    static const struct {
        const char *formulas;
        double value;
    } cases[] = {
        {"y = 1 + 2 * 3 - 4 / 8", 6.5},
        {"y = 10 - 3 - 2", 5},
        {"y = -2 ** 2", -4},
        {"y = 2 ** 3 ** 2", 512},
        {"y = 2 ** -1 * 8", 4},
        {"y = -7 // 2 * 10 + -7 % 4", -39},
        {"y = 1 << 2 + 1 >> 1", 4},
        {"y = 8 | 7 ^ 6 & ~3", 11},
        {"y = 3 & 1 == 1", 1},
        {"y = (1 <= 1) & (2 > 1) & (1 != 2) & (2 >= 2) & (1 < 2)", 1},
        {"y = +0x1e + .5 + 2. + 25E-2", 32.75},
        {"y = floor_divide(100 * pi, 1) + maximum(-inf, y=1,)", 315},
        {"\n t = 2;; # a comment; t = 3\r\n u = t; t **= 3; y = (t # more\n - u)\n", 6},
    };
    cld_tensor *values[CLD_COUNT(cases)];
    for (size_t i = 0; i < CLD_COUNT(cases); i++)
        values[i] = value_of(cases[i].formulas);
    OK(cld_tensor_evaluate(CLD_COUNT(cases), values));
    for (size_t i = 0; i < CLD_COUNT(cases); i++) {
        const double *got = elements(values[i]);
        if (got[0] != cases[i].value)
            fail_msg("%s gives %g", cases[i].formulas, got[0]);
    }
}

static void functions_reach_the_library(void **state) {
    cld_tensor *made[] = {
        value_of("y = roll(x, -1, axis=1)"),
        value_of("n = 1; y = shift(x, n, -1) + 10 * shift(x, 1, 0, 7)"),
        value_of("y = shift(x, 2, 1, 'edge') + 10 * shift(x, 1, 0, border=\"periodic\")"),
        value_of("y = where(x > 1, clip(x, 3, 4), float32(x))"),
    };
    OK(cld_tensor_evaluate(3, made));
    HOLDS(made[0], CLD_INT32, DIMS(2, 3), ITEMS(1, 2, 0, 4, 5, 3));
    HOLDS(made[1], CLD_INT32, DIMS(2, 3), ITEMS(70, 70, 71, 0, 13, 24));
    HOLDS(made[2], CLD_INT32, DIMS(2, 3), ITEMS(30, 40, 50, 3, 13, 23));
    assert_true(cld_dtype_is_float(made[3]->dtype));
    HOLDS(value_of("y = sum(x, 0) * max(x)"), CLD_INT64, DIMS(3), ITEMS(15, 25, 35));
    assert_int_equal(value_of("y = mean(x, 1) @ x")->count, 3);

    for (cld_op op = 0; cld_op_name(op) != NULL; op++) {
        char formula[64];
        snprintf(formula, sizeof formula, "y = %s(%.*s)", cld_op_name(op), 2 * cld_op_arity(op),
                 "x,x,x,");
        OK(compute(formula));
    }
}

static void draws_take_the_shape_and_type_of_a_tensor(void **state) {
    cld_generator *twin;
    OK(cld_generator_create(&twin, context, 1));
    cld_tensor *made[] = {
        value_of("x = float32(x); y = uniform(rng, x)"),
        value_of("y = normal(rng, like=x)"),
        MADE(cld_tensor_uniform, twin, CLD_FLOAT32, DIMS(2, 3)),
        MADE(cld_tensor_normal, twin, CLD_FLOAT32, DIMS(2, 3)),
    };
    cld_generator_release(twin);
    OK(cld_tensor_evaluate(4, made));
    for (int i = 0; i < 2; i++) {
        double wanted[6];
        memcpy(wanted, elements(made[i + 2]), sizeof wanted);
        HOLDS(made[i], CLD_FLOAT32, DIMS(2, 3), 6, wanted);
    }
}

static void updates_write_in_place_and_outlive_a_failure(void **state) {
    cld_tensor *first = x;
    OK(compute("y = x; x += 1; x = x * 2"));
    assert_ptr_equal(y, first);
    cld_tensor *second = x;
    FAILS(compute("y -= 3; x = y; y = 1; z"), CLD_ERROR_ARGUMENT, "expected '='");
    assert_ptr_equal(x, second);
    assert_ptr_equal(y, first);
    OK(cld_tensor_evaluate(2, (cld_tensor *[]){x, y}));
    HOLDS(x, CLD_INT32, DIMS(2, 3), ITEMS(2, 4, 6, 8, 10, 12));
    HOLDS(y, CLD_INT32, DIMS(2, 3), ITEMS(-2, -1, 0, 1, 2, 3));
}

static cld_status turn(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    outputs[0] = cld_tensor_retain(inputs[0]);
    cld_tensor *gain = inputs[1];
    const cld_binding names[] = {{"u", &outputs[0], NULL}, {"gain", &gain, NULL}};
    FAILS(cld_tensor_compute("u = roll(u, gain, 0)", 2, names), CLD_ERROR_STATE, "no literal");
    return cld_tensor_compute("u = roll(u, -1, -1) + 2 * gain", 2, names);
}

static void a_capture_holds_formulas(void **state) {
    cld_tensor *inputs[] = {x, WHOLE(1)};
    cld_capture *capture;
    OK(cld_capture_create(&capture, context, turn, NULL, 2, inputs, 1));
    inputs[1] = WHOLE(5);
    OK(cld_capture_repeat(inputs, capture, 4));
    x = inputs[0];
    cld_capture_release(capture);
    HOLDS(x, CLD_INT32, DIMS(2, 3), ITEMS(41, 42, 40, 44, 45, 43));
}

static void failures_name_the_place_and_the_cause(void **state) {
    static const struct {
        const char *formulas;
        cld_status status;
        const char *message;
    } cases[] = {
        {"y = x +\n1", CLD_ERROR_ARGUMENT, "line 1, column 8: expected a value, and the line ends"},
        {"\ny = (x\n + z)", CLD_ERROR_ARGUMENT, "line 3, column 4: 'z' has no value"},
        {"y += 1", CLD_ERROR_ARGUMENT, "column 1: 'y' has no value"},
        {"y = (x", CLD_ERROR_ARGUMENT, "column 7: expected ')'"},
        {"y = x)", CLD_ERROR_ARGUMENT, "column 6: expected an operator"},
        {"y == x", CLD_ERROR_ARGUMENT, "column 3: expected '=', not '=='"},
        {"2 = x", CLD_ERROR_ARGUMENT, "column 1: expected a name"},
        {"y = x[0]", CLD_ERROR_ARGUMENT, "column 6: '[' has no meaning"},
        {"y = \xcf\x80", CLD_ERROR_ARGUMENT, "column 5: the byte 0xcf"},
        {"y = 1e", CLD_ERROR_ARGUMENT, "column 5: the number is malformed"},
        {"y = 9223372036854775808", CLD_ERROR_OVERFLOW, "column 5: the integer does not fit"},
        {"y = x + 5000000000", CLD_ERROR_OVERFLOW, "column 7: "},
        {"y = 0 < x < 2", CLD_ERROR_ARGUMENT, "column 11: comparisons do not chain"},
        {"y = x * sum(x, 1)", CLD_ERROR_ARGUMENT, "(2,)"},
        {"x /= 2", CLD_ERROR_TYPE, "column 3: "},
        {"y = sine(x)", CLD_ERROR_ARGUMENT, "column 5: there is no function 'sine'"},
        {"y = sin(x, x)", CLD_ERROR_ARGUMENT, "column 12: sin takes at most 1 argument"},
        {"y = roll(x, 1)", CLD_ERROR_ARGUMENT, "column 5: roll lacks its argument 'axis'"},
        {"y = sum(x, dim=0)", CLD_ERROR_ARGUMENT, "column 12: sum has no parameter 'dim'"},
        {"y = sum(x, x=x)", CLD_ERROR_ARGUMENT, "'x' is given twice"},
        {"y = roll(x, 0.5, 0)", CLD_ERROR_TYPE, "the amount must be an integer"},
        {"y = sum(x, 4294967296)", CLD_ERROR_INDEX, "axis"},
        {"y = shift(x, 1, 0, 'wrap')", CLD_ERROR_ARGUMENT, "not 'wrap'"},
        {"y = shift(x, 1, 0, 'edge", CLD_ERROR_ARGUMENT, "column 20: the quote is not closed"},
        {"y = normal(x, x)", CLD_ERROR_ARGUMENT, "column 12: expected the name of a generator"},
        {"y = rng", CLD_ERROR_ARGUMENT, "'rng' is a generator"},
        {"rng = x", CLD_ERROR_ARGUMENT, "cannot be assigned"},
    };
    for (size_t i = 0; i < CLD_COUNT(cases); i++)
        FAILS(compute(cases[i].formulas), cases[i].status, cases[i].message);
    assert_null(y);

    static char deep[100000] = "y = ";
    for (const char *opener = "(-"; *opener != '\0'; opener++) {
        memset(deep + 4, *opener, sizeof deep - 5);
        FAILS(compute(deep), CLD_ERROR_LIMIT, "nests more than 100 deep");
    }
    const cld_binding names[] = {{"y", &y, NULL}, {"y", &x, NULL}, {"z", NULL, NULL}};
    FAILS(cld_tensor_compute("y = 1", 1, names), CLD_ERROR_ARGUMENT, "no binding holds a tensor");
    FAILS(cld_tensor_compute("y = 1", 2, names), CLD_ERROR_ARGUMENT, "'y' is bound twice");
    FAILS(cld_tensor_compute("y = 1", 2, names + 1), CLD_ERROR_ARGUMENT, "binding 1");
}

static void every_prefix_ends_cleanly(void **state) {
    char text[] = "t = shift(-x, 1, axis=0, border='edge') ** 2 # c\nt <<= (0x1 +\n 1)\n"
                  "y = normal(rng, t * 1.5e0) >= sum(t, -1,) @ x";
    OK(compute(text));
    for (size_t length = strlen(text); length-- > 0;) {
        text[length] = '\0';
        char *exact = strdup(text);
        if (compute(exact) != CLD_OK)
            assert_memory_equal(cld_last_error(), "line ", 5);
        free(exact);
    }
}

#define NAMED_TEST(function) cmocka_unit_test_setup_teardown(function, bind_names, release_names)

int main(void) {
    const struct CMUnitTest tests[] = {
        NAMED_TEST(operators_bind_as_in_python),
        NAMED_TEST(functions_reach_the_library),
        NAMED_TEST(draws_take_the_shape_and_type_of_a_tensor),
        NAMED_TEST(updates_write_in_place_and_outlive_a_failure),
        NAMED_TEST(a_capture_holds_formulas),
        NAMED_TEST(failures_name_the_place_and_the_cause),
        NAMED_TEST(every_prefix_ends_cleanly),
    };
    return RUN(tests);
}
