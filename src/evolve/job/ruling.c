#include "evolve/job/ruling.h"

#include "evolve/checkpoint/saving.h"
#include "evolve/job/accounts.h"
#include "evolve/job/exchange.h"
#include "runtime/util.h"

enum {
    EXCHANGES_IN_A_STALL = 4,
    CHECK_DIVISOR = 4,
    USUAL_MIGRANTS = 4,
    FRONT_MIGRANTS = 16
};

/* What the accounts have in common. */
typedef struct survey {
    int64_t least, most; /* generations */
    int64_t progress;    /* the generation of the latest */
    int leader;
    bool can_save;
    cld_reason plea;
} survey;

static cld_terms terms_of(const cld_search *search) {
    const cld_setting_value *common = search->common.values;
    const int64_t usual = search->problem.format.goals > 1 ? FRONT_MIGRANTS : USUAL_MIGRANTS;
    return (cld_terms){.every = common[CLD_SET_MIGRATION_EVERY].integer,
                       .first = cld_divide_up(search->plan.patience, EXCHANGES_IN_A_STALL),
                       .migrants = common[CLD_SET_MIGRANTS].given ? common[CLD_SET_MIGRANTS].integer
                                                                  : usual,
                       .topology = common[CLD_SET_TOPOLOGY].integer,
                       .is_asynchronous = common[CLD_SET_ASYNCHRONOUS].integer};
}

static survey survey_accounts(const cld_search *search) {
    const cld_job *job = search->charter.job;
    survey all = {.least = INT64_MAX, .can_save = true};
    for (int rank = 0; rank < cld_job_ranks(job); rank++) {
        const cld_account *account = &job->accounts[rank];
        all.least = cld_min(all.least, account->info.generations);
        all.most = cld_max(all.most, account->info.generations);
        all.progress = cld_max(all.progress, account->best_generation);
        all.can_save &= account->can_save;
        /* Their order is that of their weight: a fault, an interruption, a callback, the clock. */
        all.plea = account->plea > all.plea ? account->plea : all.plea;
        if (cld_account_leads(account, &job->accounts[all.leader]))
            all.leader = rank;
    }
    if (!cld_has_shared_progress(search))
        all.progress = job->accounts[all.leader].best_generation;
    return all;
}

/* In the order in which one search tests them. */
static cld_reason first_limit(cld_reason a, cld_reason b) {
    static const cld_reason order[] = {CLD_STOP_TARGET, CLD_STOP_GENERATIONS, CLD_STOP_EVALUATIONS,
                                       CLD_STOP_STAGNATION};
    for (size_t i = 0; i < CLD_COUNT(order); i++)
        if (a == order[i] || b == order[i])
            return order[i];
    return CLD_RUNNING;
}

/* When to look whether the job has stalled. All ranks must meet for that, so unless the caller has
 * set the patience it is done ever more rarely. */
static int64_t stall_check(const cld_search *search, const cld_ruling *ruling,
                           const cld_errand *errand) {
    if (errand->patience >= CLD_MAX_GENERATIONS)
        return INT64_MAX;
    const int64_t stall = ruling->progress + errand->patience;
    return search->common.values[CLD_SET_PATIENCE].given
               ? stall
               : cld_milestone_after(ruling->terms.first, CHECK_DIVISOR, stall - 1);
}

/* Once a rank has met a limit, the others go on as far as they could without its migrants. The
 * limit counts when all are there, so that the end owes nothing to timing. */
static void rule_in_step(cld_ruling *ruling, const cld_search *search, const survey *all,
                         const cld_errand *errand) {
    const cld_job *job = search->charter.job;
    const cld_terms *terms = &ruling->terms;
    if (all->least >= stall_check(search, ruling, errand))
        ruling->progress = all->progress;
    int64_t due = stall_check(search, ruling, errand);
    cld_reason limit = all->least >= due ? CLD_STOP_STAGNATION : CLD_RUNNING;
    int64_t least = INT64_MAX; /* generation of those that can go on */
    for (int rank = 0; rank < cld_job_ranks(job); rank++) {
        const cld_account *account = &job->accounts[rank];
        limit = first_limit(limit, account->halt);
        if (account->halt == CLD_RUNNING)
            least = cld_min(least, account->info.generations);
        else
            due = cld_min(due, cld_arrival_of(terms, cld_departure_after(terms, account->cleared)));
    }
    ruling->reason = least >= due && limit != CLD_RUNNING ? limit : all->plea;
    ruling->ends = least >= errand->last_generation;
    ruling->due = cld_min(due, errand->last_generation);
}

/* The first rank to meet a limit ends the job, unless the meeting can lift that limit: by sharing
 * out the evaluations that are left, or by telling it of a better best. */
static void rule_at_liberty(cld_ruling *ruling, const cld_search *search, const survey *all,
                            const cld_errand *errand) {
    const cld_job *job = search->charter.job;
    cld_reason limit = CLD_RUNNING;
    for (int rank = 0; rank < cld_job_ranks(job); rank++) {
        const cld_account *account = &job->accounts[rank];
        const bool is_lifted =
            (account->halt == CLD_STOP_EVALUATIONS && !account->is_stuck) ||
            (account->halt == CLD_STOP_STAGNATION && !cld_has_shared_progress(search) &&
             cld_account_beats(&job->accounts[all->leader], account));
        limit = first_limit(limit, is_lifted ? CLD_RUNNING : account->halt);
    }
    ruling->reason = limit != CLD_RUNNING ? limit : all->plea;
    ruling->ends = all->most >= errand->last_generation;
    ruling->due = errand->last_generation;
}

cld_ruling cld_job_rule(const cld_search *search, const cld_errand *errand) {
    const cld_job *job = search->charter.job;
    const survey all = survey_accounts(search);
    cld_ruling ruling = {
        .terms = terms_of(search), .progress = job->progress, .leader = all.leader};
    if (all.plea == CLD_STOP_FAULT)
        ruling.reason = CLD_STOP_FAULT;
    else if (ruling.terms.is_asynchronous)
        rule_at_liberty(&ruling, search, &all, errand);
    else
        rule_in_step(&ruling, search, &all, errand);
    ruling.ends |= ruling.reason != CLD_RUNNING;
    ruling.saves = all.can_save && (ruling.ends ? cld_saving_is_owed(search, ruling.reason)
                                                : cld_saving_is_due(search));
    return ruling;
}
