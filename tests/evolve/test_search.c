/* Limits, callbacks, settings and history. */
#include "support/mixed.h"

#include "evolve/history.h"

enum {
    POPULATION = 50
};

static cld_search *sphere(void) {
    return search_for(box(4, -1, 1),
                      "cld_real objective(cld_candidate c, cld_env env) {\n"
                      "    cld_real sum = 0;\n"
                      "    for (int i = 0; i < 4; i++) sum += c->x[i] * c->x[i];\n"
                      "    return sum;\n}",
                      POPULATION);
}

static cld_result run_until(cld_search *search, const char *reason) {
    OK(cld_search_run(search));
    assert_string_equal(cld_reason_name(result_of(search).reason), reason);
    return result_of(search);
}

static void the_first_limit_met_stops_the_search_exactly(void **state) {
    cld_search *search = sphere();
    OK(cld_search_set_int(search, "max_generations", 0));
    assert_int_equal(run_until(search, "generations").evaluations, POPULATION);

    OK(cld_search_set_int(search, "max_generations", 100000));
    OK(cld_search_set_int(search, "max_evaluations", POPULATION + 8 * (POPULATION - 1) - 1));
    assert_int_equal(run_until(search, "evaluations").evaluations,
                     POPULATION + 7 * (POPULATION - 1));

    OK(cld_search_set_int(search, "max_evaluations", INT64_MAX));
    OK(cld_search_set_real(search, "target", 1e-9));
    const cld_result reached = run_until(search, "target");
    assert_true(reached.value <= 1e-9 && record_of(search, reached.generations - 1).best > 1e-9);
    assert_int_equal(run_until(search, "target").generations, reached.generations);

    OK(cld_search_set_real(search, "target", -INFINITY));
    OK(cld_search_set_int(search, "patience", 7));
    const cld_result stalled = run_until(search, "stagnation");
    assert_int_equal(stalled.generations, stalled.best_generation + 7);
    assert_true(record_of(search, stalled.best_generation - 1).best > stalled.value);

    OK(cld_search_set_int(search, "patience", INT64_MAX));
    OK(cld_search_set_int(search, "max_generations", INT64_MAX));
    OK(cld_search_set_real(search, "max_time", stalled.seconds + 0.05));
    assert_true(run_until(search, "time").seconds >= stalled.seconds + 0.05);
    cld_search_release(search);
}

static void no_time_still_gives_a_best(void **state) {
    cld_search *search = sphere();
    OK(cld_search_set_int(search, "max_time", 0));
    const cld_result result = run_until(search, "time");
    assert_true(result.generations == 0 && isfinite(result.value));
    cld_search_release(search);
}

static bool stop_at_12(cld_search *search, const cld_result *result, void *calls) {
    assert_int_equal(result->generations, 4 * (*(int *)calls)++);
    FAILS(cld_search_step(search, 1), CLD_ERROR_STATE, "callback");
    return result->generations == 12;
}

static bool interrupt_late(cld_search *search, const cld_result *result, void *user) {
    if (result->generations >= 100)
        cld_search_interrupt(search);
    return false;
}

static bool cut_the_budget(cld_search *search, const cld_result *result, void *user) {
    OK(cld_search_set_int(search, "max_generations", result->generations));
    return false;
}

static void a_callback_or_an_interruption_stops_and_the_search_goes_on_alike(void **state) {
    cld_search *search = sphere();
    int calls = 0;
    OK(cld_search_set_int(search, "max_generations", 5000));
    OK(cld_search_set_callback(search, stop_at_12, 4, &calls));
    assert_int_equal(run_until(search, "callback").generations, 12);
    assert_int_equal(calls, 4);
    OK(cld_search_set_callback(search, interrupt_late, 0, NULL));
    assert_in_range(run_until(search, "interrupted").generations, 100, 2000);
    OK(cld_search_set_callback(search, cut_the_budget, 3000, NULL));
    assert_int_equal(run_until(search, "generations").generations, 3000);

    cld_search *unbroken = sphere();
    OK(cld_search_step(unbroken, 3000));
    assert_int_equal(result_of(unbroken).reason, CLD_RUNNING);
    expect_same_search(search, unbroken, true);
    cld_search_release(search);
    cld_search_release(unbroken);
}

