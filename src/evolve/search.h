/* A search, as its algorithm sees it. */
#ifndef CLD_EVOLVE_SEARCH_H
#define CLD_EVOLVE_SEARCH_H

#include "evolve/algorithm.h"
#include "evolve/evaluator.h"
#include "evolve/history.h"
#include "evolve/identity.h"
#include "evolve/referee.h"
#include "evolve/scores.h"
#include "runtime/launch.h"

enum {
    CLD_MAX_STATE_BUFFERS = 32,
    CLD_MAX_PACES = 8
};

/* What is searched: an objective, or a problem with kernels of its own, such as a tour. */
typedef struct cld_problem {
    cld_context *context;           /* kept alive by `data` */
    const cld_layout *layout;       /* likewise */
    const cld_objective *objective; /* is `data`, or NULL */
    cld_score_format format;
    void *data;
    void (*release)(void *data);
    /* Optional: refuses a starting candidate that the space alone would admit. */
    cld_status (*admit)(const void *data, const double *candidate);
    /* Optional, where scores are rounded: a candidate's true value. */
    double (*measure)(const void *data, const double *candidate);
    /* These two serve where there is no objective: a candidate's score, and a cld_checksum() of the
     * problem. */
    int64_t (*score)(const void *data, const double *candidate);
    uint32_t (*checksum)(const void *data);
    const cld_algorithm *const *algorithms; /* for problems of its kind, ending with NULL */
    double easiest_target;                  /* as a score; a higher one may understate the value */
} cld_problem;

/* The settings of every search, in the order of their table. */
enum {
    CLD_SET_SEED,
    CLD_SET_POPULATION,
    CLD_SET_ISLANDS,
    CLD_SET_MAX_GENERATIONS,
    CLD_SET_MAX_EVALUATIONS,
    CLD_SET_MAX_TIME,
    CLD_SET_TARGET,
    CLD_SET_PATIENCE,
    CLD_SET_MAX_DRAWS,
    CLD_SET_SAMPLES,
    CLD_SET_CHECKPOINT_EVERY,
    CLD_SET_MIGRATION_EVERY,
    CLD_SET_MIGRANTS,
    CLD_SET_TOPOLOGY,
    CLD_SET_ASYNCHRONOUS
};

enum {
    CLD_RING,
    CLD_ALL_TO_ALL
};

typedef struct cld_state_buffer {
    const char *name;
    cld_buffer *buffer;
} cld_state_buffer;

/* The host's share of a search's state. With the settings, the history and the state buffers, it is
 * all that the search needs to go on. */
typedef struct cld_standing {
    cld_tally tally;
    double best_value;
    double seconds;
    /* The device counts from the latest change of problem. These came before it. */
    int64_t earlier_generations, earlier_evaluations, earlier_nans;
} cld_standing;

/* Where and when a search saves itself. */
typedef struct cld_saving {
    char *path, *note, *error;
    double since, due; /* on the clock; 0 before the first save */
    int64_t stamp;     /* of the file as this search last left it */
    bool is_current;   /* the file holds the search as it is, which no rank of a job can know */
} cld_saving;

/* What outlasts a change of problem or a restore, which make the rest of a search anew. */
typedef struct cld_charter {
    cld_callback callback;
    int64_t callback_every;
    void *callback_user;
    bool is_auto;      /* the caller left the algorithm open */
    bool has_identity; /* the caller has said what stands for the code and the data: */
    uint32_t code_sum, data_sum;
    cld_saving saving;
    struct cld_job *job; /* or NULL */
    /* What the search had spent when it was last restored. */
    double restored_seconds;
    int64_t restored_evaluations;
} cld_charter;

struct cld_search {
    cld_problem problem;
    cld_identity identity; /* once it is needed */
    cld_charter charter;
    const cld_algorithm *algorithm;
    void *private_state;
    cld_settings common, specific;
    void *start_rows;
    int64_t start_count;

    /* Made by the first step or run. */
    bool is_open;
    cld_plan plan;
    cld_kernel review, merge_span;
    cld_referee referee;
    cld_state_buffer state[CLD_MAX_STATE_BUFFERS];
    int state_count;
    cld_buffer *progress, *best_row, *rows[2], *scores[2], *summaries[2]; /* held by `state` */
    cld_progress *seen; /* the host's copy of `progress` */
    cld_standing standing;
    cld_history history;

