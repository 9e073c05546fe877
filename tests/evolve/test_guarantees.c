/* What every algorithm promises, run over each of them. */
#include "support/mixed.h"

#include "evolve/search.h"

static const char *const algorithms[] = {"ga"};
static const char *algorithm;

/* One program serves all cases, which differ in `env->mode`. */
typedef enum mode {
    BOWL,
    NEGATED_BOWL,
    HALF_NAN,
    ALL_NAN,
    CONSTANT,
    INFINITE,
    FENCED,
    IMPOSSIBLE,
    NOISY
} mode;

static const char source[] = "cld_real objective(cld_candidate c, cld_env env) {\n"
                             "    cld_real bowl = 0;\n"
                             "    for (int i = 0; i < sizeof c->x / sizeof c->x[0]; i++) {\n"
                             "        cld_fault_if(env, !(c->x[i] >= -5 && c->x[i] <= 5), 1);\n"
                             "        bowl += (c->x[i] - 1) * (c->x[i] - 1);\n"
                             "    }\n"
                             "    switch (env->mode) {\n"
                             "    case 1: return -bowl;\n"
                             "    case 2: return c->x[0] > 0 ? NAN : bowl;\n"
                             "    case 3: return NAN;\n"
                             "    case 4: return 0.1;\n"
                             "    case 5: return c->x[0] > 0 ? NAN : INFINITY;\n"
                             "    case 6: cld_require_ge(env, c->x[0], 4.99); return bowl;\n"
                             "    case 7: cld_require_eq(env, c->x[0], -8, 0); return bowl;\n"
                             "    case 8: return bowl + cld_normal(env);\n"
                             "    }\n"
                             "    return bowl;\n"
                             "}\n";

static cld_objective *make_objective(mode chosen, int64_t variables) {
    cld_space *space = box(variables, -5, 5);
    cld_objective *objective;
    cld_tensor *tensor;
    OK(cld_tensor_create(&tensor, context, CLD_INT32, 0, NULL, &(int32_t){(int32_t)chosen}));
    OK(cld_objective_create(&objective, context, space, CLD_DEFAULT_FLOAT, source));
    OK(cld_objective_set_data(objective, "mode", tensor));
    OK(cld_objective_set_direction(objective,
                                   chosen == NEGATED_BOWL ? CLD_MAXIMIZE : CLD_MINIMIZE));
    cld_tensor_release(tensor);
    cld_space_release(space);
    return objective;
}

static cld_search *make(mode chosen, int64_t variables, int64_t population) {
    cld_objective *objective = make_objective(chosen, variables);
    cld_search *search;
    OK(cld_search_create(&search, objective, algorithm));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", population));
    cld_objective_release(objective);
    return search;
}

static double bowl(const double *x, int64_t variables) {
    double sum = 0;
    for (int64_t i = 0; i < variables; i++)
        sum += (x[i] - 1) * (x[i] - 1);
    return sum;
}

static void the_objective_never_sees_a_candidate_outside_the_space(void **state) {
    for (cld_dtype dtype = CLD_FLOAT32; dtype <= CLD_FLOAT64; dtype++) {
        cld_search *search = mixed_search(dtype, CLD_BY_ITEM, CLD_PLACE_AUTO, 300);
        for (int round = 0; round < 20; round++) {
            OK(cld_search_set_real(search, "mutation_rate", round < 5 ? 1 : 0.01));
            OK(cld_search_step(search, 20));
            expect_mixed_population(search);
        }
        /* Each variable at its own best, added up by hand. */
        NEAR(result_of(search).value, 5.01 + 50 + 4 - 1.5 + 20 + 57 + 60 + 1, 0.1);
        cld_search_release(search);
    }
}

static void nan_is_counted_and_never_best(void **state) {
    cld_search *search = make(HALF_NAN, 3, 101);
    int64_t nans = 0;
    for (int generation = 0; generation < 30; generation++) {
        OK(cld_search_step(search, generation > 0));
        const snapshot now = take_snapshot(search);
        for (int64_t i = 0; i < now.count; i++)
            nans += now.candidates[3 * i] > 0;
        assert_int_equal(result_of(search).nan_count, nans);
        assert_true(result_of(search).value >= 1 && isfinite(record_of(search, generation).mean));
        free_snapshot(now);
    }
    assert_true(nans > 50);
    cld_search_release(search);

    search = make(INFINITE, 3, 101);
    double best[3];
    OK(cld_search_run(search));
    OK(cld_search_get_best(best, search));
    assert_true(result_of(search).value == INFINITY && best[0] <= 0);
    cld_search_release(search);
}

