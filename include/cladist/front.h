/* The Pareto front of a search with several goals, and its hypervolume. See docs/goals.md. */
#ifndef CLADIST_FRONT_H
#define CLADIST_FRONT_H

#include <cladist/search.h>

/* The most `draws` that cld_search_get_front() takes. */
#define CLD_DEFAULT_DRAWS (-1)
#define CLD_MAX_FRONT_DRAWS 1048576

/* Copies the front of the latest generation, over all islands: the feasible candidates that no
 * other dominates, one for each distinct set of values, from the best in the first goal to the
 * worst. If none is feasible, it is the front of the least violating. `count` is 0 if all are NaN.
 *
 * Each array needs room for cld_result.population rows, and any may be NULL. A row of `values` and
 * of `errors` has one number for each goal.
 *
 * The scores that chose a noisy objective's front are too good. So each candidate is scored `draws`
 * times more, 2 at least, and gets their means and the means' standard errors; by those, one
 * candidate may dominate another. One that is NaN or infeasible in a draw is left out, unless all
 * are infeasible. The search does not count these evaluations, and its path stays the same.
 *
 * CLD_DEFAULT_DRAWS is the setting "samples", or else from 4 to 256: about a quarter of the
 * search's evaluations in all. After an interruption it is at most 4.
 *
 * With 0 draws the values are the search's own, and the errors NaN. An objective that is
 * not noisy is never called, and its errors are 0. */
CLD_API cld_status cld_search_get_front(int64_t *count, double *candidates, double *values,
                                        double *errors, double *violations, cld_search *search,
                                        int64_t draws);

/* The exact volume that `count` points of `goals` numbers each dominate, up to `reference`.
 * `directions` has one entry for each goal, or is NULL if all are minimised. A point that is not
 * better than the reference in every goal adds nothing. NaN is CLD_ERROR_ARGUMENT.
 *
 * The work grows exponentially with the goals. What would take more than a few seconds is
 * CLD_ERROR_LIMIT, which never happens with up to 3 goals. */
CLD_API cld_status cld_hypervolume(double *volume, const double *points, int64_t count, int goals,
                                   const double *reference, const cld_direction *directions);

#endif