static void settings_are_checked(void **state) {
    cld_search *search = sphere();
    const cld_status bad = CLD_ERROR_ARGUMENT;
    cld_result result = {.size = sizeof result};
    FAILS(cld_search_get_result(&result, search), CLD_ERROR_STATE, "scored nothing");
    FAILS(cld_search_set_real(search, "mutation", 1), bad, "mutation_rate");
    FAILS(cld_search_set_real(search, "mutation_rate", 1.5), bad, "0..1");
    FAILS(cld_search_set_real(search, "target", NAN), bad, "target is nan");
    FAILS(cld_search_set_real(search, "elites", 2), bad, "takes an integer");
    FAILS(cld_search_set_int(search, "population", 1), bad, "at least 2");
    FAILS(cld_search_set_text(search, "selection", "best"), bad, "tournament rank roulette");
    OK(cld_search_set_int(search, "elites", POPULATION));
    FAILS(cld_search_step(search, 0), bad, "no room for children");
    OK(cld_search_set_int(search, "elites", 2));
    OK(cld_search_step(search, 0));
    FAILS(cld_search_set_int(search, "seed", 2), CLD_ERROR_STATE, "seed cannot change");
    cld_search_release(search);
}

static void the_tournament_ga_is_at_most_one_launch_a_generation(void **state) {
    cld_search *search = sphere();
    OK(cld_search_step(search, 20));
    const cld_context_stats before = current_stats();
    OK(cld_search_set_real(search, "crossover_rate", 0.5));
    OK(cld_search_step(search, 1000));
    const cld_context_stats after = current_stats();
    /* Each look by the host takes one launch and one read. */
    assert_in_range(after.launches - before.launches, 1, 1000 + after.reads - before.reads);
    assert_int_equal(after.compilations, before.compilations);
    assert_int_equal(after.allocations, before.allocations);
    cld_search_release(search);
}

static void a_long_history_is_thinned_evenly(void **state) {
    cld_history history = {0};
    const int64_t last = 3 * CLD_MAX_HISTORY + 1;
    for (int64_t generation = 0; generation <= last; generation++) {
        OK(cld_history_reserve(&history, 1));
        cld_history_append(&history, &(cld_record){.generation = generation});
        assert_true(history.count <= CLD_MAX_HISTORY);
    }
    for (int64_t i = 0; i + 1 < history.count; i++)
        assert_int_equal(history.records[i].generation, 4 * i);
    assert_int_equal(history.records[history.count - 1].generation, last);
    cld_history_release(&history);
}

typedef struct host_log {
    int64_t evaluations;
    int64_t fail_after;
} host_log;

static int score_on_host(double *values, double *violations, const double *candidates,
                         int64_t count, void *user) {
    host_log *log = user;
    if (log->evaluations > log->fail_after)
        return 9;
    for (int64_t i = 0; i < count; i++) {
        expect_in_mixed_space(candidates + i * MIXED_DIMENSION);
        values[i] = mixed_value(&violations[i], candidates + i * MIXED_DIMENSION);
    }
    log->evaluations += count;
    return 0;
}

