#include "tensor/routines/sort.h"

#include <cladist/tensor/sorting.h>

enum {
    SHARE = 8,                /* keys of an item, as in sort_group.cl */
    FEW = 64,                 /* are sorted without spare room, as in sort_serial.cl */
    LEAST_CPU_TILE = 1 << 15, /* Fewer elements do not pay for waking a thread. */
    MAX_CPU_TILE = 1 << 30    /* They are counted in 32 bits. */
};

cld_ordering cld_ordering_of(cld_dtype dtype) {
    const uint64_t top_bit = UINT64_C(1) << (8 * cld_dtype_size(dtype) - 1);
    if (cld_dtype_is_float(dtype))
        return (cld_ordering){(int64_t)top_bit,
                              dtype == CLD_FLOAT32 ? 0x7F800000 : INT64_C(0x7FF0000000000000)};
    return (cld_ordering){cld_dtype_is_signed(dtype) ? (int64_t)top_bit : 0, 0};
}

typedef struct rows {
    cld_buffer *elements, *order;
} rows;

typedef struct plan {
    cld_routine_program program;
    cld_sorting sorting;
    int64_t group;
    int64_t tile;           /* elements of a row that one group sorts, or merges */
    int64_t tiles;          /* in a row */
    int64_t rows_per_group; /* while tiles are sorted */
    int merges;
    rows sides[2]; /* the result, and spare room */
    cld_buffer *splits;
} plan;

static plan make_plan(cld_context *context, const cld_sorting *sorting) {
    plan made = {.program = {.context = context,
                             .file = "sort.cl",
                             .element = cld_dtype_bits(sorting->dtype)},
                 .sorting = *sorting,
                 .group = cld_routine_group(context)};
    if (made.group > 1) {
        made.tile = made.group * SHARE;
        made.rows_per_group = cld_floor_power_of_two(made.tile / sorting->length);
    } else {
        const int64_t threads = cld_max(context->device.info.compute_units / sorting->rows, 1);
        made.tile =
            cld_clamp(cld_divide_up(sorting->length, threads), LEAST_CPU_TILE, MAX_CPU_TILE);
        made.rows_per_group = cld_divide_up(LEAST_CPU_TILE, sorting->length);
    }
    made.tiles = cld_divide_up(sorting->length, made.tile);
    while (INT64_C(1) << made.merges < made.tiles)
        made.merges++;
    return made;
}

static cld_status launch(const plan *sort, const char *name, int64_t groups, int side,
                         const cld_buffer *from, int64_t width) {
    const rows *to = &sort->sides[side];
    const rows *other = &sort->sides[1 - side];
    const cld_sorting *sorting = &sort->sorting;
    const cld_ordering ordering = cld_ordering_of(sorting->dtype);
    return cld_routine_launch(
        &sort->program, name, groups,
        CLD_BUFFERS(to->elements, to->order, from, other->order, other->elements, sort->splits),
        CLD_VALUES(ordering.sign, ordering.infinity, sorting->descending ? -1 : 0, sorting->rows,
                   sorting->length, sort->tile, width));
}

static cld_status make_room(plan *sort) {
    cld_context *context = sort->program.context;
    const cld_sorting *sorting = &sort->sorting;
    const int64_t count = sorting->rows * sorting->length;
    const int64_t index_size = sizeof(int64_t);
    if (sort->group > 1 ? sort->merges == 0 : sorting->length <= FEW)
        return CLD_OK;
    CLD_TRY(cld_buffer_create(&sort->sides[1].elements, context,
                              count * (int64_t)cld_dtype_size(sorting->dtype), NULL));
    if (sort->sides[0].order != NULL)
        CLD_TRY(cld_buffer_create(&sort->sides[1].order, context, count * index_size, NULL));
    return cld_buffer_create(&sort->splits, context, sorting->rows * sort->tiles * index_size,
                             NULL);
}

