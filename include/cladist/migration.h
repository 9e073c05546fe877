/* Moving good candidates between searches of the same problem. See docs/islands.md. */
#ifndef CLADIST_MIGRATION_H
#define CLADIST_MIGRATION_H

#include <cladist/search.h>

#define CLD_MAX_MIGRANTS 4096 /* that leave or enter a search at once */

/* Copies up to `most` candidates of a search that has started, with their values and violations:
 * the best so far and then the best of the latest generation, each with another score. With several
 * goals they are spread over the front, and have a row of values each. The search is unchanged. */
CLD_API cld_status cld_search_get_emigrants(int64_t *count, double *candidates, double *values,
                                            double *violations, cld_search *search, int64_t most);

/* Offers a search what another one's cld_search_get_emigrants() gave. An immigrant that is better
 * than the best so far becomes it, and those that improve the population take the place of its
 * worst. They are not scored again, so their values must be the objective's; only a tour is
 * measured anew. `violations` may be NULL if all are feasible. One that lies outside the space is
 * CLD_ERROR_ARGUMENT, and then none is taken. Not for a callback. */
CLD_API cld_status cld_search_add_immigrants(cld_search *search, const double *candidates,
                                             const double *values, const double *violations,
                                             int64_t count);

#endif
