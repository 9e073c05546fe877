#include "tensor/storage.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/evaluate.h"
#include "tensor/recording.h"

void cld_storage_release(cld_graph *graph, cld_storage *storage) {
    if (storage == NULL || --storage->references > 0)
        return;
    cld_storage_unwatch(graph, storage);
    cld_node_release(storage->node);
    free(storage);
}

cld_status cld_storage_set(cld_graph *graph, cld_storage *storage, cld_node *node) {
    if (cld_node_is_shared(node)) {
        const cld_strided all = {.shape = {1, {node->count}}, .strides = {1}};
        CLD_TRY(cld_node_view(&node, graph, &all));
    }
    cld_node *old = storage->node;
    storage->node = node;
    cld_storage_unwatch(graph, storage);
    if (node->reads_shared) {
        /* It cannot stay as a recipe, which would see later changes. */
        const cld_status status = cld_evaluate_in_time(graph, storage);
        storage->node = status == CLD_OK ? node : old;
        cld_node_release(status == CLD_OK ? old : node);
        return status;
    }
    cld_node_release(old);
    return cld_evaluate_in_time(graph, storage);
}

static bool is_plain_constant(const cld_node *node) {
    return node->kind == CLD_NODE_CONSTANT && node->constant.feed == CLD_FIXED;
}

cld_status cld_storage_node(cld_node **node, cld_graph *graph, const cld_tensor *tensor) {
    cld_storage *storage = tensor->storage;
    if (storage->era != graph->era) {
        const cld_node *held = storage->node;
        CLD_CHECK(storage->era == 0 || is_plain_constant(held) ||
                      (held->kind == CLD_NODE_STORED && held->stored.buffer != NULL),
                  CLD_ERROR_STATE,
                  "this tensor was computed while a step was captured, and has no value: return it "
                  "from the step");
        storage->era = 0;
        if (graph->capture != NULL && !(storage->is_number && is_plain_constant(held)))
            CLD_TRY(cld_capture_adopt(graph->capture, storage));
    }
    *node = storage->node;
    return CLD_OK;
}

cld_strided cld_tensor_layout(const cld_tensor *tensor) {
    cld_strided layout = {.shape = cld_shape_of(tensor), .offset = tensor->offset};
    memcpy(layout.strides, tensor->strides, sizeof layout.strides);
    return layout;
}

bool cld_tensor_is_row_major(const cld_tensor *tensor) {
    const cld_strided layout = cld_tensor_layout(tensor);
    return cld_strided_is_row_major(&layout);
}

bool cld_tensor_is_whole(const cld_tensor *tensor) {
    return tensor->count == tensor->storage->count && cld_tensor_is_row_major(tensor);
}

/* Each use has a node of its own, so that a kernel does not depend on which scalars are equal. */
static cld_status repeat_constant(cld_node **node, cld_graph *graph, const cld_node *constant,
                                  const cld_shape *shape) {
    CLD_TRY(cld_node_constant(node, graph, constant->dtype, shape, constant->constant.value));
    (*node)->constant = constant->constant;
    return CLD_OK;
}

/* Replaces `*node` by its cast. A failure releases it. */
static cld_status cast(cld_node **node, cld_graph *graph, cld_dtype dtype, bool is_number) {
    cld_node *source = *node;
    /* A replay converts its value once, so a second conversion is left to the kernel. */
    if (source->kind == CLD_NODE_CONSTANT &&
        (source->constant.feed == CLD_FIXED || !source->constant.converted)) {
        source->constant.checked = is_number && source->dtype == CLD_INT64;
        const cld_status status = source->constant.checked
                                      ? cld_dtype_check_holds(dtype, source->constant.value.int64)
                                      : CLD_OK;
        source->constant.value = cld_element_convert(source->constant.value, source->dtype, dtype);
        source->constant.converted = true;
        source->dtype = dtype;
        return cld_node_seal(node, graph, status);
    }
    const cld_status status = cld_node_create(node, CLD_NODE_CAST, dtype, &source->shape, 1);
    if (status == CLD_OK)
        (*node)->inputs[0] = source;
    else
        cld_node_release(source);
    return cld_node_seal(node, graph, status);
}

static cld_strided broadcast_layout(const cld_tensor *tensor, const cld_shape *shape) {
    cld_strided layout = {.shape = *shape, .offset = tensor->offset};
    for (int back = 1; back <= shape->rank && back <= tensor->rank; back++)
        if (tensor->shape[tensor->rank - back] == shape->lengths[shape->rank - back])
            layout.strides[shape->rank - back] = tensor->strides[tensor->rank - back];
    return layout;
}

cld_status cld_tensor_operand(cld_node **node, cld_graph *graph, const cld_tensor *tensor,
                              const cld_shape *shape, cld_dtype dtype) {
    *node = NULL;
    const cld_shape own = cld_shape_of(tensor);
    shape = shape != NULL ? shape : &own;
    const int64_t count = cld_shape_count(shape);
    cld_node *held;
    CLD_TRY(cld_storage_node(&held, graph, tensor));
    if (held->kind == CLD_NODE_CONSTANT) {
        CLD_TRY(repeat_constant(node, graph, held, shape));
    } else if (count == 0) {
        return cld_node_constant(node, graph, dtype, shape, (cld_element){0});
    } else {
        *node = cld_node_retain(held);
        if (count != tensor->count || !cld_tensor_is_whole(tensor)) {
            const cld_strided layout = broadcast_layout(tensor, shape);
            CLD_TRY(cld_node_view(node, graph, &layout));
        }
    }
    return dtype == tensor->dtype ? CLD_OK : cast(node, graph, dtype, tensor->is_number);
}
