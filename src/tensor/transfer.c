/* Evaluating tensors, and handing their elements to and from the host. */
#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/evaluate.h"
#include "tensor/fuse/plan.h"
#include "tensor/storage.h"

enum {
    /* A view is picked out of its span on the host, which needs no kernel, while the span is at
     * most this many times its size, or is short. */
    SPAN_FACTOR = 4,
    SHORT_SPAN = 1 << 16
};

static cld_status evaluate(cld_graph *graph, int count, cld_tensor *const *tensors) {
    cld_nodes nodes = {0};
    cld_status status = CLD_OK;
    for (int i = 0; status == CLD_OK && i < count; i++) {
        cld_node *node;
        status = cld_storage_node(&node, graph, tensors[i]);
        /* One constant element serves better as a kernel's argument. */
        if (status == CLD_OK && (node->kind != CLD_NODE_CONSTANT || node->count > 1))
            status = cld_nodes_add(&nodes, node);
    }
    if (status == CLD_OK)
        status = cld_evaluate(graph, nodes.count, nodes.items);
    free(nodes.items);
    return status;
}

cld_status cld_tensor_evaluate(int count, cld_tensor *const *tensors) {
    CLD_TRY(cld_tensor_check_together(count, tensors, "evaluate"));
    if (count == 0)
        return CLD_OK;
    cld_graph *graph;
    CLD_TRY(cld_graph_enter(&graph, tensors[0]->context));
    return cld_graph_leave(graph, evaluate(graph, count, tensors));
}

static cld_status check_readable(const cld_graph *graph, const char *what) {
    CLD_CHECK(graph->capture == NULL, CLD_ERROR_STATE,
              "%s needs a tensor's values, which do not exist while a step is captured: do it "
              "outside the step",
              what);
    return CLD_OK;
}

cld_status cld_tensor_check_readable(const cld_tensor *tensor, const char *what) {
    CLD_CHECK_GIVEN(tensor);
    cld_graph *graph;
    CLD_TRY(cld_graph_enter(&graph, tensor->context));
    return cld_graph_leave(graph, check_readable(graph, what));
}

/* Where a tensor's elements are to be had: at `layout` in a buffer, or all equal to `value`. */
typedef struct source {
    cld_buffer *buffer;
    cld_strided layout;
    int64_t first, span; /* the part of the buffer that they lie in */
    cld_element value;
} source;

/* Evaluates the view's elements alone, into row-major order. */
static cld_status find_packed(source *found, cld_graph *graph, cld_tensor *tensor,
                              cld_dtype dtype) {
    cld_node *node;
    CLD_TRY(cld_tensor_operand(&node, graph, tensor, NULL, dtype));
    const cld_status status = cld_evaluate(graph, 1, &node);
    if (status == CLD_OK) {
        *found = (source){.buffer = cld_buffer_retain(node->stored.buffer),
                          .layout = {.shape = {1, {tensor->count}}, .strides = {1}},
                          .span = tensor->count};
    }
    cld_node_release(node);
    return status;
}

static cld_status find_source(source *found, cld_graph *graph, cld_tensor *tensor) {
    cld_node *node;
    int64_t last;
    CLD_TRY(check_readable(graph, "reading"));
    CLD_TRY(cld_storage_node(&node, graph, tensor));
    *found = (source){.layout = cld_tensor_layout(tensor)};
    if (node->kind == CLD_NODE_CONSTANT) {
        found->value = node->constant.value;
        return CLD_OK;
    }
    cld_tensor_extent(&found->first, &last, tensor);
    found->span = last - found->first + 1;
    const bool computable = tensor->dtype != CLD_FLOAT64 || graph->context->device.info.has_float64;
    const bool is_sparse = found->span > cld_max(SPAN_FACTOR * tensor->count, SHORT_SPAN);
    const bool is_sample = node->kind != CLD_NODE_STORED && !cld_is_worth_storing(graph, node) &&
                           tensor->count < node->count / SPAN_FACTOR;
    if (computable && (is_sparse || is_sample))
        return find_packed(found, graph, tensor, tensor->dtype);
    CLD_TRY(cld_evaluate(graph, 1, &node));
    found->buffer = cld_buffer_retain(node->stored.buffer);
    return CLD_OK;
}

/* Copies the elements in row-major order out of `span`, where the first is at `position`. */
static void pack(char *packed, const char *span, int64_t position, const cld_strided *layout,
                 size_t size) {
    const int64_t *lengths = layout->shape.lengths;
    int64_t index[CLD_MAX_RANK] = {0};
    for (int64_t left = cld_shape_count(&layout->shape); left > 0; left--, packed += size) {
        memcpy(packed, span + position * (int64_t)size, size);
        for (int axis = layout->shape.rank - 1; axis >= 0; axis--) {
            if (++index[axis] < lengths[axis]) {
                position += layout->strides[axis];
                break;
            }
            position -= layout->strides[axis] * (lengths[axis] - 1);
            index[axis] = 0;
        }
    }
}

