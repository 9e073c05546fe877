/* Making a search and setting it up. */
#include "evolve/search.h"

#include "evolve/job/job.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/migration.h>

#include <inttypes.h>
#include <math.h>
#include <sys/random.h>

static const char *const topologies[] = {[CLD_RING] = "ring", [CLD_ALL_TO_ALL] = "all", NULL};

static const cld_setting common_settings[] = {
    [CLD_SET_SEED] = {"seed", CLD_SETTING_INT, CLD_FIXED, 0, 0, INFINITY, NULL},
    [CLD_SET_POPULATION] = {"population", CLD_SETTING_INT, CLD_FIXED, 0, 2, CLD_MAX_POPULATION,
                            NULL},
    [CLD_SET_ISLANDS] = {"islands", CLD_SETTING_INT, CLD_FIXED, 1, 1, CLD_MAX_ISLANDS, NULL},
    [CLD_SET_MAX_GENERATIONS] = {"max_generations", CLD_SETTING_INT, CLD_LIVE, 0, 0, INFINITY,
                                 NULL},
    [CLD_SET_MAX_EVALUATIONS] = {"max_evaluations", CLD_SETTING_INT, CLD_LIVE, 0, 1, INFINITY,
                                 NULL},
    [CLD_SET_MAX_TIME] = {"max_time", CLD_SETTING_REAL, CLD_LIVE, 0, 0, INFINITY, NULL},
    [CLD_SET_TARGET] = {"target", CLD_SETTING_REAL, CLD_LIVE, 0, -INFINITY, INFINITY, NULL},
    [CLD_SET_PATIENCE] = {"patience", CLD_SETTING_INT, CLD_LIVE, 0, 1, INFINITY, NULL},
    [CLD_SET_MAX_DRAWS] = {"max_draws", CLD_SETTING_INT, CLD_FIXED, 256, 1, 1 << 20, NULL},
    [CLD_SET_SAMPLES] = {"samples", CLD_SETTING_INT, CLD_FIXED, 0, 2, 1 << 20, NULL},
    [CLD_SET_CHECKPOINT_EVERY] = {"checkpoint_every", CLD_SETTING_REAL, CLD_LIVE, 30, 0, INFINITY,
                                  NULL},
    [CLD_SET_MIGRATION_EVERY] = {"migration_every", CLD_SETTING_INT, CLD_LIVE, 0, 1,
                                 CLD_MAX_GENERATIONS, NULL},
    [CLD_SET_MIGRANTS] = {"migrants", CLD_SETTING_INT, CLD_LIVE, 0, 0, CLD_MAX_MIGRANTS, NULL},
    [CLD_SET_TOPOLOGY] = {"topology", CLD_SETTING_WORD, CLD_LIVE, CLD_RING, 0, 0, topologies},
    [CLD_SET_ASYNCHRONOUS] = {"asynchronous", CLD_SETTING_INT, CLD_LIVE, 0, 0, 1, NULL},
};

static cld_status initialize(cld_search *search) {
    const cld_algorithm *algorithm = search->algorithm;
    search->private_state = cld_allocate(1, algorithm->private_size);
    CLD_CHECK_ALLOCATED(search->private_state);
    CLD_TRY(cld_settings_create(&search->common, common_settings, CLD_COUNT(common_settings)));
    CLD_TRY(cld_settings_create(&search->specific, algorithm->settings, algorithm->setting_count));
    uint32_t seed; /* short enough to type back in */
    CLD_CHECK(getentropy(&seed, sizeof seed) == 0, CLD_ERROR_STATE,
              "the system gave no random seed");
    search->common.values[CLD_SET_SEED].integer = seed;
    return CLD_OK;
}

cld_status cld_search_for_problem(cld_search **result, const cld_problem *problem,
                                  const cld_algorithm *algorithm, const char *asked) {
    cld_search *search = cld_allocate(1, sizeof *search);
    if (search == NULL)
        problem->release(problem->data);
    CLD_CHECK_ALLOCATED(search);
    search->problem = *problem;
    search->algorithm = algorithm;
    search->charter.is_auto = asked == NULL || strcmp(asked, "auto") == 0;
    const cld_status status = initialize(search);
    if (status == CLD_OK)
        *result = search;
    else
        cld_search_release(search);
    return status;
}

void cld_search_empty(cld_search *search) {
    if (search->private_state != NULL)
        cld_search_close(search);
    cld_history_release(&search->history);
    cld_settings_release(&search->common);
    cld_settings_release(&search->specific);
    free(search->private_state);
    free(search->start_rows);
}

