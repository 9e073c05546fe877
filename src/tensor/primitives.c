/* The nodes that move, reduce or hand over elements. */
#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/storage.h"

/* A start that shows the same elements and cannot overflow. */
static int64_t bound_start(int64_t start, int64_t source, int64_t length, cld_border border) {
    if (border != CLD_BORDER_PERIODIC)
        return cld_clamp(start, -length, source);
    return source == 0 || (start >= -source && start <= source) ? start : start % source;
}

static cld_status check_broadcasts(const cld_tensor *tensor, const cld_shape *shape,
                                   const char *what) {
    cld_shape joined = cld_shape_of(tensor);
    CLD_CHECK(cld_shape_broadcast(&joined, shape, what) == CLD_OK &&
                  cld_shape_equal(&joined, shape),
              CLD_ERROR_ARGUMENT, "%s of shape %s does not broadcast to %s", what,
              CLD_SHAPE(tensor->rank, tensor->shape), CLD_SHAPE(shape->rank, shape->lengths));
    return CLD_OK;
}

static cld_status make_background(cld_node **node, cld_graph *graph, cld_tensor *background,
                                  const cld_shape *shape, cld_dtype dtype) {
    return background != NULL ? cld_tensor_operand(node, graph, background, shape, dtype)
                              : cld_node_constant(node, graph, dtype, shape, (cld_element){0});
}

cld_status cld_tensor_window(cld_tensor **result, cld_tensor *x, const int64_t *start,
                             const int64_t *shape, cld_border border, cld_tensor *background) {
    CLD_CLEAR_RESULT(result);
    const bool is_constant = border == CLD_BORDER_CONSTANT;
    background = is_constant ? background : NULL;
    CLD_TRY(
        cld_tensor_check_together(background ? 2 : 1, (cld_tensor *[]){x, background}, "a border"));
    CLD_CHECK((unsigned)border <= CLD_BORDER_PERIODIC, CLD_ERROR_ARGUMENT, "%d is not a cld_border",
              (int)border);
    cld_shape lengths;
    CLD_TRY(cld_shape_make(&lengths, x->rank, shape));
    if (background != NULL)
        CLD_TRY(check_broadcasts(background, &lengths, "the fill"));
    CLD_CHECK(is_constant || x->count > 0 || cld_shape_count(&lengths) == 0, CLD_ERROR_ARGUMENT,
              "an empty tensor, of shape %s, has only a constant border",
              CLD_SHAPE(x->rank, x->shape));

    cld_graph *graph;
    cld_node *node;
    CLD_TRY(cld_graph_enter(&graph, x->context));
    if (x->count == 0) {
        cld_status status = make_background(&node, graph, background, &lengths, x->dtype);
        if (status == CLD_OK)
            status = cld_tensor_publish(result, graph, node, &lengths);
        return cld_graph_leave(graph, status);
    }
    cld_status status =
        cld_node_create(&node, CLD_NODE_WINDOW, x->dtype, &lengths, 1 + is_constant);
    if (status == CLD_OK) {
        node->window.source = cld_shape_of(x);
        node->window.border = border;
        for (int axis = 0; axis < x->rank; axis++)
            node->window.start[axis] =
                bound_start(start[axis], x->shape[axis], shape[axis], border);
        status = cld_tensor_operand(&node->inputs[0], graph, x, NULL, x->dtype);
    }
    if (status == CLD_OK && is_constant)
        status = make_background(&node->inputs[1], graph, background, &lengths, x->dtype);
    return cld_tensor_conclude(result, graph, node, status);
}

