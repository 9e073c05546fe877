/* Migration for callers who carry the migrants themselves. */
#include "evolve/immigration.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/migration.h>

#include <inttypes.h>
#include <math.h>

cld_status cld_search_get_emigrants(int64_t *count, double *candidates, double *values,
                                    double *violations, cld_search *search, int64_t most) {
    CLD_CHECK_GIVEN(count);
    *count = 0;
    CLD_TRY(cld_search_check_started(search));
    CLD_CHECK(most >= 0, CLD_ERROR_ARGUMENT, "%" PRId64 " candidates cannot emigrate", most);
    CLD_CHECK(most <= CLD_MAX_MIGRANTS, CLD_ERROR_LIMIT, "at most %d candidates emigrate at once",
              CLD_MAX_MIGRANTS);
    const cld_problem *problem = &search->problem;
    cld_image picked = {0};
    const cld_status status = cld_search_emigrate(&picked, search, most);
    if (status == CLD_OK) {
        *count = cld_migrant_count(problem, cld_image_bytes(&picked));
        cld_migrants_unpack(candidates, values, violations, problem, cld_image_bytes(&picked));
    }
    for (int64_t i = 0; problem->measure != NULL && candidates && values && i < *count; i++)
        values[i] =
            problem->measure(problem->data, candidates + i * problem->layout->space->dimension);
    cld_image_release(&picked);
    return status;
}

static void add_scored(cld_image *migrants, const cld_problem *problem, const char *row,
                       const double *candidate, const double *values, double violation) {
    const cld_score_format *format = &problem->format;
    cld_cell score[CLD_MAX_GOALS + 1];
    if (problem->score != NULL) {
        score[0].bits = problem->score(problem->data, candidate);
        score[1].bits = 0;
    } else {
        for (int g = 0; g < format->goals; g++) {
            cld_dtype_store(format->dtype, score, g, values[g] / format->units[g]);
            violation = isnan(values[g]) ? INFINITY : violation;
        }
        cld_dtype_store(format->dtype, score, format->goals, violation);
    }
    cld_migrants_add(migrants, problem, score, row);
}

cld_status cld_search_add_immigrants(cld_search *search, const double *candidates,
                                     const double *values, const double *violations,
                                     int64_t count) {
    CLD_TRY(cld_search_check_started(search));
    CLD_CHECK(!search->is_running, CLD_ERROR_STATE, "a callback cannot add immigrants");
    CLD_TRY(cld_search_check_settled(search));
    CLD_CHECK(count >= 0 && count <= CLD_MAX_POPULATION, CLD_ERROR_ARGUMENT,
              "the count of immigrants, %" PRId64 ", is outside 0..%d", count, CLD_MAX_POPULATION);
    CLD_CHECK(count == 0 || (candidates != NULL && values != NULL), CLD_ERROR_ARGUMENT,
              "the immigrants or their values are NULL");
    for (int64_t i = 0; violations != NULL && i < count; i++)
        CLD_CHECK(!(violations[i] < 0), CLD_ERROR_ARGUMENT,
                  "immigrant %" PRId64 " has the violation %g, which is below 0", i, violations[i]);
    const cld_problem *problem = &search->problem;
    void *rows;
    CLD_TRY(cld_problem_pack(&rows, problem, candidates, count, "immigrant"));
    cld_image migrants = {0};
    for (int64_t i = 0; i < count; i++)
        add_scored(&migrants, problem, (const char *)rows + i * problem->layout->row_bytes,
                   candidates + i * problem->layout->space->dimension,
                   values + i * problem->format.goals, violations != NULL ? violations[i] : 0);
    const cld_status status = migrants.status == CLD_OK
                                  ? cld_search_immigrate(search, cld_image_bytes(&migrants))
                                  : migrants.status;
    cld_image_release(&migrants);
    free(rows);
    return status;
}
