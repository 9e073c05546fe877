/* The cheapest cylindrical pressure vessel: two integer and two real variables under three
 * constraints. The optimum costs 6059.714. */
#include <cladist/cladist.h>

#include <stdio.h>

static const char source[] =
    "cld_real objective(cld_candidate c, cld_env env) {\n"
    "    const cld_real shell = 0.0625 * c->shell, head = 0.0625 * c->head;\n"
    "    const cld_real r = c->radius, length = c->length;\n"
    "    cld_require_ge(env, shell, 0.0193 * r);\n"
    "    cld_require_ge(env, head, 0.00954 * r);\n"
    "    cld_require_ge(env, M_PI * r * r * (length + 4 * r / 3) / 1296000, 1);\n"
    "    return 0.6224 * shell * r * length + 1.7781 * head * r * r\n"
    "         + 3.1661 * shell * shell * length + 19.84 * shell * shell * r;\n"
    "}\n";

int main(void) {
    cld_context *context = NULL;
    cld_space *space = NULL;
    cld_objective *objective = NULL;
    cld_search *search = NULL;
    cld_result result = {.size = sizeof result};
    double x[4];

    /* A status is 0 on success, so the chain stops at the first failure. */
    const bool failed =
        cld_context_create(&context, NULL) || cld_space_create(&space) ||
        cld_space_add_int(space, "shell", CLD_SCALAR, 1, 99) ||
        cld_space_add_int(space, "head", CLD_SCALAR, 1, 99) ||
        cld_space_add_real(space, "radius", CLD_SCALAR, 10, 200) ||
        cld_space_add_real(space, "length", CLD_SCALAR, 10, 200) ||
        cld_objective_create(&objective, context, space, CLD_DEFAULT_FLOAT, source) ||
        cld_search_create(&search, objective, "auto") || cld_search_set_int(search, "seed", 1) ||
        cld_search_run(search) || cld_search_get_result(&result, search) ||
        cld_search_get_best(x, search);

    if (failed)
        fprintf(stderr, "%s\n", cld_last_error());
    else
        printf("cost %.3f (%s): shell %.0f, head %.0f, radius %.4f, length %.4f\n", result.value,
               result.feasible ? "feasible" : "infeasible", x[0], x[1], x[2], x[3]);

    cld_search_release(search);
    cld_objective_release(objective);
    cld_space_release(space);
    cld_context_release(context);
    return failed;
}
