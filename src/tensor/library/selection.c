#include "tensor/library/selection.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/tensor/views.h>

static bool is_mask(const cld_tensor *tensor) {
    return tensor->dtype == CLD_BOOL;
}

static int axes_covered(const cld_tensor *tensor) {
    return is_mask(tensor) ? tensor->rank : 1;
}

/* Checks the subscripts' kinds, and counts the axes that they leave to an ellipsis. */
static cld_status count_spare_axes(int *spare, int rank, int count,
                                   const cld_subscript *subscripts) {
    int64_t covered = 0;
    int ellipses = 0;
    for (int i = 0; i < count; i++) {
        const cld_subscript *subscript = &subscripts[i];
        CLD_CHECK((unsigned)subscript->kind <= CLD_SUBSCRIPT_ELLIPSIS, CLD_ERROR_ARGUMENT,
                  "%d is no cld_subscript_kind", (int)subscript->kind);
        if (subscript->kind == CLD_SUBSCRIPT_TENSOR) {
            CLD_CHECK_GIVEN(subscript->tensor);
            CLD_CHECK(!cld_dtype_is_float(subscript->tensor->dtype), CLD_ERROR_INDEX,
                      "a tensor used as an index must hold integers or bools, not %s",
                      cld_dtype_name(subscript->tensor->dtype));
            covered += axes_covered(subscript->tensor);
        }
        covered +=
            subscript->kind == CLD_SUBSCRIPT_SLICE || subscript->kind == CLD_SUBSCRIPT_INTEGER;
        ellipses += subscript->kind == CLD_SUBSCRIPT_ELLIPSIS;
    }
    CLD_CHECK(ellipses <= 1, CLD_ERROR_INDEX, "an index can have only one ellipsis");
    CLD_CHECK(covered <= rank, CLD_ERROR_INDEX,
              "too many indices: the tensor has %d axes, and %lld are indexed", rank,
              (long long)covered);
    *spare = rank - (int)covered;
    return CLD_OK;
}

static cld_status keep_axes(cld_strided *kept, const cld_strided *from, int first, int count) {
    for (int axis = first; axis < first + count; axis++)
        CLD_TRY(cld_strided_insert(kept, kept->shape.rank, from->shape.lengths[axis],
                                   from->strides[axis]));
    return CLD_OK;
}

static cld_status add_pick(cld_selection *selection, cld_tensor *tensor, int axis) {
    const cld_shape *shape = &selection->whole.shape;
    CLD_CHECK(selection->pick_count < (int)CLD_COUNT(selection->picks), CLD_ERROR_INDEX,
              "an index can have at most %zu tensors", CLD_COUNT(selection->picks));
    for (int i = 0; is_mask(tensor) && i < tensor->rank; i++)
        CLD_CHECK(tensor->shape[i] == shape->lengths[axis + i], CLD_ERROR_INDEX,
                  "a mask of shape %s does not match shape %s from axis %d",
                  CLD_SHAPE(tensor->rank, tensor->shape), CLD_SHAPE(shape->rank, shape->lengths),
                  axis);
    selection->picks[selection->pick_count++] =
        (cld_pick){.tensor = tensor, .axis = axis, .kept_axis = selection->kept.shape.rank};
    return CLD_OK;
}

cld_status cld_selection_make(cld_selection *selection, const cld_strided *whole, int count,
                              const cld_subscript *subscripts) {
    CLD_CHECK(count == 0 || (count > 0 && subscripts != NULL), CLD_ERROR_ARGUMENT,
              "the %d subscripts are missing", count);
    int spare;
    CLD_TRY(count_spare_axes(&spare, whole->shape.rank, count, subscripts));
    *selection = (cld_selection){.whole = *whole, .is_element = spare == 0};
    cld_strided *kept = &selection->kept;
    cld_strided cut = *whole;
    int axis = 0;
    int runs = 0;
    bool in_run = false;
    for (int i = 0; i < count; i++) {
        const cld_subscript *s = &subscripts[i];
        /* If tensors and integers stand together, their axes go there. If not, they go first. */
        const bool picks = s->kind == CLD_SUBSCRIPT_TENSOR || s->kind == CLD_SUBSCRIPT_INTEGER;
        if (picks && !in_run)
            selection->place = runs++ == 0 ? kept->shape.rank : 0;
        in_run = picks;
        selection->is_element &= s->kind == CLD_SUBSCRIPT_INTEGER;
        switch (s->kind) {
        case CLD_SUBSCRIPT_SLICE:
            CLD_TRY(cld_strided_slice(&cut, axis, s->start, s->stop, s->step));
            CLD_TRY(keep_axes(kept, &cut, axis++, 1));
            break;
        case CLD_SUBSCRIPT_INTEGER:
            CLD_TRY(cld_strided_select(&cut, axis++, s->start));
            break;
        case CLD_SUBSCRIPT_TENSOR:
            CLD_TRY(add_pick(selection, s->tensor, axis));
            axis += axes_covered(s->tensor);
            break;
        case CLD_SUBSCRIPT_NEW_AXIS:
            CLD_TRY(cld_strided_insert(kept, kept->shape.rank, 1, 0));
            break;
        case CLD_SUBSCRIPT_ELLIPSIS:
            CLD_TRY(keep_axes(kept, &cut, axis, spare));
            axis += spare;
            break;
        }
    }
    kept->offset = cut.offset;
    return keep_axes(kept, &cut, axis, cut.shape.rank - axis);
}

