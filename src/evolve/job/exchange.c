#include "evolve/job/exchange.h"

#include "evolve/immigration.h"
#include "runtime/error.h"
#include "runtime/util.h"

/* A rank sends to so many of those after it, and hears from as many before it. */
static int neighbors(const cld_job *job) {
    if (job->terms.migrants == 0)
        return 0;
    return job->terms.topology == CLD_RING ? 1 : cld_job_ranks(job) - 1;
}

cld_status cld_job_send_migrants(cld_search *search) {
    cld_job *job = search->charter.job;
    const int64_t fitting = CLD_MAX_LETTER / cld_migrant_bytes(&search->problem) - 1;
    cld_image letter = {0};
    cld_image_add(&letter, &job->era, sizeof job->era);
    const cld_status picked =
        neighbors(job) > 0
            ? cld_search_emigrate(&letter, search, cld_min(job->terms.migrants, fitting))
            : CLD_OK;
    const cld_bytes body = picked == CLD_OK ? cld_image_bytes(&letter)
                                            : (cld_bytes){(const char *)&job->era, sizeof job->era};
    cld_status status = CLD_OK;
    for (int i = 1; status == CLD_OK && i <= neighbors(job); i++)
        status = cld_post_send(&job->post, (cld_job_rank(job) + i) % cld_job_ranks(job),
                               CLD_MAIL_MIGRANTS, body);
    cld_image_release(&letter);
    return status != CLD_OK ? status : picked;
}

/* Says whether the letter is of this era. */
static bool unpack(cld_image *migrants, const cld_job *job, cld_bytes body) {
    const int64_t head = sizeof job->era;
    const bool is_current = memcmp(body.at, &job->era, (size_t)head) == 0;
    if (is_current)
        cld_image_add(migrants, body.at + head, body.size - head);
    return is_current;
}

static cld_status await_neighbors(cld_image *migrants, cld_job *job) {
    const int ranks = cld_job_ranks(job);
    cld_image letter = {0};
    cld_status status = CLD_OK;
    for (int i = 1; status == CLD_OK && i <= neighbors(job);) {
        letter.size = 0;
        status = cld_post_await(&letter, &job->post, CLD_MAIL_MIGRANTS,
                                (cld_job_rank(job) + ranks - i) % ranks);
        i += status == CLD_OK && unpack(migrants, job, cld_image_bytes(&letter));
    }
    cld_image_release(&letter);
    return status == CLD_OK ? cld_post_flush(&job->post) : status;
}

cld_status cld_job_receive_migrants(cld_search *search, bool waits) {
    cld_job *job = search->charter.job;
    cld_image migrants = {0};
    cld_status status = waits ? await_neighbors(&migrants, job) : CLD_OK;
    for (cld_letter *letter;
         !waits && (letter = cld_post_take(&job->post, CLD_MAIL_MIGRANTS, CLD_ANY_RANK)) != NULL;
         free(letter))
        unpack(&migrants, job, letter->body);
    if (status == CLD_OK)
        status = migrants.status;
    if (status == CLD_OK)
        status = cld_search_immigrate(search, cld_image_bytes(&migrants));
    cld_image_release(&migrants);
    return status;
}

cld_status cld_job_merge_fronts(cld_search *search) {
    cld_job *job = search->charter.job;
    if (search->problem.format.goals == 1)
        return CLD_OK;
    cld_image all = {0};
    all.status = cld_search_emigrate(&all, search, INT64_MAX);
    cld_status status = cld_job_gather(job, &all);
    job->front.size = 0;
    if (status == CLD_OK) {
        if (cld_job_rank(job) == 0)
            status =
                cld_migrants_pick(&job->front, &search->problem, cld_image_bytes(&all), INT64_MAX);
        status = cld_job_agree(job, status);
    }
    cld_image_release(&all);
    return status == CLD_OK ? cld_job_broadcast(job, &job->front) : status;
}
