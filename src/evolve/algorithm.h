/* An algorithm is a constant descriptor plus private state.
 *
 * The search owns the population, twice over: generation g is written to the buffers of parity
 * g % 2, from those of the other. An algorithm keeps to three rules:
 * - It never writes what the previous generation left, so that the latest can be dropped and bred
 *   again. State of its own that changes is held twice as well.
 * - All device memory that outlives a generation comes from cld_search_add_state(), and its private
 *   struct holds nothing that `open` cannot make again. A checkpoint then reaches everything.
 *   Those buffers are part of its format, and do not depend on the device.
 * - It reads no clock and no limit, and takes random numbers from cld_stream() alone.
 *
 * Where the objective is noisy (CLD_NOISY in kernels), scores of different generations cannot be
 * compared, so whatever survives a generation is scored again in the next. */
#ifndef CLD_EVOLVE_ALGORITHM_H
#define CLD_EVOLVE_ALGORITHM_H

#include "evolve/abi.h"
#include "evolve/settings.h"
#include "evolve/space.h"
#include "runtime/source.h"

#include <cladist/search.h>

/* What an algorithm decides before anything is allocated. */
typedef struct cld_plan {
    cld_batch batch; /* comes with the user's islands and population, which is 0 if not given */
    int64_t group_size;
    bool float64;       /* the program uses doubles */
    double extra_bytes; /* beyond the search's own buffers */
    int64_t patience;   /* generations without a new best that count as a stall */
    /* If `advance` can take a batch whose span is above 1, as spans.cl describes: the longest, and
     * the seconds up to which a generation gains by that. */
    int64_t max_span;
    double span_seconds;
    /* The same for a relay, as relay.cl describes: the groups that run one, or 0. */
    int64_t relay_groups;
    double relay_seconds;
    /* If not 0, the search begins with so many islands, and doubles them every `doubling`
     * generations up to the batch's. A small budget is then not spread over all of them. */
    int64_t first_islands, doubling;
    int64_t first_size; /* for an algorithm whose islands grow: their size at the start */
    /* The islands, the population and those two first counts come from a checkpoint, and stay. */
    bool is_settled;
} cld_plan;

/* Unless the user set the population, shares `total` candidates, or the user's starting ones if
 * they are more, among the islands. Each gets at least `least`. */
void cld_plan_population(cld_plan *plan, int64_t total, int64_t least);

/* For an algorithm whose generation is one launch on the frame of relay.cl, once it has tiles. */
void cld_plan_relays(cld_search *search);

struct cld_arrivals;

typedef struct cld_algorithm {
    const char *name;
    int min_goals, max_goals;
    unsigned refused_kinds; /* 1 << cld_kind for each kind of variable that it cannot search */
    const cld_setting *settings;
    int setting_count;
    size_t private_size; /* of search->private_state, which starts zeroed */

    cld_status (*plan)(cld_search *search, cld_plan *plan);
    /* The program must include monitor.cl. */
    void (*write_source)(cld_text *text, const cld_search *search);
    /* Takes kernels from the program and allocates. */
    cld_status (*open)(cld_search *search, const char *source);
    /* Queues one generation: its rows, scores and summaries, and the monitor for the one before,
     * as a work group or through cld_search_queue_review(). Generation 0 is the starting
     * population, whose first `given` rows lie in the old rows. */
    cld_status (*advance)(cld_search *search, const cld_batch *batch);
    /* The most scores that a generation takes. */
    int64_t (*cost)(const cld_search *search, int64_t generation);
    /* Optional: takes immigrants in, where they cannot simply replace the island's worst. */
    cld_status (*welcome)(cld_search *search, struct cld_arrivals *arrivals);
    /* Undoes `open`, also one that failed or never ran. */
    void (*close)(cld_search *search);
} cld_algorithm;

/* The `cost` of an algorithm that scores each slot once. */
int64_t cld_one_score_each(const cld_search *search, int64_t generation);

/* Finds `name` in a list that ends with NULL. "auto" and NULL mean its first entry. */
cld_status cld_algorithm_find(const cld_algorithm **algorithm, const cld_algorithm *const *list,
                              const char *name);

/* Those that search an objective. The list ends with NULL. */
extern const cld_algorithm *const cld_algorithms[];

extern const cld_algorithm cld_anneal_algorithm;
extern const cld_algorithm cld_cmaes_algorithm;
extern const cld_algorithm cld_de_algorithm;
extern const cld_algorithm cld_ga_algorithm;
extern const cld_algorithm cld_nsga2_algorithm;
extern const cld_algorithm cld_nsga3_algorithm;
extern const cld_algorithm cld_pso_algorithm;

#endif
