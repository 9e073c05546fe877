/* Puts each island's pool of children and parents in order of merit, for several goals:
 *
 *   sort   by violation and then goal by goal, so that whatever dominates a member precedes it
 *   screen finds the first front
 *   rank   finds the others, if that one leaves room for them
 *   sort   by front
 *   frame  measures the first front
 *   niche  NSGA-III only: finds the best member of each reference direction
 *   thin   takes the most crowded out of each front, one after another
 *   sort   by front, and then by how long a member lasted
 *   watch  notes whether the front has moved
 *
 * Its program sees only scores, so one serves all objectives with as many goals. Memory is linear
 * in the population, and the order does not depend on the shape of the work groups. */
#ifndef CLD_EVOLVE_SURVIVAL_SURVIVAL_H
#define CLD_EVOLVE_SURVIVAL_SURVIVAL_H

#include "evolve/search.h"
#include "evolve/survival/directions.h"

typedef enum cld_survival_phase {
    CLD_SURVIVAL_SORT,
    CLD_SURVIVAL_SCREEN,
    CLD_SURVIVAL_RANK,
    CLD_SURVIVAL_FRAME,
    CLD_SURVIVAL_NICHE,
    CLD_SURVIVAL_THIN,
    CLD_SURVIVAL_WATCH,
    CLD_SURVIVAL_PHASES
} cld_survival_phase;

/* In the order of CLD_POOL_PARAMETERS. A run's results are ORDER, a cld_entry for each member of
 * each pool, and MOVED, a flag for each of an island's marks. */
enum {
    CLD_SURVIVAL_ORDER,
    CLD_SURVIVAL_SPARE,
    CLD_SURVIVAL_KEYS,
    CLD_SURVIVAL_NOTES,
    CLD_SURVIVAL_SPOTS,
    CLD_SURVIVAL_FRAMES,
    CLD_SURVIVAL_NICHES,
    CLD_SURVIVAL_MOVED,
    CLD_SURVIVAL_BUFFERS
};

typedef struct cld_survival {
    cld_directions directions; /* none for NSGA-II */
    int64_t group_size;
    int64_t tile; /* members that one work group takes */
    cld_kernel kernels[CLD_SURVIVAL_PHASES];
    cld_buffer *buffers[CLD_SURVIVAL_BUFFERS];
    cld_buffer *vectors;
    cld_buffer *marks; /* the search's */
} cld_survival;

void cld_survival_plan(cld_survival *survival, const cld_search *search,
                       const cld_directions *directions);
double cld_survival_bytes(const cld_survival *survival, const cld_search *search);
cld_status cld_survival_open(cld_survival *survival, cld_search *search);
void cld_survival_release(cld_survival *survival);

/* Queues it all, with the search's paces 1 to 3. An island's pool is its `brood` new scores, and
 * then as many of the last generation's as make up twice the population. In generation 0 it is
 * empty. Stops early if the search abandons the generation. */
cld_status cld_survival_run(const cld_survival *survival, cld_search *search,
                            const cld_batch *batch, const cld_buffer *brood_scores, cld_u32 brood);

#endif
