/* The order of jobs on one machine that makes them least late: a permutation, with data. */
#include <cladist/cladist.h>

#include <stdio.h>

enum {
    JOBS = 9
};

/* Hours of work, the hour it is due, and the cost of each hour late. */
static const int32_t jobs[JOBS][3] = {{7, 12, 2}, {3, 9, 5},  {9, 30, 1}, {4, 10, 3}, {6, 25, 4},
                                      {2, 6, 1},  {8, 22, 6}, {5, 35, 2}, {4, 15, 3}};

static const char source[] = "cld_real objective(cld_candidate c, cld_env env) {\n"
                             "    int hour = 0, cost = 0;\n"
                             "    for (int i = 0; i < env->shape.jobs[0]; i++) {\n"
                             "        CLD_DATA int *job = env->jobs + 3 * c->order[i];\n"
                             "        hour += job[0];\n"
                             "        cost += job[2] * max(hour - job[1], 0);\n"
                             "    }\n"
                             "    return cost;\n"
                             "}\n";

int main(void) {
    cld_context *context = NULL;
    cld_space *space = NULL;
    cld_tensor *table = NULL;
    cld_objective *objective = NULL;
    cld_search *search = NULL;
    cld_result result = {.size = sizeof result};
    double order[JOBS];

    const bool failed =
        cld_context_create(&context, NULL) || cld_space_create(&space) ||
        cld_space_add_permutation(space, "order", JOBS, NULL) ||
        cld_tensor_create(&table, context, CLD_INT32, 2, (const int64_t[]){JOBS, 3}, jobs) ||
        cld_objective_create(&objective, context, space, CLD_DEFAULT_FLOAT, source) ||
        cld_objective_set_data(objective, "jobs", table) ||
        cld_search_create(&search, objective, "auto") || cld_search_set_int(search, "seed", 1) ||
        cld_search_run(search) || cld_search_get_result(&result, search) ||
        cld_search_get_best(order, search);

    if (failed) {
        fprintf(stderr, "%s\n", cld_last_error());
    } else {
        printf("cost %.0f: order", result.value);
        for (int i = 0; i < JOBS; i++)
            printf(" %.0f", order[i]);
        putchar('\n');
    }

    cld_search_release(search);
    cld_objective_release(objective);
    cld_tensor_release(table);
    cld_space_release(space);
    cld_context_release(context);
    return failed;
}
