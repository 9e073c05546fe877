/* The elementary functions that CPUs inline, against the C library's in long double. */
#include "support/support.h"

#include "runtime/launch.h"
#include "runtime/source.h"

#include <cladist/math/rng.h>

#include <float.h>

enum {
    COUNT = 48 * 2500 /* a multiple of every width */
};

typedef struct function {
    const char *name;
    long double (*exact)(long double); /* NULL for pow */
    double bound;                      /* in units of the last place; none is above OpenCL's */
    bool in_every_width;
} function;

static const function functions[] = {
    {"sin", sinl, 3, false},     {"cos", cosl, 3, true},      {"tan", tanl, 5, false},
    {"exp", expl, 1.5, false},   {"exp2", exp2l, 1.5, false}, {"expm1", expm1l, 3, false},
    {"log", logl, 1.5, false},   {"log2", log2l, 3, false},   {"log10", log10l, 3, false},
    {"log1p", log1pl, 2, false}, {"tanh", tanhl, 4, false},   {"pow", NULL, 2, true},
};

static const int widths[] = {8, 1, 2, 3, 4, 16};

typedef struct trial {
    bool is_double;
    cld_kernel kernel;
    double *x, *y;
} trial;

static int width_count(const function *f) {
    return f->in_every_width ? (int)CLD_COUNT(widths) : 2;
}

static void compile(trial *t, const char *head) {
    const char *type = t->is_double ? "double" : "float";
    cld_text text;
    OK(cld_text_open(&text));
    fprintf(text.out,
            "%s#define CLD_GROUP 1\n#include \"runtime/elementary.cl\"\ntypedef %s real, %s1;\n"
            "#define RUN(n, call) for (int i = 0; i < %d; i += n) {"
            "    union { %s##n all; real at[n]; } a = {0}, b = {0};"
            "    for (int k = 0; k < n; k++) a.at[k] = x[i + k], b.at[k] = y[i + k];"
            "    a.all = call;"
            "    for (int k = 0; k < n; k++) x[i + k] = a.at[k]; }\n"
            "CLD_KERNEL apply(uint first, int which, global real *x, global real *y) {\n",
            head, type, type, COUNT, type);
    for (size_t f = 0; f < CLD_COUNT(functions); f++)
        for (int w = 0; w < width_count(&functions[f]); w++)
            fprintf(text.out, "if (which == %zu) RUN(%d, %s(a.all%s))\n", f * 8 + (size_t)w,
                    widths[w], functions[f].name, functions[f].exact ? "" : ", b.all");
    fputs("}\n", text.out);
    OK(cld_text_close(&text));
    OK(cld_kernel_create(&t->kernel, context, text.data, t->is_double, "apply", 1));
    free(text.data);
}

static cld_buffer *upload(const trial *t, const double *values) {
    static float narrow[COUNT];
    for (int i = 0; i < COUNT; i++)
        narrow[i] = (float)values[i];
    cld_buffer *buffer;
    OK(cld_buffer_create(&buffer, context, COUNT * (t->is_double ? 8L : 4L),
                         t->is_double ? (const void *)values : narrow));
    return buffer;
}

static double *apply(const trial *t, int32_t which) {
    static float narrow[COUNT];
    double *results = doubles(COUNT);
    cld_buffer *x = upload(t, t->x);
    cld_buffer *y = upload(t, t->y);
    cld_call call = cld_call_begin(&t->kernel);
    cld_call_value(&call, &which, sizeof which);
    cld_call_buffer(&call, x);
    cld_call_buffer(&call, y);
    OK(cld_call_launch(&call, 1));
    OK(cld_buffer_read(t->is_double ? (void *)results : narrow, x, 0, x->bytes));
    for (int i = 0; i < COUNT && !t->is_double; i++)
        results[i] = narrow[i];
    cld_buffer_release(x);
    cld_buffer_release(y);
    return results;
}

static double rounded(const trial *t, long double value) {
    return t->is_double ? (double)value : (float)value;
}

static double between(cld_rng *rng, double low, double high) {
    return low + (high - low) * cld_rng_uniform_f64(rng);
}

/* Neighbours are of different kinds, so that every vector mixes easy lanes with hard ones. */
static double draw_argument(const trial *t, cld_rng *rng) {
    const double range = t->is_double ? 1024 : 128;
    const double digits = t->is_double ? 53 : 24;
    const double sign = between(rng, -1, 1) < 0 ? -1 : 1;
    switch ((int)between(rng, 0, 8)) {
    case 0:
        return sign * exp2(between(rng, -range - digits, range));
    case 1:
        return sign * exp2(between(rng, -digits, digits));
    case 2:
        return between(rng, -range - digits, range + 1);
    case 3:
        return sign + between(rng, -1, 1) * exp2(between(rng, -digits, 0));
    case 4:
        return (double)(sign * floor(exp2(between(rng, 0, digits))) * acosl(0));
    case 5:
        return floor(between(rng, -40, 40)) / 2;
    default:
        return between(rng, -3, 3);
    }
}

