/* Differential evolution, the particle swarm and the referee in work groups, on problems small
 * enough for Oclgrind. */
#include "support/support.h"

#include "evolve/search.h"

enum {
    POPULATION = 11,
    GENERATIONS = 24
};

/* Its plateaus make islands restart within a few generations. */
static const char source[] =
    "cld_vreal objective(cld_vcandidate c, cld_env env) {\n"
    "    cld_require_le(env, c->x[0], 0.5);\n"
    "    return floor(c->x[1] + c->x[4]) + cld_to_vreal(c->n[0]) + (NOISE);\n"
    "}\n";

static cld_search *make(const char *algorithm, cld_scoring scoring, cld_placement placement,
                        const char *noise) {
    char text[sizeof source + 64];
    snprintf(text, sizeof text, "#define NOISE %s\n%s", noise, source);
    cld_space *space = box(5, 0, 1.2);
    cld_objective *objective;
    cld_search *search;
    OK(cld_space_add_log_real(space, "rate", CLD_SCALAR, 1e-3, 1));
    OK(cld_space_add_int(space, "n", 2, 0, 2));
    OK(cld_objective_create(&objective, context, space, CLD_FLOAT32, text));
    OK(cld_objective_set_scoring(objective, scoring));
    objective->placement = placement;
    OK(cld_search_create(&search, objective, algorithm));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", POPULATION));
    OK(cld_search_set_int(search, "islands", 2));
    OK(cld_search_set_int(search, "samples", 5));
    cld_objective_release(objective);
    cld_space_release(space);
    context->device.max_group_size = 16;
    return search;
}

static void step_in_a_span(cld_search *search, int64_t generations) {
    assert_true(launches_in_one_batch(search, generations) < (uint64_t)generations);
}

static void spans_and_scoring_apart_give_the_search_of_single_generations(void **state) {
    const char *const algorithms[] = {"de", "pso"};
    for (size_t a = 0; a < CLD_COUNT(algorithms); a++) {
        cld_search *spanned = make(algorithms[a], CLD_BY_ITEM, CLD_PLACE_LOCAL, "0");
        cld_search *single = a == 0 ? make("de", CLD_BY_GROUP, CLD_PLACE_GLOBAL, "0")
                                    : make("pso", CLD_BY_ITEM, CLD_PLACE_LOCAL, "0");
        OK(cld_search_step(spanned, 1));
        step_in_a_span(spanned, 11);
        step_in_a_span(spanned, GENERATIONS - 12);
        for (int i = 0; i < GENERATIONS; i++)
            OK(cld_search_step(single, 1));
        expect_same_search(spanned, single, false);
        SAME(result_of(spanned).value, 0);
        cld_search_release(spanned);
        cld_search_release(single);
    }
}

static void the_referee_estimates_the_best(void **state) {
    cld_search *search = make("de", CLD_BY_ITEM, CLD_PLACE_GLOBAL, "0.01 * cld_uniform(env)");
    OK(cld_search_step(search, 2));
    double best[8];
    OK(cld_search_get_best(best, search));
    const cld_result result = result_of(search);
    NEAR(result.value, floor(best[1] + best[4]) + best[6] + 0.005, 0.005);
    assert_true(result.standard_error > 0 && result.standard_error < 0.005);
    assert_int_equal(result.evaluations, 5 * 2 * POPULATION + 3 * 4 * 5);
    cld_search_release(search);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(spans_and_scoring_apart_give_the_search_of_single_generations),
        TEST(the_referee_estimates_the_best)};
    return RUN(tests);
}
