/* Composing operations without a handle and a check for each intermediate:
 *
 *     cld_scope scope = {.context = x->context};
 *     cld_tensor *half = CLD_MAKE(&scope, cld_tensor_binary, CLD_OP_DIVIDE, x, cld_number(&scope,
 * 2)); return cld_scope_end(result, &scope, half);
 *
 * After a failure every later step does nothing and gives NULL. */
#ifndef CLD_TENSOR_SCOPE_H
#define CLD_TENSOR_SCOPE_H

#include "tensor/tensor.h"

#include <cladist/tensor/elementwise.h>

typedef struct cld_scope {
    cld_context *context;
    cld_status status;
    char *message; /* of the first failure */
    cld_tensor **made;
    int64_t count, capacity;
} cld_scope;

/* Notes the status of a call. True while nothing has failed. */
bool cld_scope_note(cld_scope *scope, cld_status status);

/* Notes the status of the call that made `*made`, and takes that over. */
cld_tensor *cld_scope_keep(cld_scope *scope, cld_status status, cld_tensor *const *made);

/* Releases all that was made, but for `kept`, which goes to `result` unless that is NULL. Returns
 * the first failure, with its message. */
cld_status cld_scope_end(cld_tensor **result, cld_scope *scope, cld_tensor *kept);

#define CLD_MAKE_AS(made, scope, function, ...)                                                    \
    __extension__({                                                                                \
        cld_tensor *(made) = NULL;                                                                 \
        (scope)->status != CLD_OK                                                                  \
            ? NULL                                                                                 \
            : cld_scope_keep(scope, function(&(made), __VA_ARGS__), &(made));                      \
    })
#define CLD_MAKE_NAME(number) made_##number
#define CLD_MAKE_NUMBERED(number, ...) CLD_MAKE_AS(CLD_MAKE_NAME(number), __VA_ARGS__)

/* CLD_MAKE(scope, function, arguments...) calls a function that makes a tensor. A nested step may
 * fail and pass it NULL, so it must check its tensors, as every public call does. */
#define CLD_MAKE(...) CLD_MAKE_NUMBERED(__COUNTER__, __VA_ARGS__)

/* The commonest steps. */
cld_tensor *cld_number(cld_scope *scope, int64_t value);
cld_tensor *cld_real_number(cld_scope *scope, double value);
cld_tensor *cld_unary(cld_scope *scope, cld_op op, cld_tensor *x);
cld_tensor *cld_binary(cld_scope *scope, cld_op op, cld_tensor *x, cld_tensor *y);
cld_tensor *cld_where(cld_scope *scope, cld_tensor *condition, cld_tensor *x, cld_tensor *y);
cld_tensor *cld_cast(cld_scope *scope, cld_tensor *x, cld_dtype dtype);

#endif
