/* When to service each unit of a power station, so that the least net reserve is greatest: integers
 * with bounds of their own, under constraints. */
#include <cladist/cladist.h>

#include <stdio.h>

enum {
    UNITS = 8,
    INTERVALS = 6
};

/* Capacity in MW, the intervals that its service takes, and the fitters that it needs. */
static const int32_t units[UNITS][3] = {{220, 2, 9}, {180, 2, 8}, {150, 1, 6}, {130, 2, 5},
                                        {110, 1, 6}, {90, 1, 4},  {60, 2, 3},  {40, 1, 4}};

/* MW, at the peak of each interval. */
static const int32_t demand[INTERVALS] = {690, 590, 480, 450, 540, 660};

static const char source[] = "#define FITTERS 17\n"
                             "cld_real objective(cld_candidate c, cld_env env) {\n"
                             "    int least = INT_MAX;\n"
                             "    for (int t = 0; t < env->shape.demand[0]; t++) {\n"
                             "        int reserve = -env->demand[t], busy = 0;\n"
                             "        for (int i = 0; i < env->shape.units[0]; i++) {\n"
                             "            CLD_DATA int *unit = env->units + 3 * i;\n"
                             "            if (c->start[i] <= t && t < c->start[i] + unit[1])\n"
                             "                busy += unit[2];\n"
                             "            else\n"
                             "                reserve += unit[0];\n"
                             "        }\n"
                             "        cld_require_le(env, busy, FITTERS);\n"
                             "        least = min(least, reserve);\n"
                             "    }\n"
                             "    return least;\n"
                             "}\n";

/* An outage must end by the last interval. */
static cld_status add_starts(cld_space *space) {
    cld_status status = cld_space_add_int(space, "start", UNITS, 0, INTERVALS - 1);
    for (int i = 0; i < UNITS && !status; i++)
        status = cld_space_set_bounds(space, "start", i, 0, INTERVALS - units[i][1]);
    return status;
}

int main(void) {
    cld_context *context = NULL;
    cld_space *space = NULL;
    cld_tensor *table = NULL;
    cld_tensor *peaks = NULL;
    cld_objective *objective = NULL;
    cld_search *search = NULL;
    cld_result result = {.size = sizeof result};
    double start[UNITS];

    const bool failed =
        cld_context_create(&context, NULL) || cld_space_create(&space) || add_starts(space) ||
        cld_tensor_create(&table, context, CLD_INT32, 2, (const int64_t[]){UNITS, 3}, units) ||
        cld_tensor_create(&peaks, context, CLD_INT32, 1, (const int64_t[]){INTERVALS}, demand) ||
        cld_objective_create(&objective, context, space, CLD_DEFAULT_FLOAT, source) ||
        cld_objective_set_direction(objective, CLD_MAXIMIZE) ||
        cld_objective_set_data(objective, "units", table) ||
        cld_objective_set_data(objective, "demand", peaks) ||
        cld_search_create(&search, objective, "auto") || cld_search_set_int(search, "seed", 1) ||
        cld_search_run(search) || cld_search_get_result(&result, search) ||
        cld_search_get_best(start, search);

    if (failed) {
        fprintf(stderr, "%s\n", cld_last_error());
    } else {
        printf("least reserve %.0f MW (%s): outages start in", result.value,
               result.feasible ? "feasible" : "infeasible");
        for (int i = 0; i < UNITS; i++)
            printf(" %.0f", start[i]);
        putchar('\n');
    }

    cld_search_release(search);
    cld_objective_release(objective);
    cld_tensor_release(peaks);
    cld_tensor_release(table);
    cld_space_release(space);
    cld_context_release(context);
    return failed;
}
