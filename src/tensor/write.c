/* Writes. Each gives the storage a new node, which is computed in place if the old one is dead. */
#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/storage.h"

enum {
    MAX_PATCHES = 8 /* fused on top of each other; each costs every element a test */
};

cld_status cld_tensor_check_writable(const cld_tensor *tensor) {
    CLD_CHECK(!tensor->storage->is_number, CLD_ERROR_ARGUMENT,
              "a number cannot be written: copy it first");
    for (int axis = 0; tensor->count > 0 && axis < tensor->rank; axis++)
        CLD_CHECK(tensor->strides[axis] != 0 || tensor->shape[axis] == 1, CLD_ERROR_ARGUMENT,
                  "a broadcast view repeats its elements along axis %d, and cannot be written: "
                  "copy it first",
                  axis);
    return CLD_OK;
}

/* Whether the view is a box within its storage's shape, and if so, where. */
static bool find_box(int64_t *corner, cld_shape *box, const cld_tensor *view) {
    const cld_shape *whole = &view->storage->shape;
    int64_t strides[CLD_MAX_RANK];
    cld_shape_strides(strides, whole);
    *box = (cld_shape){.rank = whole->rank};
    int next = 0;
    for (int axis = 0; axis < whole->rank; axis++) {
        while (next < view->rank && view->shape[next] == 1)
            next++;
        const bool spans =
            next < view->rank && whole->lengths[axis] > 1 && view->strides[next] == strides[axis];
        corner[axis] = view->offset / strides[axis] % whole->lengths[axis];
        box->lengths[axis] = spans ? view->shape[next++] : 1;
        if (corner[axis] + box->lengths[axis] > whole->lengths[axis])
            return false;
    }
    return cld_shape_count(box) == view->count;
}

/* Whether to fuse the write with the work around it, at the price of computing every element. It
 * pays for an interior, and for a boundary condition on a value that is yet to be computed. */
static bool pays_to_patch(const cld_tensor *target, const cld_node *base, const cld_node *values) {
    if (cld_node_is_shared(base) || base->patches >= MAX_PATCHES)
        return false;
    return values->kind == CLD_NODE_CONSTANT ? base->height > 0 && base->kind < CLD_NODE_FOLD
                                             : 2 * target->count > base->count;
}

/* Takes over `values`. */
static cld_status make_amended(cld_node **node, cld_graph *graph, const cld_tensor *target,
                               cld_node *base, cld_node *values) {
    int64_t corner[CLD_MAX_RANK];
    cld_shape box;
    const bool patches = pays_to_patch(target, base, values) && find_box(corner, &box, target);
    const cld_status status = cld_node_create(node, patches ? CLD_NODE_WINDOW : CLD_NODE_UPDATE,
                                              target->dtype, &target->storage->shape, 2);
    if (status != CLD_OK) {
        cld_node_release(values);
        return status;
    }
    (*node)->inputs[patches] = cld_node_retain(base);
    (*node)->inputs[!patches] = values;
    if (patches) {
        for (int axis = 0; axis < box.rank; axis++)
            (*node)->window.start[axis] = -corner[axis];
        (*node)->window.source = box;
        (*node)->window.border = CLD_BORDER_CONSTANT;
        (*node)->patches = base->patches + 1;
    } else {
        (*node)->layout = cld_tensor_layout(target);
    }
    return cld_node_seal(node, graph, CLD_OK);
}

static bool is_same_view(const cld_tensor *a, const cld_tensor *b) {
    const size_t size = (size_t)a->rank * sizeof *a->shape;
    return a->storage == b->storage && a->offset == b->offset && a->rank == b->rank &&
           memcmp(a->shape, b->shape, size) == 0 && memcmp(a->strides, b->strides, size) == 0;
}

