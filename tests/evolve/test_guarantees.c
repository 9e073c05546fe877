/* What every algorithm promises, run over each of them, or over the one named as an argument. */
#include "support/bowl.h"
#include "support/mixed.h"

/* A host objective sees all that is scored, and so is an oracle for the search's own account. */
typedef struct witness {
    const cld_space *space;
    int64_t evaluations, nans;
    double least;
} witness;

static double signature(const double *candidate, int64_t dimension) {
    double sum = 0;
    for (int64_t i = 0; i < dimension; i++)
        sum += (double)(i % 3 - 1) * (double)(i + 1) * log1p(fabs(candidate[i] - 0.3));
    return (float)sum;
}

static int watch(double *values, double *violations, const double *candidates, int64_t count,
                 void *user) {
    witness *seen = user;
    const int64_t dimension = seen->space->dimension;
    double copy[MIXED_DIMENSION];
    for (int64_t i = 0; i < count; i++, seen->evaluations++) {
        memcpy(copy, candidates + i * dimension, (size_t)dimension * sizeof *copy);
        if (cld_candidate_admit(copy, seen->space) != CLD_OK)
            return 1;
        const double value = seen->evaluations % 7 == 3 ? NAN : signature(copy, dimension);
        for (int goal = 0; goal < goal_count(); goal++)
            values[i * goal_count() + goal] = value;
        seen->nans += isnan(value) != 0;
        seen->least = fmin(seen->least, value);
    }
    return 0;
}

static bool serves(cld_kind kind) {
    return (algorithm->refused_kinds >> kind & 1) == 0;
}

/* Has every kind of variable that the algorithm takes. */
static cld_space *widest_space(void) {
    if (algorithm->refused_kinds == 0)
        return mixed_space();
    cld_space *space = box(5, -2, 3);
    OK(cld_space_set_bounds(space, "x", 1, 0.1, 0.7));
    OK(cld_space_set_bounds(space, "x", 4, 2, 2));
    OK(cld_space_add_log_real(space, "rate", 2, 1e-6, 10));
    OK(cld_space_add_simplex(space, "w", 4));
    if (serves(CLD_KIND_INT)) {
        OK(cld_space_add_int(space, "n", 3, -4, 4));
        OK(cld_space_set_bounds(space, "n", 2, 7, 7));
        OK(cld_space_add_int(space, "big", CLD_SCALAR, 0, INT64_C(1000000000000)));
    }
    if (serves(CLD_KIND_BOOL))
        OK(cld_space_add_bool(space, "flag", 5));
    if (serves(CLD_KIND_CHOICE)) {
        OK(cld_space_add_choice(space, "pick", 2, 3, (const double[]){2, -3, 50}));
        OK(cld_space_add_real_choice(space, "gauge", 1, 3, (const double[]){0.1, 0.25, -1.5}));
    }
    return space;
}

static void all_that_is_scored_lies_in_the_space_and_is_accounted_for(void **state) {
    cld_space *space = widest_space();
    witness seen = {.space = space, .least = INFINITY};
    cld_objective *objective;
    OK(cld_objective_create_host(&objective, context, space, CLD_FLOAT32, watch, &seen));
    if (goal_count() > 1)
        OK(cld_objective_add_goal(objective, "again", CLD_MINIMIZE));
    cld_search *search = search_of(objective, 21);
    OK(cld_search_set_int(search, "islands", goal_count() > 1 ? 1 : 3));
    double best[MIXED_DIMENSION];
    for (int round = 0; round < 25; round++) {
        OK(cld_search_step(search, round));
        OK(cld_search_get_best(best, search));
        assert_int_equal(result_of(search).evaluations, seen.evaluations);
        assert_int_equal(result_of(search).nan_count, seen.nans);
        SAME(result_of(search).value, seen.least);
        SAME(signature(best, space->dimension), seen.least);
    }
    assert_true(seen.least < record_of(search, 0).best);
    cld_search_release(search);
    cld_objective_release(objective);
    cld_space_release(space);
}

static void what_it_cannot_serve_is_refused_with_a_name_that_can(void **state) {
    cld_space *space = mixed_space();
    for (int goals = 1; goals <= 2; goals++) {
        cld_objective *objective;
        cld_search *search;
        OK(cld_objective_create(&objective, context, space, CLD_FLOAT32, ""));
        if (goals > 1)
            OK(cld_objective_add_goal(objective, "again", CLD_MINIMIZE));
        const cld_status status = cld_search_create(&search, objective, algorithm->name);
        if (goals != goal_count() || algorithm->refused_kinds != 0) {
            FAILS(status, CLD_ERROR_ARGUMENT, goals != goal_count() ? "goal" : "cannot search the");
            char name[16];
            assert_int_equal(sscanf(strstr(cld_last_error(), "use '"), "use '%15[^']", name), 1);
            OK(cld_search_create(&search, objective, name));
        }
        assert_non_null(search);
        cld_search_release(search);
        cld_objective_release(objective);
    }
    cld_space_release(space);
}

