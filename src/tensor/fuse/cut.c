#include "tensor/fuse/cut.h"

#include "runtime/error.h"
#include "runtime/util.h"

enum {
    SIGNATURE_NODES = 12
};

/* Keeps a sum over many nodes from overflowing. */
static const int64_t MAX_COST = INT64_C(1) << 38;

cld_status cld_cuts_measure(int64_t **costs, cld_nodes *nodes) {
    int64_t count = 0;
    for (int64_t i = 0; i < nodes->count; i++)
        if (nodes->items[i]->kind != CLD_NODE_CONSTANT || nodes->items[i]->notes.target)
            nodes->items[count++] = nodes->items[i];
    nodes->count = count;
    cld_nodes_sort(nodes);
    for (int64_t i = 0; i < count; i++)
        for (int k = 0; k < nodes->items[i]->input_count; k++)
            nodes->items[i]->inputs[k]->notes.last_use = (int)i;

    *costs = cld_allocate(count + 1, sizeof **costs);
    CLD_CHECK_ALLOCATED(*costs);
    for (int64_t i = 0; i < count; i++) {
        const cld_node *node = nodes->items[i];
        if (node->notes.last_use > i) {
            const int64_t cost = cld_min(cld_node_bytes(node), MAX_COST);
            (*costs)[i + 1] += cost;
            (*costs)[node->notes.last_use + 1] -= cost;
        }
        (*costs)[i + 1] += (*costs)[i];
    }
    return CLD_OK;
}

/* Tells equally cheap places in a loop apart by the work just before them. */
static uint64_t signature(const cld_nodes *nodes, int64_t cut) {
    uint64_t hash = 0;
    for (int64_t i = cld_max(cut - SIGNATURE_NODES, 0); i < cut; i++) {
        const cld_node *node = nodes->items[i];
        hash = cld_hash(cld_hash(hash, node->kind), node->kind == CLD_NODE_OP ? node->op : 0);
    }
    return hash;
}

int64_t cld_cut_choose(const int64_t *costs, const cld_nodes *nodes, int64_t low, int64_t high) {
    int64_t best = high;
    for (int64_t cut = high - 1; cut >= low; cut--)
        if (costs[cut] < costs[best] ||
            (costs[cut] == costs[best] && signature(nodes, cut) < signature(nodes, best)))
            best = cut;
    return best;
}
