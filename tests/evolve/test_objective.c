/* What an objective's source can use, and how its mistakes are reported. */
#include "evolve/objective.h"
#include "support/support.h"

#include <cladist/math/rng.h>

#include <float.h>

#define OBJECTIVE "cld_real objective(cld_candidate c, cld_env env) "

static cld_objective *objective_for(cld_dtype dtype, const char *source) {
    cld_space *space = box(2, -10, 10);
    cld_objective *objective;
    OK(cld_objective_create(&objective, context, space, dtype, source));
    cld_space_release(space);
    return objective;
}

static double value_at(cld_objective *objective, double x, double y) {
    double value;
    OK(cld_objective_evaluate(&value, NULL, objective, (const double[]){x, y}, 1, 0));
    return value;
}

static void set_data(cld_objective *objective, const char *name, cld_dtype dtype, int rank,
                     const int64_t *shape, const void *values) {
    cld_tensor *tensor;
    OK(cld_tensor_create(&tensor, context, dtype, rank, shape, values));
    OK(cld_objective_set_data(objective, name, tensor));
    cld_tensor_release(tensor);
}

static void compiler_errors_name_the_users_line(void **state) {
    const char *const cases[][2] = {
        {OBJECTIVE "{\n\n    return c->y;\n}", "objective:3:"},
        {"\xEF\xBB\xBF#include <cladist/math/rng.h>\r\n" OBJECTIVE "{\r\n    return oops;\r\n}",
         "objective:3:"},
        {"#line 40 \"cost.cl\"\n#include <cladist/math/rng.h>\n" OBJECTIVE "{ return oops; }",
         "cost.cl:41:"},
        {OBJECTIVE "{\n    c->x[0] = 1;\n    return 0;\n}", "objective:2:"},
        {OBJECTIVE "{\n    if (c->x[0] > 0.5)\n        return 1;\n}", "objective:4:"},
        {"cld_real cost(cld_candidate c, cld_env env) { return 0; }", "objective"}};
    for (size_t i = 0; i < CLD_COUNT(cases); i++) {
        cld_search *search = search_for(box(2, 0, 1), cases[i][0], 8);
        FAILS(cld_search_run(search), CLD_ERROR_COMPILE, cases[i][1]);
        cld_search_release(search);
    }
}

static void data_has_names_types_and_shapes_and_compiles_once(void **state) {
    for (cld_dtype dtype = CLD_FLOAT32; dtype <= widest_float(); dtype++) {
        cld_objective *objective = objective_for(
            dtype,
            "cld_real last(CLD_DATA cld_real *table, long count) { return table[count - 1]; }\n"
            "cld_real first(CLD_VAR const cld_real *x) { return x[0]; }\n" OBJECTIVE "{\n"
            "    const long rows = env->shape.table[0], columns = env->shape.table[1];\n"
            "    return env->gain * first(c->x) + last(env->table, rows * columns)\n"
            "         + 100 * columns + env->codes[1] + env->shape.none[0];\n}");
        set_data(objective, "gain", CLD_FLOAT32, 0, NULL, &(float){2});
        set_data(objective, "codes", CLD_INT8, 1, (const int64_t[]){2}, (const int8_t[]){0, -7});
        set_data(objective, "none", CLD_INT64, 1, (const int64_t[]){0}, NULL);
        set_data(objective, "table", CLD_FLOAT64, 2, (const int64_t[]){1, 2},
                 (const double[]){0, 0.5});
        SAME(value_at(objective, 3, 0), 6 + 0.5 + 200 - 7);

        const uint64_t compiled = current_stats().compilations;
        cld_tensor *base;
        cld_tensor *reversed;
        const double values[6] = {0.25, 1, 2, 3, 4, 5};
        OK(cld_tensor_create(&base, context, CLD_FLOAT64, 1, (const int64_t[]){6}, values));
        OK(cld_tensor_view(&reversed, base, 2, (const int64_t[]){2, 3}, (const int64_t[]){-3, -1},
                           5));
        OK(cld_objective_set_data(objective, "table", reversed));
        OK(cld_tensor_write(base, (const double[6]){0}, sizeof values));
        SAME(value_at(objective, 3, 0), 6 + 0.25 + 300 - 7);
        assert_int_equal(current_stats().compilations, compiled);

        FAILS(cld_objective_set_data(objective, "rng", base), CLD_ERROR_ARGUMENT,
              "env->rng exists");
        FAILS(cld_objective_add_scratch(objective, "gain", CLD_INT32, 1), CLD_ERROR_ARGUMENT,
              "exists");
        cld_tensor_release(base);
        cld_tensor_release(reversed);
        cld_objective_release(objective);
    }
}

