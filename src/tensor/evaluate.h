/* Evaluating nodes, on request and before they have waited too long. During a capture the jobs are
 * recorded instead of run. */
#ifndef CLD_TENSOR_EVALUATE_H
#define CLD_TENSOR_EVALUATE_H

#include "tensor/storage.h"

/* Stores the targets, and with them what is due. */
cld_status cld_evaluate(cld_graph *graph, int64_t count, cld_node *const *targets);

/* For a storage with a new node: keeps the graph, and the memory that it holds, from growing
 * without end. */
cld_status cld_evaluate_in_time(cld_graph *graph, cld_storage *storage);

/* Takes the storage off the graph's lists. */
void cld_storage_unwatch(cld_graph *graph, cld_storage *storage);

#endif