static cld_status fetch(char *values, size_t bytes, const source *found, cld_dtype dtype) {
    const size_t size = cld_dtype_size(dtype);
    if (found->buffer == NULL) {
        memcpy(values, &found->value, size);
        for (size_t done = size; done < bytes; done *= 2)
            memcpy(values + done, values, done < bytes - done ? done : bytes - done);
        return CLD_OK;
    }
    const int64_t start = cld_dtype_bytes(dtype, found->first);
    const int64_t length = cld_dtype_bytes(dtype, found->span);
    if (cld_strided_is_row_major(&found->layout))
        return cld_buffer_read(values, found->buffer, start, length);
    char *span = cld_allocate(length, 1);
    CLD_CHECK_ALLOCATED(span);
    const cld_status status = cld_buffer_read(span, found->buffer, start, length);
    if (status == CLD_OK)
        pack(values, span, found->layout.offset - found->first, &found->layout, size);
    free(span);
    return status;
}

static cld_status check_host_memory(const cld_tensor *tensor, const void *values, size_t bytes) {
    const size_t held = (size_t)cld_dtype_bytes(tensor->dtype, tensor->count);
    CLD_CHECK(bytes == held, CLD_ERROR_ARGUMENT, "the tensor holds %zu bytes of %s, not %zu", held,
              cld_dtype_name(tensor->dtype), bytes);
    CLD_CHECK(values != NULL || bytes == 0, CLD_ERROR_ARGUMENT, "the host memory is NULL");
    return CLD_OK;
}

cld_status cld_tensor_read(void *values, size_t bytes, cld_tensor *tensor) {
    CLD_CHECK_GIVEN(tensor);
    CLD_TRY(check_host_memory(tensor, values, bytes));
    if (bytes == 0)
        return CLD_OK;
    cld_graph *graph;
    source found;
    CLD_TRY(cld_graph_enter(&graph, tensor->context));
    /* Other threads go on while this one waits for the device. */
    CLD_TRY(cld_graph_leave(graph, find_source(&found, graph, tensor)));
    const cld_status status = fetch(values, bytes, &found, tensor->dtype);
    cld_buffer_release(found.buffer);
    return status;
}

static cld_status write_through_node(cld_tensor *tensor, const void *values) {
    cld_tensor *upload;
    CLD_TRY(cld_tensor_create(&upload, tensor->context, tensor->dtype, tensor->rank, tensor->shape,
                              values));
    const cld_status status = cld_tensor_assign(tensor, upload);
    cld_tensor_release(upload);
    return status;
}

static cld_status write_values(cld_graph *graph, cld_tensor *tensor, const void *values,
                               size_t bytes) {
    cld_node *node;
    CLD_TRY(cld_storage_node(&node, graph, tensor));
    if (graph->capture != NULL || !cld_tensor_is_row_major(tensor))
        return write_through_node(tensor, values);
    if (!cld_tensor_is_whole(tensor))
        CLD_TRY(cld_evaluate(graph, 1, &node));
    if (!cld_node_is_shared(node) && !cld_node_is_exclusive(node))
        return write_through_node(tensor, values);
    return cld_buffer_write(node->stored.buffer, cld_dtype_bytes(tensor->dtype, tensor->offset),
                            values, (int64_t)bytes);
}

cld_status cld_tensor_write(cld_tensor *tensor, const void *values, size_t bytes) {
    CLD_CHECK_GIVEN(tensor);
    CLD_TRY(check_host_memory(tensor, values, bytes));
    CLD_TRY(cld_tensor_check_writable(tensor));
    if (bytes == 0)
        return CLD_OK;
    cld_graph *graph;
    CLD_TRY(cld_graph_enter(&graph, tensor->context));
    return cld_graph_leave(graph, write_values(graph, tensor, values, bytes));
}

static cld_status view_element(cld_tensor **element, cld_tensor *tensor, const int64_t *index) {
    CLD_CHECK(tensor != NULL, CLD_ERROR_ARGUMENT, "the tensor is NULL");
    CLD_CHECK(tensor->rank == 0 || index != NULL, CLD_ERROR_ARGUMENT, "the index is NULL");
    int64_t offset = tensor->offset;
    for (int axis = 0; axis < tensor->rank; axis++) {
        int64_t at = index[axis];
        CLD_TRY(cld_index_resolve(&at, tensor->shape[axis], axis));
        offset += tensor->count > 0 ? at * tensor->strides[axis] : 0;
    }
    return cld_tensor_view(element, tensor, 0, NULL, NULL, offset);
}

cld_status cld_tensor_get(void *value, cld_tensor *tensor, const int64_t *index) {
    cld_tensor *element;
    CLD_TRY(view_element(&element, tensor, index));
    const cld_status status = cld_tensor_read(value, cld_dtype_size(tensor->dtype), element);
    cld_tensor_release(element);
    return status;
}

