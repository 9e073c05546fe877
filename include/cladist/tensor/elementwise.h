/* Operations on each element. Operands broadcast, and their types meet, as in NumPy 2.
 *
 * Integers wrap. An integer divided by zero, and its remainder, are 0; an integer to a negative
 * power is the real power truncated, or 0 for a base of 0. */
#ifndef CLADIST_TENSOR_ELEMENTWISE_H
#define CLADIST_TENSOR_ELEMENTWISE_H

#include <cladist/tensor.h>

/* Named as in the Python array API standard. */
typedef enum cld_op {
    /* One operand */
    CLD_OP_ABS = 0,
    CLD_OP_ACOS = 1,
    CLD_OP_ACOSH = 2,
    CLD_OP_ASIN = 3,
    CLD_OP_ASINH = 4,
    CLD_OP_ATAN = 5,
    CLD_OP_ATANH = 6,
    CLD_OP_BITWISE_INVERT = 7,
    CLD_OP_CEIL = 8,
    CLD_OP_COS = 9,
    CLD_OP_COSH = 10,
    CLD_OP_EXP = 11,
    CLD_OP_EXPM1 = 12,
    CLD_OP_FLOOR = 13,
    CLD_OP_ISFINITE = 14,
    CLD_OP_ISINF = 15,
    CLD_OP_ISNAN = 16,
    CLD_OP_LOG = 17,
    CLD_OP_LOG10 = 18,
    CLD_OP_LOG1P = 19,
    CLD_OP_LOG2 = 20,
    CLD_OP_LOGICAL_NOT = 21,
    CLD_OP_NEGATIVE = 22,
    CLD_OP_POSITIVE = 23,
    CLD_OP_RECIPROCAL = 24,
    CLD_OP_ROUND = 25,
    CLD_OP_SIGN = 26,
    CLD_OP_SIGNBIT = 27,
    CLD_OP_SIN = 28,
    CLD_OP_SINH = 29,
    CLD_OP_SQRT = 30,
    CLD_OP_SQUARE = 31,
    CLD_OP_TAN = 32,
    CLD_OP_TANH = 33,
    CLD_OP_TRUNC = 34,
    /* Two */
    CLD_OP_ADD = 35,
    CLD_OP_ATAN2 = 36,
    CLD_OP_BITWISE_AND = 37,
    CLD_OP_BITWISE_LEFT_SHIFT = 38,
    CLD_OP_BITWISE_OR = 39,
    CLD_OP_BITWISE_RIGHT_SHIFT = 40,
    CLD_OP_BITWISE_XOR = 41,
    CLD_OP_COPYSIGN = 42,
    CLD_OP_DIVIDE = 43,
    CLD_OP_EQUAL = 44,
    CLD_OP_FLOOR_DIVIDE = 45,
    CLD_OP_GREATER = 46,
    CLD_OP_GREATER_EQUAL = 47,
    CLD_OP_HYPOT = 48,
    CLD_OP_LESS = 49,
    CLD_OP_LESS_EQUAL = 50,
    CLD_OP_LOGADDEXP = 51,
    CLD_OP_LOGICAL_AND = 52,
    CLD_OP_LOGICAL_OR = 53,
    CLD_OP_LOGICAL_XOR = 54,
    CLD_OP_MAXIMUM = 55,
    CLD_OP_MINIMUM = 56,
    CLD_OP_MULTIPLY = 57,
    CLD_OP_NEXTAFTER = 58,
    CLD_OP_NOT_EQUAL = 59,
    CLD_OP_POW = 60,
    CLD_OP_REMAINDER = 61,
    CLD_OP_SUBTRACT = 62,
    /* Three: clip(x, low, high) and where(condition, x, y) */
    CLD_OP_CLIP = 63,
    CLD_OP_WHERE = 64
} cld_op;

/* The name in lower case, such as "floor_divide", and the number of operands; NULL and 0 past the
 * last operation. */
CLD_API const char *cld_op_name(cld_op op);
CLD_API int cld_op_arity(cld_op op);

/* Apply an operation of one, two or three operands. Shapes that do not broadcast are
 * CLD_ERROR_ARGUMENT, and types that the operation does not take are CLD_ERROR_TYPE. */
CLD_API cld_status cld_tensor_unary(cld_tensor **result, cld_op op, cld_tensor *x);
CLD_API cld_status cld_tensor_binary(cld_tensor **result, cld_op op, cld_tensor *x, cld_tensor *y);
CLD_API cld_status cld_tensor_ternary(cld_tensor **result, cld_op op, cld_tensor *x, cld_tensor *y,
                                      cld_tensor *z);

/* `x = x op y`, written to the storage of x. The result must keep the shape of x, and a kind of
 * type (bool, unsigned, signed, floating) that x can hold. */
CLD_API cld_status cld_tensor_update(cld_tensor *x, cld_op op, cld_tensor *y);

#endif
