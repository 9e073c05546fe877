/* Searches with two conflicting goals, and the fronts that are read from them. */
#include "support/support.h"

enum {
    VARIABLES = 6,
    POPULATION = 40,
    ROOM = 3 * POPULATION
};

/* One program serves all cases, which differ in `env->mode`. The second goal is maximised. Where
 * the bowl is 0, the front of CURVE is second = -(1 - first)^2. */
typedef enum mode {
    CURVE,
    RESCALED,
    STEPS,
    POINT,
    CONSTANT_FIRST,
    INFINITE_ENDS,
    FENCED,
    IMPOSSIBLE,
    ALL_NAN,
    NOISY,
    RISKY
} mode;

static const char source[] =
    "cld_real objective(cld_candidate c, cld_env env) {\n"
    "    cld_real x = c->x[0], bowl = 0;\n"
    "    for (int i = 1; i < 6; i++) bowl += (c->x[i] - 0.3) * (c->x[i] - 0.3);\n"
    "    env->second = -(1 - x) * (1 - x) - bowl;\n"
    "    switch (env->mode) {\n"
    "    case 1: env->second *= sizeof x == 8 ? 0x1p200 : 0x1p50; return x * 0x1p-40;\n"
    "    case 2: env->second = floor(9 * x) - floor(30 * bowl); return floor(9 * x);\n"
    "    case 3: env->second = 7; return 7;\n"
    "    case 4: return 7;\n"
    "    case 5: env->second = x < 0.1 ? -INFINITY : x > 0.9 ? INFINITY : env->second; break;\n"
    "    case 6: cld_require_ge(env, fabs(x - 0.5), 0.2); break;\n"
    "    case 7: cld_require(env, false); cld_require(env, x > 0.5); break;\n"
    "    case 8: return NAN;\n"
    "    case 9: env->second += 0.5 * cld_normal(env); return x + 0.1 * cld_normal(env);\n"
    "    case 10: cld_require(env, x >= 0.5 || cld_uniform(env) > 0.02); break;\n"
    "    }\n"
    "    return x;\n"
    "}\n";

static const char *algorithm;

static cld_search *make(mode chosen, int64_t population) {
    cld_space *space = box(VARIABLES, 0, 1);
    cld_objective *objective;
    cld_tensor *tensor;
    cld_search *search;
    OK(cld_tensor_create(&tensor, context, CLD_INT32, 0, NULL, &(int32_t){(int32_t)chosen}));
    OK(cld_objective_create(&objective, context, space, CLD_DEFAULT_FLOAT, source));
    OK(cld_objective_set_data(objective, "mode", tensor));
    OK(cld_objective_add_goal(objective, "second", CLD_MAXIMIZE));
    OK(cld_objective_set_noisy(objective, chosen >= NOISY));
    OK(cld_search_create(&search, objective, algorithm));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", population));
    cld_objective_release(objective);
    cld_tensor_release(tensor);
    cld_space_release(space);
    return search;
}

static struct {
    int64_t count;
    double x[ROOM][VARIABLES], values[ROOM][2], errors[ROOM][2], violations[ROOM];
} front;

static void read_front(cld_search *search, int64_t draws) {
    OK(cld_search_get_front(&front.count, (double *)front.x, (double *)front.values,
                            (double *)front.errors, front.violations, search, draws));
}

/* With no limit given. */
static void run_from_seed(mode chosen, int64_t seed) {
    cld_search *search = make(chosen, POPULATION);
    OK(cld_search_set_int(search, "seed", seed));
    OK(cld_search_run(search));
    assert_int_equal(result_of(search).reason, CLD_STOP_STAGNATION);
    assert_in_range(result_of(search).generations, 200, 3000);
    read_front(search, 0);
    cld_search_release(search);
}

static void run_to_the_end(mode chosen) {
    run_from_seed(chosen, 1);
}

static double second_goal(const double *x) {
    double bowl = 0;
    for (int i = 1; i < VARIABLES; i++)
        bowl += (x[i] - 0.3) * (x[i] - 0.3);
    return -(1 - x[0]) * (1 - x[0]) - bowl;
}

static double shortfall(int64_t member) {
    return -pow(1 - front.x[member][0], 2) - second_goal(front.x[member]);
}

static const double spacing = 1.48 / POPULATION; /* the curve's length, shared out */

