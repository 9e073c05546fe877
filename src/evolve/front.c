/* Reading a search's Pareto front. */
#include "evolve/job/job.h"
#include "evolve/migrants.h"
#include "evolve/pareto.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/front.h>

#include <inttypes.h>
#include <math.h>

/* A noisy front is scored afresh, at a small part of the search's cost. */
enum {
    SEARCH_PER_ESTIMATE = 4,
    LEAST_DRAWS = 4,
    MOST_DRAWS = 256
};

enum {
    BATCH_NUMBERS = 1 << 22 /* of the candidates that are scored afresh in one call */
};

/* Sets the fresh draws' seed apart from the search's own. */
static const uint64_t FRESH_STREAMS = 0xD1B54A32D192ED03U;

/* The latest generation. Its scores are all minimised. */
typedef struct generation {
    int64_t number, slots, dimension;
    cld_bytes merged; /* the front of a job that has stopped, which stands in for it */
    int goals;
    const double *units;
    double *candidates, *scores, *errors, *violations;
    cld_point *front; /* into `scores` */
    cld_corner *corners;
    int64_t count; /* of the front */
} generation;

/* Several copies of the front, and their scores. */
typedef struct trials {
    int64_t copies;
    double *candidates, *values, *violations;
} trials;

static int64_t slot_of(const generation *latest, int64_t member) {
    return (latest->front[member].at - latest->scores) / latest->goals;
}

static void find_front(generation *latest) {
    double least = INFINITY;
    for (int64_t slot = 0; slot < latest->slots; slot++)
        least = fmin(least, latest->violations[slot]);
    int64_t count = 0;
    for (int64_t slot = 0; slot < latest->slots; slot++) {
        double *at = latest->scores + slot * latest->goals;
        for (int g = 0; g < latest->goals; g++)
            at[g] *= latest->units[g];
        if (latest->violations[slot] == least)
            latest->front[count++] = (cld_point){at, latest->goals};
    }
    int64_t work = 0;
    cld_points_sort(latest->front, count);
    latest->count = cld_points_filter(latest->front, count, count, latest->corners, &work);
}

/* Welford's update for draw number `draw`, from 0. `errors` holds sums of squares meanwhile. */
static void add_draw(generation *latest, int64_t slot, const double *values, double violation,
                     int64_t draw) {
    const double count = (double)draw + 1;
    double *means = latest->scores + slot * latest->goals;
    double *squares = latest->errors + slot * latest->goals;
    for (int g = 0; g < latest->goals; g++) {
        const double score = values[g] * latest->units[g];
        const double before = draw > 0 ? means[g] : score;
        means[g] = isfinite(score - before) ? before + (score - before) / count : before + score;
        squares[g] += (score - before) * (score - means[g]);
    }
    latest->violations[slot] += (violation - latest->violations[slot]) / count;
}

static cld_status run_trials(generation *latest, const trials *batch, cld_objective *objective,
                             int64_t draws, uint64_t seed) {
    const int64_t count = latest->count;
    const int64_t dimension = latest->dimension;
    for (int64_t i = 0; i < batch->copies * count; i++)
        memcpy(batch->candidates + i * dimension,
               latest->candidates + slot_of(latest, i % count) * dimension,
               (size_t)dimension * sizeof(double));
    for (int64_t first = 0; first < draws; first += batch->copies) {
        const int64_t rows = cld_min(batch->copies, draws - first) * count;
        CLD_TRY(cld_objective_evaluate(batch->values, batch->violations, objective,
                                       batch->candidates, rows, seed + (uint64_t)first));
        for (int64_t i = 0; i < rows; i++)
            add_draw(latest, slot_of(latest, i % count), batch->values + i * latest->goals,
                     batch->violations[i], first + i / count);
    }
    return CLD_OK;
}

/* Turns sums of squares into standard errors. Drops a candidate for which a draw gave NaN, and one
 * for which a draw was infeasible unless that holds for all. */
static void finish_estimates(generation *latest, int64_t draws) {
    bool any_feasible = false;
    for (int64_t i = 0; i < latest->count; i++)
        any_feasible |= latest->violations[slot_of(latest, i)] == 0;
    int64_t kept = 0;
    for (int64_t i = 0; i < latest->count; i++) {
        double *errors = latest->errors + slot_of(latest, i) * latest->goals;
        bool stays = !any_feasible || latest->violations[slot_of(latest, i)] == 0;
        for (int g = 0; g < latest->goals; g++) {
            errors[g] = sqrt(errors[g] / (double)(draws - 1) / (double)draws);
            stays &= !isnan(latest->front[i].at[g]);
        }
        if (stays)
            latest->front[kept++] = latest->front[i];
    }
    latest->count = kept;
    cld_points_sort(latest->front, kept);
}

