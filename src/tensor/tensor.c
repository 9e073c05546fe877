/* Making, viewing and releasing tensors. */
#include "tensor/tensor.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/storage.h"

#include <cladist/tensor/creation.h>

#include <inttypes.h>

static const cld_shape SCALAR = {0};

/* Makes a row-major tensor over a storage that has no node yet. */
static cld_status make_blank(cld_tensor **result, cld_graph *graph, cld_dtype dtype,
                             const cld_shape *shape) {
    cld_storage *storage = malloc(sizeof *storage);
    cld_tensor *tensor = malloc(sizeof *tensor);
    if (storage == NULL || tensor == NULL) {
        free(storage);
        free(tensor);
        return CLD_OUT_OF_MEMORY();
    }
    const int64_t count = cld_shape_count(shape);
    *storage = (cld_storage){.references = 1, .shape = *shape, .count = count, .era = graph->era};
    *tensor = (cld_tensor){.references = 1,
                           .context = cld_context_retain(graph->context),
                           .storage = storage,
                           .dtype = dtype,
                           .rank = shape->rank,
                           .count = count};
    memcpy(tensor->shape, shape->lengths, (size_t)shape->rank * sizeof *tensor->shape);
    cld_shape_strides(tensor->strides, shape);
    *result = tensor;
    return CLD_OK;
}

cld_status cld_tensor_publish(cld_tensor **result, cld_graph *graph, cld_node *node,
                              const cld_shape *shape) {
    cld_tensor *tensor;
    cld_status status = make_blank(&tensor, graph, node->dtype, shape);
    if (status != CLD_OK) {
        cld_node_release(node);
        return status;
    }
    status = cld_storage_set(graph, tensor->storage, node);
    if (status == CLD_OK)
        *result = tensor;
    else
        cld_tensor_release(tensor);
    return status;
}

cld_status cld_tensor_conclude(cld_tensor **result, cld_graph *graph, cld_node *node,
                               cld_status status) {
    status = cld_node_seal(&node, graph, status);
    if (status != CLD_OK)
        return cld_graph_leave(graph, status);
    const cld_shape shape = node->shape;
    if (node->count == 0) {
        const cld_dtype dtype = node->dtype;
        cld_node_release(node);
        status = cld_node_constant(&node, graph, dtype, &shape, (cld_element){0});
    }
    if (status == CLD_OK)
        status = cld_tensor_publish(result, graph, node, &shape);
    return cld_graph_leave(graph, status);
}

static cld_status make_constant(cld_tensor **tensor, cld_context *context, cld_dtype dtype,
                                const cld_shape *shape, cld_element value) {
    cld_graph *graph;
    cld_node *node;
    CLD_TRY(cld_graph_enter(&graph, context));
    const cld_status status = cld_node_constant(&node, graph, dtype, shape, value);
    return cld_tensor_conclude(tensor, graph, node, status);
}

static cld_status check_new(cld_shape *shape, cld_dtype *dtype, cld_context *context, int rank,
                            const int64_t *lengths, bool has_values) {
    CLD_CHECK(context != NULL, CLD_ERROR_ARGUMENT, "the tensor's context is NULL");
    CLD_CHECK(!has_values || *dtype != CLD_DEFAULT_FLOAT, CLD_ERROR_ARGUMENT,
              "name the type of the values: CLD_DEFAULT_FLOAT differs between devices");
    CLD_TRY(cld_dtype_resolve(dtype, context));
    return cld_shape_make(shape, rank, lengths);
}

/* A constant takes no memory yet, but one that never could is refused at once. */
static cld_status make_filled(cld_tensor **tensor, cld_context *context, cld_dtype dtype,
                              const cld_shape *shape, const void *value) {
    const int64_t count = cld_shape_count(shape);
    if (count > 1)
        CLD_TRY(cld_as_memory_status(
            cld_check_room(context, 0, (double)cld_dtype_bytes(dtype, count), "an array")));
    cld_element element = {0};
    if (value != NULL && count > 0)
        memcpy(&element, value, cld_dtype_size(dtype));
    return make_constant(tensor, context, dtype, shape, element);
}

