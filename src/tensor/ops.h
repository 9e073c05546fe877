/* The table of elementwise operations, which drives type rules, code generation and tests. */
#ifndef CLD_TENSOR_OPS_H
#define CLD_TENSOR_OPS_H

#include <cladist/tensor/elementwise.h>

/* The type in which an operation computes, given the one in which its operands meet. That is the
 * result's type too, unless said otherwise. */
typedef enum cld_type_rule {
    CLD_RULE_SAME,
    CLD_RULE_COUNT,    /* bool becomes int8 */
    CLD_RULE_REAL,     /* the least floating-point type that holds it */
    CLD_RULE_QUOTIENT, /* integers become the default floating-point type */
    CLD_RULE_TEST,     /* the same, and the result is bool */
    CLD_RULE_LOGIC,    /* bool */
    CLD_RULE_CHOICE    /* the same, but the first operand is a bool apart */
} cld_type_rule;

enum {
    CLD_DRAW_WEIGHT = 40 /* the cost of a random draw, and a guess at that of a user's function */
};

/* Code is an OpenCL C expression on vectors, in which $0, $1 and $2 are the operands, $T is their
 * type, $S the type of one lane, and $M the signed integer of that size. NULL refuses the type. */
typedef struct cld_op_row {
    const char *name;
    int arity;
    cld_type_rule rule;
    int weight; /* its cost, where an addition's is 1 */
    const char *for_bool, *for_integers, *for_floats;
} cld_op_row;

/* NULL for what is no operation. */
const cld_op_row *cld_op_find(cld_op op);

const char *cld_op_code(cld_op op, cld_dtype dtype);

#endif
