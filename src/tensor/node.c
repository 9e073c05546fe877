#include "tensor/node.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/graph.h"

cld_status cld_node_create(cld_node **node, cld_node_kind kind, cld_dtype dtype,
                           const cld_shape *shape, int input_count) {
    const size_t size = sizeof **node + (size_t)input_count * sizeof(cld_node *);
    *node = cld_allocate(1, size);
    CLD_CHECK_ALLOCATED(*node);
    (*node)->references = 1;
    (*node)->kind = kind;
    (*node)->dtype = dtype;
    (*node)->shape = *shape;
    (*node)->count = cld_shape_count(shape);
    (*node)->input_count = input_count;
    return CLD_OK;
}

void cld_node_measure(cld_node *node, int64_t bytes_in_use) {
    node->height = 0;
    node->largest = node->kind == CLD_NODE_CONSTANT ? 0 : node->count;
    node->bytes_before = bytes_in_use;
    node->reads_shared = cld_node_is_shared(node);
    for (int i = 0; i < node->input_count; i++) {
        const cld_node *input = node->inputs[i];
        node->height = (int)cld_max(node->height, input->height + 1);
        node->largest = cld_max(node->largest, input->largest);
        node->reads_shared |= input->reads_shared;
        if (input->height > 0)
            node->bytes_before = cld_min(node->bytes_before, input->bytes_before);
    }
}

static cld_status check_precision(const cld_node *node, const cld_device_info *device) {
    if (device->has_float64 || node->kind == CLD_NODE_STORED || node->kind == CLD_NODE_CONSTANT)
        return CLD_OK;
    bool needs_float64 = node->dtype == CLD_FLOAT64;
    for (int i = 0; i < node->input_count; i++)
        needs_float64 |= node->inputs[i]->dtype == CLD_FLOAT64;
    CLD_CHECK(!needs_float64, CLD_ERROR_TYPE, "%s cannot compute in float64: use float32",
              device->name);
    return CLD_OK;
}

cld_status cld_node_seal(cld_node **node, cld_graph *graph, cld_status status) {
    if (status == CLD_OK)
        status = check_precision(*node, &graph->context->device.info);
    if (status != CLD_OK) {
        cld_node_release(*node);
        *node = NULL;
        return status;
    }
    (*node)->serial = ++graph->serial;
    cld_node_measure(*node, (int64_t)graph->context->bytes_in_use);
    return CLD_OK;
}

cld_status cld_node_constant(cld_node **node, cld_graph *graph, cld_dtype dtype,
                             const cld_shape *shape, cld_element value) {
    CLD_TRY(cld_node_create(node, CLD_NODE_CONSTANT, dtype, shape, 0));
    (*node)->constant.value = value;
    (*node)->constant.feed = CLD_FIXED;
    return cld_node_seal(node, graph, CLD_OK);
}

cld_status cld_node_stored(cld_node **node, cld_graph *graph, cld_dtype dtype,
                           const cld_shape *shape, cld_buffer *buffer, int slot) {
    CLD_TRY(cld_node_create(node, CLD_NODE_STORED, dtype, shape, 0));
    (*node)->stored.buffer = buffer != NULL ? cld_buffer_retain(buffer) : NULL;
    (*node)->stored.slot = slot;
    return cld_node_seal(node, graph, CLD_OK);
}

cld_status cld_node_view(cld_node **node, cld_graph *graph, const cld_strided *layout) {
    cld_node *base = *node;
    const cld_status status = cld_node_create(node, CLD_NODE_VIEW, base->dtype, &layout->shape, 1);
    if (status != CLD_OK) {
        cld_node_release(base);
        return status;
    }
    (*node)->layout = *layout;
    (*node)->inputs[0] = base;
    return cld_node_seal(node, graph, CLD_OK);
}

/* Lets go of what the node holds. Inputs that die join the list `dead`. */
static void empty(cld_node *node, cld_node **dead) {
    if (node->kind == CLD_NODE_STORED)
        cld_buffer_release(node->stored.buffer);
    else if (node->kind == CLD_NODE_CALL)
        cld_function_release(node->function);
    for (int i = 0; i < node->input_count; i++) {
        cld_node *input = node->inputs[i];
        if (input != NULL && --input->references == 0) {
            input->next_dead = *dead;
            *dead = input;
        }
    }
    node->input_count = 0;
}

/* A list and not recursion, because a graph may be deeper than the stack. */
static void bury(cld_node *dead) {
    while (dead != NULL) {
        cld_node *node = dead;
        dead = node->next_dead;
        empty(node, &dead);
        free(node);
    }
}

void cld_node_release(cld_node *node) {
    if (node != NULL && --node->references == 0)
        bury(node);
}

void cld_node_store(cld_node *node, cld_buffer *buffer, int slot) {
    cld_node *dead = NULL;
    empty(node, &dead);
    bury(dead);
    node->kind = CLD_NODE_STORED;
    node->stored.buffer = buffer;
    node->stored.slot = slot;
    node->patches = 0;
    cld_node_measure(node, 0);
}

cld_status cld_nodes_add(cld_nodes *nodes, cld_node *node) {
    if (!cld_make_room(&nodes->items, &nodes->capacity, nodes->count, sizeof(cld_node *)))
        return CLD_OUT_OF_MEMORY();
    nodes->items[nodes->count++] = node;
    return CLD_OK;
}

static int by_serial(const void *a, const void *b) {
    const uint64_t first = (*(cld_node *const *)a)->serial;
    const uint64_t second = (*(cld_node *const *)b)->serial;
    return (first > second) - (first < second);
}

void cld_nodes_sort(cld_nodes *nodes) {
    if (nodes->count > 1)
        qsort(nodes->items, (size_t)nodes->count, sizeof(cld_node *), by_serial);
}
