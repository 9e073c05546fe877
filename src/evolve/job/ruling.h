/* What rank 0 decides at a meeting, from the accounts. */
#ifndef CLD_EVOLVE_JOB_RULING_H
#define CLD_EVOLVE_JOB_RULING_H

#include "evolve/job/job.h"

/* What the call of step or run asks for. */
typedef struct cld_errand {
    int64_t last_generation;
    int64_t patience;
} cld_errand;

typedef struct cld_ruling {
    cld_terms terms;
    int64_t progress;
    int64_t due; /* the generation of the next meeting, unless one is called sooner */
    int leader;
    cld_reason reason; /* CLD_STOP_FAULT for any failure of a rank */
    bool ends, saves;
} cld_ruling;

cld_ruling cld_job_rule(const cld_search *search, const cld_errand *errand);

#endif
