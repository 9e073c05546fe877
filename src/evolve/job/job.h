/* A job as the rest of a search sees it. A NULL job is one of a single rank.
 *
 * Ranks work alone between meetings. At one, each gives rank 0 its account, and rank 0 rules
 * whether they stop or save. A meeting changes no search, so any rank can call one at any time.
 * Migrants go from rank to rank: see exchange.h. */
#ifndef CLD_EVOLVE_JOB_JOB_H
#define CLD_EVOLVE_JOB_JOB_H

#include "evolve/job/post.h"
#include "evolve/leg.h"

/* What a rank tells the others. */
typedef struct cld_account {
    cld_rank_info info;
    int64_t nan_count, best_generation;
    int64_t posted, cleared; /* as in cld_job, and from cld_job_cleared() */
    double key[2];           /* by which its best is ranked, and that one's violation */
    double error;
    cld_reason halt; /* the limit that its device has met */
    cld_reason plea; /* any other cause to stop */
    bool can_save;
    bool is_stuck; /* it has scored nothing since the last meeting */
} cld_account;

/* Rank 0's settings of migration. */
typedef struct cld_terms {
    int64_t every; /* 0 for the usual schedule, */
    int64_t first; /* whose first interval is this */
    int64_t migrants, topology;
    bool is_asynchronous;
} cld_terms;

/* The generations of a rank's latest departure, and of the arrival that belongs to it, or 0. */
typedef struct cld_timetable {
    int64_t departure, arrival;
} cld_timetable;

typedef struct cld_job {
    cld_post post;
    cld_terms terms;
    int64_t progress; /* the generation of the latest, when all ranks last looked together */
    int64_t meetings, called; /* those held, and the number of the latest that was called for */

    int64_t era; /* counts restores and changes of problem, which outdate migrants on their way */
    cld_timetable timetable;
    cld_image inbox; /* migrants that have come and are not due yet */
    int64_t posted;  /* the latest departure of this era that all ranks will hear of */
    int64_t *heard;  /* for each rank, the generation up to which its migrants have come */

    cld_account *accounts; /* as last heard */
    int leader;
    cld_image best;                     /* the leader's, as a migrant */
    cld_image front;                    /* of all ranks, as migrants; empty while they run */
    int64_t met_evaluations, met_total; /* this rank's and all, at the last meeting */
    double migration_seconds;
} cld_job;

void cld_job_release(cld_job *job);

static inline int cld_job_rank(const cld_job *job) {
    return job != NULL ? job->post.network.rank : 0;
}

static inline int cld_job_ranks(const cld_job *job) {
    return job != NULL ? job->post.network.ranks : 1;
}

/* A rank's part of a count that all share evenly. */
static inline int64_t cld_share_of(int64_t total, int rank, int ranks) {
    return total / ranks + (rank < total % ranks);
}

/* All ranks make each of these calls together. */

/* Gives every rank the first failure among them, with its message. */
cld_status cld_job_agree(cld_job *job, cld_status status);

/* The same, and then fails unless all these searches have the same problem. */
cld_status cld_job_agree_on_problem(cld_job *job, cld_search *search, cld_status status);

/* Adds the others' images to rank 0's, in their order, unless one could not be made or sent. */
cld_status cld_job_gather(cld_job *job, cld_image *image);

/* Gives the others a copy of rank 0's image, in place of theirs. */
cld_status cld_job_broadcast(cld_job *job, cld_image *image);

/* Steps or runs. */
cld_status cld_job_run(cld_search *search, cld_leg *leg, int64_t generations);

/* Brings the accounts and the front up to date after a restore. */
cld_status cld_job_take_stock(cld_search *search);

/* The rest concern one rank. */

/* Forgets what a restore or a change of problem has outdated. */
void cld_job_begin_afresh(cld_job *job);

/* Adds the sections that a checkpoint keeps of this rank's part in the job, and takes those over
 * if they are there. */
void cld_job_write(cld_image *image, const cld_job *job);
void cld_job_read(cld_job *job, cld_bytes sections);

/* The first number after `generation` in a row that starts at 0 and grows by the `divisor`'s part
 * of itself, or by `first` if that is more. */
int64_t cld_milestone_after(int64_t first, int64_t divisor, int64_t generation);

/* The count of evaluations at which this rank has spent its share of the job's `most`. */
int64_t cld_job_allowance(const cld_job *job, int64_t most);

/* The search's own account as it stands, without the causes to stop. */
cld_account cld_search_account(const cld_search *search);

/* The account of the rank that holds the job's best, or NULL if that is this one. */
const cld_account *cld_job_other_leader(const cld_search *search);

#endif
