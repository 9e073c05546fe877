/* A GPU sorts or tallies the positions, since atomic operations would take the values in any order.
 * A CPU does better to take them one by one. */
#include "tensor/routines/scatter.h"

#include "tensor/routines/scan.h"
#include "tensor/routines/sort.h"
#include "tensor/storage.h"

/* The routines' settings. */
enum {
    DTYPE,
    COUNT,
    ADDS,
    TARGETS
};

enum {
    FEW = 16 /* values take one item less time than a sort would */
};

static cld_routine_program program_for(cld_context *context, const int64_t *settings) {
    const cld_dtype dtype = (cld_dtype)settings[DTYPE];
    const bool needs_type = settings[ADDS] && !cld_dtype_is_integer(dtype);
    return (cld_routine_program){.context = context,
                                 .file = "scatter.cl",
                                 .element = needs_type ? dtype : cld_dtype_bits(dtype)};
}

static cld_status write_last(const cld_routine_program *program, const cld_sequence *sequence) {
    const int64_t span = cld_routine_span(program->context, sequence->count);
    return cld_routine_launch(
        program, "cld_scatter_last", cld_divide_up(sequence->count, span),
        CLD_BUFFERS(sequence->output, sequence->keys, sequence->input, sequence->order),
        CLD_VALUES(sequence->count, span));
}

static cld_status tally(const cld_routine_program *program, const cld_sequence *sequence,
                        int64_t targets) {
    const int64_t width = cld_floor_power_of_two(2 * targets - 1);
    const int64_t span = cld_routine_span(program->context, sequence->count);
    const int64_t groups = cld_divide_up(sequence->count, span);
    const int64_t items = groups * cld_routine_group(program->context);
    cld_buffer *tallies;
    CLD_TRY(cld_buffer_create(&tallies, program->context, items * CLD_TOTAL_BYTES, NULL));
    cld_status status = cld_routine_launch(program, "cld_tally", groups,
                                           CLD_BUFFERS(tallies, sequence->keys, sequence->input),
                                           CLD_VALUES(sequence->count, span, width));
    if (status == CLD_OK)
        status = cld_routine_launch(program, "cld_add_tallies", targets,
                                    CLD_BUFFERS(sequence->output, tallies),
                                    CLD_VALUES(items / width, width));
    cld_buffer_release(tallies);
    return status;
}

static cld_status sort_and_write(const cld_routine_program *program, cld_sequence sequence,
                                 bool adds) {
    const int64_t bytes = sequence.count * (int64_t)sizeof(int64_t);
    cld_buffer *sorted;
    cld_buffer *order;
    CLD_TRY(cld_buffer_create(&sorted, program->context, bytes, NULL));
    cld_status status = cld_buffer_create(&order, program->context, bytes, NULL);
    if (status == CLD_OK)
        status = cld_sort_rows(sorted, order, sequence.keys,
                               &(cld_sorting){CLD_INT64, 1, sequence.count, false});
    sequence.keys = sorted;
    sequence.order = order;
    if (status == CLD_OK)
        status = adds ? cld_scan(program, &sequence) : write_last(program, &sequence);
    cld_buffer_release(sorted);
    cld_buffer_release(order);
    return status;
}

static cld_status run_scatter(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                              const int64_t *settings) {
    const cld_routine_program program = program_for(context, settings);
    const cld_buffer *positions = inputs[1];
    const cld_buffer *values = inputs[2];
    const int64_t count = settings[COUNT];
    const int64_t group = cld_routine_group(context);
    if (group == 1 || count <= FEW)
        return cld_routine_launch(&program, "cld_scatter_serially", 1,
                                  CLD_BUFFERS(output, positions, values),
                                  CLD_VALUES(count, settings[ADDS]));
    const cld_sequence sequence = {output, values, positions, NULL, count, count};
    if (settings[ADDS] && settings[TARGETS] <= group)
        return tally(&program, &sequence, settings[TARGETS]);
    return sort_and_write(&program, sequence, settings[ADDS] != 0);
}

