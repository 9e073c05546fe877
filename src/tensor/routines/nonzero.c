/* The indices of the elements that are not zero. */
#include "tensor/routines/scan.h"

#include <cladist/tensor/indexing.h>

static cld_status run(cld_context *context, cld_buffer *output, cld_buffer *const *inputs,
                      const int64_t *settings) {
    const cld_routine_program program = {context, "nonzero.cl", CLD_BOOL, CLD_INT64, false};
    return cld_scan(&program, &(cld_sequence){.output = output,
                                              .input = inputs[0],
                                              .count = settings[0],
                                              .length = settings[0]});
}

static cld_tensor *row_major_positions(cld_scope *scope, cld_tensor *x) {
    static const cld_routine routine = {run, false};
    cld_tensor *flags =
        cld_flattened(scope, cld_binary(scope, CLD_OP_NOT_EQUAL, x, cld_number(scope, 0)));
    /* They are stored, so that the very same flags are counted and listed. */
    if (flags == NULL || !cld_scope_note(scope, cld_tensor_evaluate(1, &flags)))
        return NULL;
    cld_tensor *total =
        CLD_MAKE(scope, cld_tensor_fold, CLD_REDUCE_SUM, cld_cast(scope, flags, CLD_INT64), 1);
    int64_t count = 0;
    if (total == NULL || !cld_scope_note(scope, cld_tensor_read(&count, sizeof count, total)))
        return NULL;
    return cld_routine_step(scope, &(cld_routine_call){.routine = &routine,
                                                       .dtype = CLD_INT64,
                                                       .shape = {1, {count}},
                                                       .input_count = 1,
                                                       .inputs = {flags},
                                                       .settings = {x->count}});
}

cld_status cld_tensor_nonzero(cld_tensor **indices, cld_tensor *x) {
    CLD_CHECK_GIVEN(indices);
    CLD_CHECK_GIVEN(x);
    CLD_CHECK(x->rank > 0, CLD_ERROR_ARGUMENT, "nonzero needs a tensor with at least one axis");
    for (int axis = 0; axis < x->rank; axis++)
        indices[axis] = NULL;
    CLD_TRY(cld_tensor_check_readable(x, "nonzero"));

    cld_scope scope = {.context = x->context};
    cld_tensor *made[CLD_MAX_RANK] = {row_major_positions(&scope, x)};
    for (int axis = x->rank - 1; axis > 0; axis--) {
        cld_tensor *length = cld_number(&scope, x->shape[axis]);
        made[axis] = cld_binary(&scope, CLD_OP_REMAINDER, made[0], length);
        made[0] = cld_binary(&scope, CLD_OP_FLOOR_DIVIDE, made[0], length);
    }
    for (int axis = 0; axis < x->rank && scope.status == CLD_OK; axis++)
        indices[axis] = cld_tensor_retain(made[axis]);
    return cld_scope_end(NULL, &scope, NULL);
}
