/* Stepping and running a search. */
#include "evolve/checkpoint/saving.h"
#include "evolve/job/job.h"
#include "evolve/leg.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>
#include <math.h>

static cld_status loop(cld_search *search, const cld_leg *leg) {
    CLD_TRY(cld_leg_resume(search, leg));
    while (search->reason == CLD_RUNNING) {
        search->reason = cld_leg_take_plea(search);
        if (search->reason != CLD_RUNNING ||
            (int64_t)search->standing.tally.counted > leg->last_generation)
            break;
        if (cld_saving_is_due(search))
            cld_saving_try(search);
        CLD_TRY(cld_leg_advance(search, leg));
    }
    return CLD_OK;
}

static cld_status run_alone(cld_search *search, cld_leg *leg, int64_t generations) {
    leg->last_generation = cld_max((int64_t)search->standing.tally.counted - 1, 0) + generations;
    const cld_status status = cld_search_report_fault(search, loop(search, leg));
    search->standing.seconds = cld_now() - leg->origin;
    const bool saves =
        cld_saving_is_owed(search, search->reason) && cld_saving_is_sound(search, status);
    return saves ? cld_saving_finish(search, status) : status;
}

static cld_status check_value(const cld_search *search) {
    cld_result result = {.size = sizeof result};
    CLD_TRY(cld_search_get_result(&result, search));
    CLD_CHECK(!isnan(result.value), CLD_ERROR_ALL_NAN,
              "the objective or a constraint gave NaN for all %" PRId64 " candidates%s",
              result.evaluations, result.goals > 1 ? " (is every goal given a value?)" : "");
    return CLD_OK;
}

static cld_status drive(cld_search *search, int64_t generations, bool stops_at_stall) {
    CLD_CHECK(!search->is_running, CLD_ERROR_STATE, "a callback cannot step or run its search");
    cld_job *job = search->charter.job;
    CLD_TRY(cld_job_agree(job, search->is_open ? CLD_OK : cld_search_open(search)));
    cld_leg leg = {.stops_at_stall = stops_at_stall,
                   .origin = cld_now() - search->standing.seconds};
    generations = cld_min(generations, CLD_MAX_GENERATIONS);
    search->is_running = true;
    const cld_status status =
        job != NULL ? cld_job_run(search, &leg, generations) : run_alone(search, &leg, generations);
    search->is_running = false;
    return status == CLD_OK ? check_value(search) : status;
}

cld_status cld_search_run(cld_search *search) {
    CLD_CHECK_GIVEN(search);
    return drive(search, INT64_MAX, true);
}

cld_status cld_search_step(cld_search *search, int64_t generations) {
    CLD_CHECK_GIVEN(search);
    CLD_CHECK(generations >= 0, CLD_ERROR_ARGUMENT, "a search cannot step %" PRId64 " generations",
              generations);
    return drive(search, generations, false);
}

void cld_search_interrupt(cld_search *search) {
    if (search != NULL)
        search->interrupted = true;
}
