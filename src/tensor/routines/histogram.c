/* Histograms: counts by atomic additions, and weights by a scatter. */
#include "tensor/routines/program.h"
#include "tensor/routines/scatter.h"

#include <cladist/tensor/sorting.h>

/* The routines' settings. */
enum {
    DTYPE,
    EDGE_DTYPE,
    BINS,
    COUNT
};

static cld_status launch(const char *name, cld_context *context, cld_buffer *output,
                         cld_buffer *const *inputs, const int64_t *settings) {
    const cld_routine_program program = {context, "histogram.cl", (cld_dtype)settings[DTYPE],
                                         (cld_dtype)settings[EDGE_DTYPE], false};
    const int64_t span = cld_routine_span(context, settings[COUNT]);
    return cld_routine_launch(&program, name, cld_divide_up(settings[COUNT], span),
                              CLD_BUFFERS(output, inputs[0], inputs[1]),
                              CLD_VALUES(settings[BINS], settings[COUNT], span));
}

static cld_status run_count(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                            const int64_t *settings) {
    CLD_TRY(cld_buffer_zero(output));
    return launch("cld_count_bins", context, output, inputs, settings);
}

static cld_status run_find(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                           const int64_t *settings) {
    return launch("cld_find_bins", context, output, inputs, settings);
}

static cld_tensor *binned(cld_scope *scope, const cld_routine *routine, cld_shape shape,
                          cld_tensor *x, cld_tensor *edges) {
    if (x == NULL || edges == NULL)
        return NULL;
    return cld_routine_step(scope, &(cld_routine_call){.routine = routine,
                                                       .dtype = CLD_INT64,
                                                       .shape = shape,
                                                       .input_count = 2,
                                                       .inputs = {x, edges},
                                                       .settings = {x->dtype, edges->dtype,
                                                                    edges->count - 1, x->count}});
}

/* A last, extra bin takes what lies outside. Floats add up in the widest type that there is. */
static cld_tensor *weighed(cld_scope *scope, cld_tensor *bin_of_each, cld_tensor *weights,
                           int64_t bins) {
    const cld_dtype dtype = cld_dtype_of_total(weights->dtype);
    const int64_t with_extra = bins + 1;
    cld_tensor *sums =
        CLD_MAKE(scope, cld_tensor_create, scope->context,
                 cld_dtype_is_float(dtype) ? CLD_DEFAULT_FLOAT : dtype, 1, &with_extra, NULL);
    if (sums != NULL)
        cld_scope_note(scope, cld_tensor_scatter(sums, bin_of_each, weights, true));
    return cld_cast(scope, CLD_MAKE(scope, cld_tensor_slice, sums, 0, 0, bins, 1), dtype);
}

/* A capture cannot read them. Its counts then mean nothing, but stay within the result. */
static cld_status check_ascending(cld_tensor *edges) {
    if (cld_tensor_check_readable(edges, "histogram") != CLD_OK)
        return CLD_OK;
    cld_scope scope = {.context = edges->context};
    cld_tensor *lower = CLD_MAKE(&scope, cld_tensor_slice, edges, 0, 0, -1, 1);
    cld_tensor *upper = CLD_MAKE(&scope, cld_tensor_slice, edges, 0, 1, INT64_MAX, 1);
    cld_tensor *rises = cld_binary(&scope, CLD_OP_LESS_EQUAL, lower, upper);
    cld_tensor *all = CLD_MAKE(&scope, cld_tensor_fold, CLD_REDUCE_MIN, rises, 1);
    uint8_t ascends = 0;
    if (all != NULL)
        cld_scope_note(&scope, cld_tensor_read(&ascends, sizeof ascends, all));
    CLD_TRY(cld_scope_end(NULL, &scope, NULL));
    CLD_CHECK(ascends, CLD_ERROR_ARGUMENT, "a histogram's edges must ascend, and hold no NaN");
    return CLD_OK;
}

static cld_status check_shapes(const cld_tensor *x, const cld_tensor *edges,
                               const cld_tensor *weights) {
    CLD_CHECK(edges->rank == 1 && edges->count >= 2, CLD_ERROR_ARGUMENT,
              "a histogram's edges are a vector of at least 2 elements, not of shape %s",
              CLD_SHAPE(edges->rank, edges->shape));
    const cld_shape shape = cld_shape_of(x);
    const cld_shape other = cld_shape_of(weights != NULL ? weights : x);
    CLD_CHECK(cld_shape_equal(&shape, &other), CLD_ERROR_ARGUMENT,
              "a histogram's elements have shape %s, but its weights have shape %s",
              CLD_SHAPE(shape.rank, shape.lengths), CLD_SHAPE(other.rank, other.lengths));
    return CLD_OK;
}

cld_status cld_tensor_histogram(cld_tensor **result, cld_tensor *x, cld_tensor *edges,
                                cld_tensor *weights) {
    static const cld_routine count = {run_count, false};
    static const cld_routine find = {run_find, false};
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_CHECK_GIVEN(edges);
    CLD_TRY(check_shapes(x, edges, weights));
    cld_scope scope = {.context = x->context};
    cld_tensor *elements = CLD_MAKE(&scope, cld_tensor_copy, x); /* A number is one no more. */
    cld_dtype dtype = CLD_DEFAULT_FLOAT;
    if (elements != NULL)
        cld_scope_note(&scope, cld_tensor_common_type(&dtype, 2, (cld_tensor *[]){elements, edges},
                                                      "histogram"));
    cld_tensor *bounds = cld_cast(&scope, edges, dtype);
    if (bounds != NULL)
        cld_scope_note(&scope, check_ascending(bounds));

    const cld_shape shape = {1, {edges->count - 1}};
    cld_tensor *made;
    if (weights != NULL)
        made = weighed(&scope, binned(&scope, &find, cld_shape_of(x), elements, bounds), weights,
                       shape.lengths[0]);
    else if (x->count > 0)
        made = binned(&scope, &count, shape, elements, bounds);
    else
        made = CLD_MAKE(&scope, cld_tensor_create, x->context, CLD_INT64, 1, shape.lengths, NULL);
    return cld_scope_end(result, &scope, made);
}
