/* Every placement and kind of scoring, on problems small enough for Oclgrind, which poses as a GPU
 * and checks races and bounds. */
#include "support/mixed.h"

enum {
    POPULATION = 37,
    GENERATIONS = 2
};

static cld_search *short_run(cld_dtype dtype, cld_scoring scoring, cld_placement placement) {
    cld_search *search = mixed_search(dtype, scoring, placement, POPULATION);
    OK(cld_search_set_int(search, "elites", 3));
    OK(cld_search_set_real(search, "mutation_rate", 0.1));
    OK(cld_search_step(search, GENERATIONS));
    return search;
}

/* Small groups keep Oclgrind quick, and make several tiles of a small population. */
static void use_small_groups(void) {
    context->device.max_group_size = 16;
    context->device.float_lanes = 4;
}

static void every_placement_and_scoring_gives_one_search(void **state) {
    const bool is_gpu = context->device.info.is_gpu;
    use_small_groups();
    pose_as_gpu(false);
    cld_search *serial = short_run(CLD_FLOAT32, CLD_BY_ITEM, CLD_PLACE_GLOBAL);
    expect_mixed_population(serial);
    pose_as_gpu(is_gpu);
    for (cld_scoring scoring = CLD_BY_ITEM; scoring <= CLD_BY_LANES; scoring++) {
        for (cld_placement place = CLD_PLACE_LOCAL; place <= CLD_PLACE_GLOBAL; place++) {
            cld_search *search = short_run(CLD_FLOAT32, scoring, place);
            expect_same_search(search, serial, false);
            cld_search_release(search);
        }
    }
    cld_search_release(serial);
}

static void doubles_work_in_padded_local_rows(void **state) {
    cld_search *search = short_run(CLD_FLOAT64, CLD_BY_ITEM, CLD_PLACE_LOCAL);
    expect_mixed_population(search);
    cld_search_release(search);
}

/* Fills scratch in one shared loop and reads it back to front in another. */
static const char shared_source[] =
    "cld_vreal objective(cld_vcandidate c, cld_env env) {\n"
    "    const long n = env->shape.terms[0];\n"
    "    CLD_SCRATCH cld_real *terms = env->terms;\n"
    "    CLD_PARALLEL_FOR(env, i, n) terms[i] = i;\n"
    "    cld_group_sync(env);\n"
    "    cld_vreal sum = 0, least = INFINITY, noise = 0;\n"
    "    cld_require_le(env, c->x[1], 0);\n"
    "    cld_require(env, n < 0);\n"
    "    long total = 0, first = LONG_MAX;\n"
    "    CLD_PARALLEL_FOR(env, i, n) {\n"
    "        total += (1L << 54) + i;\n"
    "        first = min(first, i - 3);\n"
    "        sum += terms[n - 1 - i] * c->x[0];\n"
    "        least = fmin(least, terms[i] + c->x[1]);\n"
    "        noise += floor(100 * cld_uniform(env));\n"
    "        cld_require_ge(env, (cld_real)i, 3);\n"
    "        cld_fault_if(env, c->x[0] + (cld_real)i == 1000, 7);\n"
    "    }\n"
    "    cld_fault_if(env, cld_group_sum_long(env, total) != (n << 54) + n * (n - 1) / 2, 8);\n"
    "    cld_fault_if(env, cld_group_min_long(env, first) != -3, 9);\n"
    "    env->noise = cld_group_sum(env, noise) + floor(100 * cld_uniform(env));\n"
    "    return cld_group_sum(env, sum) + cld_group_min(env, least);\n"
    "}\n";

