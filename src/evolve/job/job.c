/* Joining a job, and what its ranks do together outside a run. */
#include "evolve/job/job.h"

#include "evolve/job/exchange.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>

/* What a rank tells the others as it joins. */
typedef struct greeting {
    cld_account account;
    int64_t seed;
} greeting;

void cld_job_release(cld_job *job) {
    if (job == NULL)
        return;
    cld_post_release(&job->post);
    cld_image_release(&job->best);
    cld_image_release(&job->front);
    cld_image_release(&job->inbox);
    free(job->heard);
    free(job->accounts);
    free(job);
}

static cld_status gather(cld_job *job, cld_image *image) {
    if (cld_job_rank(job) > 0)
        return cld_post_send(&job->post, 0, CLD_MAIL_TURN, cld_image_bytes(image));
    for (int rank = 1; rank < cld_job_ranks(job); rank++)
        CLD_TRY(cld_post_await(image, &job->post, CLD_MAIL_TURN, rank));
    return CLD_OK;
}

cld_status cld_job_broadcast(cld_job *job, cld_image *image) {
    if (job == NULL)
        return CLD_OK;
    if (cld_job_rank(job) > 0) {
        cld_image_release(image);
        return cld_post_await(image, &job->post, CLD_MAIL_TURN, 0);
    }
    CLD_TRY(cld_post_announce(&job->post, CLD_MAIL_TURN, cld_image_bytes(image)));
    return cld_post_flush(&job->post);
}

cld_status cld_job_agree(cld_job *job, cld_status status) {
    if (job == NULL)
        return status;
    cld_image failures = {0};
    if (status != CLD_OK) {
        if (cld_job_rank(job) > 0)
            cld_set_error("rank %d: %s", cld_job_rank(job), cld_last_error());
        cld_section_put(&failures, "status", &status, sizeof status);
        cld_section_put_text(&failures, "message", cld_last_error());
    }
    cld_status agreed = gather(job, &failures);
    const cld_bytes all = cld_image_bytes(&failures);
    const cld_bytes second = cld_section_find(all, "status", 1);
    if (second.at != NULL) /* The first failure is enough. */
        failures.size = second.at - all.at;
    if (agreed == CLD_OK)
        agreed = cld_job_broadcast(job, &failures);
    if (agreed == CLD_OK && failures.size > 0) {
        memcpy(&agreed, cld_section_find(cld_image_bytes(&failures), "status", 0).at,
               sizeof agreed);
        cld_set_error("%s", cld_section_find(cld_image_bytes(&failures), "message", 0).at);
    }
    cld_image_release(&failures);
    return agreed;
}

cld_status cld_job_gather(cld_job *job, cld_image *image) {
    cld_status status = image->status;
    if (status == CLD_OK && job != NULL && image->size > CLD_MAX_LETTER)
        status = CLD_FAIL(CLD_ERROR_LIMIT,
                          "its state takes %" PRId64 " bytes, and a rank can send at most %d",
                          image->size, CLD_MAX_LETTER);
    CLD_TRY(cld_job_agree(job, status));
    CLD_TRY(gather(job, image));
    return job != NULL ? cld_post_flush(&job->post) : CLD_OK;
}

cld_status cld_job_agree_on_problem(cld_job *job, cld_search *search, cld_status status) {
    if (job == NULL)
        return status;
    CLD_TRY(cld_job_agree(job, status == CLD_OK ? cld_search_identify(search) : status));
    cld_image first = {0};
    cld_image_add(&first, &search->identity, sizeof search->identity);
    status = cld_job_broadcast(job, &first);
    if (status == CLD_OK && first.status == CLD_OK)
        status = cld_identity_compare((const cld_identity *)first.bytes, &search->identity,
                                      CLD_ERROR_ARGUMENT);
    if (status == CLD_ERROR_ARGUMENT)
        cld_set_error("its search cannot join that of rank 0: %s", cld_last_error());
    cld_image_release(&first);
    return cld_job_agree(job, status);
}

void cld_job_begin_afresh(cld_job *job) {
    if (job == NULL)
        return;
    cld_job_clear_mail(job);
    job->progress = 0;
    job->leader = cld_job_rank(job);
    job->front.size = 0;
}

