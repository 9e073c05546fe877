/* What CMA-ES finds, and in how many evaluations. Objectives run on the host, so that cases with
 * the same space share a program. */
#include "support/support.h"

enum {
    N = 10
};

static const double TAU = 6.283185307179586;

typedef double (*function)(const double *x);

typedef struct problem {
    function value;
    int64_t dimension;
} problem;

static int score(double *values, double *violations, const double *candidates, int64_t count,
                 void *user) {
    const problem *posed = user;
    for (int64_t i = 0; i < count; i++)
        values[i] = posed->value(candidates + i * posed->dimension);
    return 0;
}

/* Releases the space. One search at a time can be alive. */
static cld_search *pose(function value, cld_space *space, cld_dtype dtype) {
    static problem posed;
    posed = (problem){value, cld_space_dimension(space)};
    cld_objective *objective;
    cld_search *search;
    OK(cld_objective_create_host(&objective, context, space, dtype, score, &posed));
    OK(cld_search_create(&search, objective, "cmaes"));
    OK(cld_search_set_int(search, "seed", 1));
    cld_objective_release(objective);
    cld_space_release(space);
    return search;
}

/* Releases the search. */
static void expect_to_reach(cld_search *search, double target, int64_t evaluations) {
    OK(cld_search_set_real(search, "target", target));
    OK(cld_search_set_int(search, "max_evaluations", evaluations));
    OK(cld_search_run(search));
    const cld_result result = result_of(search);
    cld_search_release(search);

    if (result.reason != CLD_STOP_TARGET)
        fail_msg("reached only %g", result.value);
}

/* Coordinate `k` of x - `centre` in the orthonormal basis of the cosine transform. */
static double rotated(const double *x, double centre, int k) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += (x[i] - centre) * cos(TAU / 2 / N * (i + 0.5) * (k + 0.5));
    return sum * sqrt(2.0 / N);
}

static double rotated_ellipsoid(const double *x, double centre, double condition) {
    double sum = 0;
    for (int k = 0; k < N; k++)
        sum += pow(condition, k / (N - 1.0)) * pow(rotated(x, centre, k), 2);
    return sum;
}

static double ellipsoid(const double *x) {
    return rotated_ellipsoid(x, 1, 1e6);
}

static double needle(const double *x) {
    return rotated_ellipsoid(x, 0, 1e10);
}

/* pycma takes about 4,000 evaluations on the unrotated one of BBOB. */
static void a_rotated_ellipsoid_takes_few_evaluations(void **state) {
    expect_to_reach(pose(ellipsoid, box(N, -5, 5), CLD_DEFAULT_FLOAT), margin(1e-8, 1e-5),
                    (int64_t)margin(4700, 6000));
}

/* A covariance matrix in float32 could not hold this shape. Many runs meet a bound on the way. */
static void float32_learns_a_condition_of_1e10(void **state) {
    for (int64_t seed = 1; seed <= 4; seed++) {
        cld_search *search = pose(needle, box(N, -5, 5), CLD_FLOAT32);
        OK(cld_search_set_int(search, "seed", seed));
        expect_to_reach(search, 1e-10, 10000);
    }
}

static double tiny_ellipsoid(const double *x) {
    double scaled[N];
    for (int i = 0; i < N; i++)
        scaled[i] = x[i] * 1e200;
    return 1e-200 * ellipsoid(scaled);
}

static double vast_ellipsoid(const double *x) {
    double scaled[N];
    for (int i = 0; i < N; i++)
        scaled[i] = x[i] * 1e-307;
    return 1e200 * ellipsoid(scaled);
}

static void the_scales_of_genes_and_scores_do_not_matter(void **state) {
    needs_float64();
    expect_to_reach(pose(tiny_ellipsoid, box(N, -5e-200, 5e-200), CLD_FLOAT64), 1e-208, 5500);
    expect_to_reach(pose(vast_ellipsoid, box(N, -5e307, 5e307), CLD_FLOAT64), 1e192, 5500);
}