static void a_search_keeps_the_data_that_it_was_made_with(void **state) {
    cld_objective *objective = objective_for(CLD_DEFAULT_FLOAT, OBJECTIVE "{ return env->level; }");
    cld_search *search;
    set_data(objective, "level", CLD_INT32, 0, NULL, &(int32_t){5});
    OK(cld_search_create(&search, objective, "auto"));
    set_data(objective, "level", CLD_INT32, 0, NULL, &(int32_t){6});
    cld_objective_release(objective);
    OK(cld_search_step(search, 1));
    SAME(result_of(search).value, 5);
    cld_search_release(search);
}

static void violations_add_up_and_goals_keep_their_sign(void **state) {
    cld_objective *objective =
        objective_for(CLD_DEFAULT_FLOAT, OBJECTIVE "{\n"
                                                   "    cld_require_le(env, c->x[0], 1);\n"
                                                   "    cld_require_ge(env, c->x[0], -1);\n"
                                                   "    cld_require_eq(env, c->x[1], 2, 0.5);\n"
                                                   "    cld_require(env, c->x[0] != 4);\n"
                                                   "    cld_require_le(env, sqrt(c->x[1]), 9);\n"
                                                   "    env->other = c->x[1];\n"
                                                   "    return c->x[0];\n}");
    OK(cld_objective_add_goal(objective, "other", CLD_MAXIMIZE));
    const double candidates[][2] = {{0, 2.5}, {4, 2}, {-3, 5}, {0, -1}};
    const double wanted[] = {0, 3 + 1, 2 + 2.5, NAN};
    double values[4][2];
    double violations[4];
    OK(cld_objective_evaluate(values[0], violations, objective, candidates[0], 4, 0));
    for (int i = 0; i < 4; i++)
        SAME(violations[i], wanted[i]);
    assert_memory_equal(values, candidates, 3 * sizeof values[0]);
    SAME(values[3][0], NAN);

    cld_search *search;
    FAILS(cld_search_create(&search, objective, "ga"), CLD_ERROR_ARGUMENT, "2 goals");
    FAILS(cld_search_create(&search, objective, "magic"), CLD_ERROR_ARGUMENT, "auto, ga");
    FAILS(cld_objective_evaluate(values[0], NULL, objective, (const double[]){11, 0}, 1, 0),
          CLD_ERROR_ARGUMENT, "candidate 0: x[0] = 11 is outside");
    cld_objective_release(objective);
}

static void the_random_stream_is_the_hosts(void **state) {
    enum {
        COUNT = 300
    };
    cld_objective *objective =
        objective_for(CLD_FLOAT64, OBJECTIVE
                      "{ const int k = cld_rng_below(env->rng, 9); return k + cld_uniform(env); }");
    static const double candidates[COUNT][2];
    double values[COUNT];
    OK(cld_objective_evaluate(values, NULL, objective, candidates[0], COUNT, 77));
    for (uint32_t i = 0; i < COUNT; i++) {
        cld_rng rng = cld_rng_start(77, i, 0, 0);
        const uint32_t k = cld_rng_below(&rng, 9);
        SAME(values[i], k + cld_rng_uniform_f64(&rng));
    }
    cld_objective_release(objective);
}