void cld_search_release(cld_search *search) {
    if (search == NULL)
        return;
    cld_search_empty(search);
    cld_job_release(search->charter.job);
    free(search->charter.saving.path);
    free(search->charter.saving.note);
    free(search->charter.saving.error);
    search->problem.release(search->problem.data);
    free(search);
}

static cld_status refuse_name(const cld_search *search, const char *name) {
    cld_set_error("there is no setting '%s'; this search has:", name);
    const cld_settings *const both[] = {&search->common, &search->specific};
    for (size_t s = 0; s < CLD_COUNT(both); s++)
        for (int i = 0; i < both[s]->count; i++)
            cld_set_error("%s %s", cld_last_error(), both[s]->table[i].name);
    return CLD_ERROR_ARGUMENT;
}

static cld_status set(cld_search *search, const char *name, cld_setting_type type,
                      cld_setting_value value) {
    CLD_CHECK(search != NULL && name != NULL, CLD_ERROR_ARGUMENT, "the search or the name is NULL");
    cld_settings *settings =
        cld_settings_find(&search->common, name) >= 0 ? &search->common : &search->specific;
    const int index = cld_settings_find(settings, name);
    if (index < 0)
        return refuse_name(search, name);
    CLD_CHECK(!search->is_open || settings->table[index].life == CLD_LIVE, CLD_ERROR_STATE,
              "%s cannot change once the search has started", name);
    CLD_CHECK(strcmp(name, "target") != 0 || search->problem.format.goals == 1, CLD_ERROR_ARGUMENT,
              "a target needs one goal, and the objective has %d", search->problem.format.goals);
    search->has_new_settings = true;
    /* Generations may now take far longer than those timed so far. */
    if (settings == &search->specific) {
        search->largest_batch = 0;
        search->charter.saving.is_current = false;
    }
    return cld_settings_assign(settings, index, type, value);
}

cld_status cld_search_set_int(cld_search *search, const char *name, int64_t value) {
    return set(search, name, CLD_SETTING_INT, (cld_setting_value){.integer = value});
}

cld_status cld_search_set_real(cld_search *search, const char *name, double value) {
    return set(search, name, CLD_SETTING_REAL, (cld_setting_value){.real = value});
}

cld_status cld_search_set_text(cld_search *search, const char *name, const char *value) {
    CLD_CHECK_GIVEN(value);
    return set(search, name, CLD_SETTING_TEXT, (cld_setting_value){.text = (char *)value});
}

int64_t cld_search_seed(const cld_search *search) {
    return search != NULL ? search->common.values[CLD_SET_SEED].integer : 0;
}

cld_status cld_problem_pack(void **rows, const cld_problem *problem, const double *candidates,
                            int64_t count, const char *what) {
    CLD_TRY(cld_layout_pack(rows, problem->layout, candidates, count, what));
    for (int64_t i = 0; problem->admit != NULL && i < count; i++) {
        const cld_status status =
            problem->admit(problem->data, candidates + i * problem->layout->space->dimension);
        if (status != CLD_OK) {
            free(*rows);
            return CLD_FAIL(status, "%s %" PRId64 ": %s", what, i, cld_last_error());
        }
    }
    return CLD_OK;
}

cld_status cld_search_set_start(cld_search *search, const double *candidates, int64_t count) {
    CLD_CHECK_GIVEN(search);
    CLD_CHECK(!search->is_open, CLD_ERROR_STATE, "the search has started already");
    CLD_CHECK(count >= 0 && count <= CLD_MAX_POPULATION, CLD_ERROR_ARGUMENT,
              "the count of starting candidates, %" PRId64 ", is outside 0..%d", count,
              CLD_MAX_POPULATION);
    CLD_CHECK(count == 0 || candidates != NULL, CLD_ERROR_ARGUMENT, "the candidates are NULL");
    void *rows;
    CLD_TRY(cld_problem_pack(&rows, &search->problem, candidates, count, "starting candidate"));
    free(search->start_rows);
    search->start_rows = rows;
    search->start_count = count;
    return CLD_OK;
}

cld_status cld_search_set_callback(cld_search *search, cld_callback callback, int64_t every,
                                   void *user) {
    CLD_CHECK_GIVEN(search);
    CLD_CHECK(every >= 0, CLD_ERROR_ARGUMENT, "a callback cannot run every %" PRId64 " generations",
              every);
    search->charter.callback = callback;
    search->charter.callback_every = callback != NULL ? every : 0;
    search->charter.callback_user = user;
    return CLD_OK;
}
