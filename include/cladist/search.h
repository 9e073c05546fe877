/* A search for the best candidate of an objective. docs/search.md and docs/algorithms.md list the
 * settings. */
#ifndef CLADIST_SEARCH_H
#define CLADIST_SEARCH_H

#include <cladist/objective.h>

#define CLD_MAX_POPULATION 1073741824 /* candidates over all islands */
#define CLD_MAX_HISTORY 65536         /* records */

/* An algorithm at work on one problem, with its settings, population and history. */
typedef struct cld_search cld_search;

/* Why a search stopped. */
typedef enum cld_reason {
    CLD_RUNNING = 0, /* It has not: cld_search_step() did its generations, or a callback looks. */
    CLD_STOP_GENERATIONS = 1,
    CLD_STOP_EVALUATIONS = 2,
    CLD_STOP_TIME = 3,
    CLD_STOP_TARGET = 4,
    CLD_STOP_STAGNATION = 5,
    CLD_STOP_CALLBACK = 6,
    CLD_STOP_INTERRUPTED = 7,
    CLD_STOP_FAULT = 8
} cld_reason;

/* The best that a search has found so far, and its counters. With several goals, `value` is the
 * first. */
typedef struct cld_result {
    size_t size;
    double value;     /* of the best candidate; NaN if none has a value */
    double violation; /* of the best candidate */
    bool feasible;
    cld_reason reason;
    int64_t generations; /* bred after the starting population */
    int64_t evaluations;
    int64_t nan_count; /* evaluations that gave NaN */
    int64_t best_generation;
    double seconds; /* spent searching, without compilation */
    int64_t seed;
    int64_t population;    /* over all islands */
    cld_dtype dtype;       /* in which the device scores */
    const char *algorithm; /* the one that "auto" chose */
    int64_t islands;
    double standard_error; /* of the value of a noisy objective; otherwise NaN */
    int rank, ranks;       /* In a job, the counts above are those of all its ranks. */
    int goals;
    const char *save_error; /* why the latest checkpoint failed, or NULL; valid until the next */
} cld_result;

/* One generation. Mean and worst cover its feasible candidates, and are NaN if there are none. */
typedef struct cld_record {
    size_t size;
    int64_t generation;
    int64_t evaluations; /* since the start */
    int64_t feasible;    /* candidates */
    double best;
    double violation; /* of the best */
    double mean;
    double worst;
} cld_record;

/* Watches a search, and stops it by returning true. It may read the search and change its
 * settings, but not step, run or release it. */
typedef bool (*cld_callback)(cld_search *search, const cld_result *result, void *user);

/* Makes a search over a snapshot of the objective. `algorithm` is "de", "cmaes", "pso", "anneal",
 * "ga", "nsga2" or "nsga3", or "auto" or NULL to let Cladist choose. One that cannot serve the
 * objective is CLD_ERROR_ARGUMENT. Nothing is compiled or scored before the first step or run. */
CLD_API cld_status cld_search_create(cld_search **search, const cld_objective *objective,
                                     const char *algorithm);

/* Frees the search and its device memory. It saves no checkpoint. */
CLD_API void cld_search_release(cld_search *search);

/* Change a setting of the search or of its algorithm. Limits and rates can change between steps;
 * changing any other setting after the start is CLD_ERROR_STATE. An integer serves as a real. */
CLD_API cld_status cld_search_set_int(cld_search *search, const char *name, int64_t value);
CLD_API cld_status cld_search_set_real(cld_search *search, const char *name, double value);
CLD_API cld_status cld_search_set_text(cld_search *search, const char *name, const char *value);

/* The setting "seed", which is random until it is set, restored or taken from a job. */
CLD_API int64_t cld_search_seed(const cld_search *search);

/* Puts `count` candidates first in the starting population; the rest is random. One that lies
 * outside the space is CLD_ERROR_ARGUMENT. */
CLD_API cld_status cld_search_set_start(cld_search *search, const double *candidates,
                                        int64_t count);

/* Goes on with a snapshot of another objective, which has the same space, precision and goals:
 * most often the old one with new data. A search that has started scores its latest generation
 * again, and from then on its best is the best under the new objective. Counters and history go on.
 * If the new objective does not compile or fit, the search is as it was. Not for a callback. */
CLD_API cld_status cld_search_set_objective(cld_search *search, const cld_objective *objective);

/* Calls `callback` after each generation whose number is a multiple of `every`. With 0 it is called
 * between batches, some 20 times a second, which costs no speed. NULL removes it. */
CLD_API cld_status cld_search_set_callback(cld_search *search, cld_callback callback, int64_t every,
                                           void *user);

/* Searches until a limit is met. Without a limit on generations, evaluations, time or patience it
 * stops when it stalls. After a limit is raised, another run goes on along the same path. */
CLD_API cld_status cld_search_run(cld_search *search);

/* Breeds `generations` more, or fewer if a limit is met. The first call also scores the starting
 * population, and 0 does only that. */
CLD_API cld_status cld_search_step(cld_search *search, int64_t generations);

/* Makes the current step or run, or else the next, return soon with CLD_STOP_INTERRUPTED. The
 * starting population is always finished first. Safe from any thread and from a signal handler. */
CLD_API void cld_search_interrupt(cld_search *search);

/* The calls below need a search that has scored its starting population, else CLD_ERROR_STATE. They
 * also work after CLD_ERROR_FAULT. */

/* Gives the score of the best candidate so far, the counters, and why the search stopped. */
CLD_API cld_status cld_search_get_result(cld_result *result, const cld_search *search);

/* Copies the best candidate so far: a row of cld_space_dimension() doubles. */
CLD_API cld_status cld_search_get_best(double *candidate, cld_search *search);

/* Copies the latest generation, island by island: cld_result.population candidates with the value
 * and violation of each, or in a job only this rank's. Any of the three may be NULL. */
CLD_API cld_status cld_search_get_population(double *candidates, double *values, double *violations,
                                             cld_search *search);

/* Makes a snapshot of one variable of the latest generation without leaving the device, as
 * cld_candidates_get_variable() does of a batch. */
CLD_API cld_status cld_search_get_variable(cld_tensor **values, cld_search *search,
                                           const char *name);

/* Makes snapshots of the latest generation's values and violations without leaving the device. Each
 * has an element for each candidate; with several goals, `values` has a row. Either may be NULL. */
CLD_API cld_status cld_search_get_scores(cld_tensor **values, cld_tensor **violations,
                                         cld_search *search);

/* After a fault in device code, gives its code and the candidate that caused it. Either may be
 * NULL. A host objective that fails blames no candidate, so then this is CLD_ERROR_STATE. */
CLD_API cld_status cld_search_get_fault(int *code, double *candidate, cld_search *search);

/* The number of records. There is one a generation until CLD_MAX_HISTORY is reached; then every
 * second one is dropped, as often as needed. The first and the latest are always kept. */
CLD_API int64_t cld_search_history_length(const cld_search *search);

/* Gives `count` records from `first` on. The `size` of records[0] is that of each. */
CLD_API cld_status cld_search_get_records(cld_record *records, const cld_search *search,
                                          int64_t first, int64_t count);

/* "generations", "evaluations", "time", "target", "stagnation", "callback", "interrupted", "fault"
 * or "running". */
CLD_API const char *cld_reason_name(cld_reason reason);

#endif
