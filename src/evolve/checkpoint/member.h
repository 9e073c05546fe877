/* One rank's search as a section of a checkpoint. */
#ifndef CLD_EVOLVE_CHECKPOINT_MEMBER_H
#define CLD_EVOLVE_CHECKPOINT_MEMBER_H

#include "evolve/search.h"
#include "runtime/image.h"

/* The section "standing". Every field has 8 bytes, in an order that is part of the format. */
typedef struct cld_saved_standing {
    int64_t population, islands, first_islands, first_size, given, tile, tiles;
    int64_t counted, evaluations, nan_count, best_generation, fault_slot;
    int64_t earlier_generations, earlier_evaluations, earlier_nans;
    int64_t thinning;
    cld_cell best, violation, error, bound, record;
    double seconds;
} cld_saved_standing;

/* No search gets this far, and a few such counts still add up within an int64. */
#define CLD_MAX_SAVED_COUNT (INT64_C(1) << 60)

/* Gives the member's standing, unless no search could have had it. */
cld_status cld_member_get_standing(cld_saved_standing *saved, cld_bytes member);

void cld_member_write(cld_image *image, const cld_search *search);

/* Makes `next`, which has the problem and the charter of `search` and nothing else, the saved
 * search under the settings of `search`. Also after a failure, what it has gained must be freed. */
cld_status cld_member_read(cld_search *next, const cld_search *search, cld_bytes member);

/* Adds up to `most` of the member's best candidates, as migrants. */
cld_status cld_member_emigrate(cld_image *migrants, const cld_problem *problem, cld_bytes member,
                               int64_t most);

#endif
