#include "tensor/scope.h"

#include "runtime/error.h"
#include "runtime/util.h"

bool cld_scope_note(cld_scope *scope, cld_status status) {
    if (scope->status == CLD_OK && status != CLD_OK) {
        scope->status = status;
        scope->message = strdup(cld_last_error());
    }
    return scope->status == CLD_OK;
}

cld_tensor *cld_scope_keep(cld_scope *scope, cld_status status, cld_tensor *const *made) {
    if (status != CLD_OK) {
        cld_scope_note(scope, status);
        return NULL;
    }
    if (!cld_make_room(&scope->made, &scope->capacity, scope->count, sizeof(cld_tensor *)))
        cld_scope_note(scope, CLD_OUT_OF_MEMORY());
    if (scope->status != CLD_OK) {
        cld_tensor_release(*made);
        return NULL;
    }
    return scope->made[scope->count++] = *made;
}

cld_status cld_scope_end(cld_tensor **result, cld_scope *scope, cld_tensor *kept) {
    const cld_status status = scope->status;
    if (result != NULL)
        *result = status == CLD_OK ? cld_tensor_retain(kept) : NULL;
    for (int64_t i = 0; i < scope->count; i++)
        cld_tensor_release(scope->made[i]);
    if (scope->message != NULL)
        cld_set_error("%s", scope->message);
    free(scope->made);
    free(scope->message);
    *scope = (cld_scope){.context = scope->context};
    return status;
}

cld_tensor *cld_number(cld_scope *scope, int64_t value) {
    return CLD_MAKE(scope, cld_tensor_integer, scope->context, value);
}

cld_tensor *cld_real_number(cld_scope *scope, double value) {
    return CLD_MAKE(scope, cld_tensor_real, scope->context, value);
}

cld_tensor *cld_unary(cld_scope *scope, cld_op op, cld_tensor *x) {
    return CLD_MAKE(scope, cld_tensor_unary, op, x);
}

cld_tensor *cld_binary(cld_scope *scope, cld_op op, cld_tensor *x, cld_tensor *y) {
    return CLD_MAKE(scope, cld_tensor_binary, op, x, y);
}

cld_tensor *cld_where(cld_scope *scope, cld_tensor *condition, cld_tensor *x, cld_tensor *y) {
    return CLD_MAKE(scope, cld_tensor_ternary, CLD_OP_WHERE, condition, x, y);
}

cld_tensor *cld_cast(cld_scope *scope, cld_tensor *x, cld_dtype dtype) {
    return CLD_MAKE(scope, cld_tensor_cast, x, dtype);
}
