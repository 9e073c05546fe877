#include <cladist/tensor/indexing.h>

#include "runtime/error.h"
#include "tensor/graph.h"
#include "tensor/library/selection.h"
#include "tensor/routines/scatter.h"

#include <cladist/tensor/views.h>

/* A selection with picks counts positions within x, and one without lies in the storage of x. */
static cld_status select_from(cld_selection *selection, const cld_tensor *x, int count,
                              const cld_subscript *subscripts) {
    cld_strided whole = cld_strided_of(x);
    for (int i = 0; subscripts != NULL && i < count; i++)
        if (subscripts[i].kind == CLD_SUBSCRIPT_TENSOR)
            whole = cld_strided_row_major(&whole.shape);
    return cld_selection_make(selection, &whole, count, subscripts);
}

cld_status cld_tensor_index(cld_tensor **result, cld_tensor *x, int count,
                            const cld_subscript *subscripts) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    cld_selection selection;
    CLD_TRY(select_from(&selection, x, count, subscripts));
    if (selection.pick_count == 0 && !selection.is_element)
        return cld_strided_view(result, x, &selection.kept);
    cld_scope scope = {.context = x->context};
    cld_tensor *selected =
        selection.is_element
            ? CLD_MAKE(&scope, cld_tensor_copy,
                       CLD_MAKE(&scope, cld_strided_view, x, &selection.kept))
            : CLD_MAKE(&scope, cld_tensor_gather, x, cld_selection_positions(&scope, &selection));
    return cld_scope_end(result, &scope, selected);
}

/* The values in the type of x and the shape of their target. As in NumPy, they may have more axes
 * than it, if those have length 1. */
static cld_tensor *fit(cld_scope *scope, cld_tensor *values, const cld_tensor *x, cld_shape shape) {
    cld_strided strided = cld_strided_of(values);
    while (strided.shape.rank > shape.rank && strided.shape.lengths[0] == 1)
        cld_strided_drop(&strided, 1);
    if (strided.shape.rank < values->rank)
        values = CLD_MAKE(scope, cld_strided_view, values, &strided);
    return CLD_MAKE(scope, cld_tensor_broadcast, cld_cast(scope, values, x->dtype), shape.rank,
                    shape.lengths);
}

static void write_view(cld_scope *scope, cld_tensor *x, const cld_selection *selection,
                       cld_tensor *values, bool adds) {
    cld_tensor *target = CLD_MAKE(scope, cld_strided_view, x, &selection->kept);
    values = fit(scope, values, x, selection->kept.shape);
    if (scope->status == CLD_OK)
        cld_scope_note(scope, adds ? cld_tensor_update(target, CLD_OP_ADD, values)
                                   : cld_tensor_assign(target, values));
}

/* Whether one mask selects, and the values are the same for all that it marks. Nothing then depends
 * on how many it marks. */
static bool can_blend(const cld_selection *selection, const cld_tensor *values) {
    if (selection->pick_count != 1)
        return false;
    const cld_tensor *mask = selection->picks[0].tensor;
    const int kept = selection->kept.shape.rank;
    const int marked_axis = values->rank - 1 - (kept - selection->place);
    return mask->dtype == CLD_BOOL && kept < CLD_MAX_RANK && kept + mask->rank <= CLD_MAX_RANK &&
           (marked_axis < 0 || values->shape[marked_axis] == 1);
}

/* x = where(mask, values, x), over a view of x that keeps the masked axes. */
static cld_status blend(cld_scope *scope, cld_tensor *x, const cld_selection *stored,
                        cld_tensor *values, bool adds) {
    const cld_pick *pick = &stored->picks[0];
    cld_strided selected = stored->kept;
    CLD_TRY(cld_strided_insert(&selected, stored->place, 1, 0));
    values = fit(scope, values, x, selected.shape);
    CLD_TRY(scope->status);

    cld_strided box = stored->kept;
    cld_strided spread = cld_strided_of(values);
    cld_strided_drop(&spread, 1U << stored->place);
    for (int i = 0; i < pick->tensor->rank; i++) {
        CLD_TRY(cld_strided_insert(&box, pick->kept_axis + i, pick->tensor->shape[i],
                                   stored->whole.strides[pick->axis + i]));
        CLD_TRY(cld_strided_insert(&spread, pick->kept_axis + i, 1, 0));
    }
    cld_strided marks = cld_strided_of(pick->tensor);
    for (int axis = pick->kept_axis; axis < stored->kept.shape.rank; axis++)
        CLD_TRY(cld_strided_insert(&marks, marks.shape.rank, 1, 0));

    /* The lock spans the reading and the writing, so that threads lose none of each other's. */
    cld_graph *graph;
    CLD_TRY(cld_graph_enter(&graph, x->context));
    cld_tensor *target = CLD_MAKE(scope, cld_strided_view, x, &box);
    cld_tensor *fresh = CLD_MAKE(scope, cld_strided_view, values, &spread);
    if (adds)
        fresh = cld_binary(scope, CLD_OP_ADD, target, fresh);
    cld_tensor *blended =
        cld_where(scope, CLD_MAKE(scope, cld_strided_view, pick->tensor, &marks), fresh, target);
    return cld_graph_leave(graph, scope->status == CLD_OK ? cld_tensor_assign(target, blended)
                                                          : scope->status);
}

