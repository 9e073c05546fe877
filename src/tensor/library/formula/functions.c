#include "tensor/library/formula/functions.h"

#include "runtime/error.h"
#include "runtime/util.h"

static int axis_of(const cld_formula_argument *argument) {
    return (int)cld_clamp(argument->integer, INT32_MIN, INT32_MAX);
}

static cld_status apply_op(cld_tensor **result, int variant, const cld_formula_argument *a) {
    const cld_op op = (cld_op)variant;
    switch (cld_op_arity(op)) {
    case 1:
        return cld_tensor_unary(result, op, a[0].tensor);
    case 2:
        return cld_tensor_binary(result, op, a[0].tensor, a[1].tensor);
    default:
        return cld_tensor_ternary(result, op, a[0].tensor, a[1].tensor, a[2].tensor);
    }
}

static cld_status apply_cast(cld_tensor **result, int dtype, const cld_formula_argument *a) {
    return cld_tensor_cast(result, a[0].tensor, (cld_dtype)dtype);
}

static bool holds_word(const cld_token *string, const char *word) {
    const cld_token inside = {.text = string->text + 1, .length = string->length - 2};
    return cld_token_is(&inside, word);
}

static cld_status apply_shift(cld_tensor **result, int variant, const cld_formula_argument *a) {
    cld_border border = (cld_border)variant;
    const cld_token *name = &a[3].string;
    if (name->kind == CLD_TOKEN_STRING) {
        CLD_CHECK(holds_word(name, "edge") || holds_word(name, "periodic"), CLD_ERROR_ARGUMENT,
                  "a border is 'edge', 'periodic' or a value, not %.*s", name->length, name->text);
        border = holds_word(name, "edge") ? CLD_BORDER_EDGE : CLD_BORDER_PERIODIC;
    }
    int axis = axis_of(&a[2]);
    CLD_TRY(cld_axis_resolve(&axis, a[0].tensor->rank));
    int64_t amounts[CLD_MAX_RANK] = {0};
    amounts[axis] = a[1].integer;
    return cld_tensor_shift(result, a[0].tensor, amounts, border, a[3].tensor);
}

static cld_status apply_reduction(cld_tensor **result, int variant, const cld_formula_argument *a) {
    const int axis = axis_of(&a[1]);
    return cld_tensor_reduce(result, (cld_reduction)variant, a[0].tensor, 1,
                             a[1].is_given ? &axis : NULL, false);
}

static cld_status apply_draw(cld_tensor **result, int is_normal, const cld_formula_argument *a) {
    const cld_tensor *like = a[1].tensor;
    return (is_normal ? cld_tensor_normal : cld_tensor_uniform)(result, a[0].generator, like->dtype,
                                                                like->rank, like->shape);
}

static const cld_formula_function functions[] = {
    {"roll", apply_shift, CLD_BORDER_PERIODIC, 3, {"x", "amount", "axis"}},
    {"shift", apply_shift, CLD_BORDER_CONSTANT, 3, {"x", "amount", "axis", "border"}},
    {"uniform", apply_draw, false, 2, {"rng", "like"}},
    {"normal", apply_draw, true, 2, {"rng", "like"}},
    {"sum", apply_reduction, CLD_REDUCE_SUM, 1, {"x", "axis"}},
    {"prod", apply_reduction, CLD_REDUCE_PROD, 1, {"x", "axis"}},
    {"min", apply_reduction, CLD_REDUCE_MIN, 1, {"x", "axis"}},
    {"max", apply_reduction, CLD_REDUCE_MAX, 1, {"x", "axis"}},
    {"mean", apply_reduction, CLD_REDUCE_MEAN, 1, {"x", "axis"}},
    {"argmin", apply_reduction, CLD_REDUCE_ARGMIN, 1, {"x", "axis"}},
    {"argmax", apply_reduction, CLD_REDUCE_ARGMAX, 1, {"x", "axis"}},
    {"all", apply_reduction, CLD_REDUCE_ALL, 1, {"x", "axis"}},
    {"any", apply_reduction, CLD_REDUCE_ANY, 1, {"x", "axis"}},
    {"count_nonzero", apply_reduction, CLD_REDUCE_COUNT_NONZERO, 1, {"x", "axis"}},
};

cld_status cld_formula_find(cld_formula_function *function, const cld_token *name) {
    for (size_t i = 0; i < CLD_COUNT(functions); i++) {
        if (cld_token_is(name, functions[i].name)) {
            *function = functions[i];
            return CLD_OK;
        }
    }
    for (cld_op op = 0; cld_op_name(op) != NULL; op++) {
        if (cld_token_is(name, cld_op_name(op))) {
            *function = (cld_formula_function){
                cld_op_name(op), apply_op, (int)op, cld_op_arity(op), {"x", "y", "z"}};
            function->parameters[function->required] = NULL;
            return CLD_OK;
        }
    }
    for (cld_dtype dtype = CLD_BOOL; cld_dtype_name(dtype) != NULL; dtype++) {
        if (cld_token_is(name, cld_dtype_name(dtype))) {
            *function =
                (cld_formula_function){cld_dtype_name(dtype), apply_cast, (int)dtype, 1, {"x"}};
            return CLD_OK;
        }
    }
    return CLD_FAIL(CLD_ERROR_ARGUMENT, "there is no function '%.*s'", name->length, name->text);
}