void cld_job_write(cld_image *image, const cld_job *job) {
    if (job == NULL || job->terms.is_asynchronous)
        return;
    const int64_t marks[] = {job->progress, job->timetable.departure, job->timetable.arrival};
    cld_section_put(image, "job", marks, sizeof marks);
    cld_section_put(image, "inbox", job->inbox.bytes, job->inbox.size);
}

void cld_job_read(cld_job *job, cld_bytes sections) {
    int64_t marks[3];
    if (job == NULL || cld_section_get(marks, sections, "job", sizeof marks) != CLD_OK)
        return;
    const cld_bytes inbox = cld_section_find(sections, "inbox", 0);
    job->progress = marks[0];
    job->timetable = (cld_timetable){marks[1], marks[2]};
    job->terms.is_asynchronous = false;
    cld_image_add(&job->inbox, inbox.at, inbox.size);
}

int64_t cld_milestone_after(int64_t first, int64_t divisor, int64_t generation) {
    int64_t next = 0;
    while (next <= generation)
        next += cld_max(first, next / divisor);
    return next;
}

int64_t cld_job_allowance(const cld_job *job, int64_t most) {
    const int ranks = cld_job_ranks(job);
    if (job != NULL && job->terms.is_asynchronous)
        return job->met_evaluations + cld_max(most - job->met_total, 0) / ranks;
    return cld_share_of(most, cld_job_rank(job), ranks);
}

static cld_status greet(cld_job *job, cld_search *search) {
    cld_setting_value *seed = &search->common.values[CLD_SET_SEED];
    const greeting mine = {cld_search_account(search), seed->integer};
    cld_image all = {0};
    cld_image_add(&all, &mine, sizeof mine);
    cld_status status = cld_job_gather(job, &all);
    if (status == CLD_OK)
        status = cld_job_broadcast(job, &all);
    const greeting *greetings = (const greeting *)all.bytes;
    for (int rank = 0; status == CLD_OK && rank < cld_job_ranks(job); rank++)
        job->accounts[rank] = greetings[rank].account;
    if (status == CLD_OK && cld_job_rank(job) > 0) {
        seed->given = false;
        cld_setting_inherit(seed, greetings[0].seed);
    }
    cld_image_release(&all);
    return status;
}

static cld_status join(cld_job *job, cld_search *search) {
    job->accounts = cld_allocate(cld_job_ranks(job), sizeof *job->accounts);
    job->heard = cld_allocate(cld_job_ranks(job), sizeof *job->heard);
    job->leader = cld_job_rank(job);
    cld_status status = job->accounts != NULL && job->heard != NULL ? CLD_OK : CLD_OUT_OF_MEMORY();
    if (search->is_open || search->charter.job != NULL || search->charter.saving.path != NULL)
        status = CLD_FAIL(CLD_ERROR_STATE,
                          "a search joins one job, before it starts or gets a checkpoint");
    CLD_TRY(cld_job_agree_on_problem(job, search, status));
    return greet(job, search);
}

static cld_status check_network(const cld_search *search, const cld_network *network) {
    CLD_CHECK(search != NULL, CLD_ERROR_ARGUMENT, "the search is NULL");
    CLD_CHECK(network->send != NULL && network->receive != NULL && network->is_idle != NULL,
              CLD_ERROR_ARGUMENT, "a network needs send, receive and is_idle");
    CLD_CHECK(network->rank >= 0 && network->rank < network->ranks, CLD_ERROR_ARGUMENT,
              "there is no rank %d among %d", network->rank, network->ranks);
    return CLD_OK;
}

cld_status cld_search_join(cld_search *search, const cld_network *network) {
    CLD_CHECK_GIVEN(network);
    CLD_CHECK(network->size >= sizeof *network, CLD_ERROR_ARGUMENT,
              "set the network's size to sizeof(cld_network)");
    cld_status status = check_network(search, network);
    /* One rank is a search like any other. */
    const bool is_shared = status == CLD_OK && network->ranks > 1;
    cld_job *job = is_shared ? cld_allocate(1, sizeof *job) : NULL;
    if (job == NULL) {
        if (network->release != NULL)
            network->release(network->user);
        return is_shared ? CLD_OUT_OF_MEMORY() : status;
    }
    job->post.network = *network;
    status = join(job, search);
    if (status == CLD_OK)
        search->charter.job = job;
    else
        cld_job_release(job);
    return status;
}