static cld_status assign(cld_graph *graph, cld_tensor *target, cld_tensor *source) {
    const cld_shape shape = cld_shape_of(target);
    cld_node *base;
    cld_node *node;
    CLD_TRY(cld_storage_node(&base, graph, target));
    CLD_TRY(cld_tensor_operand(&node, graph, source, &shape, target->dtype));
    if (target->count == 0 || (node == base && cld_tensor_is_whole(target))) {
        cld_node_release(node);
        return CLD_OK;
    }
    if (!cld_tensor_is_whole(target) || cld_node_is_shared(base))
        CLD_TRY(make_amended(&node, graph, target, base, node));
    return cld_storage_set(graph, target->storage, node);
}

/* As in NumPy, the source may have extra leading axes of length 1. */
static cld_status check_fits(const cld_tensor *target, const cld_tensor *source) {
    bool fits = true;
    for (int back = 1; back <= source->rank; back++) {
        const int64_t length = source->shape[source->rank - back];
        fits &=
            length == 1 || (back <= target->rank && length == target->shape[target->rank - back]);
    }
    CLD_CHECK(fits, CLD_ERROR_ARGUMENT, "values of shape %s cannot be written to the shape %s",
              CLD_SHAPE(source->rank, source->shape), CLD_SHAPE(target->rank, target->shape));
    return CLD_OK;
}

cld_status cld_tensor_assign(cld_tensor *target, cld_tensor *source) {
    CLD_TRY(cld_tensor_check_together(2, (cld_tensor *[]){target, source}, "a write"));
    CLD_TRY(cld_tensor_check_writable(target));
    CLD_TRY(check_fits(target, source));
    /* Python's `x[1:] += y` ends with such a write. */
    if (is_same_view(target, source))
        return CLD_OK;
    cld_graph *graph;
    CLD_TRY(cld_graph_enter(&graph, target->context));
    /* The caller's memory is always written in place, and two handles to it may overlap. */
    cld_tensor *copy = NULL;
    cld_status status = CLD_OK;
    if (cld_node_is_shared(target->storage->node) && cld_node_is_shared(source->storage->node))
        status = cld_tensor_copy(&copy, source);
    if (status == CLD_OK)
        status = assign(graph, target, copy != NULL ? copy : source);
    cld_tensor_release(copy);
    return cld_graph_leave(graph, status);
}

cld_status cld_tensor_fill(cld_tensor *tensor, double value) {
    CLD_CHECK_GIVEN(tensor);
    cld_tensor *number;
    CLD_TRY(cld_tensor_real(&number, tensor->context, value));
    const cld_status status = cld_tensor_assign(tensor, number);
    cld_tensor_release(number);
    return status;
}

cld_status cld_tensor_zero(cld_tensor *tensor) {
    return cld_tensor_fill(tensor, 0);
}

static int kind_order(cld_dtype dtype) {
    return cld_dtype_is_float(dtype) ? 3 : cld_dtype_is_signed(dtype) ? 2 : dtype != CLD_BOOL;
}

static cld_status write_result(cld_tensor *x, cld_op op, cld_tensor *result) {
    CLD_CHECK(kind_order(result->dtype) <= kind_order(x->dtype), CLD_ERROR_TYPE,
              "%s gives %s, which cannot be written in place to %s", cld_op_name(op),
              cld_dtype_name(result->dtype), cld_dtype_name(x->dtype));
    CLD_CHECK(result->rank == x->rank && result->count == x->count, CLD_ERROR_ARGUMENT,
              "%s gives the shape %s, which cannot be written in place to %s", cld_op_name(op),
              CLD_SHAPE(result->rank, result->shape), CLD_SHAPE(x->rank, x->shape));
    return cld_tensor_assign(x, result);
}

cld_status cld_tensor_update(cld_tensor *x, cld_op op, cld_tensor *y) {
    CLD_CHECK_GIVEN(x);
    cld_graph *graph;
    cld_tensor *result;
    /* The lock spans both steps, so that threads lose none of each other's updates. */
    CLD_TRY(cld_graph_enter(&graph, x->context));
    cld_status status = cld_tensor_binary(&result, op, x, y);
    if (status == CLD_OK)
        status = write_result(x, op, result);
    cld_tensor_release(result);
    return cld_graph_leave(graph, status);
}
