#include "evolve/job/meeting.h"

#include "evolve/checkpoint/saving.h"
#include "evolve/job/accounts.h"
#include "evolve/job/exchange.h"
#include "evolve/migrants.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

/* One rank's part in a meeting. */
typedef struct meeting {
    cld_search *search;
    cld_job *job;
    bool has_called;
} meeting;

/* A statement is an account, and then the rank's best as a migrant. */
static int64_t statement_bytes(const cld_search *search) {
    return (int64_t)sizeof(cld_account) + cld_migrant_bytes(&search->problem);
}

/* A rank whose device has failed must still come, so then its best is left blank. */
static cld_status write_statement(cld_image *image, const cld_search *search, cld_account account) {
    const int64_t start = image->size;
    cld_image_add(image, &account, sizeof account);
    if (search->standing.tally.counted > 0 && account.plea != CLD_STOP_FAULT &&
        cld_search_add_best(image, search) == CLD_OK)
        return CLD_OK;
    account.key[1] = INFINITY;
    image->size = start;
    cld_image_add(image, &account, sizeof account);
    cld_image_extend(image, cld_migrant_bytes(&search->problem));
    return image->status;
}

static void take_best(cld_job *job, int leader, const char *migrant, const cld_search *search) {
    job->best.size = 0;
    cld_image_add(&job->best, migrant, cld_migrant_bytes(&search->problem));
    job->leader = job->best.status == CLD_OK ? leader : cld_job_rank(job);
}

cld_status cld_job_send_news(cld_search *search) {
    cld_image news = {0};
    cld_status status = write_statement(&news, search, cld_search_account(search));
    if (status == CLD_OK)
        status =
            cld_post_send(&search->charter.job->post, 0, CLD_MAIL_NEWS, cld_image_bytes(&news));
    cld_image_release(&news);
    return status;
}

void cld_job_read_news(cld_search *search) {
    cld_job *job = search->charter.job;
    for (cld_letter *news; (news = cld_post_take(&job->post, CLD_MAIL_NEWS, CLD_ANY_RANK)) != NULL;
         free(news)) {
        cld_account *account = &job->accounts[news->from];
        memcpy(account, news->body.at, sizeof *account);
        if (news->from == job->leader || cld_account_beats(account, &job->accounts[job->leader]))
            take_best(job, news->from, news->body.at + sizeof *account, search);
    }
}

/* A call names its meeting, because it can cross the minutes of the one before. */
bool cld_job_is_called(cld_job *job) {
    for (cld_letter *call; (call = cld_post_take(&job->post, CLD_MAIL_CALL, CLD_ANY_RANK)) != NULL;
         free(call)) {
        int64_t number;
        memcpy(&number, call->body.at, sizeof number);
        job->called = cld_max(job->called, number);
    }
    return job->called > job->meetings;
}

/* Calls go to rank 0, which passes them on. */
static cld_status call(meeting *now) {
    if (now->has_called)
        return CLD_OK;
    now->has_called = true;
    const int64_t number = now->job->meetings + 1;
    const cld_bytes body = {(const char *)&number, sizeof number};
    return cld_job_rank(now->job) == 0 ? cld_post_announce(&now->job->post, CLD_MAIL_CALL, body)
                                       : cld_post_send(&now->job->post, 0, CLD_MAIL_CALL, body);
}

/* The others may be hours away, so a rank that waits still heeds what cannot wait. */
static cld_status heed(void *user) {
    meeting *now = user;
    const bool is_first = cld_job_rank(now->job) == 0;
    const bool is_asked =
        is_first && (cld_job_is_called(now->job) || cld_saving_is_due(now->search));
    return is_asked || cld_leg_is_pressed(now->search) ? call(now) : CLD_OK;
}

/* Turns all statements into the minutes: the ruling, the accounts and the leader's best. */
static cld_status preside(cld_image *minutes, meeting *now, const cld_errand *errand,
                          cld_image *statements) {
    cld_job *job = now->job;
    const int64_t each = statement_bytes(now->search);
    for (int rank = 1; rank < cld_job_ranks(job); rank++)
        CLD_TRY(cld_post_await(statements, &job->post, CLD_MAIL_TURN, rank));
    cld_post_drop(&job->post, CLD_MAIL_NEWS);
    now->has_called = true;
    for (int rank = 0; rank < cld_job_ranks(job); rank++)
        memcpy(&job->accounts[rank], statements->bytes + rank * each, sizeof(cld_account));
    const cld_ruling ruling = cld_job_rule(now->search, errand);
    cld_image_add(minutes, &ruling, sizeof ruling);
    cld_image_add(minutes, job->accounts, cld_job_ranks(job) * (int64_t)sizeof(cld_account));
    cld_image_add(minutes, statements->bytes + ruling.leader * each + sizeof(cld_account),
                  cld_migrant_bytes(&now->search->problem));
    return minutes->status;
}

static cld_status take_minutes(cld_ruling *ruling, cld_search *search, const char *minutes) {
    cld_job *job = search->charter.job;
    const size_t accounts = (size_t)cld_job_ranks(job) * sizeof(cld_account);
    memcpy(ruling, minutes, sizeof *ruling);
    memcpy(job->accounts, minutes + sizeof *ruling, accounts);
    take_best(job, ruling->leader, minutes + sizeof *ruling + accounts, search);
    if (job->terms.is_asynchronous != ruling->terms.is_asynchronous) {
        cld_job_clear_mail(job);
        for (int rank = 0; rank < cld_job_ranks(job); rank++)
            job->accounts[rank].posted = 0;
    }
    job->terms = ruling->terms;
    job->progress = ruling->progress;
    job->met_evaluations = job->accounts[cld_job_rank(job)].info.evaluations;
    job->met_total = 0;
    for (int rank = 0; rank < cld_job_ranks(job); rank++)
        job->met_total += job->accounts[rank].info.evaluations;
    return cld_job_catch_up(search);
}

static cld_status confer(cld_image *minutes, cld_image *statements, meeting *now,
                         const cld_errand *errand, bool is_urgent) {
    cld_post *post = &now->job->post;
    if (is_urgent)
        CLD_TRY(call(now));
    /* Once the meeting is over, the others may have stopped listening. */
    CLD_TRY(cld_post_flush(post));
    if (cld_job_rank(now->job) == 0)
        CLD_TRY(preside(minutes, now, errand, statements));
    else
        CLD_TRY(cld_post_send(post, 0, CLD_MAIL_TURN, cld_image_bytes(statements)));
    return cld_job_broadcast(now->job, minutes);
}

cld_status cld_job_meet(cld_ruling *ruling, cld_search *search, const cld_errand *errand,
                        const cld_account *account, bool is_urgent) {
    cld_job *job = search->charter.job;
    meeting now = {search, job, false};
    cld_image statements = {0};
    cld_image minutes = {0};
    cld_status status = write_statement(&statements, search, *account);
    job->post.meanwhile = search->is_running ? heed : NULL;
    job->post.user = &now;
    if (status == CLD_OK)
        status = confer(&minutes, &statements, &now, errand, is_urgent);
    job->post.meanwhile = NULL;
    job->post.user = NULL;
    job->meetings++;
    if (status == CLD_OK)
        status = take_minutes(ruling, search, minutes.bytes);
    cld_image_release(&statements);
    cld_image_release(&minutes);
    return status;
}
