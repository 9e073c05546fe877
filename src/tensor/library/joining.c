#include <cladist/tensor/joining.h>

#include "runtime/error.h"
#include "tensor/library/strided.h"

#include <cladist/tensor/indexing.h>
#include <cladist/tensor/sorting.h>
#include <cladist/tensor/views.h>

#include <inttypes.h>

/* Each element of a fused join tests every part, and each count of parts is another kernel. */
enum {
    MAX_FUSED_PARTS = 8
};

typedef struct joining {
    int64_t count;
    cld_tensor *const *parts;
    int axis;
    bool stacks; /* the parts lack the axis */
    cld_dtype dtype;
    cld_shape shape;
} joining;

static int64_t length_of(const joining *j, const cld_tensor *part) {
    return j->stacks ? 1 : part->shape[j->axis];
}

static cld_status measure(joining *j) {
    const char *what = j->stacks ? "stack" : "concat";
    CLD_TRY(cld_tensor_common_type(&j->dtype, j->count, j->parts, what));
    const cld_tensor *first = j->parts[0];
    CLD_CHECK(j->stacks || first->rank > 0, CLD_ERROR_ARGUMENT,
              "concat needs an axis, and the shape is (): use stack");
    CLD_TRY(cld_axis_resolve(&j->axis, first->rank + j->stacks));
    int64_t total = 0;
    for (int64_t i = 0; i < j->count; i++) {
        const cld_tensor *part = j->parts[i];
        bool fits = part->rank == first->rank;
        for (int axis = 0; fits && axis < first->rank; axis++)
            fits = part->shape[axis] == first->shape[axis] || (axis == j->axis && !j->stacks);
        CLD_CHECK(fits, CLD_ERROR_ARGUMENT,
                  "cannot %s along axis %d: part 0 has shape %s, and part %" PRId64 " has %s", what,
                  j->axis, CLD_SHAPE(first->rank, first->shape), i,
                  CLD_SHAPE(part->rank, part->shape));
        CLD_CHECK(!__builtin_add_overflow(total, length_of(j, part), &total), CLD_ERROR_LIMIT,
                  "joining makes axis %d too long", j->axis);
    }
    cld_strided whole = cld_strided_of(first);
    if (j->stacks)
        CLD_TRY(cld_strided_insert(&whole, j->axis, 1, 0));
    whole.shape.lengths[j->axis] = total;
    return cld_shape_make(&j->shape, whole.shape.rank, whole.shape.lengths);
}

static cld_tensor *piece(cld_scope *scope, const joining *j, int64_t i) {
    cld_tensor *part = cld_cast(scope, j->parts[i], j->dtype);
    return j->stacks ? CLD_MAKE(scope, cld_tensor_expand, part, j->axis) : part;
}

/* Lays each part over those before it. */
static cld_status overlay(cld_tensor **result, const joining *j) {
    cld_scope scope = {.context = j->parts[0]->context};
    cld_tensor *whole = NULL;
    int64_t start[CLD_MAX_RANK] = {0};
    for (int64_t i = 0; i < j->count; i++) {
        whole = CLD_MAKE(&scope, cld_tensor_window, piece(&scope, j, i), start, j->shape.lengths,
                         CLD_BORDER_CONSTANT, whole);
        start[j->axis] -= length_of(j, j->parts[i]);
    }
    return cld_scope_end(result, &scope, whole);
}

/* Writes each part into its place in a stored tensor. */
static cld_status assemble(cld_tensor **result, const joining *j) {
    cld_context *context = j->parts[0]->context;
    cld_scope scope = {.context = context};
    cld_tensor *whole = CLD_MAKE(&scope, cld_tensor_create, context, j->dtype, j->shape.rank,
                                 j->shape.lengths, NULL);
    int64_t start = 0;
    for (int64_t i = 0; i < j->count && scope.status == CLD_OK; i++) {
        const int64_t stop = start + length_of(j, j->parts[i]);
        cld_scope step = {.context = context};
        cld_scope_note(&step, cld_tensor_evaluate(1, &whole));
        cld_tensor *place = CLD_MAKE(&step, cld_tensor_slice, whole, j->axis, start, stop, 1);
        cld_tensor *part = piece(&step, j, i);
        if (step.status == CLD_OK)
            cld_scope_note(&step, cld_tensor_assign(place, part));
        cld_scope_note(&scope, cld_scope_end(NULL, &step, NULL));
        start = stop;
    }
    return cld_scope_end(result, &scope, whole);
}

static cld_status join(cld_tensor **result, joining j) {
    CLD_TRY(measure(&j));
    return j.count <= MAX_FUSED_PARTS ? overlay(result, &j) : assemble(result, &j);
}

cld_status cld_tensor_concat(cld_tensor **result, int64_t count, cld_tensor *const *parts,
                             int axis) {
    CLD_CLEAR_RESULT(result);
    return join(result, (joining){.count = count, .parts = parts, .axis = axis});
}

cld_status cld_tensor_stack(cld_tensor **result, int64_t count, cld_tensor *const *parts,
                            int axis) {
    CLD_CLEAR_RESULT(result);
    return join(result, (joining){.count = count, .parts = parts, .axis = axis, .stacks = true});
}