static cld_status sort_and_merge(const plan *sort, const cld_buffer *input) {
    const int64_t all_tiles = sort->sorting.rows * sort->tiles;
    int side = sort->merges % 2;
    CLD_TRY(launch(sort, "cld_sort_tiles",
                   cld_divide_up(sort->sorting.rows, sort->rows_per_group) * sort->tiles, side,
                   input, sort->rows_per_group));
    for (int merge = 0; merge < sort->merges; merge++) {
        const cld_buffer *from = sort->sides[side].elements;
        const int64_t width = sort->tile << merge;
        side = 1 - side;
        if (sort->group > 1)
            CLD_TRY(launch(sort, "cld_split", cld_divide_up(all_tiles, sort->group), side, from,
                           width));
        CLD_TRY(launch(sort, "cld_merge", all_tiles, side, from, width));
    }
    return CLD_OK;
}

cld_status cld_sort_rows(cld_buffer *sorted, cld_buffer *order, const cld_buffer *input,
                         const cld_sorting *sorting) {
    plan sort = make_plan(sorted->context, sorting);
    sort.sides[0] = (rows){sorted, order};
    cld_status status = make_room(&sort);
    if (status == CLD_OK)
        status = sort_and_merge(&sort, input);
    cld_buffer_release(sort.sides[1].elements);
    cld_buffer_release(sort.sides[1].order);
    cld_buffer_release(sort.splits);
    return status;
}

/* The routines' settings. */
enum {
    DTYPE,
    COUNT,
    LENGTH,
    DESCENDING
};

static cld_sorting sorting_of(const int64_t *settings) {
    return (cld_sorting){(cld_dtype)settings[DTYPE], settings[COUNT] / settings[LENGTH],
                         settings[LENGTH], settings[DESCENDING] != 0};
}

static cld_status run_sort(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                           const int64_t *settings) {
    (void)context;
    const cld_sorting sorting = sorting_of(settings);
    return cld_sort_rows(output, NULL, inputs[0], &sorting);
}

static cld_status run_argsort(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                              const int64_t *settings) {
    const cld_sorting sorting = sorting_of(settings);
    cld_buffer *sorted;
    CLD_TRY(cld_buffer_create(&sorted, context,
                              settings[COUNT] * (int64_t)cld_dtype_size(sorting.dtype), NULL));
    const cld_status status = cld_sort_rows(sorted, output, inputs[0], &sorting);
    cld_buffer_release(sorted);
    return status;
}

static cld_status along_axis(cld_tensor **result, const cld_routine *routine, cld_dtype dtype,
                             cld_tensor *x, int axis, bool descending) {
    CLD_TRY(cld_axis_resolve(&axis, x->rank));
    cld_scope scope = {.context = x->context};
    cld_tensor *turned = cld_axis_moved(&scope, x, axis, -1);
    if (turned == NULL)
        return cld_scope_end(result, &scope, NULL);
    cld_tensor *sorted = cld_routine_step(
        &scope, &(cld_routine_call){.routine = routine,
                                    .dtype = dtype,
                                    .shape = cld_shape_of(turned),
                                    .input_count = 1,
                                    .inputs = {turned},
                                    .settings = {x->dtype, x->count, x->shape[axis], descending}});
    if (axis < x->rank - 1)
        sorted = CLD_MAKE(&scope, cld_tensor_copy, cld_axis_moved(&scope, sorted, -1, axis));
    return cld_scope_end(result, &scope, sorted);
}

cld_status cld_tensor_sort(cld_tensor **result, cld_tensor *x, int axis, bool descending) {
    static const cld_routine routine = {run_sort, false};
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    return along_axis(result, &routine, x->dtype, x, axis, descending);
}

cld_status cld_tensor_argsort(cld_tensor **result, cld_tensor *x, int axis, bool descending) {
    static const cld_routine routine = {run_argsort, false};
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    return along_axis(result, &routine, CLD_INT64, x, axis, descending);
}
