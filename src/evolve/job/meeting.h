/* How ranks hear from each other: at meetings, and by news between them. */
#ifndef CLD_EVOLVE_JOB_MEETING_H
#define CLD_EVOLVE_JOB_MEETING_H

#include "evolve/job/ruling.h"

/* Gives this rank's account, waits for the ruling, and takes over what that says of the job. An
 * urgent rank has the others come at once. */
cld_status cld_job_meet(cld_ruling *ruling, cld_search *search, const cld_errand *errand,
                        const cld_account *account, bool is_urgent);

/* Whether a call for the next meeting has been fetched. */
bool cld_job_is_called(cld_job *job);

/* Tells rank 0 how this rank stands. */
cld_status cld_job_send_news(cld_search *search);

/* On rank 0, notes the news that has been fetched. */
void cld_job_read_news(cld_search *search);

#endif
