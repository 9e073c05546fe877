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

static cld_status make_problem(cld_problem *problem, const cld_objective *objective) {
    cld_objective *copy;
    CLD_TRY(cld_objective_copy(&copy, objective));
    *problem = (cld_problem){.context = copy->context,
                             .layout = &copy->layout,
                             .format = cld_objective_score_format(copy),
                             .data = copy,
                             .release = release_objective,
                             .easiest_target = INFINITY};
    return CLD_OK;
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
    cld_problem problem;
    CLD_TRY(make_problem(&problem, objective));
    return cld_search_for_problem(search, &problem, found);
}

cld_status cld_search_set_objective(cld_search *search, const cld_objective *objective) {
    CLD_CHECK_GIVEN(search);
    CLD_CHECK_GIVEN(objective);
    CLD_CHECK(search->problem.release == release_objective, CLD_ERROR_ARGUMENT,
              "a search for a tour has no objective to replace");
    CLD_CHECK(!search->is_running, CLD_ERROR_STATE, "a callback cannot replace the objective");
    const cld_objective *old = search->problem.data;
    CLD_CHECK(objective->context == old->context && objective->layout.real == old->layout.real &&
                  objective->goal_count == old->goal_count &&
                  cld_space_equals(objective->space, old->space),
              CLD_ERROR_ARGUMENT,
              "the new objective must have the context, space, precision and goals of the old");
    cld_problem problem;
    CLD_TRY(make_problem(&problem, objective));
    return cld_search_change_problem(search, &problem);
}