/* It is 0 only in one corner, to the last bit. */
static double slope(const double *x) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1) * (i % 2 ? x[i] : 3 - x[i]);
    return sum;
}

/* Half of the genes end on a bound, and the others a hair inside it. */
static double by_the_wall(const double *x) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += i % 2 ? x[i] : pow(x[i] - 1e-4, 2);
    return sum;
}

static void optima_on_and_beside_bounds_are_found(void **state) {
    for (cld_dtype dtype = CLD_FLOAT32; dtype <= widest_float(); dtype++) {
        expect_to_reach(pose(slope, box(N, 0, 3), dtype), 0, 3500);
        expect_to_reach(pose(by_the_wall, box(N, 0, 3), dtype), 1e-14, 7000);
    }
}

static double rastrigin(const double *x) {
    double sum = 0;
    for (int k = 0; k < N; k++) {
        const double y = rotated(x, 1, k);
        sum += y * y + 3 * (1 - cos(TAU * y));
    }
    return sum;
}

/* Runs of the first size all end in one of the ripples. */
static void larger_restarts_see_through_ripples(void **state) {
    expect_to_reach(pose(rastrigin, box(N, -5, 5), CLD_DEFAULT_FLOAT), 1e-8, 100000);
}

static double constant(const double *x) {
    return 0;
}

/* On a plateau every run ends after its few calm rounds, with the spread that it began with. */
static void narrow_probes_come_between_wide_runs(void **state) {
    cld_search *search = pose(constant, box(N, -5, 5), CLD_DEFAULT_FLOAT);
    int64_t narrow = 0;
    int64_t wide = 0;
    for (int sample = 0; sample < 200; sample++) {
        OK(cld_search_step(search, 10));
        const snapshot now = take_snapshot(search);
        double squares = 0;
        for (int64_t i = N; i < now.count * N; i++)
            squares += pow(now.candidates[i] - now.candidates[i - N], 2);
        const double spread = sqrt(squares / (double)(2 * (now.count - 1) * N));
        narrow += spread < 0.25;
        wide += spread > 1;
        free_snapshot(now);
    }
    /* A quarter of the generations go to probes, and half of those are this narrow. */
    assert_in_range(narrow, 10, 50);
    assert_in_range(wide, 130, 190);
    cld_search_release(search);
}

enum {
    MANY = 300
};

static double axis_ellipsoid(const double *x) {
    double sum = 0;
    for (int i = 0; i < MANY; i++)
        sum += exp(log(1e6) * i / (MANY - 1)) * (x[i] - 1) * (x[i] - 1);
    return sum;
}

static void many_variables_get_the_diagonal_form(void **state) {
    expect_to_reach(pose(axis_ellipsoid, box(MANY, -5, 5), CLD_FLOAT32), 1e-2, 80000);
}

/* Three reals of which one is fixed, two log-scaled reals, a simplex of four, and six integers. */
static cld_space *every_kind(void) {
    cld_space *space;
    OK(cld_space_create(&space));
    OK(cld_space_add_real(space, "x", 2, -1, 1));
    OK(cld_space_add_real(space, "fixed", 1, 1e30, 1e30));
    OK(cld_space_add_log_real(space, "rate", 2, 1e-12, 1e3));
    OK(cld_space_add_simplex(space, "w", 4));
    OK(cld_space_add_int(space, "n", 5, -20, 20));
    OK(cld_space_add_int(space, "far", 1, INT64_C(1) << 40, (INT64_C(1) << 40) + 1000));
    return space;
}