cld_status cld_tensor_full(cld_tensor **tensor, cld_context *context, cld_dtype dtype, int rank,
                           const int64_t *shape, const void *value) {
    CLD_CLEAR_RESULT(tensor);
    CLD_CHECK_GIVEN(value);
    cld_shape checked;
    CLD_TRY(check_new(&checked, &dtype, context, rank, shape, true));
    return make_filled(tensor, context, dtype, &checked, value);
}

cld_status cld_tensor_create(cld_tensor **tensor, cld_context *context, cld_dtype dtype, int rank,
                             const int64_t *shape, const void *values) {
    CLD_CLEAR_RESULT(tensor);
    cld_shape checked;
    CLD_TRY(check_new(&checked, &dtype, context, rank, shape, values != NULL));
    const int64_t count = cld_shape_count(&checked);
    if (values == NULL || count == 0 || rank == 0)
        return make_filled(tensor, context, dtype, &checked, values);
    cld_buffer *buffer;
    CLD_TRY(cld_as_memory_status(
        cld_buffer_create(&buffer, context, cld_dtype_bytes(dtype, count), values)));
    const cld_status status = cld_tensor_from_buffer(tensor, buffer, dtype, rank, shape);
    cld_buffer_release(buffer);
    return status;
}

void cld_tensor_make_number(cld_tensor *tensor) {
    tensor->is_number = tensor->storage->is_number = true;
}

static cld_status make_number(cld_tensor **number, cld_context *context, cld_dtype dtype,
                              cld_element value) {
    CLD_CLEAR_RESULT(number);
    CLD_CHECK_GIVEN(context);
    CLD_TRY(make_constant(number, context, dtype, &SCALAR, value));
    cld_tensor_make_number(*number);
    (*number)->is_literal = true;
    return CLD_OK;
}

cld_status cld_tensor_real(cld_tensor **number, cld_context *context, double value) {
    return make_number(number, context, CLD_FLOAT64, (cld_element){.float64 = value});
}

cld_status cld_tensor_integer(cld_tensor **number, cld_context *context, int64_t value) {
    return make_number(number, context, CLD_INT64, (cld_element){.int64 = value});
}

cld_status cld_tensor_iota(cld_tensor **result, cld_context *context, int rank,
                           const int64_t *shape) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(context);
    cld_shape checked;
    cld_graph *graph;
    cld_node *node;
    CLD_TRY(cld_shape_make(&checked, rank, shape));
    CLD_TRY(cld_graph_enter(&graph, context));
    const cld_status status = cld_node_create(&node, CLD_NODE_IOTA, CLD_INT64, &checked, 0);
    return cld_tensor_conclude(result, graph, node, status);
}

/* The storage covers `stored` elements, of which the tensor shows the first. */
static cld_status make_over(cld_tensor **tensor, cld_buffer *buffer, cld_dtype dtype,
                            const cld_shape *shape, int64_t stored) {
    cld_graph *graph;
    cld_node *node;
    const cld_shape all = stored == cld_shape_count(shape) ? *shape : (cld_shape){1, {stored}};
    CLD_TRY(cld_graph_enter(&graph, buffer->context));
    cld_status status = cld_node_stored(&node, graph, dtype, &all, buffer, 0);
    if (status == CLD_OK)
        status = make_blank(tensor, graph, dtype, shape);
    if (status == CLD_OK)
        *(*tensor)->storage = (cld_storage){.references = 1,
                                            .node = node,
                                            .shape = all,
                                            .count = stored,
                                            .era = buffer->shared ? 0 : graph->era};
    else
        cld_node_release(node);
    return cld_graph_leave(graph, status);
}

cld_status cld_tensor_from_buffer(cld_tensor **tensor, cld_buffer *buffer, cld_dtype dtype,
                                  int rank, const int64_t *shape) {
    CLD_CLEAR_RESULT(tensor);
    cld_shape checked;
    CLD_TRY(cld_shape_make(&checked, rank, shape));
    return make_over(tensor, buffer, dtype, &checked, cld_shape_count(&checked));
}

static cld_status refuse_reach(int64_t stored) {
    return CLD_FAIL(CLD_ERROR_ARGUMENT,
                    "the tensor reaches outside its storage of %" PRId64 " elements", stored);
}