/* A member that lies off the front by less than its neighbours' distance may stay undominated. */
static void expect_near_the_curve(int first, int last) {
    double sum = 0;
    for (int i = first; i <= last; i++) {
        assert_true(shortfall(i) < spacing);
        sum += shortfall(i);
    }
    assert_true(sum / POPULATION < spacing / 20);
}

/* Says whether the members are also spread evenly. */
static bool expect_on_the_curve(int first, int last) {
    expect_near_the_curve(first, last);
    /* NSGA-III spaces angles evenly: its last direction before an axis meets the curve at 0.85. */
    const double widest = strcmp(algorithm, "nsga2") == 0 ? 2 * spacing : 0.15 + spacing;
    bool is_even = true;
    for (int i = first; i <= last; i++) {
        NEAR(front.values[i][1], second_goal(front.x[i]), margin(0, 1e-6));
        is_even &= i == first || hypot(front.values[i][0] - front.values[i - 1][0],
                                       front.values[i][1] - front.values[i - 1][1]) < widest;
    }
    return is_even;
}

/* In either precision, one seed in fifty stops NSGA-II just as it has a wide gap. */
static void a_search_with_no_limit_ends_on_the_whole_front(void **state) {
    int even_fronts = 0;
    for (int64_t seed = 1; seed <= 3; seed++) {
        run_from_seed(CURVE, seed);
        assert_int_equal(front.count, POPULATION);
        assert_true(front.values[0][0] == 0 && front.values[POPULATION - 1][0] > 0.97);
        assert_true(front.errors[0][0] == 0 && front.errors[POPULATION - 1][1] == 0);
        even_fronts += expect_on_the_curve(0, POPULATION - 1);
    }
    assert_in_range(even_fronts, 2, 3);
}

static void the_goals_units_do_not_change_the_search(void **state) {
    static double plain[ROOM][VARIABLES];
    run_to_the_end(CURVE);
    memcpy(plain, front.x, sizeof plain);
    run_to_the_end(RESCALED);
    assert_memory_equal(plain, front.x, sizeof plain);
}

static void copies_do_not_crowd_out_a_small_front(void **state) {
    cld_search *search = make(STEPS, 10);
    OK(cld_search_run(search));
    read_front(search, 0);
    assert_int_equal(front.count, 10);
    for (int i = 0; i < 10; i++)
        assert_true(front.values[i][0] == i && front.values[i][1] == i);
    cld_search_release(search);
}

static void a_collapsed_front_gives_no_nan(void **state) {
    run_to_the_end(POINT);
    assert_true(front.count == 1 && front.values[0][0] == 7 && front.values[0][1] == 7);

    /* Only the second goal can keep this one going. */
    run_to_the_end(CONSTANT_FIRST);
    assert_true(front.count == 1 && front.values[0][0] == 7 &&
                front.values[0][1] > -margin(1e-12, 1e-9));

    run_to_the_end(INFINITE_ENDS);
    assert_true(front.count == POPULATION && front.values[0][1] == -INFINITY &&
                front.values[POPULATION - 1][1] == INFINITY);
    assert_true(expect_on_the_curve(1, POPULATION - 2));
}

static void the_front_is_feasible_or_else_the_least_violating(void **state) {
    run_to_the_end(FENCED);
    int64_t left = 0;
    for (int i = 0; i < front.count; i++) {
        assert_true(front.violations[i] == 0 && fabs(as_real(front.x[i][0] - 0.5)) >= 0.2);
        left += front.x[i][0] < 0.5;
    }
    assert_true(left > 10 && front.count - left > 5);

    run_to_the_end(IMPOSSIBLE);
    assert_int_equal(front.count, POPULATION);
    for (int i = 0; i < front.count; i++)
        assert_true(front.violations[i] == 1 && front.x[i][0] > 0.5);
}