static double mixture(const double *x) {
    const double weights[] = {0.5, 0.3, 0.2};
    const double integers[] = {-20, 20, 0, 7, -13, 0x1p40 + 321};
    double sum = pow(x[0] - 0.01 * x[12], 2) + pow(x[1] + x[0], 2);
    sum += pow(log(x[3] / 3e-9), 2) + log(1e3 / x[4]) + x[8];
    for (int i = 0; i < 3; i++)
        sum += pow(x[5 + i] - weights[i], 2);
    /* Integers that matter this little would freeze without a floor on their spread. */
    for (int i = 0; i < 6; i++)
        sum += pow(10, -i) * pow(x[9 + i] - integers[i], 2);
    return sum;
}

static void every_kind_that_it_serves_is_solved_in_one_space(void **state) {
    expect_to_reach(pose(mixture, every_kind(), CLD_DEFAULT_FLOAT), 1e-10, 12000);
}

enum {
    INTEGERS = 30
};

static double staircase(const double *x) {
    double sum = 0;
    for (int i = 0; i < INTEGERS; i++)
        sum += pow(1e4, i / (INTEGERS - 1.0)) * pow(x[i] - 3 * i, 2);
    return sum;
}

static void settled_integers_do_not_hold_up_the_others(void **state) {
    cld_space *space;
    OK(cld_space_create(&space));
    OK(cld_space_add_int(space, "n", INTEGERS, 0, 100));
    expect_to_reach(pose(staircase, space, CLD_FLOAT32), 0, (int64_t)margin(15000, 40000));
}

/* Of three islands only the first holds the user's candidate. */
static void every_island_starts_at_the_users_candidate(void **state) {
    const double start[] = {-1, 0.99, 1e30, 2e-12, 5, 0.7, 0.29,      0.01,
                            0,  -20,  20,   3,     4, 5,   0x1p40 + 9};
    cld_search *search = pose(constant, every_kind(), CLD_DEFAULT_FLOAT);
    OK(cld_search_set_start(search, start, 1));
    OK(cld_search_set_int(search, "islands", 3));
    OK(cld_search_set_real(search, "sigma", 1e-9));
    OK(cld_search_step(search, 1));
    const snapshot now = take_snapshot(search);
    for (int64_t i = 0; i < now.count * now.dimension; i++) {
        const int64_t gene = i % now.dimension;
        NEAR(now.candidates[i], start[gene],
             gene >= 9 ? 1 : 1e-6 * fabs(start[gene]) + (gene == 8) * margin(1e-12, 1e-7));
    }
    free_snapshot(now);
    cld_search_release(search);
}

static void samples_are_normal_with_the_chosen_spread(void **state) {
    enum {
        COUNT = 20000
    };
    cld_search *search = pose(constant, box(N, -5, 5), CLD_DEFAULT_FLOAT);
    OK(cld_search_set_start(search, (const double[N]){0}, 1));
    OK(cld_search_set_int(search, "population", COUNT));
    OK(cld_search_set_real(search, "sigma", 0.01));
    OK(cld_search_step(search, 1));
    const snapshot now = take_snapshot(search);
    for (int64_t gene = 0; gene < N; gene++) {
        int64_t above = 0;
        int64_t outside = 0;
        int64_t both = 0;
        for (int64_t i = 0; i < COUNT; i++) {
            const double *x = now.candidates + i * N;
            above += x[gene] > 0.1;
            outside += fabs(x[gene]) > 0.2;
            both += x[gene] > 0.1 && x[(gene + 1) % N] > 0.1;
        }
        const double tail = erfc(1 / sqrt(2)) / 2;
        LIKELY(above, COUNT, tail);
        LIKELY(outside, COUNT, erfc(2 / sqrt(2)));
        LIKELY(both, COUNT, tail * tail);
    }
    free_snapshot(now);
    cld_search_release(search);
}

static double sphere(const double *x) {
    return rotated_ellipsoid(x, 1, 1);
}

