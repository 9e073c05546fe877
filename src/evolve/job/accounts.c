#include "evolve/job/accounts.h"

#include "evolve/job/exchange.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>
#include <stdio.h>

cld_account cld_search_account(const cld_search *search) {
    const cld_charter *charter = &search->charter;
    cld_account account = {.info = {.size = sizeof account.info, .value = NAN, .violation = NAN},
                           .key = {0, INFINITY}};
    cld_rank_info *info = &account.info;
    snprintf(info->device, sizeof info->device, "%s", search->problem.context->device.info.name);
    const cld_tally *tally = &search->standing.tally;
    if (tally->counted == 0)
        return account;

    const cld_result own = cld_search_own_result(search);
    const double seconds = own.seconds - charter->restored_seconds;
    info->generations = own.generations;
    info->evaluations = own.evaluations;
    info->population = own.population;
    info->islands = own.islands;
    info->value = own.value;
    info->violation = own.violation;
    info->seconds = own.seconds;
    info->rate =
        seconds > 0 ? (double)(own.evaluations - charter->restored_evaluations) / seconds : 0;
    if (charter->job != NULL) {
        info->migration_seconds = charter->job->migration_seconds;
        account.posted = charter->job->posted;
        account.cleared = cld_job_cleared(search);
    }
    account.nan_count = own.nan_count;
    account.best_generation = own.best_generation;
    account.error = own.standard_error;
    if (!isnan(own.value)) {
        /* The bound comes from other draws than the value, which the choice thus leaves fair. */
        const cld_cell key = search->referee.samples > 0 ? tally->bound : tally->best;
        account.key[0] = cld_cell_load(&search->problem.format, key);
        account.key[1] = own.violation;
    }
    return account;
}

bool cld_account_beats(const cld_account *account, const cld_account *other) {
    return cld_key_beats(account->key, other->key, &(cld_score_format){.goals = 1});
}

bool cld_account_leads(const cld_account *account, const cld_account *other) {
    if ((account->halt == CLD_STOP_TARGET) != (other->halt == CLD_STOP_TARGET))
        return account->halt == CLD_STOP_TARGET;
    return cld_account_beats(account, other) || (!cld_account_beats(other, account) &&
                                                 account->best_generation < other->best_generation);
}

const cld_account *cld_job_other_leader(const cld_search *search) {
    const cld_job *job = search->charter.job;
    if (job == NULL || job->leader == cld_job_rank(job))
        return NULL;
    const cld_account own = cld_search_account(search);
    const cld_account *leader = &job->accounts[job->leader];
    const bool has_passed = cld_account_beats(&own, leader) && leader->halt != CLD_STOP_TARGET;
    return has_passed ? NULL : leader;
}

void cld_job_add_up(cld_result *result, const cld_search *search) {
    const cld_job *job = search->charter.job;
    const cld_account *leader = cld_job_other_leader(search);
    const bool is_shared = cld_has_shared_progress(search);
    if (leader != NULL) {
        result->value = leader->info.value;
        result->violation = leader->info.violation;
        result->feasible = leader->info.violation == 0;
        result->standard_error = leader->error;
        result->best_generation = is_shared ? result->best_generation : leader->best_generation;
    }
    for (int rank = 0; rank < result->ranks; rank++) {
        if (rank == result->rank)
            continue;
        const cld_account *account = &job->accounts[rank];
        result->generations = cld_max(result->generations, account->info.generations);
        result->evaluations += account->info.evaluations;
        result->nan_count += account->nan_count;
        result->population += account->info.population;
        result->islands += account->info.islands;
        if (is_shared)
            result->best_generation = cld_max(result->best_generation, account->best_generation);
    }
}

cld_status cld_search_get_rank(cld_rank_info *info, const cld_search *search, int rank) {
    CLD_TRY(cld_search_check_started(search));
    const cld_job *job = search->charter.job;
    CLD_CHECK(rank >= 0 && rank < cld_job_ranks(job), CLD_ERROR_ARGUMENT,
              "rank %d is outside 0..%d", rank, cld_job_ranks(job) - 1);
    const cld_account account =
        rank == cld_job_rank(job) ? cld_search_account(search) : job->accounts[rank];
    return cld_fill_sized(info, &account.info, sizeof account.info);
}
