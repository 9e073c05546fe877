/* cld_quick_sin and cld_quick_cos, against the C library's long doubles. */
#include "support/support.h"

#include <float.h>

enum {
    COUNT = 20000
};

static const char source[] =
    "cld_real objective(cld_candidate c, cld_env env) {\n"
    "    bool is_far = false;\n"
    "    const cld_real y = c->x[1] > 0 ? cld_quick_cos(c->x[0], &is_far)\n"
    "                                   : cld_quick_sin(c->x[0], &is_far);\n"
    "    return is_far ? 7 : y;\n"
    "}\n";

/* Every order of magnitude, and the neighbours of the zeros, where a reduction loses most. */
static double argument(int64_t i, double far) {
    const double spread = fmod((double)i * 0.6180339887498949, 1);
    const double size = i % 3 == 0
                            ? far * exp2(1 - 60 * spread)
                            : (i % 3 == 1 ? spread * 50 : floor(pow(far, spread) / 2) * M_PI_2);
    return i < 2 ? 0 : (i % 5 == 0 ? -size : size);
}

static void expect_within_two_ulp(cld_dtype dtype, double far, int digits) {
    cld_space *space = box(2, -4 * far, 4 * far);
    cld_objective *objective;
    double *candidates = doubles(INT64_C(2) * COUNT);
    double *values = doubles(COUNT);
    for (int64_t i = 0; i < COUNT; i++) {
        candidates[2 * i] = dtype == CLD_FLOAT32 ? (float)argument(i, far) : argument(i, far);
        candidates[2 * i + 1] = (double)(i % 2);
    }
    OK(cld_objective_create(&objective, context, space, dtype, source));
    OK(cld_objective_evaluate(values, NULL, objective, candidates, COUNT, 0));
    for (int64_t i = 0; i < COUNT; i++) {
        const long double x = candidates[2 * i];
        const long double exact = fabsl(x) > far ? 7 : (i % 2 ? cosl(x) : sinl(x));
        const double ulp = x == 0 ? 0 : ldexp(1, ilogbl(exact) + 1 - digits);
        NEAR((double)(values[i] - exact), 0, 2 * ulp);
    }
    free(candidates);
    free(values);
    cld_objective_release(objective);
    cld_space_release(space);
}

static void they_are_accurate_or_say_that_they_are_far(void **state) {
    expect_within_two_ulp(CLD_FLOAT32, 0x1p17, FLT_MANT_DIG);
    if (context->device.info.has_float64)
        expect_within_two_ulp(CLD_FLOAT64, 0x1p40, DBL_MANT_DIG);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(they_are_accurate_or_say_that_they_are_far)};
    return RUN(tests);
}
