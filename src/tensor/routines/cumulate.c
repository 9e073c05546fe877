/* Running sums and products. */
#include "tensor/routines/scan.h"

/* The routine's settings. It sees matrices, and runs down their columns. */
enum {
    DTYPE,
    MULTIPLIES,
    MATRICES,
    LENGTH,
    COLUMNS
};

enum {
    CPU_BAND = 256,     /* columns that an item takes, as in cumulate.cl */
    MAX_PARTS = 64,     /* of a column; each adds up those before it */
    LEAST_PART = 32,    /* rows */
    GROUPS_PER_UNIT = 8 /* keep a GPU busy */
};

static cld_status scan_columns(const cld_routine_program *program, cld_buffer *output,
                               const cld_buffer *input, const int64_t *settings) {
    const int64_t matrices = settings[MATRICES];
    const int64_t length = settings[LENGTH];
    const int64_t columns = settings[COLUMNS];
    const int64_t group = cld_routine_group(program->context);
    const int64_t bands = matrices * cld_divide_up(columns, group > 1 ? 1 : CPU_BAND);
    const int64_t wanted =
        program->context->device.info.compute_units * (group > 1 ? group * GROUPS_PER_UNIT : 1);
    const int64_t span =
        cld_max(cld_divide_up(length, cld_clamp(wanted / bands, 1, MAX_PARTS)), LEAST_PART);
    const int64_t items = cld_divide_up(length, span) * bands;
    const int64_t early_items = items - bands;

    cld_buffer *tails;
    CLD_TRY(cld_buffer_create(&tails, program->context,
                              early_items / bands * matrices * columns * CLD_TOTAL_BYTES, NULL));
    cld_status status = CLD_OK;
    if (early_items > 0)
        status = cld_routine_launch(program, "cld_scan_columns", cld_divide_up(early_items, group),
                                    CLD_BUFFERS(NULL, input, tails),
                                    CLD_VALUES(matrices, length, columns, span, early_items));
    if (status == CLD_OK)
        status = cld_routine_launch(program, "cld_scan_columns", cld_divide_up(items, group),
                                    CLD_BUFFERS(output, input, tails),
                                    CLD_VALUES(matrices, length, columns, span, items));
    cld_buffer_release(tails);
    return status;
}

static cld_status run(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                      const int64_t *settings) {
    const cld_dtype dtype = (cld_dtype)settings[DTYPE];
    const cld_routine_program program = {context, "cumulate.cl", dtype,
                                         cld_dtype_is_float(dtype) ? dtype : CLD_UINT64,
                                         settings[MULTIPLIES] != 0};
    if (settings[COLUMNS] > 1)
        return scan_columns(&program, output, inputs[0], settings);
    return cld_scan(&program, &(cld_sequence){.output = output,
                                              .input = inputs[0],
                                              .count = settings[MATRICES] * settings[LENGTH],
                                              .length = settings[LENGTH]});
}

static cld_tensor *running(cld_scope *scope, cld_tensor *x, int axis, bool multiplies) {
    static const cld_routine routine = {run, false};
    if (x == NULL)
        return NULL;
    cld_routine_call call = {.routine = &routine,
                             .dtype = cld_dtype_of_total(x->dtype),
                             .shape = cld_shape_of(x),
                             .input_count = 1,
                             .inputs = {x},
                             .settings = {x->dtype, multiplies, 1, x->shape[axis], 1}};
    for (int other = 0; other < x->rank && x->count > 0; other++)
        if (other != axis)
            call.settings[other < axis ? MATRICES : COLUMNS] *= x->shape[other];
    return cld_routine_step(scope, &call);
}

/* A few long columns would leave a GPU idle, so there they become rows. */
static bool is_worth_turning(const cld_tensor *x, int axis) {
    const int64_t group = cld_routine_group(x->context);
    const int64_t length = x->shape[axis];
    return axis < x->rank - 1 && length > (int64_t)MAX_PARTS * LEAST_PART &&
           x->count / length < group;
}

cld_status cld_tensor_cumulate(cld_tensor **result, cld_reduction reduction, cld_tensor *x,
                               int axis, bool include_initial) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_CHECK(reduction == CLD_REDUCE_SUM || reduction == CLD_REDUCE_PROD, CLD_ERROR_ARGUMENT,
              "a running total is a CLD_REDUCE_SUM or a CLD_REDUCE_PROD, not reduction %d",
              (int)reduction);
    CLD_TRY(cld_axis_resolve(&axis, x->rank));
    const bool multiplies = reduction == CLD_REDUCE_PROD;
    cld_scope scope = {.context = x->context};
    cld_tensor *totals;
    if (is_worth_turning(x, axis)) {
        totals = running(&scope, cld_axis_moved(&scope, x, axis, -1), x->rank - 1, multiplies);
        totals = CLD_MAKE(&scope, cld_tensor_copy, cld_axis_moved(&scope, totals, -1, axis));
    } else {
        totals = running(&scope, x, axis, multiplies);
    }
    if (include_initial) {
        cld_shape shape = cld_shape_of(x);
        int64_t start[CLD_MAX_RANK] = {0};
        start[axis] = -1;
        shape.lengths[axis]++;
        cld_tensor *initial = cld_number(&scope, multiplies);
        totals = CLD_MAKE(&scope, cld_tensor_window, totals, start, shape.lengths,
                          CLD_BORDER_CONSTANT, initial);
    }
    return cld_scope_end(result, &scope, totals);
}
