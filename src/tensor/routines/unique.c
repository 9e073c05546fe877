/* The distinct values of a tensor: each starts a run in its sorted elements. */
#include "tensor/routines/program.h"
#include "tensor/routines/scatter.h"

#include <cladist/tensor/creation.h>
#include <cladist/tensor/indexing.h>
#include <cladist/tensor/sorting.h>

enum {
    VALUES,
    POSITIONS,
    INVERSE,
    COUNTS,
    RESULTS
};

/* vector[i + step], and `outside` past its ends. */
static cld_tensor *neighbours(cld_scope *scope, cld_tensor *vector, int64_t step,
                              cld_tensor *outside) {
    return CLD_MAKE(scope, cld_tensor_window, vector, &step, vector->shape, CLD_BORDER_CONSTANT,
                    outside);
}

static cld_tensor *starts_a_run(cld_scope *scope, cld_tensor *sorted) {
    cld_tensor *places = CLD_MAKE(scope, cld_tensor_iota, scope->context, 1, sorted->shape);
    cld_tensor *is_first = cld_binary(scope, CLD_OP_EQUAL, places, cld_number(scope, 0));
    cld_tensor *differs =
        cld_binary(scope, CLD_OP_NOT_EQUAL, sorted, neighbours(scope, sorted, -1, NULL));
    return cld_binary(scope, CLD_OP_LOGICAL_OR, is_first, differs);
}

static cld_tensor *run_of_each(cld_scope *scope, cld_tensor *x, cld_tensor *order,
                               cld_tensor *is_start) {
    cld_tensor *started = CLD_MAKE(scope, cld_tensor_cumulate, CLD_REDUCE_SUM, is_start, 0, false);
    cld_tensor *runs = CLD_MAKE(scope, cld_tensor_unpermute, started, order);
    return cld_reshaped(scope, cld_binary(scope, CLD_OP_SUBTRACT, runs, cld_number(scope, 1)),
                        x->rank, x->shape);
}

cld_status cld_tensor_unique(cld_tensor **values, cld_tensor **positions, cld_tensor **inverse,
                             cld_tensor **counts, cld_tensor *x) {
    cld_tensor **const results[RESULTS] = {values, positions, inverse, counts};
    for (int i = 0; i < RESULTS; i++)
        if (results[i] != NULL)
            *results[i] = NULL;
    CLD_CHECK_GIVEN(values);
    CLD_CHECK_GIVEN(x);
    CLD_TRY(cld_tensor_check_readable(x, "unique"));

    cld_scope scope = {.context = x->context};
    cld_tensor *flat = CLD_MAKE(&scope, cld_tensor_copy, cld_flattened(&scope, x));
    cld_tensor *order = NULL;
    cld_tensor *sorted;
    if (positions != NULL || inverse != NULL) {
        order = CLD_MAKE(&scope, cld_tensor_argsort, flat, 0, false);
        sorted = CLD_MAKE(&scope, cld_tensor_gather, flat, order);
    } else {
        sorted = CLD_MAKE(&scope, cld_tensor_sort, flat, 0, false);
    }
    cld_tensor *is_start = starts_a_run(&scope, sorted);
    cld_tensor *starts = CLD_MAKE(&scope, cld_tensor_nonzero, is_start);

    cld_tensor *made[RESULTS] = {CLD_MAKE(&scope, cld_tensor_gather, sorted, starts)};
    if (positions != NULL)
        made[POSITIONS] = CLD_MAKE(&scope, cld_tensor_gather, order, starts);
    if (inverse != NULL)
        made[INVERSE] = run_of_each(&scope, x, order, is_start);
    if (counts != NULL) {
        cld_tensor *ends = neighbours(&scope, starts, 1, cld_number(&scope, x->count));
        made[COUNTS] = cld_binary(&scope, CLD_OP_SUBTRACT, ends, starts);
    }
    for (int i = 0; i < RESULTS && scope.status == CLD_OK; i++)
        if (results[i] != NULL)
            *results[i] = cld_tensor_retain(made[i]);
    return cld_scope_end(NULL, &scope, NULL);
}