cld_status cld_tensor_set(cld_tensor *tensor, const int64_t *index, const void *value) {
    cld_tensor *element;
    CLD_TRY(view_element(&element, tensor, index));
    cld_status status = cld_tensor_check_writable(tensor);
    if (status == CLD_OK)
        status = cld_tensor_write(element, value, cld_dtype_size(tensor->dtype));
    cld_tensor_release(element);
    return status;
}

/* Expressions made so far keep the old buffer. */
static cld_status expose(cl_mem *memory, cld_graph *graph, cld_tensor *tensor) {
    cld_node *node;
    CLD_TRY(check_readable(graph, "exposing a buffer"));
    CLD_TRY(cld_storage_node(&node, graph, tensor));
    CLD_TRY(cld_evaluate(graph, 1, &node));
    if (!cld_node_is_shared(node) && !cld_node_is_exclusive(node)) {
        cld_buffer *copy;
        cld_node *own;
        CLD_TRY(cld_buffer_duplicate(&copy, node->stored.buffer, cld_node_bytes(node)));
        const cld_status status = cld_node_stored(&own, graph, node->dtype, &node->shape, copy, 0);
        cld_buffer_release(copy);
        CLD_TRY(status);
        cld_node_release(node);
        tensor->storage->node = node = own;
    }
    node->stored.buffer->shared = node->reads_shared = true;
    *memory = node->stored.buffer->handle;
    return CLD_OK;
}

cld_status cld_tensor_expose(cl_mem *memory, cld_tensor *tensor) {
    CLD_CLEAR_RESULT(memory);
    CLD_CHECK_GIVEN(tensor);
    CLD_CHECK(!tensor->storage->is_number, CLD_ERROR_ARGUMENT,
              "a number has no buffer: copy it first");
    cld_graph *graph;
    CLD_TRY(cld_graph_enter(&graph, tensor->context));
    return cld_graph_leave(graph, expose(memory, graph, tensor));
}

/* A device without doubles cannot convert them, and a small tensor is not worth a kernel. */
static cld_status snapshot_through_host(cld_buffer **buffer, cld_tensor *tensor, cld_dtype dtype) {
    const size_t from = cld_dtype_size(tensor->dtype);
    const size_t to = cld_dtype_size(dtype);
    char *values = cld_allocate(tensor->count, from);
    char *converted = cld_allocate(tensor->count, to);
    cld_status status = values != NULL && converted != NULL
                            ? cld_tensor_read(values, (size_t)tensor->count * from, tensor)
                            : CLD_OUT_OF_MEMORY();
    for (size_t i = 0; status == CLD_OK && i < (size_t)tensor->count; i++) {
        cld_element element = {0};
        memcpy(&element, values + i * from, from);
        element = cld_element_convert(element, tensor->dtype, dtype);
        memcpy(converted + i * to, &element, to);
    }
    if (status == CLD_OK)
        status = cld_buffer_create(buffer, tensor->context, cld_dtype_bytes(dtype, tensor->count),
                                   converted);
    free(converted);
    free(values);
    return status;
}

static cld_status snapshot(cld_buffer **buffer, cld_graph *graph, cld_tensor *tensor,
                           cld_dtype dtype, bool lends) {
    source found;
    CLD_TRY(check_readable(graph, "a snapshot"));
    const bool is_copy = dtype == tensor->dtype && cld_tensor_is_row_major(tensor);
    const bool has_float64 = dtype == CLD_FLOAT64 || tensor->dtype == CLD_FLOAT64;
    if ((has_float64 && !graph->context->device.info.has_float64) ||
        (!is_copy && tensor->count <= SHORT_SPAN))
        return snapshot_through_host(buffer, tensor, dtype);
    CLD_TRY(find_packed(&found, graph, tensor, dtype));
    if (found.buffer->references == 1 || (lends && !found.buffer->shared)) {
        *buffer = found.buffer;
        return CLD_OK;
    }
    const cld_status status =
        cld_buffer_duplicate(buffer, found.buffer, cld_dtype_bytes(dtype, tensor->count));
    cld_buffer_release(found.buffer);
    return status;
}

cld_status cld_tensor_snapshot(cld_buffer **buffer, cld_tensor *tensor, cld_dtype dtype) {
    cld_graph *graph;
    *buffer = NULL;
    CLD_TRY(cld_graph_enter(&graph, tensor->context));
    return cld_graph_leave(graph, snapshot(buffer, graph, tensor, dtype, false));
}

cld_status cld_tensor_lend(cld_buffer **buffer, cld_tensor *tensor, cld_dtype dtype) {
    cld_graph *graph;
    *buffer = NULL;
    CLD_TRY(cld_graph_enter(&graph, tensor->context));
    return cld_graph_leave(graph, snapshot(buffer, graph, tensor, dtype, true));
}