static void the_host_can_score_and_is_asked_no_more_than_is_counted(void **state) {
    host_log log = {.fail_after = 500};
    cld_space *space = mixed_space();
    cld_objective *objective;
    cld_search *search;
    OK(cld_objective_create_host(&objective, context, space, CLD_FLOAT64, score_on_host, &log));
    OK(cld_search_create(&search, objective, NULL));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", 30));
    OK(cld_search_set_int(search, "islands", 3));
    OK(cld_search_set_real(search, "target", 205));
    FAILS(cld_search_run(search), CLD_ERROR_FAULT, "host objective returned 9");
    assert_int_equal(result_of(search).evaluations, log.evaluations);

    log.fail_after = INT64_MAX;
    const cld_result result = run_until(search, "target");
    assert_int_equal(result.evaluations, log.evaluations);
    expect_mixed_population(search);
    double best[MIXED_DIMENSION];
    double value;
    OK(cld_search_get_best(best, search));
    OK(cld_objective_evaluate(&value, NULL, objective, best, 1, 0));
    SAME(value, result_of(search).value);
    cld_search_release(search);
    cld_objective_release(objective);
    cld_space_release(space);
}

typedef struct interrupter {
    cld_search *search;
    int calls_left;
} interrupter;

static int score_and_interrupt(double *values, double *violations, const double *candidates,
                               int64_t count, void *user) {
    interrupter *plan = user;
    for (int64_t i = 0; i < count; i++)
        values[i] = fabs(candidates[i]);
    if (--plan->calls_left == 0)
        cld_search_interrupt(plan->search);
    return 0;
}

/* The interruption comes inside a batch, so the next generation is bred and then dropped. */
static void an_abandoned_generation_leaves_no_trace(void **state) {
    cld_space *space = box(1, -1, 1);
    interrupter plans[2] = {{.calls_left = 24}, {.calls_left = -1}};
    for (int i = 0; i < 2; i++) {
        cld_objective *objective;
        OK(cld_objective_create_host(&objective, context, space, CLD_FLOAT32, score_and_interrupt,
                                     &plans[i]));
        OK(cld_search_create(&plans[i].search, objective, NULL));
        OK(cld_search_set_int(plans[i].search, "seed", 1));
        OK(cld_search_set_int(plans[i].search, "max_generations", 100));
        cld_objective_release(objective);
    }
    assert_int_equal(run_until(plans[0].search, "interrupted").generations, 23);
    run_until(plans[0].search, "generations");
    run_until(plans[1].search, "generations");
    expect_same_search(plans[0].search, plans[1].search, true);
    cld_search_release(plans[0].search);
    cld_search_release(plans[1].search);
    cld_space_release(space);
}

static void a_default_population_leaves_room_for_its_scratch(void **state) {
    const uint64_t usual = context->device.info.max_allocation;
    cld_space *space = box(1, 0, 1);
    cld_objective *objective;
    cld_search *search;
    OK(cld_objective_create(&objective, context, space, CLD_FLOAT32,
                            "cld_real objective(cld_candidate c, cld_env env) { return 0; }"));
    OK(cld_objective_add_scratch(objective, "work", CLD_UINT8, 100000));
    OK(cld_search_create(&search, objective, NULL));
    context->device.info.max_allocation = 20000000;
    const cld_status status = cld_search_step(search, 0);
    context->device.info.max_allocation = usual;
    OK(status);
    assert_in_range(result_of(search).population, 32, 50);
    cld_search_release(search);
    cld_objective_release(objective);
    cld_space_release(space);
}

static void the_ga_solves_a_space_of_every_kind_without_leaving_it(void **state) {
    for (cld_dtype dtype = CLD_FLOAT32; dtype <= widest_float(); dtype++) {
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

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_ga_solves_a_space_of_every_kind_without_leaving_it),
        TEST(the_first_limit_met_stops_the_search_exactly),
        TEST(no_time_still_gives_a_best),
        TEST(a_callback_or_an_interruption_stops_and_the_search_goes_on_alike),
        TEST(settings_are_checked),
        TEST(an_abandoned_generation_leaves_no_trace),
        TEST(the_tournament_ga_is_at_most_one_launch_a_generation),
        TEST(a_default_population_leaves_room_for_its_scratch),
        TEST(a_long_history_is_thinned_evenly),
        TEST(the_host_can_score_and_is_asked_no_more_than_is_counted)};
    return RUN(tests);
}
