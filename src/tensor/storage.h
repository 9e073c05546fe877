/* A storage holds the node that its views now show. A write gives it another node, so expressions
 * made earlier keep the old one. All of this is used under the graph's lock. */
#ifndef CLD_TENSOR_STORAGE_H
#define CLD_TENSOR_STORAGE_H

#include "tensor/graph.h"

typedef struct cld_storage {
    int references;
    cld_node *node;
    cld_shape shape; /* of the tensor that it was made for */
    int64_t count;
    uint64_t era;   /* of the capture that made it or stands in for its node, or 0 */
    bool is_number; /* which no view may write */
    struct cld_link {
        bool is_listed;
        struct cld_storage *earlier, *later;
    } links[CLD_WATCHES];
} cld_storage;

void cld_storage_release(cld_graph *graph, cld_storage *storage);

/* The node that the tensor's storage holds now, not retained. */
cld_status cld_storage_node(cld_node **node, cld_graph *graph, const cld_tensor *tensor);

/* Gives the storage a sealed node, which it takes over, and evaluates what should wait no longer.
 */
cld_status cld_storage_set(cld_graph *graph, cld_storage *storage, cld_node *node);

/* Whether the tensor is all of its storage, in row-major order. */
bool cld_tensor_is_whole(const cld_tensor *tensor);

/* Makes a node for the tensor's present elements, broadcast to `shape` and cast. The shape is one
 * that it broadcasts to, or NULL for its own. */
cld_status cld_tensor_operand(cld_node **node, cld_graph *graph, const cld_tensor *tensor,
                              const cld_shape *shape, cld_dtype dtype);

/* Makes a row-major tensor with a new storage over a sealed node, which it takes over. */
cld_status cld_tensor_publish(cld_tensor **result, cld_graph *graph, cld_node *node,
                              const cld_shape *shape);

/* For a tensor of rank 0 that has just been made. */
void cld_tensor_make_number(cld_tensor *tensor);

/* Ends an operation that has gone as `status` says: seals its node, which may be NULL after a
 * failure, publishes it and leaves the graph. */
cld_status cld_tensor_conclude(cld_tensor **result, cld_graph *graph, cld_node *node,
                               cld_status status);

#endif
