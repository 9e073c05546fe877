/* A bowl around 1 over -5..5, and its variations, for any algorithm. One that needs several goals
 * gets the same goal twice, so that its front is the best candidate. */
#ifndef TESTS_BOWL_H
#define TESTS_BOWL_H

#include "support/support.h"

#include "evolve/search.h"

/* The algorithm under test. */
extern const cld_algorithm *algorithm;

/* Runs the tests once for each algorithm that searches an objective, or for the one named. */
#define RUN_FOR_EACH_ALGORITHM(tests, name) run_for_each_algorithm(tests, CLD_COUNT(tests), name)
int run_for_each_algorithm(const struct CMUnitTest *tests, size_t count, const char *name);

static inline int goal_count(void) {
    return algorithm->min_goals > 1 ? 2 : 1;
}

/* One program serves all cases, which differ in `env->mode`. */
typedef enum mode {
    BOWL,
    NEGATED_BOWL,
    HALF_NAN,
    ALL_NAN,
    CONSTANT,
    INFINITE,
    FENCED,
    IMPOSSIBLE,
    RANDOM, /* draws numbers, and is not marked as noisy */
    NOISY,
    FAULTY /* near the optimum */
} mode;

double bowl(const double *x, int64_t variables);

cld_objective *bowl_objective(mode chosen, int64_t variables);

/* With seed 1. These release nothing. */
cld_search *search_of(const cld_objective *objective, int64_t population);
cld_search *bowl_search(mode chosen, int64_t variables, int64_t population);

#endif
