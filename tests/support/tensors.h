/* What the tests of fusion share. Tensors are made in one scope, which each test's end releases. */
#ifndef TESTS_SUPPORT_TENSORS_H
#define TESTS_SUPPORT_TENSORS_H

#include "support/support.h"
#include "tensor/scope.h"

#define LIST(...) ((const int64_t[]){__VA_ARGS__})

extern cld_scope scope;

/* Fails the test if anything in the scope has failed. */
void end_scope(void);
int end_tensor_test(void **state);

#define TENSOR_TEST(function) cmocka_unit_test_teardown(function, end_tensor_test)

cld_tensor *kept(cld_status status, cld_tensor **made, const char *file, int line);
#define MADE_AS(made, function, ...)                                                               \
    __extension__({                                                                                \
        cld_tensor *(made) = NULL;                                                                 \
        kept(function(&(made), __VA_ARGS__), &(made), __FILE__, __LINE__);                         \
    })
#define MADE_NUMBERED(number, ...) MADE_AS(CLD_MAKE_NAME(number), __VA_ARGS__)
#define MADE(...) MADE_NUMBERED(__COUNTER__, __VA_ARGS__)

#define REAL(value) MADE(cld_tensor_real, context, value)
#define WHOLE(value) MADE(cld_tensor_integer, context, value)
#define OP1(op, x) MADE(cld_tensor_unary, CLD_OP_##op, x)
#define OP2(op, x, y) MADE(cld_tensor_binary, CLD_OP_##op, x, y)

/* Ends the scope, but for `value`, which replaces `*variable`. */
void carry(cld_tensor **variable, cld_tensor *value);

/* Small whole numbers that follow no pattern, the same for a seed. */
double sample(int64_t seed, int64_t position);
cld_tensor *samples(cld_dtype dtype, int64_t seed, int rank, const int64_t *shape);

/* result[i][j] = x[i - down][j - right], periodically. */
cld_tensor *rolled(cld_tensor *x, int64_t down, int64_t right);

/* The elements as doubles, until the next call. */
const double *elements(cld_tensor *tensor);

#endif