static void a_fault_stops_the_search_and_names_its_candidate(void **state) {
    cld_search *search = bowl_search(FAULTY, 3, 40);
    FAILS(cld_search_step(search, 2000), CLD_ERROR_FAULT, "fault 2");
    double candidate[3];
    OK(cld_search_get_fault(NULL, candidate, search));
    assert_true(bowl(candidate, 3) < 0.01 && result_of(search).value >= 0.01);
    cld_search_release(search);
}

static void nan_is_counted_and_never_best(void **state) {
    cld_search *search = bowl_search(HALF_NAN, 3, 101);
    for (int generation = 0; generation < 30; generation++) {
        OK(cld_search_step(search, generation > 0));
        assert_true(result_of(search).value >= 1 && isfinite(record_of(search, generation).mean));
    }
    assert_true(result_of(search).nan_count > 50);
    cld_search_release(search);

    search = bowl_search(INFINITE, 3, 101);
    double best[3];
    OK(cld_search_run(search));
    OK(cld_search_get_best(best, search));
    assert_true(result_of(search).value == INFINITY && best[0] <= 0);
    cld_search_release(search);
}

static void all_nan_is_a_status(void **state) {
    cld_search *search = bowl_search(ALL_NAN, 3, 20);
    double best[3];
    FAILS(cld_search_run(search), CLD_ERROR_ALL_NAN, "NaN for all");
    const cld_result result = result_of(search);
    assert_true(isnan(result.value) && !result.feasible && result.nan_count == result.evaluations);
    FAILS(cld_search_get_best(best, search), CLD_ERROR_ALL_NAN, "no best");
    cld_search_release(search);
}

static void a_constant_objective_stalls_safely(void **state) {
    cld_search *search = bowl_search(CONSTANT, 3, 101);
    const double tenth = as_real(0.1);
    OK(cld_search_run(search));
    assert_int_equal(result_of(search).reason, CLD_STOP_STAGNATION);
    for (int64_t i = 0; i < cld_search_history_length(search); i++) {
        const cld_record record = record_of(search, i);
        assert_true(record.best == tenth && record.mean == tenth && record.worst == tenth);
    }
    cld_search_release(search);
}

static void maximising_minus_f_visits_what_minimising_f_does(void **state) {
    cld_search *down = bowl_search(BOWL, 3, 64);
    cld_search *up = bowl_search(NEGATED_BOWL, 3, 64);
    if (goal_count() == 1) {
        OK(cld_search_set_real(down, "target", 1e-6));
        OK(cld_search_set_real(up, "target", -1e-6));
    }
    do {
        OK(cld_search_step(down, 1));
        OK(cld_search_step(up, 1));
        const snapshot a = take_snapshot(down);
        const snapshot b = take_snapshot(up);
        assert_memory_equal(a.candidates, b.candidates, sizeof(double[64][3]));
        SAME(a.values[9], -b.values[9]);
        SAME(result_of(down).value, -result_of(up).value);
        assert_int_equal(result_of(down).reason, result_of(up).reason);
        free_snapshot(a);
        free_snapshot(b);
    } while (result_of(down).value > 1e-6 && result_of(down).generations < 1000);
    assert_true(result_of(up).value >= -1e-6);
    assert_int_equal(result_of(up).reason, goal_count() == 1 ? CLD_STOP_TARGET : CLD_RUNNING);
    SAME(record_of(down, 2).worst, -record_of(up, 2).worst);
    cld_search_release(down);
    cld_search_release(up);
}

static void feasible_beats_infeasible_and_then_less_violation_wins(void **state) {
    double best[3];
    cld_search *search = bowl_search(FENCED, 3, 50);
    OK(cld_search_run(search));
    OK(cld_search_get_best(best, search));
    assert_true(record_of(search, 0).feasible == 0 && isnan(record_of(search, 0).mean));
    assert_true(result_of(search).feasible && best[0] >= as_real(4.99));
    NEAR(result_of(search).value, 3.99 * 3.99, 0.01);
    cld_search_release(search);

    search = bowl_search(IMPOSSIBLE, 3, 50);
    if (goal_count() == 1)
        OK(cld_search_set_real(search, "target", 1000));
    OK(cld_search_run(search));
    OK(cld_search_get_best(best, search));
    const cld_result result = result_of(search);
    assert_true(!result.feasible && result.reason == CLD_STOP_STAGNATION);
    SAME(best[0], -5);
    SAME(result.violation, 3);
    SAME(result.value, bowl(best, 3));
    cld_search_release(search);
}