cld_status cld_tensor_gather(cld_tensor **result, cld_tensor *x, cld_tensor *positions) {
    CLD_CLEAR_RESULT(result);
    CLD_TRY(cld_tensor_check_together(2, (cld_tensor *[]){x, positions}, "indexing"));
    CLD_CHECK(x->count > 0 || positions->count == 0, CLD_ERROR_INDEX,
              "an empty tensor, of shape %s, has no element to take", CLD_SHAPE(x->rank, x->shape));
    const cld_shape shape = cld_shape_of(positions);
    cld_graph *graph;
    cld_node *node;
    CLD_TRY(cld_graph_enter(&graph, x->context));
    cld_status status = cld_node_create(&node, CLD_NODE_GATHER, x->dtype, &shape, 2);
    if (status == CLD_OK)
        status = cld_tensor_operand(&node->inputs[0], graph, x, NULL, x->dtype);
    if (status == CLD_OK)
        status = cld_tensor_operand(&node->inputs[1], graph, positions, NULL, CLD_INT64);
    return cld_tensor_conclude(result, graph, node, status);
}

static cld_status fold_nothing(cld_tensor **result, cld_reduction reduction, cld_tensor *x,
                               unsigned axes, const cld_shape *shape) {
    for (int axis = 0; axis < x->rank; axis++)
        CLD_CHECK(reduction <= CLD_REDUCE_PROD || !(axes >> axis & 1) || x->shape[axis] > 0,
                  CLD_ERROR_ARGUMENT, "axis %d of the shape %s is empty, and has no %s element",
                  axis, CLD_SHAPE(x->rank, x->shape),
                  reduction == CLD_REDUCE_MIN ? "least" : "greatest");
    const cld_element identity = cld_element_convert(
        (cld_element){.int64 = reduction == CLD_REDUCE_PROD}, CLD_INT64, x->dtype);
    return cld_tensor_full(result, x->context, x->dtype, shape->rank, shape->lengths, &identity);
}

cld_status cld_tensor_fold(cld_tensor **result, cld_reduction reduction, cld_tensor *x,
                           unsigned axes) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_CHECK((unsigned)reduction <= CLD_REDUCE_MAX, CLD_ERROR_ARGUMENT, "%d is not a fold",
              (int)reduction);
    cld_shape shape = cld_shape_of(x);
    axes &= (1U << x->rank) - 1;
    for (int axis = 0; axis < x->rank; axis++)
        if (axes >> axis & 1)
            shape.lengths[axis] = 1;
    if (axes == 0)
        return cld_tensor_copy(result, x);
    if (x->count == 0)
        return fold_nothing(result, reduction, x, axes, &shape);

    cld_graph *graph;
    cld_node *node;
    CLD_TRY(cld_graph_enter(&graph, x->context));
    cld_status status = cld_node_create(&node, CLD_NODE_FOLD, x->dtype, &shape, 1);
    if (status == CLD_OK) {
        const bool is_any = x->dtype == CLD_BOOL && reduction == CLD_REDUCE_SUM;
        node->fold.reduction = is_any ? CLD_REDUCE_MAX : reduction;
        node->fold.axes = axes;
        node->fold.domain = cld_shape_of(x);
        status = cld_tensor_operand(&node->inputs[0], graph, x, NULL, x->dtype);
    }
    return cld_tensor_conclude(result, graph, node, status);
}

cld_status cld_tensor_routine(cld_tensor **result, const cld_routine_call *call) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK(call->input_count > 0, CLD_ERROR_ARGUMENT, "a routine needs an input");
    CLD_TRY(cld_tensor_check_together(call->input_count, call->inputs, "an operation"));
    cld_shape shape;
    cld_graph *graph;
    cld_node *node;
    CLD_TRY(cld_shape_make(&shape, call->shape.rank, call->shape.lengths));
    CLD_TRY(cld_graph_enter(&graph, call->inputs[0]->context));
    cld_status status =
        cld_node_create(&node, CLD_NODE_ROUTINE, call->dtype, &shape, call->input_count);
    if (status == CLD_OK) {
        node->routine.routine = call->routine;
        memcpy(node->routine.settings, call->settings, sizeof call->settings);
    }
    for (int i = 0; status == CLD_OK && i < call->input_count; i++)
        status = cld_tensor_operand(&node->inputs[i], graph, call->inputs[i], NULL,
                                    call->inputs[i]->dtype);
    return cld_tensor_conclude(result, graph, node, status);
}