/* The next generation centres on the weighted mean of the better half, which tests the sorting. */
static void a_large_round_moves_to_its_weighted_mean(void **state) {
    enum {
        COUNT = 3001
    };
    cld_search *search = pose(sphere, box(N, -5, 5), CLD_DEFAULT_FLOAT);
    OK(cld_search_set_start(search, (const double[N]){0}, 1));
    OK(cld_search_set_int(search, "population", COUNT));
    OK(cld_search_set_real(search, "sigma", 0.01));
    OK(cld_search_step(search, 1));
    const snapshot round = take_snapshot(search);
    double mean[N] = {0};
    double total = 0;
    for (int64_t i = 0; i < COUNT; i++) {
        int64_t rank = 1;
        for (int64_t j = 0; j < COUNT; j++)
            rank += round.values[j] < round.values[i];
        const double weight = fmax(log((COUNT + 1) / 2.0) - log((double)rank), 0);
        total += weight;
        for (int64_t gene = 0; gene < N; gene++)
            mean[gene] += weight * round.candidates[i * N + gene];
    }
    OK(cld_search_step(search, 1));
    const snapshot next = take_snapshot(search);
    for (int64_t gene = 0; gene < N; gene++) {
        double sum = 0;
        double squares = 0;
        for (int64_t i = 0; i < COUNT; i++) {
            const double offset = next.candidates[i * N + gene] - mean[gene] / total;
            sum += offset;
            squares += offset * offset;
        }
        NEAR(sum, 0, 4 * sqrt(squares));
    }
    free_snapshot(round);
    free_snapshot(next);
    cld_search_release(search);
}

static void the_smallest_populations_converge(void **state) {
    for (int64_t population = 2; population <= 3; population++) {
        cld_search *search = pose(sphere, box(N, -5, 5), CLD_DEFAULT_FLOAT);
        OK(cld_search_set_int(search, "population", population));
        expect_to_reach(search, margin(1e-8, 1e-4), 6000);
    }
}

/* A wide bowl, and far from its bottom a narrow well that is deeper. */
static double hidden_well(const double *x) {
    double wide = 0;
    double narrow = 0;
    for (int i = 0; i < N; i++) {
        wide += (x[i] + 3) * (x[i] + 3);
        narrow += (x[i] - 3) * (x[i] - 3);
    }
    return narrow < 1 ? narrow - 2 : wide;
}

static void a_probe_starts_from_an_immigrant(void **state) {
    cld_search *search = pose(hidden_well, box(N, -5, 5), CLD_DEFAULT_FLOAT);
    double guest[N];
    OK(cld_search_step(search, 3000));
    assert_true(result_of(search).value >= 0);
    /* A probe may be too wide for the well, so each round brings a slightly better guest. */
    for (int round = 0; round < 12 && result_of(search).value > -1.999; round++) {
        for (int i = 0; i < N; i++)
            guest[i] = 3.1 - 0.001 * round;
        OK(cld_search_add_immigrants(search, guest, &(double){hidden_well(guest)}, NULL, 1));
        OK(cld_search_step(search, 1000));
    }
    assert_true(result_of(search).value <= -1.999);
    cld_search_release(search);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_rotated_ellipsoid_takes_few_evaluations),
                                       TEST(float32_learns_a_condition_of_1e10),
                                       TEST(the_scales_of_genes_and_scores_do_not_matter),
                                       TEST(optima_on_and_beside_bounds_are_found),
                                       TEST(larger_restarts_see_through_ripples),
                                       TEST(narrow_probes_come_between_wide_runs),
                                       TEST(a_probe_starts_from_an_immigrant),
                                       TEST(many_variables_get_the_diagonal_form),
                                       TEST(every_kind_that_it_serves_is_solved_in_one_space),
                                       TEST(settled_integers_do_not_hold_up_the_others),
                                       TEST(every_island_starts_at_the_users_candidate),
                                       TEST(samples_are_normal_with_the_chosen_spread),
                                       TEST(a_large_round_moves_to_its_weighted_mean),
                                       TEST(the_smallest_populations_converge)};
    return RUN(tests);
}
