/* Migrants and fronts on their way between the ranks of a job.
 *
 * Ranks that keep in step send migrants at fixed generations, and take them in at fixed later ones.
 * So a rank waits only for one that trails it by that much, and chance differences in speed cost
 * nothing. Every rank hears of each departure, so none gets further ahead of any other. */
#ifndef CLD_EVOLVE_JOB_EXCHANGE_H
#define CLD_EVOLVE_JOB_EXCHANGE_H

#include "evolve/job/job.h"

/* The first generation after this one at which migrants leave. */
int64_t cld_departure_after(const cld_terms *terms, int64_t generation);

/* The generation at which those that left at this one are taken in. */
int64_t cld_arrival_of(const cld_terms *terms, int64_t departure);

/* The generation up to which this rank has sent all that it will. */
int64_t cld_job_cleared(const cld_search *search);

/* The next generation at which this rank sends or takes migrants. */
int64_t cld_job_next_stop(const cld_search *search);

/* Does what is due at the search's generation, unless it `must_wait` for another rank's migrants.
 */
cld_status cld_job_migrate(bool *must_wait, cld_search *search);

/* After a meeting, waits for the migrants that were sent before it. A checkpoint then has all. */
cld_status cld_job_catch_up(cld_search *search);

/* Forgets all migrants that are on their way. */
void cld_job_clear_mail(cld_job *job);

/* All ranks call it. Does nothing for a search with one goal. */
cld_status cld_job_merge_fronts(cld_search *search);

#endif
