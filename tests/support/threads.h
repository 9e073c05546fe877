/* A job whose ranks are threads, on a network that holds messages back at random. */
#ifndef TESTS_THREADS_H
#define TESTS_THREADS_H

#include "support/support.h"

#include <pthread.h>

enum {
    MOST_RANKS = 5
};

typedef struct rank_end {
    struct team *team;
    int rank;
    unsigned luck;
    struct message *first, *delivered;
    cld_status status;
    char error[256];
} rank_end;

typedef cld_status (*rank_task)(cld_search *search, int rank);

/* The caller fills in the first two. */
typedef struct team {
    int ranks;
    cld_search *searches[MOST_RANKS];
    rank_end ends[MOST_RANKS];
    pthread_mutex_t lock;
    rank_task task;
} team;

/* Joins the searches, and gives the status on which all agree. `luck` seeds the delays. */
cld_status join_team(team *job, unsigned luck);

/* Has each rank do the task. Fails the test unless all give the same status and message, which
 * then are the caller's. */
cld_status together(team *job, rank_task task);

void release_team(team *job);

#endif