static void the_front_is_what_no_candidate_of_any_island_dominates(void **state) {
    for (mode chosen = CURVE; chosen <= STEPS; chosen++) {
        cld_search *search = make(chosen, POPULATION);
        OK(cld_search_set_int(search, "islands", 3));
        OK(cld_search_step(search, 4));
        double all[ROOM][2];
        OK(cld_search_get_population(NULL, (double *)all, NULL, search));
        read_front(search, 0);
        int64_t expected = 0;
        for (int i = 0; i < ROOM; i++) {
            bool belongs = true;
            for (int j = 0; j < ROOM; j++)
                belongs &= !(all[j][0] <= all[i][0] && all[j][1] >= all[i][1] &&
                             (j < i || all[j][0] < all[i][0] || all[j][1] > all[i][1]));
            int found = 0;
            for (int k = 0; k < front.count; k++)
                found += front.values[k][0] == all[i][0] && front.values[k][1] == all[i][1];
            assert_true(!belongs || found == 1);
            expected += belongs;
        }
        assert_int_equal(front.count, expected);
        for (int k = 1; k < front.count; k++)
            assert_true(front.values[k - 1][0] < front.values[k][0]);
        cld_search_release(search);
    }
}

static void a_noisy_front_has_fresh_estimates(void **state) {
    enum {
        DRAWS = 400
    };
    cld_search *search = make(NOISY, POPULATION);
    OK(cld_search_step(search, 150));
    read_front(search, 0);
    assert_true(front.count == POPULATION && isnan(front.errors[0][0]));
    const int64_t evaluations = result_of(search).evaluations;
    read_front(search, DRAWS);
    assert_true(front.count == POPULATION && result_of(search).evaluations == evaluations);
    double bias = 0;
    for (int i = 0; i < POPULATION; i++) {
        NEAR(front.errors[i][0], 0.1 / sqrt(DRAWS), 0.02 / sqrt(DRAWS));
        NEAR(front.errors[i][1], 0.5 / sqrt(DRAWS), 0.1 / sqrt(DRAWS));
        NEAR(front.values[i][0], front.x[i][0], 4 * front.errors[i][0]);
        bias += (front.values[i][1] - second_goal(front.x[i])) / front.errors[i][1];
        assert_true(shortfall(i) < 0.02 &&
                    (i == 0 || front.values[i - 1][0] <= front.values[i][0]));
    }
    expect_near_the_curve(0, POPULATION - 1);
    NEAR(bias, 0, 4 * sqrt(POPULATION));
    cld_search_release(search);
}

static void members_that_fail_a_fresh_draw_are_left_out(void **state) {
    cld_search *search = make(RISKY, POPULATION);
    OK(cld_search_step(search, 10));
    read_front(search, 0);
    assert_true(front.x[0][0] < 0.5);
    read_front(search, 1000);
    assert_true(front.count > 0);
    for (int i = 0; i < front.count; i++)
        assert_true(front.violations[i] == 0 && front.x[i][0] >= 0.5);
    cld_search_release(search);
}

static void there_may_be_no_front_to_read(void **state) {
    int64_t count;
    cld_search *search = make(ALL_NAN, POPULATION);
    FAILS(cld_search_get_front(&count, NULL, NULL, NULL, NULL, search, 0), CLD_ERROR_STATE,
          "scored nothing");
    FAILS(cld_search_step(search, 3), CLD_ERROR_ALL_NAN, "NaN for all");
    FAILS(cld_search_get_front(&count, NULL, NULL, NULL, NULL, search, 1), CLD_ERROR_ARGUMENT,
          "draws, 1,");
    OK(cld_search_get_front(&count, NULL, NULL, NULL, NULL, search, 2));
    assert_int_equal(count, 0);
    cld_search_release(search);
}

static void memory_is_linear_in_the_population(void **state) {
    const int64_t population = 20011;
    cld_search *search = make(CURVE, population);
    OK(cld_search_step(search, 2));
    assert_true(record_of(search, 2).mean < record_of(search, 0).mean);
    assert_true((int64_t)current_stats().bytes_in_use < 450 * population);
    cld_search_release(search);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_search_with_no_limit_ends_on_the_whole_front),
                                       TEST(the_goals_units_do_not_change_the_search),
                                       TEST(copies_do_not_crowd_out_a_small_front),
                                       TEST(a_collapsed_front_gives_no_nan),
                                       TEST(the_front_is_feasible_or_else_the_least_violating),
                                       TEST(the_front_is_what_no_candidate_of_any_island_dominates),
                                       TEST(a_noisy_front_has_fresh_estimates),
                                       TEST(members_that_fail_a_fresh_draw_are_left_out),
                                       TEST(there_may_be_no_front_to_read),
                                       TEST(memory_is_linear_in_the_population)};
    algorithm = "nsga2";
    const int failures = RUN(tests);
    algorithm = "nsga3";
    return failures + RUN(tests);
}
