/* The host's side of summary.cl, for when it has changed a generation's scores. */
#ifndef CLD_EVOLVE_SUMMARIES_H
#define CLD_EVOLVE_SUMMARIES_H

#include "evolve/search.h"

/* The bytes of the latest generation's summaries, which lie first in their buffer. */
int64_t cld_search_summary_bytes(const cld_search *search);

/* Each makes summaries of the latest generation again, from `keys`, its scores as
 * cld_scores_widen() gives them: the one that covers a slot, or all. */
cld_status cld_search_summarize_slot(cld_search *search, const double *keys, int64_t slot);
cld_status cld_search_summarize_all(cld_search *search, const double *keys);

#endif
