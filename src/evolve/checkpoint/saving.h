/* The saves that a search with a checkpoint makes by itself. */
#ifndef CLD_EVOLVE_CHECKPOINT_SAVING_H
#define CLD_EVOLVE_CHECKPOINT_SAVING_H

#include "evolve/search.h"

bool cld_saving_is_due(const cld_search *search);

/* Whether a step or run that ends for this reason is followed by a save. */
bool cld_saving_is_owed(const cld_search *search, cld_reason reason);

/* Whether the search could go on from where a step that ended with `status` has left it. */
bool cld_saving_is_sound(const cld_search *search, cld_status status);

/* All ranks call these two. The first saves during a run, and only notes a failure. The second
 * saves after one that ended with `status`, and gives that or else its own. */
void cld_saving_try(cld_search *search);
cld_status cld_saving_finish(cld_search *search, cld_status status);

#endif
