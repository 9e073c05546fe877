/* One call of step or run, in the pieces from which a lone search and a job build their loops. */
#ifndef CLD_EVOLVE_LEG_H
#define CLD_EVOLVE_LEG_H

#include "evolve/search.h"

typedef struct cld_leg {
    int64_t last_generation; /* as the device counts */
    bool stops_at_stall;
    double origin; /* the clock's reading at which the search's seconds were 0 */
} cld_leg;

/* The generations without progress that end it, or INT64_MAX. */
int64_t cld_leg_patience(const cld_search *search, const cld_leg *leg);

/* Takes the limits anew and has the device test them, which sets the search's reason. */
cld_status cld_leg_resume(cld_search *search, const cld_leg *leg);

/* Whether an interruption or the clock asks for a stop. */
bool cld_leg_is_pressed(const cld_search *search);

/* Says which of the two, or CLD_RUNNING, and takes the interruption as heard. */
cld_reason cld_leg_take_plea(cld_search *search);

/* Runs a batch of generations, and then the callback. */
cld_status cld_leg_advance(cld_search *search, const cld_leg *leg);

#endif
