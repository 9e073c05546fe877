#include "tensor/ops.h"

#include "runtime/util.h"
#include "tensor/dtype.h"

enum {
    LIGHT = 1,
    MEDIUM = 4,
    HEAVY = 12
};

/* clang-format off */
#define ALL(code) code, code, code
#define NUMBERS(code) NULL, code, code
#define BITS(code) code, code, NULL
#define FLOATS(code) NULL, NULL, code
#define ROUNDS(code) "$0", "$0", code

#define BUILTIN(name) {#name, 1, CLD_RULE_REAL, HEAVY, FLOATS("CLD_IN_HALVES($T, " #name ", $0)")}
#define ELEMENTARY(name) {#name, 1, CLD_RULE_REAL, HEAVY, FLOATS(#name "($0)")}
#define PAIR(name) {#name, 2, CLD_RULE_REAL, HEAVY, FLOATS("CLD_PAIR_IN_HALVES($T, " #name ", $0, $1)")}
#define COMPARE(name, symbol) {name, 2, CLD_RULE_TEST, LIGHT, ALL("CLD_FLAG($0 " symbol " $1)")}

/* Functions that end in $S are in fuse/integers.cl and fuse/floats.cl. */
static const cld_op_row table[] = {
    [CLD_OP_ABS] = {"abs", 1, CLD_RULE_SAME, LIGHT, "$0", "$0 < ($T)0 ? -$0 : $0", "fabs($0)"},
    [CLD_OP_ACOS] = BUILTIN(acos),
    [CLD_OP_ACOSH] = BUILTIN(acosh),
    [CLD_OP_ASIN] = BUILTIN(asin),
    [CLD_OP_ASINH] = BUILTIN(asinh),
    [CLD_OP_ATAN] = BUILTIN(atan),
    [CLD_OP_ATANH] = BUILTIN(atanh),
    [CLD_OP_BITWISE_INVERT] = {"bitwise_invert", 1, CLD_RULE_SAME, LIGHT, "$0 ^ ($T)1", "~$0", NULL},
    [CLD_OP_CEIL] = {"ceil", 1, CLD_RULE_SAME, LIGHT, ROUNDS("ceil($0)")},
    [CLD_OP_COS] = ELEMENTARY(cos),
    [CLD_OP_COSH] = BUILTIN(cosh),
    [CLD_OP_EXP] = ELEMENTARY(exp),
    [CLD_OP_EXPM1] = ELEMENTARY(expm1),
    [CLD_OP_FLOOR] = {"floor", 1, CLD_RULE_SAME, LIGHT, ROUNDS("floor($0)")},
    [CLD_OP_ISFINITE] = {"isfinite", 1, CLD_RULE_TEST, LIGHT, "1", "1", "CLD_FLAG(fabs($0) < ($T)INFINITY)"},
    [CLD_OP_ISINF] = {"isinf", 1, CLD_RULE_TEST, LIGHT, "0", "0", "CLD_FLAG(fabs($0) == ($T)INFINITY)"},
    [CLD_OP_ISNAN] = {"isnan", 1, CLD_RULE_TEST, LIGHT, "0", "0", "CLD_FLAG($0 != $0)"},
    [CLD_OP_LOG] = ELEMENTARY(log),
    [CLD_OP_LOG10] = ELEMENTARY(log10),
    [CLD_OP_LOG1P] = ELEMENTARY(log1p),
    [CLD_OP_LOG2] = ELEMENTARY(log2),
    [CLD_OP_LOGICAL_NOT] = {"logical_not", 1, CLD_RULE_LOGIC, LIGHT, BITS("$0 ^ ($T)1")},
    [CLD_OP_NEGATIVE] = {"negative", 1, CLD_RULE_SAME, LIGHT, NUMBERS("-$0")},
    [CLD_OP_POSITIVE] = {"positive", 1, CLD_RULE_SAME, LIGHT, NUMBERS("$0")},
    [CLD_OP_RECIPROCAL] = {"reciprocal", 1, CLD_RULE_QUOTIENT, MEDIUM, FLOATS("($T)1 / $0")},
    [CLD_OP_ROUND] = {"round", 1, CLD_RULE_SAME, LIGHT, ROUNDS("rint($0)")},
    [CLD_OP_SIGN] = {"sign", 1, CLD_RULE_SAME, LIGHT,
        NUMBERS("$0 > ($T)0 ? ($T)1 : $0 < ($T)0 ? ($T)-1 : $0 == ($T)0 ? ($T)0 : $0")},
    [CLD_OP_SIGNBIT] = {"signbit", 1, CLD_RULE_TEST, LIGHT, "0", "CLD_FLAG($0 < ($T)0)",
        "CLD_FLAG(CLD_WIDE(as_$M)($0) < 0)"},
    [CLD_OP_SIN] = ELEMENTARY(sin),
    [CLD_OP_SINH] = BUILTIN(sinh),
    [CLD_OP_SQRT] = {"sqrt", 1, CLD_RULE_REAL, MEDIUM, FLOATS("sqrt($0)")},
    [CLD_OP_SQUARE] = {"square", 1, CLD_RULE_COUNT, LIGHT, NUMBERS("$0 * $0")},
    [CLD_OP_TAN] = ELEMENTARY(tan),
    [CLD_OP_TANH] = ELEMENTARY(tanh),
    [CLD_OP_TRUNC] = {"trunc", 1, CLD_RULE_SAME, LIGHT, ROUNDS("trunc($0)")},

    [CLD_OP_ADD] = {"add", 2, CLD_RULE_SAME, LIGHT, "$0 | $1", "$0 + $1", "$0 + $1"},
    [CLD_OP_ATAN2] = PAIR(atan2),
    [CLD_OP_BITWISE_AND] = {"bitwise_and", 2, CLD_RULE_SAME, LIGHT, BITS("$0 & $1")},
    [CLD_OP_BITWISE_LEFT_SHIFT] = {"bitwise_left_shift", 2, CLD_RULE_COUNT, LIGHT, BITS("cld_left_shift_$S($0, $1)")},
    [CLD_OP_BITWISE_OR] = {"bitwise_or", 2, CLD_RULE_SAME, LIGHT, BITS("$0 | $1")},
    [CLD_OP_BITWISE_RIGHT_SHIFT] = {"bitwise_right_shift", 2, CLD_RULE_COUNT, LIGHT, BITS("cld_right_shift_$S($0, $1)")},
    [CLD_OP_BITWISE_XOR] = {"bitwise_xor", 2, CLD_RULE_SAME, LIGHT, BITS("$0 ^ $1")},
    [CLD_OP_COPYSIGN] = {"copysign", 2, CLD_RULE_REAL, LIGHT, FLOATS("copysign($0, $1)")},
    [CLD_OP_DIVIDE] = {"divide", 2, CLD_RULE_QUOTIENT, MEDIUM, FLOATS("$0 / $1")},
    [CLD_OP_EQUAL] = COMPARE("equal", "=="),
    [CLD_OP_FLOOR_DIVIDE] = {"floor_divide", 2, CLD_RULE_COUNT, HEAVY, NUMBERS("cld_floor_divide_$S($0, $1)")},
    [CLD_OP_GREATER] = COMPARE("greater", ">"),
    [CLD_OP_GREATER_EQUAL] = COMPARE("greater_equal", ">="),
    [CLD_OP_HYPOT] = PAIR(hypot),
    [CLD_OP_LESS] = COMPARE("less", "<"),
    [CLD_OP_LESS_EQUAL] = COMPARE("less_equal", "<="),
    [CLD_OP_LOGADDEXP] = {"logaddexp", 2, CLD_RULE_REAL, 2 * HEAVY, FLOATS("cld_logaddexp_$S($0, $1)")},
    [CLD_OP_LOGICAL_AND] = {"logical_and", 2, CLD_RULE_LOGIC, LIGHT, BITS("$0 & $1")},
    [CLD_OP_LOGICAL_OR] = {"logical_or", 2, CLD_RULE_LOGIC, LIGHT, BITS("$0 | $1")},
    [CLD_OP_LOGICAL_XOR] = {"logical_xor", 2, CLD_RULE_LOGIC, LIGHT, BITS("$0 ^ $1")},
    [CLD_OP_MAXIMUM] = {"maximum", 2, CLD_RULE_SAME, LIGHT, ALL("CLD_MAX($0, $1)")},
    [CLD_OP_MINIMUM] = {"minimum", 2, CLD_RULE_SAME, LIGHT, ALL("CLD_MIN($0, $1)")},
    [CLD_OP_MULTIPLY] = {"multiply", 2, CLD_RULE_SAME, LIGHT, ALL("$0 * $1")},
    [CLD_OP_NEXTAFTER] = PAIR(nextafter),
    [CLD_OP_NOT_EQUAL] = COMPARE("not_equal", "!="),
    [CLD_OP_POW] = {"pow", 2, CLD_RULE_COUNT, 3 * HEAVY, NUMBERS("cld_pow_$S($0, $1)")},
    [CLD_OP_REMAINDER] = {"remainder", 2, CLD_RULE_COUNT, HEAVY, NUMBERS("cld_remainder_$S($0, $1)")},
    [CLD_OP_SUBTRACT] = {"subtract", 2, CLD_RULE_SAME, LIGHT, NUMBERS("$0 - $1")},

    [CLD_OP_CLIP] = {"clip", 3, CLD_RULE_SAME, LIGHT, ALL("CLD_MIN(CLD_MAX($0, $1), $2)")},
    [CLD_OP_WHERE] = {"where", 3, CLD_RULE_CHOICE, LIGHT, ALL("CLD_CHOOSE($M, $0, $1, $2)")},
};
/* clang-format on */

const cld_op_row *cld_op_find(cld_op op) {
    return (size_t)op < CLD_COUNT(table) ? &table[op] : NULL;
}

const char *cld_op_code(cld_op op, cld_dtype dtype) {
    const cld_op_row *row = &table[op];
    return dtype == CLD_BOOL           ? row->for_bool
           : cld_dtype_is_float(dtype) ? row->for_floats
                                       : row->for_integers;
}

const char *cld_op_name(cld_op op) {
    return cld_op_find(op) != NULL ? table[op].name : NULL;
}

int cld_op_arity(cld_op op) {
    return cld_op_find(op) != NULL ? table[op].arity : 0;
}