cld_status cld_tensor_wrap(cld_tensor **tensor, cld_context *context, cl_mem memory,
                           cld_dtype dtype, int rank, const int64_t *shape) {
    CLD_CLEAR_RESULT(tensor);
    CLD_CHECK_GIVEN(memory);
    cld_shape checked;
    cld_buffer *buffer;
    CLD_TRY(check_new(&checked, &dtype, context, rank, shape, false));
    CLD_TRY(cld_buffer_wrap(&buffer, context, memory));
    const int64_t stored = buffer->bytes / cld_dtype_bytes(dtype, 1);
    const cld_status status = cld_shape_count(&checked) <= stored
                                  ? make_over(tensor, buffer, dtype, &checked, stored)
                                  : refuse_reach(stored);
    cld_buffer_release(buffer);
    return status;
}

bool cld_tensor_extent(int64_t *first, int64_t *last, const cld_tensor *tensor) {
    *first = *last = tensor->offset;
    for (int axis = 0; axis < tensor->rank; axis++) {
        int64_t reach;
        if (__builtin_mul_overflow(tensor->shape[axis] - 1, tensor->strides[axis], &reach))
            return false;
        int64_t *end = reach < 0 ? first : last;
        if (__builtin_add_overflow(*end, reach, end))
            return false;
    }
    return true;
}

cld_status cld_tensor_view(cld_tensor **view, cld_tensor *base, int rank, const int64_t *shape,
                           const int64_t *strides, int64_t offset) {
    CLD_CLEAR_RESULT(view);
    CLD_CHECK_GIVEN(base);
    cld_shape checked;
    CLD_TRY(cld_shape_make(&checked, rank, shape));
    CLD_CHECK(rank == 0 || strides != NULL, CLD_ERROR_ARGUMENT, "rank %d needs strides", rank);
    cld_tensor made = {.references = 1,
                       .context = base->context,
                       .storage = base->storage,
                       .dtype = base->dtype,
                       .rank = rank,
                       .offset = offset,
                       .count = cld_shape_count(&checked)};
    for (int axis = 0; axis < rank; axis++) {
        made.shape[axis] = shape[axis];
        made.strides[axis] = strides[axis];
    }
    int64_t first;
    int64_t last;
    if (made.count > 0 &&
        !(cld_tensor_extent(&first, &last, &made) && first >= 0 && last < base->storage->count))
        return refuse_reach(base->storage->count);

    cld_graph *graph;
    CLD_TRY(cld_graph_enter(&graph, base->context));
    *view = cld_duplicate(&made, 1, sizeof made);
    if (*view == NULL)
        return cld_graph_leave(graph, CLD_OUT_OF_MEMORY());
    base->storage->references++;
    cld_context_retain(base->context);
    return cld_graph_leave(graph, CLD_OK);
}

cld_tensor *cld_tensor_retain(cld_tensor *tensor) {
    if (tensor != NULL)
        atomic_fetch_add(&tensor->references, 1);
    return tensor;
}

void cld_tensor_release(cld_tensor *tensor) {
    cld_graph *graph;
    if (tensor == NULL || atomic_fetch_sub(&tensor->references, 1) > 1 ||
        cld_graph_enter(&graph, tensor->context) != CLD_OK)
        return;
    cld_storage_release(graph, tensor->storage);
    cld_graph_leave(graph, CLD_OK);
    cld_context_release(tensor->context);
    free(tensor);
}

cld_dtype cld_tensor_dtype(const cld_tensor *tensor) {
    return tensor->dtype;
}

int cld_tensor_rank(const cld_tensor *tensor) {
    return tensor->rank;
}

const int64_t *cld_tensor_shape(const cld_tensor *tensor) {
    return tensor->shape;
}

const int64_t *cld_tensor_strides(const cld_tensor *tensor) {
    return tensor->strides;
}

int64_t cld_tensor_offset(const cld_tensor *tensor) {
    return tensor->offset;
}

int64_t cld_tensor_count(const cld_tensor *tensor) {
    return tensor->count;
}

cld_context *cld_tensor_context(const cld_tensor *tensor) {
    return tensor->context;
}

bool cld_tensor_is_number(const cld_tensor *tensor) {
    return tensor->is_number;
}
