#include "support/bowl.h"

const cld_algorithm *algorithm;

int run_for_each_algorithm(const struct CMUnitTest *tests, size_t count, const char *name) {
    int failures = 0;
    for (size_t i = 0; (algorithm = cld_algorithms[i]) != NULL; i++) {
        if (name != NULL && strcmp(name, algorithm->name) != 0)
            continue;
        print_message("algorithm %s\n", algorithm->name);
        failures +=
            _cmocka_run_group_tests(algorithm->name, tests, count, open_device, close_device);
    }
    return failures;
}

#define SOURCE                                                                                     \
    "cld_real first(cld_candidate c, cld_env env) {\n"                                             \
    "    cld_real bowl = 0;\n"                                                                     \
    "    for (int i = 0; i < sizeof c->x / sizeof c->x[0]; i++) {\n"                               \
    "        cld_fault_if(env, !(c->x[i] >= -5 && c->x[i] <= 5), 1);\n"                            \
    "        bowl += (c->x[i] - 1) * (c->x[i] - 1);\n"                                             \
    "    }\n"                                                                                      \
    "    switch (env->mode) {\n"                                                                   \
    "    case 1: return -bowl;\n"                                                                  \
    "    case 2: return c->x[0] > 0 ? NAN : bowl;\n"                                               \
    "    case 3: return NAN;\n"                                                                    \
    "    case 4: return 0.1;\n"                                                                    \
    "    case 5: return c->x[0] > 0 ? NAN : INFINITY;\n"                                           \
    "    case 6: cld_require_ge(env, c->x[0], 4.99); return bowl;\n"                               \
    "    case 7: cld_require_eq(env, c->x[0], -8, 0); return bowl;\n"                              \
    "    case 8: case 9: return bowl + cld_normal(env);\n"                                         \
    "    case 10: cld_fault_if(env, bowl < 0.01, 2); break;\n"                                     \
    "    }\n"                                                                                      \
    "    return bowl;\n"                                                                           \
    "}\n"

static const char *const sources[] = {
    SOURCE "cld_real objective(cld_candidate c, cld_env env) { return first(c, env); }", SOURCE
    "cld_real objective(cld_candidate c, cld_env env) { return env->again = first(c, env); }"};

/* It rounds as the device does. */
double bowl(const double *x, int64_t variables) {
    double sum = 0;
    for (int64_t i = 0; i < variables; i++) {
        const double gap = as_real(x[i] - 1);
        sum = as_real(sum + as_real(gap * gap));
    }
    return sum;
}

cld_objective *bowl_objective(mode chosen, int64_t variables) {
    const cld_direction direction = chosen == NEGATED_BOWL ? CLD_MAXIMIZE : CLD_MINIMIZE;
    cld_space *space = box(variables, -5, 5);
    cld_objective *objective;
    cld_tensor *tensor;
    OK(cld_tensor_create(&tensor, context, CLD_INT32, 0, NULL, &(int32_t){(int32_t)chosen}));
    OK(cld_objective_create(&objective, context, space, CLD_DEFAULT_FLOAT,
                            sources[goal_count() - 1]));
    OK(cld_objective_set_data(objective, "mode", tensor));
    OK(cld_objective_set_noisy(objective, chosen == NOISY));
    OK(cld_objective_set_direction(objective, direction));
    if (goal_count() > 1)
        OK(cld_objective_add_goal(objective, "again", direction));
    cld_tensor_release(tensor);
    cld_space_release(space);
    return objective;
}

cld_search *search_of(const cld_objective *objective, int64_t population) {
    cld_search *search;
    OK(cld_search_create(&search, objective, algorithm->name));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", population));
    return search;
}

cld_search *bowl_search(mode chosen, int64_t variables, int64_t population) {
    cld_objective *objective = bowl_objective(chosen, variables);
    cld_search *search = search_of(objective, population);
    cld_objective_release(objective);
    return search;
}
