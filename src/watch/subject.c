#include "watch/subject.h"

#include "evolve/objective.h"
#include "tsp/search.h"

cld_subject cld_subject_of(const cld_search *search) {
    const cld_problem *problem = &search->problem;
    const cld_objective *objective = problem->objective;
    cld_subject subject = {.space = problem->layout->space,
                           .tsp = objective == NULL ? cld_tsp_of(search) : NULL,
                           .goals = problem->format.goals,
                           .is_noisy = cld_search_is_noisy(search),
                           .first_generation = search->standing.earlier_generations};
    for (int goal = 0; objective != NULL && goal < subject.goals; goal++) {
        subject.goal_names[goal] = objective->goals[goal].name;
        subject.maximizes[goal] = objective->goals[goal].direction == CLD_MAXIMIZE;
    }
    return subject;
}
