/* Walks under every kind of scoring, on problems small enough for Oclgrind. */
#include "support/mixed.h"

#include "evolve/search.h"

enum {
    POPULATION = 9,
    GENERATIONS = 3,
    LOCAL_MOVES = 5
};

/* Small groups keep Oclgrind quick, and make several tiles of a small population. */
static cld_search *short_run(const char *algorithm, cld_scoring scoring, cld_placement placement,
                             int64_t population, bool step_by_step) {
    context->device.max_group_size = 4;
    context->device.float_lanes = 4;
    cld_space *space = mixed_space();
    cld_objective *objective;
    cld_search *search;
    OK(cld_objective_create(&objective, context, space, CLD_FLOAT32, mixed_source));
    OK(cld_objective_set_scoring(objective, scoring));
    objective->placement = placement;
    OK(cld_search_create(&search, objective, algorithm));
    OK(cld_search_set_int(search, "seed", 1));
    if (population > 0)
        OK(cld_search_set_int(search, "population", population));
    OK(cld_search_set_int(search, "islands", 2));
    if (strcmp(algorithm, "ga") == 0)
        OK(cld_search_set_int(search, "local_search", LOCAL_MOVES));
    for (int generation = 0; generation <= GENERATIONS; generation++) {
        OK(cld_search_step(search, generation > 0));
        expect_mixed_population(search);
        /* A pace that knows nothing starts with a launch of one step. */
        for (int i = 0; i < CLD_MAX_PACES; i++)
            search->paces[i].groups = step_by_step ? 0 : INT64_MAX;
    }
    cld_objective_release(objective);
    cld_space_release(space);
    return search;
}

static void every_scoring_gives_one_annealing(void **state) {
    cld_search *by_item = short_run("anneal", CLD_BY_ITEM, CLD_PLACE_LOCAL, POPULATION, false);
    cld_search *in_lanes = short_run("anneal", CLD_BY_LANES, CLD_PLACE_GLOBAL, POPULATION, false);
    expect_same_search(in_lanes, by_item, false);
    assert_true(record_of(by_item, GENERATIONS).feasible > record_of(by_item, 0).feasible);
    cld_search_release(in_lanes);
    cld_search *by_group = short_run("anneal", CLD_BY_GROUP, CLD_PLACE_AUTO, POPULATION, false);
    expect_same_search(by_group, by_item, false);
    cld_search_release(by_group);
    cld_search_release(by_item);
}

static void either_scoring_takes_groups_while_there_is_one_for_each_chain(void **state) {
    context->device.info.compute_units = 1;
    for (int64_t population = 16; population <= 17; population++) {
        cld_search *either = short_run("anneal", CLD_BY_EITHER, CLD_PLACE_AUTO, population, false);
        cld_search *by_item = short_run("anneal", CLD_BY_ITEM, CLD_PLACE_AUTO, population, false);
        expect_same_search(either, by_item, false);
        const bool has_groups = context->device.info.is_gpu && population == 16;
        assert_int_equal(either->plan.batch.tile, has_groups ? 1 : by_item->plan.batch.tile);
        cld_search_release(either);
        cld_search_release(by_item);
    }
}

static void most_of_many_chains_rest_at_first(void **state) {
    context->device.info.compute_units = context->device.info.is_gpu ? 3 : 12;
    cld_search *whole = short_run("anneal", CLD_BY_ITEM, CLD_PLACE_LOCAL, 0, false);
    cld_search *pieces = short_run("anneal", CLD_BY_ITEM, CLD_PLACE_LOCAL, 0, true);
    expect_same_search(whole, pieces, true);
    assert_int_equal(result_of(whole).population, 2 * 96);
    assert_int_equal(result_of(whole).evaluations, 2 * (64 + GENERATIONS * 4 * 4));
    cld_search_release(whole);
    cld_search_release(pieces);
}

static void a_local_search_is_the_same_in_any_number_of_launches(void **state) {
    cld_search *whole = short_run("ga", CLD_BY_ITEM, CLD_PLACE_GLOBAL, POPULATION, false);
    cld_search *pieces = short_run("ga", CLD_BY_ITEM, CLD_PLACE_GLOBAL, POPULATION, true);
    expect_same_search(whole, pieces, true);
    assert_int_equal(result_of(whole).evaluations,
                     2 * (POPULATION + GENERATIONS * (POPULATION - 1) * (1 + LOCAL_MOVES)));
    cld_search_release(whole);
    cld_search_release(pieces);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_scoring_gives_one_annealing),
        TEST(either_scoring_takes_groups_while_there_is_one_for_each_chain),
        TEST(most_of_many_chains_rest_at_first),
        TEST(a_local_search_is_the_same_in_any_number_of_launches)};
    return RUN(tests);
}
