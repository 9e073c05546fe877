/* Adaptive differential evolution. */
#include "evolve/algorithms/trials.h"

#include "evolve/immigration.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

enum {
    /* A few hundred trials say enough about the rates, and a larger population needs no archive
     * to stay diverse. */
    MOST_NOTED = 1024,
    MOST_ARCHIVED = 1024,
    MAX_TOURNAMENT = 1024,
    LEAST_POPULATION = 64,
    MOST_POPULATION = 256,
    MEMBERS_PER_GENE = 16
};

enum {
    STRATEGY,
    TOURNAMENT_SIZE,
    SCALE,
    MAX_SCALE,
    CROSSOVER_RATE,
    RESTARTS,
    SETTING_COUNT
};

/* In the order of their enum. */
static const char *const strategies[] = {"currenttopbest", "currenttobest", "randtobest",
                                         "best",           "rand",          NULL};

// clang-format off
static const cld_setting settings[SETTING_COUNT] = {
    [STRATEGY] =        {"strategy",        CLD_SETTING_WORD, CLD_LIVE,  CLD_CURRENT_TO_PBEST, 0, 0, strategies},
    [TOURNAMENT_SIZE] = {"tournament_size", CLD_SETTING_INT,  CLD_LIVE,  8, 1, MAX_TOURNAMENT, NULL},
    [SCALE] =           {"scale",           CLD_SETTING_REAL, CLD_LIVE,  -1, 0, 2, NULL},
    [MAX_SCALE] =       {"max_scale",       CLD_SETTING_REAL, CLD_LIVE,  -1, 0, 2, NULL},
    [CROSSOVER_RATE] =  {"crossover_rate",  CLD_SETTING_REAL, CLD_LIVE,  -1, 0, 1, NULL},
    [RESTARTS] =        {"restarts",        CLD_SETTING_INT,  CLD_FIXED, 1, 0, 1, NULL},
};
// clang-format on

static cld_status plan(cld_search *search, cld_plan *plan) {
    const int64_t wanted = MEMBERS_PER_GENE * search->problem.layout->space->dimension;
    const cld_trials_design design = {
        .population = cld_clamp(cld_floor_power_of_two(wanted), LEAST_POPULATION, MOST_POPULATION),
        .note_bytes = sizeof(cld_de_note),
        .most_noted = MOST_NOTED,
        .most_aside = MOST_ARCHIVED,
        .restarts = search->specific.values[RESTARTS].integer};
    return cld_trials_plan(search, plan, &design);
}

static void write_source(cld_text *text, const cld_search *search) {
    cld_trials_write_source(text, search, "de.cl");
}

static cld_status advance(cld_search *search, const cld_batch *batch) {
    const cld_setting_value *values = search->specific.values;
    CLD_CHECK(values[SCALE].given || !values[MAX_SCALE].given, CLD_ERROR_ARGUMENT,
              "max_scale is the end of a range that starts at scale: set both");
    const cld_de_rates rates = {.least_scale = (float)values[SCALE].real,
                                .most_scale =
                                    (float)values[values[MAX_SCALE].given ? MAX_SCALE : SCALE].real,
                                .crossover = (float)values[CROSSOVER_RATE].real,
                                .strategy = (cld_u32)values[STRATEGY].integer,
                                .tournament_size = (cld_u32)values[TOURNAMENT_SIZE].integer};
    return cld_trials_advance(search, batch, &rates, sizeof rates);
}

/* An island that probes would overwrite them, and the first never does. */
static cld_status welcome(cld_search *search, cld_arrivals *arrivals) {
    const cld_trials *trials = search->private_state;
    cld_island island;
    CLD_TRY(cld_buffer_read(&island, trials->own[cld_search_latest(search)],
                            arrivals->island * (int64_t)sizeof island, sizeof island));
    if (island.probed > 0)
        arrivals->island = 0;
    cld_arrivals_place(arrivals, search, 0, search->plan.batch.population);
    return cld_arrivals_move_in(arrivals, search);
}

const cld_algorithm cld_de_algorithm = {.name = "de",
                                        .max_goals = 1,
                                        .refused_kinds =
                                            1U << CLD_KIND_PERMUTATION | 1U << CLD_KIND_SUBSET,
                                        .settings = settings,
                                        .setting_count = SETTING_COUNT,
                                        .private_size = sizeof(cld_trials),
                                        .plan = plan,
                                        .write_source = write_source,
                                        .open = cld_trials_open,
                                        .advance = advance,
                                        .cost = cld_trials_cost,
                                        .welcome = welcome,
                                        .close = cld_trials_close};
