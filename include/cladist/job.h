/* A job: one search spread over several processes, its ranks. <cladist/mpi.h> makes one of an MPI
 * communicator. docs/islands.md describes it, and lists its settings. */
#ifndef CLADIST_JOB_H
#define CLADIST_JOB_H

#include <cladist/search.h>

/* Carries a job's messages. No call waits for another rank, and the messages from one rank to
 * another arrive in order. A call returns false if it failed. */
typedef struct cld_network {
    size_t size;
    int rank, ranks;
    void *user;
    bool (*send)(void *user, int to, const void *bytes, int64_t length); /* copies the bytes */
    /* Gives the next whole message from any rank, valid until the next call, or sets `from` to -1.
     */
    bool (*receive)(void *user, int *from, const void **bytes, int64_t *length);
    bool (*is_idle)(void *user); /* whether no message is still leaving, or half here */
    void (*release)(void *user); /* may be NULL */
} cld_network;

/* Makes a search that has not started a rank of a job, which takes rank 0's seed and settings of
 * migration. The search takes over the network, also on failure.
 *
 * All ranks must then step, run, save and restore together. Such a call ends on all with the same
 * status, reason, counters, and best candidate or front. */
CLD_API cld_status cld_search_join(cld_search *search, const cld_network *network);

/* One rank's share of a search. */
typedef struct cld_rank_info {
    size_t size;
    char device[256];
    int64_t generations, evaluations;
    int64_t population, islands;
    double value, violation;  /* of its own best */
    double seconds;           /* as in cld_result */
    double migration_seconds; /* of those, spent in meeting other ranks and waiting for them */
    double rate;              /* evaluations a second since it was made or restored, or 0 */
} cld_rank_info;

/* Describes one of the cld_result.ranks ranks of a search that has started; outside a job there is
 * only rank 0. While a job runs, rank 0 hears from the others several times a second. */
CLD_API cld_status cld_search_get_rank(cld_rank_info *info, const cld_search *search, int rank);

#endif
