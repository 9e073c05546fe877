#include "support/mixed.h"

cld_space *mixed_space(void) {
    cld_space *space;
    OK(cld_space_create(&space));
    OK(cld_space_add_bool(space, "flag", 19));
    OK(cld_space_add_real(space, "x", 5, -2, 3));
    OK(cld_space_set_bounds(space, "x", 1, 0.1, 0.7));
    OK(cld_space_set_bounds(space, "x", 4, 2, 2));
    OK(cld_space_add_permutation(space, "order", 6, NULL));
    OK(cld_space_add_log_real(space, "rate", CLD_SCALAR, 1e-6, 10));
    OK(cld_space_add_int(space, "n", 3, -4, 4));
    OK(cld_space_set_bounds(space, "n", 2, 7, 7));
    OK(cld_space_add_int(space, "big", CLD_SCALAR, 0, 1000000000000));
    OK(cld_space_add_choice(space, "pick", 2, 3, (const double[]){2, -3, 50}));
    OK(cld_space_set_options(space, "pick", 1, 2, (const double[]){7, 8}));
    OK(cld_space_add_real_choice(space, "gauge", CLD_SCALAR, 3, (const double[]){0.1, 0.25, -1.5}));
    OK(cld_space_add_permutation(space, "ops", 6, (const int32_t[]){5, 9, 5, 9, 9, -1}));
    OK(cld_space_add_subset(space, "team", 5, (const int32_t[]){30, 10, 50, 20, 40}, 3));
    OK(cld_space_add_subset(space, "few", 7, NULL, 2));
    OK(cld_space_add_simplex(space, "w", 4));
    return space;
}

const char mixed_source[] =
    "#define R cld_to_vreal\n"
    "#define K (cld_real) /* Oclgrind keeps literals double. */\n"
    "#define WITHIN(v, low, high) cld_fault_if(env, !((v) >= (low) && (v) <= (high)), __LINE__)\n"
    "cld_vreal objective(cld_vcandidate c, cld_env env) {\n"
    "    cld_vreal sum = c->rate + R(c->big) / 1099511627776 + c->gauge;\n"
    "    cld_vreal weight = 0, squares = 0;\n"
    "    cld_vint seen = 0;\n"
    "    for (int i = 0; i < 19; i++) { WITHIN(R(c->flag[i]), 0, 1); sum += R(c->flag[i]); }\n"
    "    for (int i = 0; i < 5; i++) { WITHIN(c->x[i], -2, 3); sum += c->x[i] * c->x[i]; }\n"
    "    for (int i = 0; i < 3; i++) sum += R(c->n[i] * c->n[i]);\n"
    "    for (int i = 0; i < 4; i++) { WITHIN(c->w[i], 0, 1); weight += c->w[i]; sum += i * "
    "c->w[i]; }\n"
    "    for (int i = 0; i < 6; i++) {\n"
    "        WITHIN(c->order[i], 0, 5);\n"
    "        seen |= (cld_vint)1 << c->order[i];\n"
    "        squares += R(c->ops[i] * c->ops[i]);\n"
    "        sum += R(i * (c->order[i] + c->ops[i]));\n"
    "    }\n"
    "    WITHIN(c->x[1], K(0.1), K(0.7)); WITHIN(c->x[4], 2, 2); WITHIN(c->rate, K(1e-6), 10);\n"
    "    WITHIN(c->n[0], -4, 4); WITHIN(c->n[1], -4, 4); WITHIN(c->n[2], 7, 7);\n"
    "    WITHIN(c->big, 0, 1000000000000); WITHIN(c->pick[1], 7, 8);\n"
    "    WITHIN((c->pick[0] - 2) * (c->pick[0] + 3) * (c->pick[0] - 50), 0, 0);\n"
    "    WITHIN((c->gauge - K(0.1)) * (c->gauge - K(0.25)) * (c->gauge + K(1.5)), 0, 0);\n"
    "    WITHIN(seen, 63, 63); WITHIN(squares, 294, 294); WITHIN(weight, K(0.999999), "
    "K(1.000001));\n"
    "    WITHIN(c->few[0], 0, c->few[1] - 1); WITHIN(c->few[1], 1, 6);\n"
    "    WITHIN(R(abs((c->team[0] - c->team[1]) * (c->team[1] - c->team[2]))), 100, 1200);\n"
    "    cld_require_ge(env, c->x[0], 1);\n"
    "    cld_require(env, c->n[0] != 0);\n"
    "    return sum + R(c->pick[0] + c->pick[1] + c->team[0] + c->team[1] + c->team[2]\n"
    "                   + c->few[0] + c->few[1]);\n"
    "}\n";

