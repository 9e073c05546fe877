/* A tour problem on the device: its costs, neighbour lists and fixed edges. map.cl reads it. */
#ifndef CLD_TSP_MAP_H
#define CLD_TSP_MAP_H

#include "runtime/launch.h"
#include "runtime/source.h"
#include "tsp/problem.h"

typedef struct cld_map {
    const cld_tsp *tsp; /* borrowed */
    cld_context *context;
    bool by_matrix; /* else kernels compute costs from coordinates, in doubles */
    int neighbor_count;
    cld_buffer *costs, *neighbors, *ranks, *links;
} cld_map;

/* Decides how costs are held. Allocates nothing. */
cld_status cld_map_plan(cld_map *map, const cld_tsp *tsp, cld_context *context);
void cld_map_write_source(cld_text *text, const cld_map *map);
cld_status cld_map_upload(cld_map *map);
void cld_map_release(cld_map *map);

/* Passes a kernel's CLD_MAP_PARAMETERS. */
void cld_map_pass(cld_call *call, const cld_map *map);

#endif
