/* A rank's loop: work, meet, and do as ruled. */
#include "evolve/checkpoint/saving.h"
#include "evolve/immigration.h"
#include "evolve/job/exchange.h"
#include "evolve/job/meeting.h"
#include "runtime/error.h"
#include "runtime/util.h"

static const double NEWS_SECONDS = 0.2;

typedef struct shift {
    cld_search *search;
    cld_job *job;
    cld_leg *leg;
    cld_ruling ruling;  /* the latest */
    int64_t departure;  /* in the asynchronous mode, the generation at which migrants next leave */
    double news_due;    /* on the clock */
    bool is_called;     /* to a meeting, by another rank or for a checkpoint */
    cld_status trouble; /* this rank's own failure, which the next meeting hears of, */
    char *message;      /* and its message */
} shift;

static bool is_idle(const cld_job *job) {
    return job->post.network.is_idle(job->post.network.user);
}

/* A neighbour that has not taken the last migrants yet gets no more. */
static cld_status migrate_at_liberty(shift *now) {
    const int64_t generation = cld_search_generation(now->search);
    if (generation >= now->departure) {
        now->departure = cld_exchange_after(&now->job->terms, generation);
        if (is_idle(now->job))
            CLD_TRY(cld_job_send_migrants(now->search));
    }
    return cld_job_receive_migrants(now->search, false);
}

/* Between two batches. */
static cld_status attend(shift *now) {
    cld_job *job = now->job;
    CLD_TRY(cld_post_collect(&job->post));
    now->is_called = cld_job_is_called(job);
    if (job->terms.is_asynchronous && now->search->reason == CLD_RUNNING)
        CLD_TRY(migrate_at_liberty(now));
    if (cld_job_rank(job) == 0) {
        now->is_called |= cld_saving_is_due(now->search);
        cld_job_read_news(now->search);
    } else if (cld_now() >= now->news_due && is_idle(job)) {
        now->news_due = cld_now() + NEWS_SECONDS;
        CLD_TRY(cld_job_send_news(now->search));
    }
    return CLD_OK;
}

static cld_status work(shift *now) {
    cld_search *search = now->search;
    const cld_tally *tally = &search->standing.tally;
    const int64_t due = now->ruling.due;
    CLD_TRY(cld_leg_resume(search, now->leg));
    while (search->reason == CLD_RUNNING && !now->is_called && !cld_leg_is_pressed(search) &&
           (tally->counted == 0 || cld_search_generation(search) < due)) {
        const int64_t pause = now->job->terms.is_asynchronous ? cld_min(due, now->departure) : due;
        now->leg->last_generation = cld_max(pause - search->standing.earlier_generations, 0);
        CLD_TRY(cld_leg_advance(search, now->leg));
        const double start = cld_now();
        CLD_TRY(due > 0 ? attend(now) : CLD_OK);
        now->job->migration_seconds += cld_now() - start;
    }
    return CLD_OK;
}

static void note_trouble(shift *now, cld_status status) {
    if (status == CLD_OK)
        return;
    now->trouble = status;
    now->message = strdup(cld_last_error());
}

static cld_account make_account(const shift *now) {
    cld_search *search = now->search;
    search->standing.seconds = cld_now() - now->leg->origin;
    cld_account account = cld_search_account(search);
    account.can_save = cld_saving_is_sound(search, now->trouble);
    account.is_stuck = account.info.evaluations == now->job->met_evaluations;
    if (now->trouble != CLD_OK) {
        account.plea = CLD_STOP_FAULT;
    } else if (search->reason == CLD_STOP_CALLBACK) {
        account.plea = CLD_STOP_CALLBACK;
    } else {
        account.halt = search->reason;
        account.plea = cld_leg_take_plea(search);
    }
    return account;
}

static cld_status migrate(shift *now, const cld_account *account) {
    cld_search *search = now->search;
    if (now->ruling.exchanges) {
        const cld_status sent = cld_job_send_migrants(search);
        const cld_status received = cld_job_receive_migrants(search, true);
        return sent != CLD_OK ? sent : received;
    }
    const bool is_behind = !now->ruling.ends && account->halt == CLD_STOP_STAGNATION;
    return is_behind ? cld_search_immigrate(search, cld_image_bytes(&now->job->best)) : CLD_OK;
}

static cld_status work_and_meet(shift *now, int64_t last_generation) {
    cld_search *search = now->search;
    cld_job *job = now->job;
    if (now->trouble == CLD_OK)
        note_trouble(now, cld_search_report_fault(search, work(now)));

    const double start = cld_now();
    const cld_account account = make_account(now);
    const cld_errand errand = {last_generation, cld_leg_patience(search, now->leg)};
    const bool is_urgent = account.plea != CLD_RUNNING || job->terms.is_asynchronous ||
                           (now->is_called && cld_job_rank(job) == 0);
    CLD_TRY(cld_job_meet(&now->ruling, search, &errand, &account, is_urgent));
    now->is_called = false;
    if (now->departure == 0)
        now->departure = cld_exchange_after(&job->terms, cld_search_generation(search));
    note_trouble(now, migrate(now, &account));
    job->migration_seconds += cld_now() - start;
    if (now->ruling.saves && !now->ruling.ends)
        cld_saving_try(search);
    return CLD_OK;
}

static cld_status conclude(shift *now) {
    cld_search *search = now->search;
    if (now->trouble != CLD_OK)
        cld_set_error("%s", now->message != NULL ? now->message : "out of host memory");
    const cld_status status = now->ruling.has_failed ? cld_job_agree(now->job, now->trouble)
                                                     : cld_job_merge_fronts(search);
    search->reason = status == CLD_ERROR_FAULT ? CLD_STOP_FAULT : now->ruling.reason;
    /* A signal reaches all ranks, and some after they have given their accounts. */
    if (search->reason == CLD_STOP_INTERRUPTED)
        search->interrupted = false;
    search->standing.seconds = cld_now() - now->leg->origin;
    return now->ruling.saves ? cld_saving_finish(search, status) : status;
}

cld_status cld_job_run(cld_search *search, cld_leg *leg, int64_t generations) {
    cld_job *job = search->charter.job;
    int64_t last = 0;
    for (int rank = 0; generations > 0 && rank < cld_job_ranks(job); rank++)
        last = cld_max(last, job->accounts[rank].info.generations + generations);
    job->front.size = 0;
    shift now = {.search = search, .job = job, .leg = leg};
    cld_status status = CLD_OK;
    while (status == CLD_OK && !now.ruling.ends)
        status = work_and_meet(&now, last);
    if (status == CLD_OK)
        status = conclude(&now);
    free(now.message);
    return status;
}

cld_status cld_job_take_stock(cld_search *search) {
    if (search->charter.job == NULL)
        return CLD_OK;
    const cld_account account = cld_search_account(search);
    const cld_agenda agenda = search->charter.job->agenda;
    cld_ruling ruling;
    CLD_TRY(cld_job_meet(&ruling, search, &(cld_errand){.patience = INT64_MAX}, &account, false));
    search->charter.job->agenda = agenda;
    return cld_job_merge_fronts(search);
}