/* Limits stop it at generations that the host cannot foresee. */
static void expect_one_run(mode chosen, int64_t generations) {
    cld_search *whole = bowl_search(chosen, 3, 57);
    cld_search *pieces = bowl_search(chosen, 3, 57);
    OK(cld_search_step(whole, generations));
    for (int i = 0; i < 5; i++)
        OK(cld_search_step(pieces, i));
    OK(cld_search_set_int(pieces, "max_generations", generations));
    OK(cld_search_set_int(pieces, "patience", 12));
    OK(cld_search_run(pieces));
    const cld_result stalled = result_of(pieces);
    assert_true(stalled.generations == generations ||
                stalled.generations == stalled.best_generation + 12);
    OK(cld_search_set_int(pieces, "patience", INT64_MAX));
    for (int64_t last = stalled.generations + 9; last < generations; last += 37) {
        /* One short of what the next generation takes. */
        OK(cld_search_set_int(pieces, "max_evaluations",
                              record_of(whole, last + 1).evaluations - 1));
        OK(cld_search_run(pieces));
        assert_int_equal(result_of(pieces).generations, last);
        assert_int_equal(result_of(pieces).reason, CLD_STOP_EVALUATIONS);
    }
    OK(cld_search_set_int(pieces, "max_evaluations", INT64_MAX));
    OK(cld_search_run(pieces));
    expect_same_search(whole, pieces, true);
    cld_search_release(whole);
    cld_search_release(pieces);
}

static void a_seed_gives_one_run_however_it_is_stepped(void **state) {
    expect_one_run(BOWL, 400);
    expect_one_run(RANDOM, 400);
    expect_one_run(NOISY, 100);
    cld_search *one = bowl_search(BOWL, 3, 57);
    cld_search *other = bowl_search(BOWL, 3, 57);
    OK(cld_search_set_int(other, "seed", 1 + (INT64_C(1) << 32)));
    OK(cld_search_step(one, 0));
    OK(cld_search_step(other, 0));
    assert_true(record_of(other, 0).best != record_of(one, 0).best);
    cld_search_release(one);
    cld_search_release(other);
}

/* The luckiest of so many draws lies some 3 below the bowl. */
static void noise_is_shared_and_does_not_flatter_the_result(void **state) {
    cld_search *search = bowl_search(NOISY, 3, 57);
    OK(cld_search_step(search, 100));
    const snapshot now = take_snapshot(search);
    const double noise = now.values[0] - bowl(now.candidates, 3);
    for (int64_t i = 0; i < now.count; i++)
        NEAR(now.values[i] - bowl(now.candidates + 3 * i, 3), noise, margin(1e-12, 5e-5));
    assert_true(fabs(noise) > 1e-6);
    if (goal_count() == 1) {
        double best[3];
        OK(cld_search_get_best(best, search));
        const cld_result result = result_of(search);
        NEAR(result.standard_error, 1 / sqrt(256), 0.015);
        NEAR(result.value, bowl(best, 3), 4 * result.standard_error);
        assert_true(bowl(best, 3) < 0.01);
    }
    free_snapshot(now);
    cld_search_release(search);
}

static void odd_populations_and_spaces_work(void **state) {
    const int64_t sizes[][2] = {
        {3, 2}, {3, 3},   {3, 257},   {3, goal_count() > 1 ? 10007 : 1000003},
        {1, 2}, {1, 257}, {10000, 3}, {10000, 257}};
    for (size_t s = 0; s < CLD_COUNT(sizes); s++) {
        const int64_t variables = sizes[s][0];
        const int64_t population = sizes[s][1];
        cld_search *search = bowl_search(BOWL, variables, population);
        const int64_t generations = population * variables > 1000000 ? 3 : 100;
        OK(cld_search_step(search, generations));
        const snapshot now = take_snapshot(search);
        double sum = 0;
        double worst = 0;
        for (int64_t i = 0; i < population; i++) {
            SAME(now.values[i], bowl(now.candidates + i * variables, variables));
            sum += now.values[i];
            worst = fmax(worst, now.values[i]);
        }
        const cld_record last = record_of(search, generations);
        assert_true(last.feasible == population && last.worst == worst);
        NEAR(last.mean, sum / (double)population, margin(1e-9, 1e-3) * last.mean);
        assert_true(result_of(search).value <= last.best);
        assert_true(generations < 100 || result_of(search).value < record_of(search, 0).best);
        free_snapshot(now);
        cld_search_release(search);
    }
}