    /* These decide when the host looks, and never what the search finds. */
    cld_pace paces[CLD_MAX_PACES]; /* one for each of the algorithm's paced kernels */
    double generation_seconds;
    int64_t largest_batch;
    cld_limits limits;
    cld_reason reason;
    double deadline;
    /* From the queueing of a batch until its outcome is read, which a failure can put off: the
     * generations before `queued_end` are on their way, and the batch was to end at `planned_end`.
     */
    int64_t queued_end, planned_end;
    bool is_running, has_new_settings, abandoned;
    atomic_bool interrupted;
};

/* Takes over the problem's data, also on failure. `asked` is the caller's name for the algorithm.
 */
cld_status cld_search_for_problem(cld_search **result, const cld_problem *problem,
                                  const cld_algorithm *algorithm, const char *asked);

/* As cld_layout_pack(), with the problem's own test of each candidate. */
cld_status cld_problem_pack(void **rows, const cld_problem *problem, const double *candidates,
                            int64_t count, const char *what);

/* Frees all but the problem and the charter. */
void cld_search_empty(cld_search *search);

cld_status cld_search_check_started(const cld_search *search);

/* Refuses a search whose device is ahead of its standing, after a failure. */
cld_status cld_search_check_settled(const cld_search *search);

/* Of a search that has started, without the other ranks of its job. */
cld_result cld_search_own_result(const cld_search *search);

/* Gives the status of a loop or, if its device has met a fault, that one with its message. */
cld_status cld_search_report_fault(cld_search *search, cld_status status);

/* Sets the standing's best value from its tally and the best row. */
cld_status cld_search_value_best(cld_search *search);

/* Swaps the problem for one with the same layout. Takes over its data, also on failure. */
cld_status cld_search_change_problem(cld_search *search, const cld_problem *problem);

/* Plans, allocates and compiles. After a failure the search is as it was before. */
cld_status cld_search_open(cld_search *search);
void cld_search_close(cld_search *search);

/* Makes a zeroed buffer that the search owns and that is part of its state. `name` is constant. */
cld_status cld_search_add_state(cld_buffer **buffer, cld_search *search, const char *name,
                                int64_t bytes);

/* Begins a call with CLD_SEARCH_PARAMETERS. */
cld_call cld_search_call(const cld_search *search, const cld_kernel *kernel,
                         const cld_batch *batch);

/* A job for cld_evaluator_run() that obeys the monitor and the clock, and leaves no summaries. It
 * takes the last of the paces. */
cld_scoring_job cld_search_job(cld_search *search, const cld_batch *batch, cld_buffer *rows,
                               cld_buffer *scores);

/* Launches a kernel on the frame of relay.cl: the monitor, the islands' keepers and the tiles. */
cld_status cld_search_launch_roles(cld_search *search, const cld_call *call,
                                   const cld_batch *batch);

/* Queues the monitor, as a launch of its own, for the generation before the batch's. */
cld_status cld_search_queue_review(const cld_search *search, const cld_batch *batch);

/* The most evaluations that the algorithm takes in a generation, with all their draws. */
int64_t cld_search_breeding_cost(const cld_search *search, int64_t generation);

/* Queues the batch's generations, with all that must follow them. */
cld_status cld_search_queue(cld_search *search, const cld_batch *batch);

/* A cld_abandon for paced launches. Once it is true, `abandoned` is set and the algorithm queues
 * nothing more for this generation. */
bool cld_search_abandons(void *search);

static inline int64_t cld_batch_length(const cld_batch *batch) {
    return (int64_t)batch->span * batch->laps;
}

static inline bool cld_search_is_noisy(const cld_search *search) {
    return search->problem.objective != NULL && search->problem.objective->noisy;
}

/* Counted from the start of the whole search. */
static inline int64_t cld_search_generation(const cld_search *search) {
    return search->standing.earlier_generations + (int64_t)search->standing.tally.counted - 1;
}

/* The parity of the buffers that hold the latest counted generation. */
static inline size_t cld_search_latest(const cld_search *search) {
    return (search->standing.tally.counted - 1) % 2;
}

/* The islands of a generation, and those of the latest counted one. */
int64_t cld_search_islands(const cld_search *search, int64_t generation);

static inline int64_t cld_search_latest_islands(const cld_search *search) {
    return cld_search_islands(search, (int64_t)search->standing.tally.counted - 1);
}

static inline int64_t cld_search_latest_slots(const cld_search *search) {
    return search->plan.batch.population * cld_search_latest_islands(search);
}

/* The most candidates that a generation has. */
static inline int64_t cld_search_slots(const cld_search *search) {
    return (int64_t)search->plan.batch.population * search->plan.batch.islands;
}

#endif
