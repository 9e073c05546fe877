/* The nodes to store, and in which order. */
#ifndef CLD_TENSOR_FUSE_SCHEDULE_H
#define CLD_TENSOR_FUSE_SCHEDULE_H

#include "tensor/graph.h"

typedef struct cld_schedule {
    struct cld_entry {
        cld_node *node;
        int stage;
        bool alone;
    } * entries;
    int64_t count, capacity;
} cld_schedule;

/* A node comes after every stored one of an earlier stage. It shares a kernel with others of its
 * stage and domain, unless it is `alone`. */
cld_status cld_schedule_add(cld_schedule *schedule, cld_node *node, int stage, bool alone);

/* Computes the nodes, if `status` is CLD_OK, and ends the schedule. */
cld_status cld_schedule_run(cld_schedule *schedule, cld_graph *graph, cld_status status);

/* Adds to `nodes` what lies below those from `first` on and is not stored, once each, with fresh
 * notes that count its uses. */
cld_status cld_collect(cld_nodes *nodes, int64_t first, uint64_t stamp);

/* Adds one node so, unless it is stored or there already. */
cld_status cld_collect_one(cld_nodes *nodes, cld_node *node, uint64_t stamp);

#endif