static void a_population_beyond_memory_is_refused_before_any_work(void **state) {
    cld_search *search = bowl_search(BOWL, 10000, CLD_MAX_POPULATION);
    const cld_context_stats before = current_stats();
    FAILS(cld_search_run(search), CLD_ERROR_LIMIT,
          widest_float() == CLD_FLOAT64 ? "a population of 1073741824 with 80000 bytes"
                                        : "a population of 1073741824 with 40000 bytes");
    assert_int_equal(current_stats().allocations, before.allocations);
    assert_int_equal(current_stats().compilations, before.compilations);
    FAILS(cld_search_set_int(search, "population", INT64_MAX), CLD_ERROR_LIMIT,
          "limit is 1073741824");
    OK(cld_search_set_int(search, "population", 4));
    OK(cld_search_step(search, 1));
    cld_search_release(search);
}

static void a_new_objective_scores_the_population_again(void **state) {
    cld_search *search = bowl_search(CONSTANT, 3, 101);
    OK(cld_search_set_int(search, "max_generations", 30));
    OK(cld_search_step(search, 5));
    const cld_result old = result_of(search);
    const snapshot before = take_snapshot(search);

    cld_objective *wider = bowl_objective(BOWL, 4);
    FAILS(cld_search_set_objective(search, wider), CLD_ERROR_ARGUMENT, "space");
    cld_objective *broken;
    cld_space *space = box(3, -5, 5);
    OK(cld_objective_create(&broken, context, space, CLD_DEFAULT_FLOAT, "nonsense"));
    if (goal_count() > 1)
        OK(cld_objective_add_goal(broken, "again", CLD_MINIMIZE));
    FAILS(cld_search_set_objective(search, broken), CLD_ERROR_COMPILE, "nonsense");
    SAME(result_of(search).value, as_real(0.1));

    const uint64_t compilations = current_stats().compilations;
    cld_objective *objective = bowl_objective(BOWL, 3);
    OK(cld_search_set_objective(search, objective));
    assert_int_equal(current_stats().compilations, compilations);
    const snapshot after = take_snapshot(search);
    double least = INFINITY;
    for (int64_t i = 0; i < after.count; i++) {
        assert_memory_equal(&after.candidates[3 * i], &before.candidates[3 * i], 3 * sizeof least);
        SAME(after.values[i], bowl(&after.candidates[3 * i], 3));
        least = fmin(least, after.values[i]);
    }
    SAME(result_of(search).value, least);
    assert_int_equal(result_of(search).generations, 5);
    assert_int_equal(result_of(search).evaluations, old.evaluations + 101);
    assert_int_equal(result_of(search).seed, 1);

    OK(cld_search_run(search));
    assert_int_equal(result_of(search).generations, 30);
    assert_true(result_of(search).value < least / 10);
    assert_int_equal(cld_search_history_length(search), 31);
    SAME(record_of(search, 4).best, as_real(0.1));
    SAME(record_of(search, 5).best, least);
    free_snapshot(before);
    free_snapshot(after);
    cld_objective_release(objective);
    cld_objective_release(broken);
    cld_objective_release(wider);
    cld_space_release(space);
    cld_search_release(search);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(all_that_is_scored_lies_in_the_space_and_is_accounted_for),
        TEST(what_it_cannot_serve_is_refused_with_a_name_that_can),
        TEST(a_fault_stops_the_search_and_names_its_candidate),
        TEST(nan_is_counted_and_never_best),
        TEST(all_nan_is_a_status),
        TEST(a_constant_objective_stalls_safely),
        TEST(maximising_minus_f_visits_what_minimising_f_does),
        TEST(noise_is_shared_and_does_not_flatter_the_result),
        TEST(feasible_beats_infeasible_and_then_less_violation_wins),
        TEST(a_seed_gives_one_run_however_it_is_stepped),
        TEST(odd_populations_and_spaces_work),
        TEST(a_new_objective_scores_the_population_again),
        TEST(a_population_beyond_memory_is_refused_before_any_work)};
    return RUN_FOR_EACH_ALGORITHM(tests, argc > 1 ? argv[1] : NULL);
}
