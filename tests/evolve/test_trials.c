/* What is particular to differential evolution and the particle swarm. */
#include "support/bowl.h"

static cld_search *on_default_islands(mode chosen, int cores) {
    context->device.info.compute_units = cores;
    cld_objective *objective = bowl_objective(chosen, 3);
    cld_search *search;
    OK(cld_search_create(&search, objective, algorithm->name));
    OK(cld_search_set_int(search, "seed", 1));
    cld_objective_release(objective);
    return search;
}

static void islands_join_until_they_fill_the_device(void **state) {
    for (mode chosen = RANDOM; chosen <= NOISY; chosen++) {
        cld_search *whole = on_default_islands(chosen, 5);
        cld_search *single = on_default_islands(chosen, 5);
        OK(cld_search_set_int(whole, "max_draws", 2));
        OK(cld_search_set_int(single, "max_draws", 2));
        OK(cld_search_step(whole, 300));
        for (int generation = 0; generation <= 300; generation++) {
            OK(cld_search_step(single, generation > 0));
            const cld_result result = result_of(single);
            assert_int_equal(result.islands, generation < 130 ? 2 : generation < 260 ? 4 : 5);
            assert_int_equal(record_of(single, generation).feasible, result.population);
        }
        expect_same_search(whole, single, true);

        cld_objective *objective = bowl_objective(BOWL, 3);
        OK(cld_search_set_objective(whole, objective));
        assert_int_equal(result_of(whole).islands, 5);
        cld_objective_release(objective);
        cld_search_release(whole);
        cld_search_release(single);
    }
}

static void a_converged_island_restarts_and_the_best_is_kept(void **state) {
    for (int restarts = 0; restarts <= 1; restarts++) {
        cld_search *search = bowl_search(BOWL, 3, 30);
        OK(cld_search_set_int(search, "restarts", restarts));
        OK(cld_search_step(search, 1));
        int generation = 1;
        while (generation < 1500 &&
               record_of(search, generation).best <= record_of(search, generation - 1).best) {
            OK(cld_search_step(search, 1));
            generation++;
        }
        assert_int_equal(generation < 1500, restarts);
        assert_true(result_of(search).value < margin(1e-25, 1e-12));

        cld_objective *objective = bowl_objective(BOWL, 3);
        OK(cld_search_set_objective(search, objective));
        assert_true(result_of(search).value < margin(1e-25, 1e-12));
        cld_objective_release(objective);
        cld_search_release(search);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(islands_join_until_they_fill_the_device),
                                       TEST(a_converged_island_restarts_and_the_best_is_kept)};
    return RUN_FOR_EACH_ALGORITHM(tests, "de") + RUN_FOR_EACH_ALGORITHM(tests, "pso");
}
