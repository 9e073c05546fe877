/* Migrants and fronts on their way between the ranks of a job. */
#ifndef CLD_EVOLVE_JOB_EXCHANGE_H
#define CLD_EVOLVE_JOB_EXCHANGE_H

#include "evolve/job/job.h"

/* Sends this rank's emigrants to its neighbours. Where that fails they get none, so that no
 * neighbour waits for ever. */
cld_status cld_job_send_migrants(cld_search *search);

/* Takes in one letter from each neighbour, for which it waits, or else those that have arrived. */
cld_status cld_job_receive_migrants(cld_search *search, bool waits);

/* All ranks call it. Does nothing for a search with one goal. */
cld_status cld_job_merge_fronts(cld_search *search);

#endif