static cld_status estimate(generation *latest, const cld_search *search, int64_t draws) {
    const int64_t copies = cld_clamp(BATCH_NUMBERS / (latest->count * latest->dimension), 1, draws);
    const int64_t rows = copies * latest->count;
    const trials batch = {.copies = copies,
                          .candidates = cld_allocate(rows * latest->dimension, sizeof(double)),
                          .values = cld_allocate(rows * latest->goals, sizeof(double)),
                          .violations = cld_allocate(rows, sizeof(double))};
    /* The same on all ranks of a job. */
    const uint64_t seed = (uint64_t)search->common.values[CLD_SET_SEED].integer +
                          FRESH_STREAMS * (uint64_t)(latest->number + 1);
    const cld_status status = batch.candidates && batch.values && batch.violations
                                  ? run_trials(latest, &batch, search->problem.data, draws, seed)
                                  : CLD_OUT_OF_MEMORY();
    if (status == CLD_OK)
        finish_estimates(latest, draws);
    free(batch.candidates);
    free(batch.values);
    free(batch.violations);
    return status;
}

static cld_status read_front(generation *latest, cld_search *search, int64_t draws) {
    const int64_t numbers = latest->slots * latest->goals;
    latest->candidates = cld_allocate(latest->slots * latest->dimension, sizeof(double));
    latest->scores = cld_allocate(numbers, sizeof(double));
    latest->errors = cld_allocate(numbers, sizeof(double));
    latest->violations = cld_allocate(latest->slots, sizeof(double));
    latest->front = cld_allocate(latest->slots, sizeof(cld_point));
    latest->corners = cld_allocate(latest->slots, sizeof(cld_corner));
    if (!latest->candidates || !latest->scores || !latest->errors || !latest->violations ||
        !latest->front || !latest->corners)
        return CLD_OUT_OF_MEMORY();
    if (latest->merged.size > 0)
        cld_migrants_unpack(latest->candidates, latest->scores, latest->violations,
                            &search->problem, latest->merged);
    else
        CLD_TRY(cld_search_get_population(latest->candidates, latest->scores, latest->violations,
                                          search));
    find_front(latest);

    const cld_objective *objective = search->problem.objective;
    if (!objective->noisy || latest->count == 0)
        return CLD_OK;
    if (draws > 0)
        return estimate(latest, search, draws);
    for (int64_t i = 0; i < numbers; i++)
        latest->errors[i] = NAN;
    return CLD_OK;
}

/* Copies the front's rows of `source`, each number times its unit if there are `units`. */
static void copy_rows(double *target, const generation *latest, const double *source, int64_t width,
                      const double *units) {
    for (int64_t i = 0; target != NULL && i < latest->count; i++)
        for (int64_t k = 0; k < width; k++)
            target[i * width + k] =
                source[slot_of(latest, i) * width + k] * (units != NULL ? units[k] : 1);
}

static int64_t default_draws(const cld_search *search, const cld_result *result) {
    const cld_setting_value *samples = &search->common.values[CLD_SET_SAMPLES];
    const int64_t share = result->evaluations / (SEARCH_PER_ESTIMATE * result->population);
    const int64_t draws =
        samples->given ? samples->integer : cld_clamp(share, LEAST_DRAWS, MOST_DRAWS);
    return result->reason == CLD_STOP_INTERRUPTED ? cld_min(draws, LEAST_DRAWS) : draws;
}

cld_status cld_search_get_front(int64_t *count, double *candidates, double *values, double *errors,
                                double *violations, cld_search *search, int64_t draws) {
    CLD_CHECK_GIVEN(count);
    *count = 0;
    cld_result result = {.size = sizeof result};
    CLD_TRY(cld_search_get_result(&result, search));
    const cld_score_format *format = &search->problem.format;
    CLD_CHECK(format->goals > 1, CLD_ERROR_ARGUMENT,
              "a search with one goal has no front; read its best candidate");
    if (draws == CLD_DEFAULT_DRAWS)
        draws = default_draws(search, &result);
    CLD_CHECK(draws == 0 || (draws >= 2 && draws <= CLD_MAX_FRONT_DRAWS), CLD_ERROR_ARGUMENT,
              "the count of draws, %" PRId64 ", is neither 0 nor in 2..%d", draws,
              CLD_MAX_FRONT_DRAWS);

    const cld_job *job = search->charter.job;
    const cld_bytes merged = job != NULL ? cld_image_bytes(&job->front) : (cld_bytes){0};
    generation latest = {.number = result.generations,
                         .slots = merged.size > 0 ? cld_migrant_count(&search->problem, merged)
                                                  : cld_search_latest_slots(search),
                         .merged = merged,
                         .dimension = search->problem.layout->space->dimension,
                         .goals = format->goals,
                         .units = format->units};
    const cld_status status = read_front(&latest, search, draws);
    if (status == CLD_OK) {
        *count = latest.count;
        copy_rows(candidates, &latest, latest.candidates, latest.dimension, NULL);
        copy_rows(values, &latest, latest.scores, latest.goals, latest.units);
        copy_rows(errors, &latest, latest.errors, latest.goals, NULL);
        copy_rows(violations, &latest, latest.violations, 1, NULL);
    }
    free(latest.candidates);
    free(latest.scores);
    free(latest.errors);
    free(latest.violations);
    free(latest.front);
    free(latest.corners);
    return status;
}