static void all_nan_is_a_status(void **state) {
    cld_search *search = make(ALL_NAN, 3, 20);
    double best[3];
    FAILS(cld_search_run(search), CLD_ERROR_ALL_NAN, "NaN for all");
    const cld_result result = result_of(search);
    assert_true(isnan(result.value) && !result.feasible && result.nan_count == result.evaluations);
    FAILS(cld_search_get_best(best, search), CLD_ERROR_ALL_NAN, "no best");
    cld_search_release(search);
}

static void a_constant_objective_stalls_safely(void **state) {
    cld_search *search = make(CONSTANT, 3, 101);
    OK(cld_search_run(search));
    assert_int_equal(result_of(search).reason, CLD_STOP_STAGNATION);
    for (int64_t i = 0; i < cld_search_history_length(search); i++) {
        const cld_record record = record_of(search, i);
        assert_true(record.best == 0.1 && record.mean == 0.1 && record.worst == 0.1);
    }
    cld_search_release(search);
}

static void maximising_minus_f_visits_what_minimising_f_does(void **state) {
    cld_search *down = make(BOWL, 3, 64);
    cld_search *up = make(NEGATED_BOWL, 3, 64);
    OK(cld_search_set_real(down, "target", 1e-6));
    OK(cld_search_set_real(up, "target", -1e-6));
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
    } while (result_of(down).reason == CLD_RUNNING && result_of(down).generations < 1000);
    assert_int_equal(result_of(up).reason, CLD_STOP_TARGET);
    SAME(record_of(down, 2).worst, -record_of(up, 2).worst);
    cld_search_release(down);
    cld_search_release(up);
}

static void the_best_is_the_best_ever_scored(void **state) {
    cld_search *search = make(BOWL, 3, 10);
    OK(cld_search_set_int(search, "elites", 0));
    OK(cld_search_set_real(search, "mutation_rate", 1));
    double least = INFINITY;
    double best[3];
    bool was_lost = false;
    for (int generation = 0; generation < 60; generation++) {
        OK(cld_search_step(search, generation > 0));
        const snapshot now = take_snapshot(search);
        for (int64_t i = 0; i < now.count; i++)
            least = fmin(least, bowl(now.candidates + 3 * i, 3));
        OK(cld_search_get_best(best, search));
        SAME(result_of(search).value, least);
        SAME(bowl(best, 3), least);
        was_lost |= record_of(search, generation).best > least;
        free_snapshot(now);
    }
    assert_true(was_lost);
    cld_search_release(search);
}

