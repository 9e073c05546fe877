/* Comparing and adding up the accounts of a job's ranks. */
#ifndef CLD_EVOLVE_JOB_ACCOUNTS_H
#define CLD_EVOLVE_JOB_ACCOUNTS_H

#include "evolve/job/job.h"

/* Whether one rank's best is better. Among equals, its finder leads those who had it from there. */
bool cld_account_leads(const cld_account *account, const cld_account *other);
bool cld_account_beats(const cld_account *account, const cld_account *other);

/* Makes a rank's own result the job's. */
void cld_job_add_up(cld_result *result, const cld_search *search);

#endif
