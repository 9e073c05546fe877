/* Deciding which nodes are stored, and when. The rest are computed inside their users' kernels. */
#ifndef CLD_TENSOR_FUSE_PLAN_H
#define CLD_TENSOR_FUSE_PLAN_H

#include "tensor/fuse/schedule.h"

/* Schedules collected nodes, whose notes say which are targets and which are wanted. */
cld_status cld_plan_schedule(cld_schedule *schedule, const cld_graph *graph, cld_nodes *nodes);

/* Whether the node is small enough to store merely to save work. */
bool cld_is_worth_storing(const cld_graph *graph, const cld_node *node);

/* The bytes that being lazy may tie up. */
int64_t cld_memory_slack(const cld_graph *graph);

#endif
