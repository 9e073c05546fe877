/* The algorithms that search an objective. */
#include "evolve/evaluator.h"
#include "evolve/search.h"
#include "runtime/error.h"

#include <math.h>
#include <string.h>

const cld_algorithm *const cld_algorithms[] = {
    &cld_ga_algorithm,     &cld_de_algorithm,    &cld_cmaes_algorithm, &cld_pso_algorithm,
    &cld_anneal_algorithm, &cld_nsga2_algorithm, &cld_nsga3_algorithm, NULL};

enum {
    CROWDING_GOALS = 3 /* beyond which crowding distance spreads a front badly */
};

/* An integer with no more values than this is as good as a choice. */
static const double FEW_VALUES = 32;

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

/* Whether some variable has so many ordered values that differences between candidates help. */
static bool has_gradual_variable(const cld_space *space) {
    for (int64_t v = 0; v < space->variable_count; v++) {
        const cld_variable *variable = &space->variables[v];
        const cld_domain *domains = space->domains + variable->offset;
        for (int64_t i = 0; variable->kind == CLD_KIND_INT && i < variable->size; i++)
            if (domains[i].high - domains[i].low >= FEW_VALUES)
                return true;
        if (1U << variable->kind & CLD_REAL_KINDS)
            return true;
    }
    return false;
}

static bool is_all_real(const cld_space *space) {
    for (int64_t v = 0; v < space->variable_count; v++)
        if ((1U << space->variables[v].kind & CLD_REAL_KINDS) == 0)
            return false;
    return true;
}

/* NULL if the algorithm can search the whole space. */
static const cld_variable *refused_variable(const cld_algorithm *algorithm,
                                            const cld_space *space) {
    for (int64_t v = 0; v < space->variable_count; v++)
        if (algorithm->refused_kinds >> space->variables[v].kind & 1)
            return &space->variables[v];
    return NULL;
}

static const cld_algorithm *choose(const cld_objective *objective) {
    const cld_space *space = objective->space;
    if (objective->goal_count > 1)
        return objective->goal_count <= CROWDING_GOALS ? &cld_nsga2_algorithm
                                                       : &cld_nsga3_algorithm;
    if (refused_variable(&cld_de_algorithm, space) != NULL || !has_gradual_variable(space))
        return &cld_anneal_algorithm;
    /* The host's evaluations are dear, and CMA-ES needs fewest. On a device, they are cheap enough
     * for the wider search of differential evolution. */
    return objective->on_host && is_all_real(space) ? &cld_cmaes_algorithm : &cld_de_algorithm;
}

static cld_status check_fit(const cld_algorithm *algorithm, const cld_objective *objective) {
    static const char *const kinds[] = {[CLD_KIND_REAL] = "real",
                                        [CLD_KIND_LOG_REAL] = "real",
                                        [CLD_KIND_INT] = "integer",
                                        [CLD_KIND_BOOL] = "boolean",
                                        [CLD_KIND_CHOICE] = "choice",
                                        [CLD_KIND_REAL_CHOICE] = "choice",
                                        [CLD_KIND_PERMUTATION] = "permutation",
                                        [CLD_KIND_SUBSET] = "subset",
                                        [CLD_KIND_SIMPLEX] = "simplex"};
    const int goals = objective->goal_count;
    CLD_CHECK(goals >= algorithm->min_goals && goals <= algorithm->max_goals, CLD_ERROR_ARGUMENT,
              "the algorithm '%s' cannot serve an objective with %d goal%s: use '%s'",
              algorithm->name, goals, goals == 1 ? "" : "s", choose(objective)->name);
    const cld_variable *refused = refused_variable(algorithm, objective->space);
    CLD_CHECK(refused == NULL, CLD_ERROR_ARGUMENT,
              "the algorithm '%s' cannot search the %s '%s': use '%s'", algorithm->name,
              kinds[refused->kind], refused->name, choose(objective)->name);
    return CLD_OK;
}

static void release_objective(void *objective) {
    cld_objective_release(objective);
}

static cld_status make_problem(cld_problem *problem, const cld_objective *objective) {
    cld_objective *copy;
    CLD_TRY(cld_objective_copy(&copy, objective));
    *problem = (cld_problem){.context = copy->context,
                             .layout = &copy->layout,
                             .objective = copy,
                             .format = cld_objective_score_format(copy),
                             .data = copy,
                             .release = release_objective,
                             .algorithms = cld_algorithms,
                             .easiest_target = INFINITY};
    return CLD_OK;
}

cld_status cld_search_create(cld_search **search, const cld_objective *objective,
                             const char *algorithm) {
    CLD_CLEAR_RESULT(search);
    CLD_CHECK_GIVEN(objective);
    const cld_algorithm *found = choose(objective);
    if (algorithm != NULL && strcmp(algorithm, "auto") != 0)
        CLD_TRY(cld_algorithm_find(&found, cld_algorithms, algorithm));
    CLD_TRY(check_fit(found, objective));
    cld_problem problem;
    CLD_TRY(make_problem(&problem, objective));
    return cld_search_for_problem(search, &problem, found, algorithm);
}

cld_status cld_search_set_objective(cld_search *search, const cld_objective *objective) {
    CLD_CHECK_GIVEN(search);
    CLD_CHECK_GIVEN(objective);
    CLD_CHECK(search->problem.release == release_objective, CLD_ERROR_ARGUMENT,
              "a search for a tour has no objective to replace");
    CLD_CHECK(!search->is_running, CLD_ERROR_STATE, "a callback cannot replace the objective");
    CLD_TRY(cld_search_check_settled(search));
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