static void check_alone(double noise[POPULATION], cld_scoring scoring, cld_placement place) {
    enum {
        TERMS = 41
    };
    cld_space *space = box(2, 0, 1000);
    cld_objective *objective;
    OK(cld_objective_create(&objective, context, space, CLD_FLOAT32, shared_source));
    OK(cld_objective_add_scratch(objective, "unused", CLD_UINT8, 3));
    OK(cld_objective_add_scratch(objective, "terms", CLD_DEFAULT_FLOAT, TERMS));
    OK(cld_objective_add_goal(objective, "noise", CLD_MINIMIZE));
    OK(cld_objective_set_scoring(objective, scoring));
    objective->placement = place;
    double candidates[POPULATION][2];
    double values[POPULATION][2];
    double violations[POPULATION];
    for (int i = 0; i < POPULATION; i++) {
        candidates[i][0] = i;
        candidates[i][1] = i % 5;
    }
    OK(cld_objective_evaluate(values[0], violations, objective, candidates[0], POPULATION, 5));
    for (int i = 0; i < POPULATION; i++) {
        SAME(values[i][0], i * TERMS * (TERMS - 1) / 2.0 + i % 5);
        SAME(violations[i], i % 5 + 1 + 3 + 2 + 1);
        NEAR(values[i][1], 49.5 * (TERMS + 1), 5 * 29 * sqrt(TERMS + 1));
        if (noise[i] == 0)
            noise[i] = values[i][1];
        SAME(values[i][1], noise[i]);
    }
    candidates[1][0] = 990;
    FAILS(cld_objective_evaluate(values[0], NULL, objective, candidates[0], 3, 5), CLD_ERROR_FAULT,
          "fault 7 was reported for the candidate x = [990, 1]");
    int code;
    int64_t index;
    OK(cld_objective_get_fault(&code, &index, objective));
    assert_true(code == 7 && index == 1);
    cld_objective_release(objective);
    cld_space_release(space);
}

static void the_evaluator_alone_agrees_in_every_placement_and_scoring(void **state) {
    double noise[POPULATION] = {0};
    use_small_groups();
    context->device.max_group_size = 32;
    pose_as_gpu(true);
    for (cld_scoring scoring = CLD_BY_ITEM; scoring <= CLD_BY_LANES; scoring++)
        for (cld_placement place = CLD_PLACE_LOCAL; place <= CLD_PLACE_GLOBAL; place++)
            check_alone(noise, scoring, place);
}

static cld_search *run_with_settings(const char *const settings[][2], size_t count) {
    cld_search *search = mixed_search(CLD_FLOAT32, CLD_BY_ITEM, CLD_PLACE_LOCAL, 19);
    for (size_t i = 0; i < count; i++)
        OK(cld_search_set_text(search, settings[i][0], settings[i][1]));
    OK(cld_search_set_int(search, "islands", 2));
    OK(cld_search_set_int(search, "reseed_after", 1));
    OK(cld_search_set_real(search, "collapse_diversity", 1));
    OK(cld_search_set_int(search, "max_evaluations", INT64_C(2) * (19 + 5 * 18)));
    OK(cld_search_run(search));
    assert_int_equal(result_of(search).generations, 5);
    return search;
}

static void the_other_operators_do_not_depend_on_the_groups_shape(void **state) {
    const char *const settings[2][4][2] = {
        {{"selection", "roulette"},
         {"real_crossover", "blend"},
         {"discrete_crossover", "segment"},
         {"real_mutation", "gaussian"}},
        {{"selection", "rank"},
         {"crossover", "void crossover(cld_child c, cld_parent a, cld_parent b, cld_env e) { "
                       "c->x[0] = a->x[0] + b->x[0]; }"},
         {"mutate", "void mutate(cld_child c, cld_env e) { c->n[1] += cld_rng_below(e->rng, 9); }"},
         {"repair", "void repair(cld_child c, cld_env e) { c->w[0] = 0; }"}}};
    use_small_groups();
    for (int set = 0; set < 2; set++) {
        pose_as_gpu(true);
        cld_search *grouped = run_with_settings(settings[set], 4);
        pose_as_gpu(false);
        cld_search *serial = run_with_settings(settings[set], 4);
        expect_mixed_population(grouped);
        expect_same_search(grouped, serial, false);
        cld_search_release(grouped);
        cld_search_release(serial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_placement_and_scoring_gives_one_search), TEST(doubles_work_in_padded_local_rows),
        TEST(the_evaluator_alone_agrees_in_every_placement_and_scoring),
        TEST(the_other_operators_do_not_depend_on_the_groups_shape)};
    return RUN(tests);
}
