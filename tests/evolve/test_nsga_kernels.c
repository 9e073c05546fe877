/* NSGA-II and NSGA-III in small tiles and the device's work groups, against one tile and one item.
 * Small enough for Oclgrind, which checks races and bounds. */
#include "support/support.h"

enum {
    GOALS = 3,
    TILE = 32,
    GENERATIONS = 2
};

/* With ties, violations, NaN and noise. */
static const char source[] =
    "cld_real objective(cld_candidate c, cld_env env) {\n"
    "    cld_require(env, c->n != 1);\n"
    "    env->second = c->n == 2 ? NAN : floor(6 * c->x[1]) + floor(2 * cld_uniform(env));\n"
    "    env->third = c->x[0] + c->x[1] * c->order[0];\n"
    "    return floor(8 * c->x[0]);\n"
    "}\n";

static cld_search *short_run(const char *algorithm, int64_t population, int64_t islands) {
    cld_space *space = box(2, 0, 1);
    cld_objective *objective;
    cld_search *search;
    OK(cld_space_add_int(space, "n", CLD_SCALAR, 0, 5));
    OK(cld_space_add_permutation(space, "order", 3, NULL));
    OK(cld_objective_create(&objective, context, space, CLD_FLOAT32, source));
    OK(cld_objective_add_goal(objective, "second", CLD_MINIMIZE));
    OK(cld_objective_add_goal(objective, "third", CLD_MAXIMIZE));
    OK(cld_search_create(&search, objective, algorithm));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", population));
    OK(cld_search_set_int(search, "islands", islands));
    OK(cld_search_set_text(search, "repair",
                           "void repair(cld_child c, cld_env e) { c->n = min(c->n, 4); }"));
    OK(cld_search_step(search, GENERATIONS));
    cld_objective_release(objective);
    cld_space_release(space);
    return search;
}

static void expect_one_search(const char *algorithm, int64_t population, int64_t islands) {
    const int64_t slots = population * islands;
    const size_t numbers = (size_t)slots * (6 + GOALS);
    double *seen[2];
    cld_result results[2];
    const cld_device device = context->device;
    for (int run = 0; run < 2; run++) {
        pose_as_gpu(run > 0 && device.info.is_gpu);
        context->device.max_group_size = run > 0 ? TILE : device.max_group_size;
        cld_search *search = short_run(algorithm, population, islands);
        seen[run] = doubles((int64_t)numbers);
        OK(cld_search_get_population(seen[run], seen[run] + 6 * slots, NULL, search));
        results[run] = result_of(search);
        cld_search_release(search);
    }
    context->device = device;
    assert_memory_equal(seen[0], seen[1], numbers * sizeof(double));
    assert_true(results[0].nan_count > 0 && results[0].nan_count == results[1].nan_count);
    assert_int_equal(results[0].best_generation, results[1].best_generation);
    assert_int_equal(results[1].evaluations, slots * (1 + 2 * GENERATIONS));
    free(seen[0]);
    free(seen[1]);
}

static void a_pool_of_several_tiles_gives_one_search(void **state) {
    expect_one_search("nsga3", TILE + 3, 1);
}

static void islands_of_one_tile_give_one_search(void **state) {
    expect_one_search("nsga2", 11, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_pool_of_several_tiles_gives_one_search),
                                       TEST(islands_of_one_tile_give_one_search)};
    return RUN(tests);
}
