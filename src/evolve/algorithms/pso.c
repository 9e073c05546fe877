/* Particle swarm. */
#include "evolve/algorithms/trials.h"

#include "runtime/util.h"

enum {
    SWARM = 64,
    MAX_NEIGHBORS = 1024
};

enum {
    INERTIA,
    COGNITIVE,
    SOCIAL,
    NEIGHBORS,
    RESTARTS,
    SETTING_COUNT
};

// clang-format off
static const cld_setting settings[SETTING_COUNT] = {
    [INERTIA] =   {"inertia",   CLD_SETTING_REAL, CLD_LIVE,  0.7298, 0, 1, NULL},
    [COGNITIVE] = {"cognitive", CLD_SETTING_REAL, CLD_LIVE,  1.4962, 0, 4, NULL},
    [SOCIAL] =    {"social",    CLD_SETTING_REAL, CLD_LIVE,  1.4962, 0, 4, NULL},
    [NEIGHBORS] = {"neighbors", CLD_SETTING_INT,  CLD_LIVE,  6, 1, MAX_NEIGHBORS, NULL},
    [RESTARTS] =  {"restarts",  CLD_SETTING_INT,  CLD_FIXED, 1, 0, 1, NULL},
};
// clang-format on

static cld_status plan(cld_search *search, cld_plan *plan) {
    /* Velocities come in fours, those of reals and those of integers apart. */
    const cld_layout *layout = search->problem.layout;
    const int64_t reals = layout->first_gene[CLD_SEGMENT_WIDE];
    const int64_t velocities =
        cld_round_up(reals, 4) + cld_round_up(layout->space->dimension - reals, 4);
    const cld_trials_design design = {.population = SWARM,
                                      .note_bytes =
                                          velocities * (int64_t)cld_dtype_size(layout->real),
                                      .most_noted = CLD_MAX_POPULATION,
                                      .most_aside = CLD_MAX_POPULATION,
                                      .restarts = search->specific.values[RESTARTS].integer};
    return cld_trials_plan(search, plan, &design);
}

static void write_source(cld_text *text, const cld_search *search) {
    cld_trials_write_source(text, search, "pso.cl");
}

static cld_status advance(cld_search *search, const cld_batch *batch) {
    const cld_setting_value *values = search->specific.values;
    const cld_pso_rates rates = {.inertia = (float)values[INERTIA].real,
                                 .cognitive = (float)values[COGNITIVE].real,
                                 .social = (float)values[SOCIAL].real,
                                 .neighbors = (cld_u32)values[NEIGHBORS].integer};
    return cld_trials_advance(search, batch, &rates, sizeof rates);
}

const cld_algorithm cld_pso_algorithm = {.name = "pso",
                                         .max_goals = 1,
                                         .refused_kinds =
                                             1U << CLD_KIND_CHOICE | 1U << CLD_KIND_REAL_CHOICE |
                                             1U << CLD_KIND_PERMUTATION | 1U << CLD_KIND_SUBSET,
                                         .settings = settings,
                                         .setting_count = SETTING_COUNT,
                                         .private_size = sizeof(cld_trials),
                                         .plan = plan,
                                         .write_source = write_source,
                                         .open = cld_trials_open,
                                         .advance = advance,
                                         .cost = cld_trials_cost,
                                         .close = cld_trials_close};