static void feasible_beats_infeasible_and_then_less_violation_wins(void **state) {
    double best[3];
    cld_search *search = make(FENCED, 3, 50);
    OK(cld_search_run(search));
    OK(cld_search_get_best(best, search));
    assert_true(record_of(search, 0).feasible == 0 && isnan(record_of(search, 0).mean));
    assert_true(result_of(search).feasible && best[0] >= 4.99);
    NEAR(result_of(search).value, 3.99 * 3.99, 0.01);
    cld_search_release(search);

    search = make(IMPOSSIBLE, 3, 50);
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

static void a_seed_gives_one_run_however_it_is_stepped(void **state) {
    cld_search *whole = make(NOISY, 3, 257);
    cld_search *pieces = make(NOISY, 3, 257);
    cld_search *other = make(NOISY, 3, 257);
    OK(cld_search_set_int(other, "seed", 1 + (INT64_C(1) << 32)));
    OK(cld_search_step(other, 0));
    OK(cld_search_step(whole, 700));
    assert_true(record_of(other, 0).best != record_of(whole, 0).best);

    for (int i = 0; i < 5; i++)
        OK(cld_search_step(pieces, i));
    OK(cld_search_set_int(pieces, "patience", 30));
    OK(cld_search_run(pieces));
    assert_in_range(result_of(pieces).generations, 30, 500);
    OK(cld_search_set_int(pieces, "patience", INT64_MAX));
    OK(cld_search_set_int(pieces, "max_evaluations", 150000));
    OK(cld_search_run(pieces));
    OK(cld_search_set_int(pieces, "max_evaluations", INT64_MAX));
    OK(cld_search_set_int(pieces, "max_generations", 700));
    OK(cld_search_run(pieces));
    expect_same_search(whole, pieces, true);
    cld_search_release(whole);
    cld_search_release(pieces);
    cld_search_release(other);
}

/* Does what restoring a checkpoint would. */
static void the_listed_state_is_all_that_a_search_needs(void **state) {
    cld_search *first = make(NOISY, 3, 30);
    cld_search *second = make(NOISY, 3, 30);
    OK(cld_search_step(first, 133));
    OK(cld_search_open(second));
    for (int i = 0; i < first->state_count; i++)
        OK(cld_buffer_copy(second->state[i].buffer, first->state[i].buffer, 0));
    second->standing = first->standing;
    for (int64_t i = 0; i < first->history.count; i++)
        OK(cld_history_append(&second->history, &first->history.records[i]));
    OK(cld_search_step(first, 200));
    OK(cld_search_step(second, 200));
    expect_same_search(first, second, true);
    cld_search_release(first);
    cld_search_release(second);
}

static void odd_populations_and_spaces_work(void **state) {
    const int64_t sizes[][2] = {{3, 2}, {3, 3},   {3, 257},   {3, 1000003},
                                {1, 2}, {1, 257}, {10000, 3}, {10000, 257}};
    for (size_t s = 0; s < CLD_COUNT(sizes); s++) {
        const int64_t variables = sizes[s][0];
        const int64_t population = sizes[s][1];
        cld_search *search = make(BOWL, variables, population);
        const int64_t generations = population > 1000 ? 3 : 100;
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
        NEAR(last.mean, sum / (double)population, 1e-9 * last.mean);
        assert_true(last.best < record_of(search, 0).best);
        free_snapshot(now);
        cld_search_release(search);
    }
}

static void a_population_beyond_memory_is_refused_before_any_work(void **state) {
    cld_search *search = make(BOWL, 10000, CLD_MAX_POPULATION);
    const cld_context_stats before = current_stats();
    FAILS(cld_search_run(search), CLD_ERROR_LIMIT, "a population of 1073741824 with 80000 bytes");
    assert_int_equal(current_stats().allocations, before.allocations);
    assert_int_equal(current_stats().compilations, before.compilations);
    FAILS(cld_search_set_int(search, "population", INT64_MAX), CLD_ERROR_LIMIT,
          "limit is 1073741824");
    OK(cld_search_set_int(search, "population", 4));
    OK(cld_search_step(search, 1));
    cld_search_release(search);
}

static void a_new_objective_scores_the_population_again(void **state) {
    cld_search *search = make(CONSTANT, 3, 101);
    OK(cld_search_set_int(search, "max_generations", 30));
    OK(cld_search_step(search, 5));
    const cld_result old = result_of(search);
    const snapshot before = take_snapshot(search);

    cld_objective *wider = make_objective(BOWL, 4);
    FAILS(cld_search_set_objective(search, wider), CLD_ERROR_ARGUMENT, "space");
    cld_objective *broken;
    cld_space *space = box(3, -5, 5);
    OK(cld_objective_create(&broken, context, space, CLD_DEFAULT_FLOAT, "nonsense"));
    FAILS(cld_search_set_objective(search, broken), CLD_ERROR_COMPILE, "nonsense");
    SAME(result_of(search).value, 0.1);

    const uint64_t compilations = current_stats().compilations;
    cld_objective *objective = make_objective(BOWL, 3);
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
    SAME(record_of(search, 4).best, 0.1);
    SAME(record_of(search, 5).best, least);
    free_snapshot(before);
    free_snapshot(after);
    cld_objective_release(objective);
    cld_objective_release(broken);
    cld_objective_release(wider);
    cld_space_release(space);
    cld_search_release(search);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_objective_never_sees_a_candidate_outside_the_space),
                                       TEST(nan_is_counted_and_never_best),
                                       TEST(all_nan_is_a_status),
                                       TEST(a_constant_objective_stalls_safely),
                                       TEST(maximising_minus_f_visits_what_minimising_f_does),
                                       TEST(the_best_is_the_best_ever_scored),
                                       TEST(feasible_beats_infeasible_and_then_less_violation_wins),
                                       TEST(a_seed_gives_one_run_however_it_is_stepped),
                                       TEST(the_listed_state_is_all_that_a_search_needs),
                                       TEST(odd_populations_and_spaces_work),
                                       TEST(a_new_objective_scores_the_population_again),
                                       TEST(a_population_beyond_memory_is_refused_before_any_work)};
    int failures = 0;
    for (size_t i = 0; i < CLD_COUNT(algorithms); i++) {
        algorithm = algorithms[i];
        failures += RUN(tests);
    }
    return failures;
}