static void a_fault_stops_the_search_and_names_the_candidate(void **state) {
    cld_search *search = search_for(
        box(2, 0, 1), OBJECTIVE "{ cld_fault_if(env, c->x[0] < 1e-4, 42); return c->x[0]; }", 30);
    FAILS(cld_search_run(search), CLD_ERROR_FAULT, "fault 42 was reported for the candidate x = [");
    const cld_result result = result_of(search);
    int code;
    double culprit[2];
    OK(cld_search_get_fault(&code, culprit, search));
    assert_int_equal(code, 42);
    assert_true(culprit[0] < 1e-4 && result.value >= 1e-4 && result.generations > 0);
    assert_int_equal(result.reason, CLD_STOP_FAULT);
    FAILS(cld_search_step(search, 5), CLD_ERROR_FAULT, "fault 42");
    assert_int_equal(result_of(search).generations, result.generations);
    cld_search_release(search);
}

static void without_doubles_the_default_is_float32(void **state) {
    context->device.info.has_float64 = false;
    cld_search *search =
        search_for(box(1, 0, 1), OBJECTIVE "{ return sizeof(1.0) + sizeof(cld_real); }", 4);
    OK(cld_search_step(search, 0));
    assert_int_equal(result_of(search).dtype, CLD_FLOAT32);
    SAME(result_of(search).value, 8);
    cld_search_release(search);

    cld_space *space = box(1, 0, 1);
    cld_objective *objective;
    FAILS(cld_objective_create(&objective, context, space, CLD_FLOAT64, ""), CLD_ERROR_ARGUMENT,
          "cannot compute in float64");
    cld_space_release(space);
}

static void float32_neither_overflows_the_mean_nor_rounds_a_target_up(void **state) {
    context->device.info.has_float64 = false;
    cld_search *search =
        search_for(box(1, 0, 1), OBJECTIVE "{ return c->x[0] < 0.5 ? FLT_MAX : 16777220; }", 4);
    OK(cld_search_set_start(search, (const double[]){0, 0, 0, 1}, 4));
    OK(cld_search_set_real(search, "target", 16777219));
    OK(cld_search_step(search, 0));
    assert_int_equal(result_of(search).reason, CLD_RUNNING);
    NEAR(record_of(search, 0).mean / FLT_MAX, 0.75, 1e-6);
    cld_search_release(search);
}

static void what_does_not_fit_its_place_is_refused(void **state) {
    cld_space *space = box(500000, 0, 1);
    double *candidate = doubles(500000);
    double value;
    cld_objective *objective;
    OK(cld_objective_create(&objective, context, space, CLD_FLOAT64, ""));
    objective->placement = CLD_PLACE_LOCAL;
    FAILS(cld_objective_evaluate(&value, NULL, objective, candidate, 1, 0), CLD_ERROR_LIMIT,
          "4000000 bytes does not fit");
    objective->placement = CLD_PLACE_AUTO;
    OK(cld_objective_add_scratch(objective, "vast", CLD_INT64, INT64_MAX));
    FAILS(cld_objective_evaluate(&value, NULL, objective, candidate, 1, 0), CLD_ERROR_LIMIT, "GiB");
    free(candidate);
    cld_objective_release(objective);
    cld_space_release(space);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(compiler_errors_name_the_users_line),
        TEST(data_has_names_types_and_shapes_and_compiles_once),
        TEST(a_search_keeps_the_data_that_it_was_made_with),
        TEST(violations_add_up_and_goals_keep_their_sign),
        TEST(the_random_stream_is_the_hosts),
        TEST(a_fault_stops_the_search_and_names_the_candidate),
        TEST(without_doubles_the_default_is_float32),
        TEST(float32_neither_overflows_the_mean_nor_rounds_a_target_up),
        TEST(what_does_not_fit_its_place_is_refused)};
    return RUN(tests);
}
