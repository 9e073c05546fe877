#include "support/threads.h"

#include <unistd.h>

typedef struct message {
    struct message *next;
    int from;
    int64_t length;
} message;

static bool send_message(void *user, int to, const void *bytes, int64_t length) {
    const rank_end *own = user;
    message *sent = malloc(sizeof *sent + (size_t)length);
    if (sent == NULL)
        return false;
    *sent = (message){NULL, own->rank, length};
    memcpy(sent + 1, bytes, (size_t)length);
    pthread_mutex_lock(&own->team->lock);
    message **end = &own->team->ends[to].first;
    while (*end != NULL)
        end = &(*end)->next;
    *end = sent;
    pthread_mutex_unlock(&own->team->lock);
    return true;
}

/* Looks for one sender's message only, so that those of others overtake it. */
static bool receive_message(void *user, int *from, const void **bytes, int64_t *length) {
    rank_end *own = user;
    const int sender = rand_r(&own->luck) % own->team->ranks;
    if (rand_r(&own->luck) % 16 == 0)
        usleep((useconds_t)(rand_r(&own->luck) % 500));
    free(own->delivered);
    pthread_mutex_lock(&own->team->lock);
    message **link = &own->first;
    while (*link != NULL && (*link)->from != sender)
        link = &(*link)->next;
    own->delivered = *link;
    if (*link != NULL)
        *link = (*link)->next;
    pthread_mutex_unlock(&own->team->lock);
    *from = own->delivered != NULL ? sender : -1;
    if (own->delivered != NULL) {
        *bytes = own->delivered + 1;
        *length = own->delivered->length;
    }
    return true;
}

static bool is_idle(void *user) {
    return true;
}

static void *be_rank(void *user) {
    rank_end *own = user;
    const cld_network network = {sizeof network, own->rank,       own->team->ranks, own,
                                 send_message,   receive_message, is_idle,          NULL};
    cld_search *search = own->team->searches[own->rank];
    own->status = own->team->task != NULL ? own->team->task(search, own->rank)
                                          : cld_search_join(search, &network);
    snprintf(own->error, sizeof own->error, "%s", own->status != CLD_OK ? cld_last_error() : "");
    return NULL;
}

cld_status together(team *job, rank_task task) {
    pthread_t threads[MOST_RANKS];
    job->task = task;
    for (int rank = 0; rank < job->ranks; rank++)
        assert_int_equal(pthread_create(&threads[rank], NULL, be_rank, &job->ends[rank]), 0);
    for (int rank = 0; rank < job->ranks; rank++)
        pthread_join(threads[rank], NULL);
    for (int rank = 1; rank < job->ranks; rank++) {
        assert_string_equal(job->ends[rank].error, job->ends[0].error);
        assert_int_equal(job->ends[rank].status, job->ends[0].status);
    }
    return cld_fail(job->ends[0].status, job->ends[0].error);
}

cld_status join_team(team *job, unsigned luck) {
    pthread_mutex_init(&job->lock, NULL);
    for (int rank = 0; rank < job->ranks; rank++)
        job->ends[rank] = (rank_end){job, rank, .luck = luck * MOST_RANKS + (unsigned)rank};
    return together(job, NULL);
}

void release_team(team *job) {
    for (int rank = 0; rank < job->ranks; rank++) {
        rank_end *end = &job->ends[rank];
        cld_search_release(job->searches[rank]);
        free(end->delivered);
        for (message *next; end->first != NULL; end->first = next) {
            next = end->first->next;
            free(end->first);
        }
    }
    pthread_mutex_destroy(&job->lock);
}
