/* Deciding which nodes are stored, and when. The rest are computed inside their users' kernels. */
#ifndef CLD_TENSOR_FUSE_PLAN_H
#define CLD_TENSOR_FUSE_PLAN_H

#include "tensor/graph.h"

/* Stores the targets, and with them what is due. During a capture the jobs are recorded. */
cld_status cld_evaluate(cld_graph *graph, int64_t count, cld_node *const *targets);

/* Evaluates enough below the node to leave it at most `height` high. If it can, it leaves the
 * latest stages alone, since what else they should compute may not have been asked for yet. */
cld_status cld_evaluate_past(cld_graph *graph, cld_node *node, int height);

/* Whether the node is small enough to store merely to save work. */
bool cld_is_worth_storing(const cld_graph *graph, const cld_node *node);

#endif
