/* The algorithms that search an objective. */
#include "evolve/evaluator.h"
#include "evolve/search.h"
#include "runtime/error.h"

#include <math.h>
#include <string.h>

static const cld_algorithm *const algorithms[] = {&cld_ga_algorithm, NULL};

cld_status cld_algorithm_find(const cld_algorithm **algorithm, const cld_algorithm *const *list,
                              const char *name) {
    *algorithm = list[0];
    if (name == NULL || strcmp(name, "auto") == 0)
        return CLD_OK;
    for (int i = 0; list[i] != NULL; i++) {
        *algorithm = list[i];
        if (strcmp(name, list[i]->name) == 0)
            return CLD_OK;
    }
    cld_set_error("there is no algorithm '%s' for this problem; choose from: auto", name);
    for (int i = 0; list[i] != NULL; i++)
        cld_set_error("%s, %s", cld_last_error(), list[i]->name);
    return CLD_ERROR_ARGUMENT;
}

static void release_objective(void *objective) {
    cld_objective_release(objective);
}

cld_status cld_search_create(cld_search **search, const cld_objective *objective,
                             const char *algorithm) {
    CLD_CLEAR_RESULT(search);
    CLD_CHECK_GIVEN(objective);
    const cld_algorithm *found;
    CLD_TRY(cld_algorithm_find(&found, algorithms, algorithm));
    CLD_CHECK(objective->goal_count <= found->max_goals, CLD_ERROR_ARGUMENT,
              "the objective has %d goals, and the algorithm '%s' serves %d", objective->goal_count,
              found->name, found->max_goals);
    cld_objective *copy;
    CLD_TRY(cld_objective_copy(&copy, objective));
    const cld_problem problem = {.context = copy->context,
                                 .layout = &copy->layout,
                                 .format = cld_objective_score_format(copy),
                                 .data = copy,
                                 .release = release_objective,
                                 .easiest_target = INFINITY};
    return cld_search_for_problem(search, &problem, found);
}