static void scatter(cld_scope *scope, cld_tensor *x, const cld_selection *selection,
                    cld_tensor *values, bool adds) {
    cld_tensor *positions = cld_selection_positions(scope, selection);
    if (scope->status == CLD_OK)
        values = fit(scope, values, x, cld_shape_of(positions));
    if (scope->status == CLD_OK)
        cld_scope_note(scope, cld_tensor_scatter(x, positions, values, adds));
}

static cld_status write_selected(cld_tensor *x, int count, const cld_subscript *subscripts,
                                 cld_tensor *values, bool adds) {
    CLD_TRY(cld_tensor_check_writable(x));
    const cld_strided whole = cld_strided_of(x);
    cld_selection selection;
    CLD_TRY(cld_selection_make(&selection, &whole, count, subscripts));
    cld_scope scope = {.context = x->context};
    if (selection.pick_count == 0)
        write_view(&scope, x, &selection, values, adds);
    else if (can_blend(&selection, values))
        cld_scope_note(&scope, blend(&scope, x, &selection, values, adds));
    else if (cld_scope_note(&scope, select_from(&selection, x, count, subscripts)))
        scatter(&scope, x, &selection, values, adds);
    return cld_scope_end(NULL, &scope, NULL);
}

cld_status cld_tensor_put(cld_tensor *x, int count, const cld_subscript *subscripts,
                          cld_tensor *values) {
    CLD_CHECK_GIVEN(x);
    CLD_CHECK_GIVEN(values);
    return write_selected(x, count, subscripts, values, false);
}

cld_status cld_tensor_scatter_add(cld_tensor *x, int count, const cld_subscript *subscripts,
                                  cld_tensor *values) {
    CLD_CHECK_GIVEN(x);
    CLD_CHECK_GIVEN(values);
    return write_selected(x, count, subscripts, values, true);
}

static cld_status check_taking(int *axis, const cld_tensor *x, const cld_tensor *indices) {
    CLD_CHECK(cld_dtype_is_integer(indices->dtype), CLD_ERROR_TYPE,
              "indices must be integers, not %s", cld_dtype_name(indices->dtype));
    return cld_axis_resolve(axis, x->rank);
}

cld_status cld_tensor_take(cld_tensor **result, cld_tensor *x, cld_tensor *indices, int axis) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_CHECK_GIVEN(indices);
    CLD_TRY(check_taking(&axis, x, indices));
    cld_subscript subscripts[CLD_MAX_RANK];
    for (int i = 0; i < axis; i++)
        subscripts[i] = (cld_subscript){.kind = CLD_SUBSCRIPT_SLICE, .stop = INT64_MAX, .step = 1};
    subscripts[axis] = (cld_subscript){.kind = CLD_SUBSCRIPT_TENSOR, .tensor = indices};
    return cld_tensor_index(result, x, axis + 1, subscripts);
}

cld_status cld_tensor_take_along(cld_tensor **result, cld_tensor *x, cld_tensor *indices,
                                 int axis) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_CHECK_GIVEN(indices);
    CLD_TRY(check_taking(&axis, x, indices));
    bool fits = indices->rank == x->rank;
    for (int i = 0; fits && i < x->rank; i++)
        fits = i == axis || indices->shape[i] == x->shape[i] || indices->shape[i] == 1 ||
               x->shape[i] == 1;
    CLD_CHECK(fits, indices->rank == x->rank ? CLD_ERROR_INDEX : CLD_ERROR_ARGUMENT,
              "indices of shape %s do not fit shape %s, apart from axis %d",
              CLD_SHAPE(indices->rank, indices->shape), CLD_SHAPE(x->rank, x->shape), axis);

    cld_scope scope = {.context = x->context};
    cld_tensor *positions = NULL;
    for (int i = 0; i < x->rank; i++) {
        cld_tensor *index = i == axis ? cld_indices_resolve(&scope, indices, x->shape[i], i)
                                      : cld_ramp(&scope, x->shape[i], x->rank - 1 - i);
        if (i > 0)
            positions =
                cld_binary(&scope, CLD_OP_MULTIPLY, positions, cld_number(&scope, x->shape[i]));
        positions = i > 0 ? cld_binary(&scope, CLD_OP_ADD, positions, index) : index;
    }
    return cld_scope_end(result, &scope, CLD_MAKE(&scope, cld_tensor_gather, x, positions));
}
