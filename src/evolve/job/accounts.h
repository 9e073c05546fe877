/* Comparing and adding up the accounts of a job's ranks. */
#ifndef CLD_EVOLVE_JOB_ACCOUNTS_H
#define CLD_EVOLVE_JOB_ACCOUNTS_H

#include "evolve/job/job.h"

/* Whether one rank's best is better. Among equals, its finder leads those who had it from there. */
bool cld_account_leads(const cld_account *account, const cld_account *other);
bool cld_account_beats(const cld_account *account, const cld_account *other);

/* With several goals or noise, progress is something else than a better best, and any rank's
 * counts. */
static inline bool cld_has_shared_progress(const cld_search *search) {
    return search->problem.format.goals > 1 || cld_search_is_noisy(search);
}

/* Makes a rank's own result the job's. */
void cld_job_add_up(cld_result *result, const cld_search *search);

#endif
