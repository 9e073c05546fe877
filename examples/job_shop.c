/* The job-shop schedule that ends soonest: a permutation with repeated items, and scratch arrays.
 *
 * Each job appears once for each of its steps, and its k-th appearance stands for its k-th step. So
 * every permutation is a valid schedule (Bierwirth's encoding). */
#include <cladist/cladist.h>

#include <stdio.h>

enum {
    JOBS = 6,
    MACHINES = 4,
    STEPS = JOBS * MACHINES
};

/* The steps of each job, in order, as a machine and hours. */
static const int32_t jobs[JOBS][MACHINES][2] = {
    {{0, 5}, {1, 8}, {2, 3}, {3, 6}}, {{1, 4}, {0, 7}, {3, 5}, {2, 4}},
    {{2, 9}, {3, 3}, {0, 4}, {1, 6}}, {{0, 3}, {2, 6}, {1, 5}, {3, 8}},
    {{3, 7}, {1, 2}, {2, 8}, {0, 5}}, {{1, 6}, {3, 4}, {0, 8}, {2, 2}}};

static const char source[] =
    "cld_real objective(cld_candidate c, cld_env env) {\n"
    "    const int jobs = env->shape.jobs[0], machines = env->shape.jobs[1];\n"
    "    for (int job = 0; job < jobs; job++)\n"
    "        env->steps_done[job] = env->job_free[job] = 0;\n"
    "    for (int machine = 0; machine < machines; machine++)\n"
    "        env->machine_free[machine] = 0;\n"
    "    int makespan = 0;\n"
    "    for (int i = 0; i < jobs * machines; i++) {\n"
    "        const int job = c->order[i];\n"
    "        CLD_DATA int *task = env->jobs + 2 * (job * machines + env->steps_done[job]++);\n"
    "        const int machine = task[0], hours = task[1];\n"
    "        const int end = max(env->job_free[job], env->machine_free[machine]) + hours;\n"
    "        env->job_free[job] = env->machine_free[machine] = end;\n"
    "        makespan = max(makespan, end);\n"
    "    }\n"
    "    return makespan;\n"
    "}\n";

int main(void) {
    cld_context *context = NULL;
    cld_space *space = NULL;
    cld_tensor *table = NULL;
    cld_objective *objective = NULL;
    cld_search *search = NULL;
    cld_result result = {.size = sizeof result};
    double order[STEPS];

    int32_t appearances[STEPS];
    for (int i = 0; i < STEPS; i++)
        appearances[i] = i / MACHINES;

    const bool failed =
        cld_context_create(&context, NULL) || cld_space_create(&space) ||
        cld_space_add_permutation(space, "order", STEPS, appearances) ||
        cld_tensor_create(&table, context, CLD_INT32, 3, (const int64_t[]){JOBS, MACHINES, 2},
                          jobs) ||
        cld_objective_create(&objective, context, space, CLD_DEFAULT_FLOAT, source) ||
        cld_objective_set_data(objective, "jobs", table) ||
        cld_objective_add_scratch(objective, "steps_done", CLD_INT32, JOBS) ||
        cld_objective_add_scratch(objective, "job_free", CLD_INT32, JOBS) ||
        cld_objective_add_scratch(objective, "machine_free", CLD_INT32, MACHINES) ||
        cld_search_create(&search, objective, "auto") || cld_search_set_int(search, "seed", 1) ||
        cld_search_run(search) || cld_search_get_result(&result, search) ||
        cld_search_get_best(order, search);

    if (failed) {
        fprintf(stderr, "%s\n", cld_last_error());
    } else {
        printf("makespan %.0f: order", result.value);
        for (int i = 0; i < STEPS; i++)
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
