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
    double news_due;    /* on the clock */
    bool is_called;     /* to a meeting, by another rank or for a checkpoint */
    cld_status trouble; /* this rank's own failure, which the next meeting hears of, */
    char *message;      /* and its message */
} shift;

/* Notes a call, and on rank 0 a checkpoint that is due and the others' news. */
static void heed(shift *now) {
    now->is_called = cld_job_is_called(now->job);
    if (cld_job_rank(now->job) == 0) {
        now->is_called |= cld_saving_is_due(now->search);
        cld_job_read_news(now->search);
    }
}

/* After a batch. */
static cld_status attend(shift *now) {
    cld_job *job = now->job;
    CLD_TRY(cld_post_collect(&job->post));
    heed(now);
    const bool is_idle = job->post.network.is_idle(job->post.network.user);
    if (cld_job_rank(job) == 0 || cld_now() < now->news_due || !is_idle)
        return CLD_OK;
    now->news_due = cld_now() + NEWS_SECONDS;
    return cld_job_send_news(now->search);
}

/* Before a batch, which can follow unless this rank `must_wait` still. */
static cld_status migrate(bool *must_wait, shift *now) {
    const double start = cld_now();
    CLD_TRY(cld_job_migrate(must_wait, now->search));
    while (*must_wait && !now->is_called && !cld_leg_is_pressed(now->search)) {
        CLD_TRY(cld_post_bide(&now->job->post, start));
        CLD_TRY(cld_job_migrate(must_wait, now->search));
        heed(now);
    }
    return CLD_OK;
}

static cld_status work(shift *now) {
    cld_search *search = now->search;
    const int64_t due = now->ruling.due;
    CLD_TRY(cld_leg_resume(search, now->leg));
    /* Before its first meeting, a rank knows neither the terms nor how far to go. */
    if (search->standing.tally.counted == 0)
        return cld_leg_advance(search, now->leg);
    while (search->reason == CLD_RUNNING && !now->is_called && !cld_leg_is_pressed(search) &&
           cld_search_generation(search) < due) {
        const double start = cld_now();
        bool must_wait;
        CLD_TRY(migrate(&must_wait, now));
        now->job->migration_seconds += cld_now() - start;
        if (must_wait)
            break;
        now->leg->last_generation =
            cld_min(due, cld_job_next_stop(search)) - search->standing.earlier_generations;
        CLD_TRY(cld_leg_advance(search, now->leg));
        const double end = cld_now();
        CLD_TRY(attend(now));
        now->job->migration_seconds += cld_now() - end;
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

static cld_status work_and_meet(shift *now, int64_t last_generation) {
    cld_search *search = now->search;
    cld_job *job = now->job;
    if (now->trouble == CLD_OK)
        note_trouble(now, cld_search_report_fault(search, work(now)));

    const double start = cld_now();
    const cld_account account = make_account(now);
    const cld_errand errand = {last_generation, cld_leg_patience(search, now->leg)};
    const bool has_news = account.halt != job->accounts[cld_job_rank(job)].halt;
    const bool is_urgent = account.plea != CLD_RUNNING || has_news || job->terms.is_asynchronous ||
                           (now->is_called && cld_job_rank(job) == 0);
    CLD_TRY(cld_job_meet(&now->ruling, search, &errand, &account, is_urgent));
    now->is_called = false;
    if (!now->ruling.ends && account.halt == CLD_STOP_STAGNATION)
        note_trouble(now, cld_search_immigrate(search, cld_image_bytes(&job->best)));
    job->migration_seconds += cld_now() - start;
    if (now->ruling.saves && !now->ruling.ends)
        cld_saving_try(search);
    return CLD_OK;
}

static cld_status conclude(shift *now) {
    cld_search *search = now->search;
    if (now->trouble != CLD_OK)
        cld_set_error("%s", now->message != NULL ? now->message : "out of host memory");
    const cld_status status = now->ruling.reason == CLD_STOP_FAULT
                                  ? cld_job_agree(now->job, now->trouble)
                                  : cld_job_merge_fronts(search);
    search->reason =
        status == CLD_OK || status == CLD_ERROR_FAULT ? now->ruling.reason : CLD_RUNNING;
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
    cld_ruling ruling;
    CLD_TRY(cld_job_meet(&ruling, search, &(cld_errand){.patience = INT64_MAX}, &account, false));
    return cld_job_merge_fronts(search);
}
