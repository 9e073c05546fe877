/* Scored candidates on the host, as a device holds them. A set of them is a row of records, each a
 * score and then a row, so that it can be joined to another or sent as it is. */
#ifndef CLD_EVOLVE_MIGRANTS_H
#define CLD_EVOLVE_MIGRANTS_H

#include "evolve/search.h"
#include "runtime/image.h"

int64_t cld_migrant_bytes(const cld_problem *problem);

static inline int64_t cld_migrant_count(const cld_problem *problem, cld_bytes migrants) {
    return migrants.size / cld_migrant_bytes(problem);
}

static inline const char *cld_migrant_at(const cld_problem *problem, cld_bytes migrants,
                                         int64_t index) {
    return migrants.at + index * cld_migrant_bytes(problem);
}

static inline const char *cld_migrant_row(const cld_problem *problem, const char *migrant) {
    return migrant + cld_score_bytes(&problem->format);
}

void cld_migrants_add(cld_image *migrants, const cld_problem *problem, const void *score,
                      const void *row);

/* Each adds up to `most` with distinct scores: the best, best first, or with several goals some
 * spread over the front. The first takes them from `count` scores and rows in two arrays, the
 * second from other migrants, and the third from the search's best and its latest generation. */
cld_status cld_migrants_pick_rows(cld_image *picked, const cld_problem *problem, const char *scores,
                                  const char *rows, int64_t count, int64_t most);
cld_status cld_migrants_pick(cld_image *picked, const cld_problem *problem, cld_bytes migrants,
                             int64_t most);
cld_status cld_search_emigrate(cld_image *picked, const cld_search *search, int64_t most);

/* Adds the best so far. With several goals, its score holds only the first. */
cld_status cld_search_add_best(cld_image *migrants, const cld_search *search);

/* Gives them as the public calls do. Any of the three may be NULL. */
void cld_migrants_unpack(double *candidates, double *values, double *violations,
                         const cld_problem *problem, cld_bytes migrants);

#endif
