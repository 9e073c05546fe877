/* What the tour algorithms share on the host. Each gives a tour to a work group, which builds and
 * improves it as member.cl says. */
#ifndef CLD_TSP_BASE_H
#define CLD_TSP_BASE_H

#include "evolve/search.h"
#include "tsp/map.h"

typedef struct cld_tour_base {
    cld_map map;
    bool tour_is_local;
    cld_buffer *workspace; /* for the tours' arrays, unless they are local */
} cld_tour_base;

/* Plans all but the patience. Unless the user set the population, it fills a GPU and is
 * `cpu_population` on a CPU, or less for a huge problem. */
cld_status cld_tour_base_plan(cld_tour_base *base, const cld_search *search, cld_plan *plan,
                              int64_t cpu_population);

/* Writes the definitions that precede an algorithm's kernels. */
void cld_tour_base_write_source(cld_text *text, const cld_tour_base *base,
                                const cld_search *search);

cld_status cld_tour_base_open(cld_tour_base *base, const cld_search *search);
void cld_tour_base_close(cld_tour_base *base);

/* Begins a call with CLD_TOUR_PARAMETERS. */
cld_call cld_tour_base_call(const cld_tour_base *base, const cld_search *search,
                            const cld_kernel *kernel, const cld_batch *batch);

/* The size of cld_city in kernels. */
int64_t cld_city_bytes(const cld_tsp *tsp);

/* How many cities of a new tour the local search covers a generation, so that no launch is long. */
int64_t cld_sweep_length(const cld_tsp *tsp);

#endif