cld_tensor *cld_indices_resolve(cld_scope *scope, cld_tensor *indices, int64_t length, int axis) {
    if (scope->status != CLD_OK ||
        !cld_scope_note(scope, cld_tensor_check_indices(indices, length, axis)))
        return NULL;
    cld_tensor *wide = cld_cast(scope, indices, CLD_INT64);
    return cld_where(scope, cld_binary(scope, CLD_OP_LESS, wide, cld_number(scope, 0)),
                     cld_binary(scope, CLD_OP_ADD, wide, cld_number(scope, length)), wide);
}

/* Its axes are consecutive and row-major, so a mask serves as one vector of indices. */
static cld_tensor *indices_of(cld_scope *scope, cld_tensor *tensor) {
    if (!is_mask(tensor))
        return tensor;
    cld_scope_note(scope, cld_tensor_check_readable(tensor, "indexing by a mask"));
    cld_tensor *flat =
        CLD_MAKE(scope, cld_tensor_reshape, tensor, 1, &tensor->count, CLD_COPY_IF_NEEDED);
    return CLD_MAKE(scope, cld_tensor_nonzero, flat);
}

/* The distance that the picks add to each position. */
static cld_tensor *picked_offsets(cld_scope *scope, const cld_selection *selection) {
    cld_tensor *indices[CLD_COUNT(selection->picks)];
    cld_shape block = {.rank = 0};
    for (int i = 0; i < selection->pick_count; i++) {
        indices[i] = indices_of(scope, selection->picks[i].tensor);
        if (scope->status != CLD_OK)
            return NULL;
        const cld_shape shape = cld_shape_of(indices[i]);
        if (cld_shape_broadcast(&block, &shape, "indexing") != CLD_OK)
            cld_scope_note(scope, CLD_ERROR_INDEX);
    }
    cld_tensor *offsets = cld_number(scope, selection->kept.offset);
    for (int i = 0; i < selection->pick_count; i++) {
        const cld_pick *pick = &selection->picks[i];
        const int last = pick->axis + axes_covered(pick->tensor) - 1;
        /* NumPy does not check an array of indices that broadcasts to nothing. */
        const bool is_unused = cld_shape_count(&block) == 0 && pick->tensor->rank > 0;
        cld_tensor *valid = is_mask(pick->tensor) || is_unused
                                ? cld_cast(scope, indices[i], CLD_INT64)
                                : cld_indices_resolve(scope, indices[i],
                                                      selection->whole.shape.lengths[last], last);
        cld_tensor *stride = cld_number(scope, last < 0 ? 0 : selection->whole.strides[last]);
        offsets = cld_binary(scope, CLD_OP_ADD, offsets,
                             cld_binary(scope, CLD_OP_MULTIPLY, valid, stride));
    }
    return offsets;
}

cld_tensor *cld_selection_positions(cld_scope *scope, const cld_selection *selection) {
    const cld_strided *kept = &selection->kept;
    cld_tensor *positions = picked_offsets(scope, selection);
    if (scope->status != CLD_OK)
        return NULL;
    const int block_rank = positions->rank;
    cld_strided spread = cld_strided_of(positions);
    for (int axis = 0; axis < kept->shape.rank; axis++) {
        const int at = axis < selection->place ? axis : spread.shape.rank;
        if (!cld_scope_note(scope, cld_strided_insert(&spread, at, 1, 0)))
            return NULL;
    }
    positions = CLD_MAKE(scope, cld_strided_view, positions, &spread);
    for (int axis = 0; axis < kept->shape.rank; axis++) {
        const int later = kept->shape.rank - 1 - axis + (axis < selection->place ? block_rank : 0);
        cld_tensor *distances =
            cld_binary(scope, CLD_OP_MULTIPLY, cld_ramp(scope, kept->shape.lengths[axis], later),
                       cld_number(scope, kept->strides[axis]));
        positions = cld_binary(scope, CLD_OP_ADD, positions, distances);
    }
    return positions;
}
