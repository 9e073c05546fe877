#include "evolve/job/exchange.h"

#include "evolve/immigration.h"
#include "runtime/error.h"
#include "runtime/util.h"

enum {
    /* Later the usual interval is this part of the generations so far. What migration costs then
     * fades in a long run, however quick a generation is, and no clock is needed for that. */
    INTERVAL_DIVISOR = 16,
    /* A journey takes this part of an interval. After a whole one, most migrants are outdated. */
    JOURNEY_DIVISOR = 2
};

/* A letter is this, and then migrants. */
typedef struct letter_head {
    int64_t era, departure;
} letter_head;

/* An entry of the inbox is this, and then one migrant. */
typedef struct label {
    int64_t departure, from;
} label;

int64_t cld_departure_after(const cld_terms *terms, int64_t generation) {
    if (terms->every > 0)
        return (generation / terms->every + 1) * terms->every;
    return cld_milestone_after(terms->first, INTERVAL_DIVISOR, generation);
}

int64_t cld_arrival_of(const cld_terms *terms, int64_t departure) {
    return departure +
           cld_divide_up(cld_departure_after(terms, departure) - departure, JOURNEY_DIVISOR);
}

int64_t cld_job_cleared(const cld_search *search) {
    return cld_max(search->charter.job->timetable.departure, cld_search_generation(search) - 1);
}

int64_t cld_job_next_stop(const cld_search *search) {
    const cld_job *job = search->charter.job;
    return job->timetable.arrival > 0 ? job->timetable.arrival
                                      : cld_departure_after(&job->terms, cld_job_cleared(search));
}

static cld_status depart(cld_search *search) {
    cld_job *job = search->charter.job;
    const int ranks = cld_job_ranks(job);
    const int neighbors = job->terms.topology == CLD_RING ? 1 : ranks - 1;
    const int64_t fitting = CLD_MAX_LETTER / cld_migrant_bytes(&search->problem) - 1;
    const letter_head head = {job->era, job->timetable.departure};
    cld_image letter = {0};
    cld_image_add(&letter, &head, sizeof head);
    cld_status status = cld_search_emigrate(&letter, search, cld_min(job->terms.migrants, fitting));
    for (int i = 1; status == CLD_OK && i <= (job->terms.is_asynchronous ? neighbors : ranks - 1);
         i++) {
        const cld_bytes body = {letter.bytes, i <= neighbors ? letter.size : (int64_t)sizeof head};
        status =
            cld_post_send(&job->post, (cld_job_rank(job) + i) % ranks, CLD_MAIL_MIGRANTS, body);
    }
    if (status == CLD_OK && !job->terms.is_asynchronous)
        job->posted = head.departure;
    cld_image_release(&letter);
    return status;
}

static void file_letter(cld_search *search, int from, cld_bytes body) {
    cld_job *job = search->charter.job;
    const int64_t each = cld_migrant_bytes(&search->problem);
    letter_head head;
    memcpy(&head, body.at, sizeof head);
    if (head.era != job->era)
        return;
    job->heard[from] = cld_max(job->heard[from], head.departure);
    for (int64_t at = sizeof head; at < body.size; at += each) {
        cld_image_add(&job->inbox, &(label){head.departure, from}, sizeof(label));
        cld_image_add(&job->inbox, body.at + at, each);
    }
}

static int compare_senders(const void *left, const void *right) {
    const label *a = *(const label *const *)left;
    const label *b = *(const label *const *)right;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from) : (a > b) - (a < b);
}

/* Takes in those that left up to a generation, by sender and not as they came. */
static cld_status take_in(cld_search *search, int64_t departure) {
    cld_image *inbox = &search->charter.job->inbox;
    const int64_t each = cld_migrant_bytes(&search->problem);
    const int64_t stride = (int64_t)sizeof(label) + each;
    const int64_t count = inbox->size / stride;
    CLD_TRY(inbox->status);
    const label **order = (const label **)cld_allocate(count, sizeof(const label *));
    CLD_CHECK_ALLOCATED(order);
    for (int64_t i = 0; i < count; i++)
        order[i] = (const label *)(inbox->bytes + i * stride);
    qsort((void *)order, (size_t)count, sizeof(const label *), compare_senders);
    cld_image due = {0};
    cld_image later = {0};
    for (int64_t i = 0; i < count; i++) {
        if (order[i]->departure <= departure)
            cld_image_add(&due, order[i] + 1, each);
        else
            cld_image_add(&later, order[i], stride);
    }
    free((void *)order);
    cld_image_release(inbox);
    *inbox = later;
    const cld_status status =
        due.status == CLD_OK ? cld_search_immigrate(search, cld_image_bytes(&due)) : due.status;
    cld_image_release(&due);
    return status;
}

static bool has_heard_all(const cld_job *job) {
    for (int rank = 0; rank < cld_job_ranks(job); rank++)
        if (rank != cld_job_rank(job) && job->heard[rank] < job->timetable.departure)
            return false;
    return true;
}

cld_status cld_job_migrate(bool *must_wait, cld_search *search) {
    cld_job *job = search->charter.job;
    cld_timetable *timetable = &job->timetable;
    const int64_t generation = cld_search_generation(search);
    const bool is_free = job->terms.is_asynchronous;
    for (cld_letter *letter;
         (letter = cld_post_take(&job->post, CLD_MAIL_MIGRANTS, CLD_ANY_RANK)) != NULL;
         free(letter))
        file_letter(search, letter->from, letter->body);

    const bool is_arrival = timetable->arrival > 0 && generation >= timetable->arrival;
    *must_wait = is_arrival && !has_heard_all(job);
    if (*must_wait)
        return CLD_OK;
    if (is_arrival || is_free) {
        timetable->arrival = 0;
        CLD_TRY(take_in(search, is_free ? INT64_MAX : timetable->departure));
    }
    if (generation < cld_job_next_stop(search))
        return CLD_OK;
    *timetable = (cld_timetable){generation, is_free ? 0 : cld_arrival_of(&job->terms, generation)};
    /* A neighbour that has not taken the last migrants yet gets no more. */
    const bool is_idle = job->post.network.is_idle(job->post.network.user);
    return is_idle || !is_free ? depart(search) : CLD_OK;
}

cld_status cld_job_catch_up(cld_search *search) {
    cld_job *job = search->charter.job;
    cld_image letter = {0};
    cld_status status = CLD_OK;
    for (int rank = 0; rank < cld_job_ranks(job); rank++) {
        const cld_account *account = &job->accounts[rank];
        while (status == CLD_OK && rank != cld_job_rank(job) &&
               job->heard[rank] < account->posted) {
            letter.size = 0;
            status = cld_post_await(&letter, &job->post, CLD_MAIL_MIGRANTS, rank);
            if (status == CLD_OK)
                file_letter(search, rank, cld_image_bytes(&letter));
        }
        job->heard[rank] = cld_max(job->heard[rank], account->cleared);
    }
    cld_image_release(&letter);
    return status;
}

void cld_job_clear_mail(cld_job *job) {
    job->era++;
    job->timetable = (cld_timetable){0};
    job->posted = job->inbox.size = 0;
    memset(job->heard, 0, (size_t)cld_job_ranks(job) * sizeof *job->heard);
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