/* Where the elements at row-major `positions` of x lie in its storage. */
static cld_tensor *in_storage(cld_scope *scope, const cld_tensor *x, cld_tensor *positions) {
    cld_tensor *first = cld_number(scope, 0);
    cld_tensor *last = cld_number(scope, x->count - 1);
    cld_tensor *rest = CLD_MAKE(scope, cld_tensor_ternary, CLD_OP_CLIP, positions, first, last);
    cld_tensor *places = cld_number(scope, x->offset);
    if (cld_tensor_is_row_major(x))
        return cld_binary(scope, CLD_OP_ADD, places, rest);
    for (int axis = x->rank - 1; axis >= 0; axis--) {
        cld_tensor *length = cld_number(scope, x->shape[axis]);
        cld_tensor *stride = cld_number(scope, x->strides[axis]);
        cld_tensor *index = cld_binary(scope, CLD_OP_REMAINDER, rest, length);
        places = cld_binary(scope, CLD_OP_ADD, places,
                            cld_binary(scope, CLD_OP_MULTIPLY, index, stride));
        rest = cld_binary(scope, CLD_OP_FLOOR_DIVIDE, rest, length);
    }
    return places;
}

/* The whole storage is amended, so that no part of it has to be copied out and back. */
static cld_status scatter(cld_tensor *x, cld_tensor *positions, cld_tensor *values, bool adds) {
    static const cld_routine routine = {run_scatter, true};
    cld_scope scope = {.context = x->context};
    /* An assignment casts and broadcasts the values, by the rules of any other write. */
    cld_tensor *spread = CLD_MAKE(&scope, cld_tensor_create, x->context, x->dtype, positions->rank,
                                  positions->shape, NULL);
    if (spread == NULL || !cld_scope_note(&scope, cld_tensor_assign(spread, values)) ||
        positions->count == 0)
        return cld_scope_end(NULL, &scope, NULL);

    const cld_shape shape = x->storage->shape;
    int64_t strides[CLD_MAX_RANK];
    cld_shape_strides(strides, &shape);
    cld_tensor *whole = CLD_MAKE(&scope, cld_tensor_view, x, shape.rank, shape.lengths, strides, 0);
    const cld_routine_call call = {
        .routine = &routine,
        .dtype = x->dtype,
        .shape = shape,
        .input_count = 3,
        .inputs = {whole, in_storage(&scope, x, positions), spread},
        .settings = {x->dtype, positions->count, adds, x->storage->count}};
    cld_tensor *amended = cld_routine_step(&scope, &call);
    if (amended != NULL)
        cld_scope_note(&scope, cld_tensor_assign(whole, amended));
    return cld_scope_end(NULL, &scope, NULL);
}

cld_status cld_tensor_scatter(cld_tensor *x, cld_tensor *positions, cld_tensor *values, bool adds) {
    CLD_TRY(cld_tensor_check_together(3, (cld_tensor *[]){x, positions, values}, "a write"));
    CLD_TRY(cld_tensor_check_writable(x));
    CLD_CHECK(positions->dtype == CLD_INT64, CLD_ERROR_TYPE, "positions are int64, not %s",
              cld_dtype_name(positions->dtype));
    CLD_CHECK(x->count > 0 || positions->count == 0, CLD_ERROR_INDEX,
              "a tensor of shape %s has no element to write", CLD_SHAPE(x->rank, x->shape));
    /* The lock spans the reading and the writing, so that threads lose none of each other's. */
    cld_graph *graph;
    CLD_TRY(cld_graph_enter(&graph, x->context));
    return cld_graph_leave(graph, scatter(x, positions, values, adds));
}

static cld_status run_unpermute(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                                const int64_t *settings) {
    const cld_routine_program program = program_for(context, settings);
    return write_last(&program, &(cld_sequence){.output = output,
                                                .input = inputs[0],
                                                .keys = inputs[1],
                                                .count = settings[COUNT]});
}

cld_status cld_tensor_unpermute(cld_tensor **result, cld_tensor *x, cld_tensor *order) {
    static const cld_routine routine = {run_unpermute, false};
    return cld_tensor_routine(result, &(cld_routine_call){.routine = &routine,
                                                          .dtype = x->dtype,
                                                          .shape = cld_shape_of(x),
                                                          .input_count = 2,
                                                          .inputs = {x, order},
                                                          .settings = {x->dtype, x->count, false}});
}
