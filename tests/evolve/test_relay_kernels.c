/* A relay gives the search of single launches, on problems small enough for Oclgrind. */
#include "support/support.h"

#include "evolve/search.h"

enum {
    GENERATIONS = 14,
    VARIABLES = 9 /* enough for differential evolution to probe */
};

static const char source[] = "cld_real objective(cld_candidate c, cld_env env) {\n"
                             "    cld_real sum = 0;\n"
                             "    for (int i = 0; i < 9; i++)\n"
                             "        sum += fabs(c->x[i]);\n"
                             "    return sum;\n"
                             "}\n";

static const char *const algorithms[] = {"ga", "de", "pso"};

/* Any GPU can run a relay in one group, and a CPU's threads keep running while they wait. */
static cld_search *make(const char *algorithm, int64_t groups_on_cpu) {
    cld_device *device = &context->device;
    const cld_device real = *device;
    device->has_fences = true;
    device->max_group_size = 16;
    cld_space *space = box(VARIABLES, -1, 2);
    cld_objective *objective;
    cld_search *search;
    OK(cld_objective_create(&objective, context, space, CLD_FLOAT32, source));
    OK(cld_search_create(&search, objective, algorithm));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", 19));
    OK(cld_search_set_int(search, "islands", 2));
    OK(cld_search_step(search, 1));
    if (!real.has_fences)
        search->plan.relay_groups = real.info.is_gpu ? 1 : groups_on_cpu;
    search->plan.span_seconds = 0;
    cld_objective_release(objective);
    cld_space_release(space);
    *device = real;
    return search;
}

static void step_in_a_relay(cld_search *search, int64_t generations) {
    /* The relay, its monitor, and the host's looks before and after. */
    assert_int_equal(launches_in_one_batch(search, generations), 4);
}

static cld_search *step_singly(const char *algorithm, int64_t generations) {
    cld_search *search = make(algorithm, 1);
    for (int64_t i = 0; i < generations; i++)
        OK(cld_search_step(search, 1));
    return search;
}

static void a_relay_of_any_length_gives_the_same_search(void **state) {
    for (size_t a = 0; a < CLD_COUNT(algorithms); a++) {
        cld_search *single = step_singly(algorithms[a], GENERATIONS);
        cld_search *relayed = make(algorithms[a], 1 + (int64_t)a);
        step_in_a_relay(relayed, 3);
        step_in_a_relay(relayed, 4);
        step_in_a_relay(relayed, GENERATIONS - 7);
        expect_same_search(relayed, single, true);
        cld_search_release(relayed);
        cld_search_release(single);
    }
}

static void a_limit_halts_a_relay_in_any_lap(void **state) {
    for (size_t a = 0; a < 2; a++) {
        cld_search *single = step_singly(algorithms[a], GENERATIONS);
        for (int64_t last = 2; last <= 5; last++) {
            cld_search *relayed = make(algorithms[a], last);
            OK(cld_search_set_int(relayed, "max_evaluations", record_of(single, last).evaluations));
            step_in_a_relay(relayed, 5);
            assert_int_equal(result_of(relayed).reason, CLD_STOP_EVALUATIONS);
            assert_int_equal(result_of(relayed).generations, last);
            OK(cld_search_set_int(relayed, "max_evaluations", INT32_MAX));
            step_in_a_relay(relayed, 1 + GENERATIONS - last);
            expect_same_search(relayed, single, true);
            cld_search_release(relayed);
        }
        cld_search_release(single);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_relay_of_any_length_gives_the_same_search),
                                       TEST(a_limit_halts_a_relay_in_any_lap)};
    return RUN(tests);
}