static double total(const double *values, int count, int power, bool by_index) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += (by_index ? i : 1) * pow(values[i], power);
    return sum;
}

double mixed_value(double *violation, const double *c) {
    *violation = fmax(1 - c[AT_X], 0) + (c[AT_N] == 0);
    return c[AT_RATE] + c[AT_BIG] * 0x1p-40 + c[AT_GAUGE] + total(c + AT_FLAG, 19, 1, false) +
           total(c + AT_X, 5, 2, false) + total(c + AT_N, 3, 2, false) +
           total(c + AT_W, 4, 1, true) + total(c + AT_ORDER, 6, 1, true) +
           total(c + AT_OPS, 6, 1, true) + total(c + AT_PICK, 2, 1, false) +
           total(c + AT_TEAM, 5, 1, false);
}

static int occurrences(const double *values, int count, double wanted) {
    int found = 0;
    for (int i = 0; i < count; i++)
        found += values[i] == wanted;
    return found;
}

static void expect_subsequence(const double *values, int count, const double *list, int length) {
    int matched = 0;
    for (int i = 0; i < length && matched < count; i++)
        matched += list[i] == values[matched];
    assert_int_equal(matched, count);
}

static void expect_within(const double *values, int count, double low, double high, bool whole) {
    for (int i = 0; i < count; i++)
        assert_true(values[i] >= low && values[i] <= high &&
                    (!whole || values[i] == floor(values[i])));
}

void expect_in_mixed_space(const double *c) {
    expect_within(c + AT_FLAG, 19, 0, 1, true);
    expect_within(c + AT_X, 4, -2, 3, false);
    expect_within(c + AT_X + 1, 1, 0.1, 0.7, false);
    expect_within(c + AT_RATE, 1, 1e-6, 10, false);
    expect_within(c + AT_N, 2, -4, 4, true);
    expect_within(c + AT_BIG, 1, 0, 1e12, true);
    expect_within(c + AT_W, 4, 0, 1, false);
    assert_true(c[AT_X + 4] == 2 && c[AT_N + 2] == 7);
    expect_subsequence(c + AT_PICK, 1, (const double[]){2, -3, 50}, 3);
    expect_subsequence(c + AT_PICK + 1, 1, (const double[]){7, 8}, 2);
    expect_subsequence(c + AT_GAUGE, 1, (const double[]){0.1, 0.25, -1.5}, 3);
    expect_subsequence(c + AT_TEAM, 3, (const double[]){30, 10, 50, 20, 40}, 5);
    expect_subsequence(c + AT_FEW, 2, (const double[]){0, 1, 2, 3, 4, 5, 6}, 7);
    for (int item = 0; item < 6; item++)
        assert_int_equal(occurrences(c + AT_ORDER, 6, item), 1);
    assert_int_equal(occurrences(c + AT_OPS, 6, 5), 2);
    assert_int_equal(occurrences(c + AT_OPS, 6, 9), 3);
    assert_int_equal(occurrences(c + AT_OPS, 6, -1), 1);
    NEAR(total(c + AT_W, 4, 1, false), 1, 1e-6);
}

cld_search *mixed_search(cld_dtype dtype, cld_scoring scoring, cld_placement placement,
                         int64_t population) {
    cld_space *space = mixed_space();
    cld_objective *objective;
    cld_search *search;
    OK(cld_objective_create(&objective, context, space, dtype, mixed_source));
    OK(cld_objective_set_scoring(objective, scoring));
    objective->placement = placement;
    OK(cld_search_create(&search, objective, "ga"));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", population));
    cld_objective_release(objective);
    cld_space_release(space);
    return search;
}

void expect_mixed_population(cld_search *search) {
    const snapshot now = take_snapshot(search);
    const double tolerance = result_of(search).dtype == CLD_FLOAT32 ? 1e-3 : 1e-11;
    for (int64_t i = 0; i < now.count; i++) {
        const double *candidate = now.candidates + i * MIXED_DIMENSION;
        double violation;
        expect_in_mixed_space(candidate);
        NEAR(now.values[i], mixed_value(&violation, candidate), tolerance);
        NEAR(now.violations[i], violation, tolerance);
    }
    free_snapshot(now);
}