/* First all pairs of special values. Half of the other exponents give a power within range. */
static void draw_arguments(trial *t) {
    const double whole = t->is_double ? 0x1p52 : 0x1p23;
    const double largest = t->is_double ? DBL_MAX : FLT_MAX;
    const double least = t->is_double ? DBL_TRUE_MIN : FLT_TRUE_MIN;
    const double special[] = {0,
                              0.5,
                              1,
                              2,
                              3,
                              10,
                              INFINITY,
                              NAN,
                              least,
                              largest,
                              whole,
                              whole - 0.5,
                              whole + 1,
                              2 * whole + 2,
                              log(largest),
                              log(least)};
    const int kinds = 2 * (int)CLD_COUNT(special);
    cld_rng rng = cld_rng_start(1, 0, 0, 0);
    for (int i = 0; i < COUNT; i++) {
        if (i < kinds * kinds) {
            t->x[i] = special[i % kinds / 2] * (i % 2 ? -1 : 1);
            t->y[i] = special[i / kinds / 2] * (i / kinds % 2 ? -1 : 1);
        } else {
            t->x[i] = draw_argument(t, &rng);
            t->y[i] = i % 2 ? draw_argument(t, &rng)
                            : between(&rng, log(least), log(largest)) / log(fabs(t->x[i]));
        }
        t->x[i] = rounded(t, t->x[i]);
        t->y[i] = rounded(t, t->y[i]);
    }
}

static double units_off(const trial *t, double got, long double exact) {
    const double nearest = rounded(t, exact);
    if (isnan(nearest) || isnan(got))
        return isnan(nearest) && isnan(got) ? 0 : INFINITY;
    if (!signbit(got) != !signbit(nearest))
        return INFINITY;
    if (isinf(nearest) || exact == 0)
        return got == nearest ? 0 : INFINITY;
    const int place = t->is_double ? (int)cld_max(ilogbl(exact), DBL_MIN_EXP - 1) - 52
                                   : (int)cld_max(ilogbl(exact), FLT_MIN_EXP - 1) - 23;
    return (double)ldexpl(fabsl(got - exact), -place);
}

static void check_function(const trial *t, int number) {
    const function *f = &functions[number];
    double *got = apply(t, 8 * number);
    double worst = 0;
    for (int i = 0; i < COUNT; i++) {
        const long double exact = f->exact ? f->exact(t->x[i]) : powl(t->x[i], t->y[i]);
        const double off = units_off(t, got[i], exact);
        const bool is_whole_power = f->exact == NULL && t->y[i] == floor(t->y[i]) &&
                                    exact == floorl(exact) && exact > 0 && exact < 0x1p24L;
        if (!(off <= (is_whole_power && t->x[i] == floor(t->x[i]) ? 0 : f->bound)))
            fail_msg("%s of %a (and %a) is %a, %g units off", f->name, t->x[i], t->y[i], got[i],
                     off);
        worst = fmax(worst, off);
    }
    print_message("%s: %.2f units\n", f->name, worst);
    for (int w = 1; w < width_count(f); w++) {
        double *other = apply(t, 8 * number + w);
        for (int i = 0; i < COUNT; i++)
            if (units_off(t, other[i], got[i]) != 0)
                fail_msg("%s of %a differs in %d lanes", f->name, t->x[i], widths[w]);
        free(other);
    }
    free(got);
}

static void check_all(bool is_double, const char *head) {
    if (context->device.info.is_gpu || (is_double && !context->device.info.has_float64))
        skip();
    trial t = {.is_double = is_double, .x = doubles(COUNT), .y = doubles(COUNT)};
    compile(&t, head);
    draw_arguments(&t);
    for (int f = 0; f < (int)CLD_COUNT(functions); f++)
        check_function(&t, f);
    cld_kernel_release(&t.kernel);
    free(t.x);
    free(t.y);
}

static void floats_are_accurate_in_every_width(void **state) {
    check_all(false, "");
}

static void doubles_are_accurate_in_every_width(void **state) {
    check_all(true, "");
}

static void both_are_accurate_without_fma(void **state) {
    check_all(false, "#define CLD_HAS_FMA 0\n");
    check_all(true, "#define CLD_HAS_FMA 0\n");
}

static void an_objective_may_mix_types_and_reuse_the_names(void **state) {
    cld_search *search = search_for(
        box(1, 1, 2),
        "cld_real objective(cld_candidate c, cld_env env) {\n"
        "    const cld_real log = pow(c->x[0], 2) + pow(2, c->x[0]) + pow((cld_real)2, 3);\n"
        "    const struct { float2 tan; } pair = {exp((float2)(0, 1))};\n"
        "    return log + pair.tan.y * cos((cld_real)0) + pow((float3)2, 3).z +\n"
        "           pown(c->x[0], -3) + pown((float2)-1, (int2)(2, 16777217)).y;\n"
        "}\n",
        8);
    OK(cld_search_step(search, 1));
    const snapshot taken = take_snapshot(search);
    for (int i = 0; i < taken.count; i++) {
        const double x = taken.candidates[i];
        NEAR(taken.values[i], x * x + exp2(x) + 16 + exp(1) + pow(x, -3) - 1, 1e-5);
    }
    free_snapshot(taken);
    cld_search_release(search);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(floats_are_accurate_in_every_width), TEST(doubles_are_accurate_in_every_width),
        TEST(both_are_accurate_without_fma), TEST(an_objective_may_mix_types_and_reuse_the_names)};
    return RUN(tests);
}