static cld_status lengthen(cld_shape *shape, int axis, int64_t times) {
    CLD_CHECK(times >= 0, CLD_ERROR_ARGUMENT, "cannot repeat %" PRId64 " times", times);
    CLD_CHECK(!__builtin_mul_overflow(shape->lengths[axis], times, &shape->lengths[axis]),
              CLD_ERROR_LIMIT, "repeating makes axis %d too long", axis);
    return CLD_OK;
}

cld_status cld_tensor_tile(cld_tensor **result, cld_tensor *x, int count,
                           const int64_t *repetitions) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_CHECK(count >= 0, CLD_ERROR_ARGUMENT, "cannot tile by %d counts", count);
    cld_strided tile = cld_strided_of(x);
    while (tile.shape.rank < count)
        CLD_TRY(cld_strided_insert(&tile, 0, 1, 0));
    cld_shape shape = tile.shape;
    for (int i = 0; i < count; i++) {
        CLD_CHECK_GIVEN(repetitions);
        CLD_TRY(lengthen(&shape, shape.rank - count + i, repetitions[i]));
    }
    const int64_t origin[CLD_MAX_RANK] = {0};
    cld_scope scope = {.context = x->context};
    cld_tensor *period = CLD_MAKE(&scope, cld_strided_view, x, &tile);
    cld_tensor *tiled = CLD_MAKE(&scope, cld_tensor_window, period, origin, shape.lengths,
                                 CLD_BORDER_PERIODIC, NULL);
    return cld_scope_end(result, &scope, tiled);
}

cld_status cld_tensor_repeat(cld_tensor **result, cld_tensor *x, int64_t times, int axis) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_TRY(cld_axis_resolve(&axis, x->rank));
    cld_shape shape = cld_shape_of(x);
    CLD_TRY(lengthen(&shape, axis, times));
    /* The copies get an axis of their own, for which there is room once the others are merged. */
    int64_t merged[] = {1, 1, 1};
    for (int i = 0; i < x->rank; i++)
        merged[i <= axis ? 0 : 2] *= x->shape[i];
    cld_scope scope = {.context = x->context};
    cld_tensor *once = CLD_MAKE(&scope, cld_tensor_reshape, x, 3, merged, CLD_COPY_IF_NEEDED);
    merged[1] = x->count > 0 ? times : 1;
    cld_tensor *copies = CLD_MAKE(&scope, cld_tensor_broadcast, once, 3, merged);
    cld_tensor *repeated =
        CLD_MAKE(&scope, cld_tensor_reshape, copies, shape.rank, shape.lengths, CLD_COPY_ALWAYS);
    return cld_scope_end(result, &scope, repeated);
}

static int64_t read_reduced(cld_scope *scope, cld_reduction reduction, cld_tensor *integers) {
    cld_tensor *reduced = CLD_MAKE(scope, cld_tensor_reduce, reduction, integers, 0, NULL, false);
    int64_t value = 0;
    if (scope->status == CLD_OK)
        cld_scope_note(scope, cld_tensor_read(&value, sizeof value, reduced));
    return value;
}

cld_status cld_tensor_repeat_each(cld_tensor **result, cld_tensor *x, cld_tensor *times, int axis) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_CHECK_GIVEN(times);
    CLD_TRY(cld_axis_resolve(&axis, x->rank));
    const int64_t length = x->shape[axis];
    CLD_CHECK(!cld_dtype_is_float(times->dtype), CLD_ERROR_TYPE, "counts must be integers, not %s",
              cld_dtype_name(times->dtype));
    CLD_CHECK(times->rank <= 1 && (times->count == 1 || times->count == length), CLD_ERROR_ARGUMENT,
              "counts of shape %s do not fit axis %d of shape %s",
              CLD_SHAPE(times->rank, times->shape), axis, CLD_SHAPE(x->rank, x->shape));
    CLD_TRY(cld_tensor_check_readable(times, "repeat with a tensor of counts"));
    if (length == 0)
        return cld_tensor_copy(result, x);

    cld_scope scope = {.context = x->context};
    cld_tensor *counts =
        CLD_MAKE(&scope, cld_tensor_broadcast, cld_cast(&scope, times, CLD_INT64), 1, &length);
    /* The greatest count times the length bounds their sum, which must not wrap. */
    cld_shape bound = cld_shape_of(x);
    for (cld_reduction extreme = CLD_REDUCE_MIN; extreme <= CLD_REDUCE_MAX; extreme++) {
        bound.lengths[axis] = length;
        cld_scope_note(&scope, lengthen(&bound, axis, read_reduced(&scope, extreme, counts)));
    }
    cld_tensor *places = cld_ramp(&scope, read_reduced(&scope, CLD_REDUCE_SUM, counts), 0);
    cld_tensor *ends = CLD_MAKE(&scope, cld_tensor_cumulate, CLD_REDUCE_SUM, counts, 0, false);
    cld_tensor *sources = CLD_MAKE(&scope, cld_tensor_searchsorted, ends, places, true);
    return cld_scope_end(result, &scope, CLD_MAKE(&scope, cld_tensor_take, x, sources, axis));
}
