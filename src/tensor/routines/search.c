/* Looking values up in a sorted vector. */
#include "tensor/routines/sort.h"

#include <cladist/tensor/sorting.h>

/* The routine's settings. */
enum {
    DTYPE,
    AFTER,
    LENGTH,
    COUNT
};

static cld_status run(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                      const int64_t *settings) {
    const cld_dtype dtype = (cld_dtype)settings[DTYPE];
    const cld_routine_program program = {
        .context = context, .file = "search.cl", .element = cld_dtype_bits(dtype)};
    const cld_ordering ordering = cld_ordering_of(dtype);
    const int64_t group = cld_routine_group(context);
    const int64_t span = group > 1 ? group : cld_routine_span(context, settings[COUNT]);
    return cld_routine_launch(&program, "cld_search", cld_divide_up(settings[COUNT], span),
                              CLD_BUFFERS(output, inputs[0], inputs[1]),
                              CLD_VALUES(ordering.sign, ordering.infinity, settings[AFTER],
                                         settings[LENGTH], settings[COUNT], span));
}

/* Casts both to the type in which they are compared. An integer number need not fit the other's. */
static bool make_comparable(cld_scope *scope, cld_tensor **pair, const char *what) {
    cld_dtype dtype;
    if (!cld_scope_note(scope, cld_tensor_common_type(&dtype, 2, pair, what)))
        return false;
    if ((pair[0]->is_number || pair[1]->is_number) && cld_dtype_is_integer(dtype) &&
        dtype != CLD_UINT64)
        dtype = CLD_INT64;
    for (int i = 0; i < 2; i++) {
        if (pair[i]->is_number && dtype == CLD_UINT64) {
            /* A sum refuses a negative number, where a cast would wrap it. */
            cld_tensor *zero =
                CLD_MAKE(scope, cld_tensor_create, scope->context, dtype, 0, NULL, NULL);
            pair[i] = cld_binary(scope, CLD_OP_ADD, zero, pair[i]);
        }
        pair[i] = cld_cast(scope, pair[i], dtype);
    }
    return scope->status == CLD_OK;
}

static cld_tensor *places_in(cld_scope *scope, cld_tensor *sorted, cld_tensor *values, bool after) {
    static const cld_routine routine = {run, false};
    if (scope->status != CLD_OK)
        return NULL;
    if (sorted->count == 0)
        return CLD_MAKE(scope, cld_tensor_create, scope->context, CLD_INT64, values->rank,
                        values->shape, NULL);
    return cld_routine_step(scope, &(cld_routine_call){.routine = &routine,
                                                       .dtype = CLD_INT64,
                                                       .shape = cld_shape_of(values),
                                                       .input_count = 2,
                                                       .inputs = {sorted, values},
                                                       .settings = {sorted->dtype, after,
                                                                    sorted->count, values->count}});
}

cld_status cld_tensor_searchsorted(cld_tensor **result, cld_tensor *sorted, cld_tensor *values,
                                   bool after) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(sorted);
    CLD_CHECK_GIVEN(values);
    CLD_CHECK(sorted->rank == 1, CLD_ERROR_ARGUMENT,
              "searchsorted looks in a vector, not in a tensor of shape %s",
              CLD_SHAPE(sorted->rank, sorted->shape));
    cld_scope scope = {.context = sorted->context};
    cld_tensor *pair[] = {sorted, values};
    make_comparable(&scope, pair, "searchsorted");
    return cld_scope_end(result, &scope, places_in(&scope, pair[0], pair[1], after));
}

cld_status cld_tensor_isin(cld_tensor **result, cld_tensor *x, cld_tensor *set) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(x);
    CLD_CHECK_GIVEN(set);
    cld_scope scope = {.context = x->context};
    cld_tensor *pair[] = {x, set};
    if (!make_comparable(&scope, pair, "isin") || set->count == 0)
        return cld_scope_end(
            result, &scope,
            CLD_MAKE(&scope, cld_tensor_create, x->context, CLD_BOOL, x->rank, x->shape, NULL));
    cld_tensor *sorted =
        CLD_MAKE(&scope, cld_tensor_sort, cld_flattened(&scope, pair[1]), 0, false);
    cld_tensor *places = places_in(&scope, sorted, pair[0], false);
    cld_tensor *nearest = CLD_MAKE(&scope, cld_tensor_gather, sorted, places);
    return cld_scope_end(result, &scope, cld_binary(&scope, CLD_OP_EQUAL, nearest, pair[0]));
}
