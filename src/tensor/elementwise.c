/* Elementwise operations and casts: their types and shapes. */
#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/ops.h"
#include "tensor/scope.h"
#include "tensor/storage.h"

enum {
    MAX_ARITY = 3
};

static cld_dtype default_float(const cld_context *context) {
    return context->device.info.has_float64 ? CLD_FLOAT64 : CLD_FLOAT32;
}

cld_status cld_tensor_check_together(int64_t count, cld_tensor *const *tensors, const char *what) {
    CLD_CHECK(count >= 0, CLD_ERROR_ARGUMENT, "%s: the count of tensors is negative", what);
    for (int64_t i = 0; i < count; i++) {
        CLD_CHECK(tensors != NULL && tensors[i] != NULL, CLD_ERROR_ARGUMENT, "%s: a tensor is NULL",
                  what);
        CLD_CHECK(tensors[i]->context == tensors[0]->context, CLD_ERROR_ARGUMENT,
                  "%s: the tensors belong to different contexts, on %s and on %s: copy one over",
                  what, tensors[0]->context->device.info.name,
                  tensors[i]->context->device.info.name);
    }
    return CLD_OK;
}

cld_status cld_tensor_common_type(cld_dtype *dtype, int64_t count, cld_tensor *const *tensors,
                                  const char *what) {
    CLD_CHECK(count > 0, CLD_ERROR_ARGUMENT, "%s needs at least one tensor", what);
    CLD_TRY(cld_tensor_check_together(count, tensors, what));
    cld_dtype numbers = CLD_BOOL;
    bool given_float64 = false;
    *dtype = CLD_BOOL;
    for (int64_t i = 0; i < count; i++) {
        cld_dtype *joined = tensors[i]->is_number ? &numbers : dtype;
        CLD_TRY(cld_dtype_promote(joined, *joined, tensors[i]->dtype));
        given_float64 |= !tensors[i]->is_number && tensors[i]->dtype == CLD_FLOAT64;
    }
    if (cld_dtype_is_float(numbers) && !cld_dtype_is_float(*dtype))
        *dtype = CLD_FLOAT64;
    else if (*dtype == CLD_BOOL)
        *dtype = numbers;
    if (*dtype == CLD_FLOAT64 && !given_float64)
        *dtype = default_float(tensors[0]->context);
    return CLD_OK;
}

static cld_dtype working_type(cld_type_rule rule, cld_dtype common, const cld_context *context) {
    if (rule == CLD_RULE_LOGIC)
        return CLD_BOOL;
    if (rule == CLD_RULE_COUNT && common == CLD_BOOL)
        return CLD_INT8;
    if ((rule == CLD_RULE_REAL || rule == CLD_RULE_QUOTIENT) && !cld_dtype_is_float(common))
        return rule == CLD_RULE_REAL && cld_dtype_size(common) <= 2 ? CLD_FLOAT32
                                                                    : default_float(context);
    return common;
}

static cld_status make(cld_tensor **result, cld_op op, int count, cld_tensor *const *operands,
                       cld_dtype working) {
    const cld_op_row *row = cld_op_find(op);
    CLD_CHECK(cld_op_code(op, working) != NULL, CLD_ERROR_TYPE, "%s does not take %s", row->name,
              cld_dtype_name(working));
    cld_shape shape = cld_shape_of(operands[0]);
    bool numbers = operands[0]->is_number;
    for (int i = 1; i < count; i++) {
        const cld_shape other = cld_shape_of(operands[i]);
        if (other.rank > 0 && !cld_shape_equal(&shape, &other))
            CLD_TRY(cld_shape_broadcast(&shape, &other, row->name));
        numbers &= operands[i]->is_number;
    }
    const cld_dtype dtype = row->rule == CLD_RULE_TEST ? CLD_BOOL : working;

    cld_graph *graph;
    cld_node *node;
    CLD_TRY(cld_graph_enter(&graph, operands[0]->context));
    cld_status status = cld_node_create(&node, CLD_NODE_OP, dtype, &shape, count);
    for (int i = 0; status == CLD_OK && i < count; i++) {
        const bool is_condition = row->rule == CLD_RULE_CHOICE && i == 0;
        node->op = op;
        status = cld_tensor_operand(&node->inputs[i], graph, operands[i], &shape,
                                    is_condition ? CLD_BOOL : working);
    }
    CLD_TRY(cld_tensor_conclude(result, graph, node, status));
    if (numbers && dtype != CLD_BOOL)
        cld_tensor_make_number(*result);
    return CLD_OK;
}

/* Compares integers that no one type holds: each is split into its sign and its 64 bits. */
static cld_status compare_signs(cld_tensor **result, cld_op op, cld_tensor *const *operands) {
    cld_scope scope = {.context = operands[0]->context};
    cld_tensor *signs[2];
    cld_tensor *bits[2];
    for (int i = 0; i < 2; i++) {
        cld_tensor *x = CLD_MAKE(&scope, cld_tensor_copy, operands[i]);
        signs[i] = cld_unary(&scope, CLD_OP_SIGNBIT, x);
        bits[i] = cld_cast(&scope, x, CLD_UINT64);
    }
    cld_tensor *by_sign = NULL;
    cld_tensor *by_bits = NULL;
    if (scope.status == CLD_OK) {
        by_sign = CLD_MAKE(&scope, make, op, 2, (cld_tensor *[]){signs[1], signs[0]}, CLD_BOOL);
        by_bits = CLD_MAKE(&scope, make, op, 2, bits, CLD_UINT64);
    }
    cld_tensor *differ = cld_binary(&scope, CLD_OP_LOGICAL_XOR, signs[0], signs[1]);
    return cld_scope_end(result, &scope, cld_where(&scope, differ, by_sign, by_bits));
}

static bool is_open_number(const cld_tensor *tensor) {
    return tensor->is_number && !tensor->is_literal;
}

static cld_status compare(cld_tensor **result, cld_op op, cld_tensor *const *operands,
                          cld_dtype working) {
    const bool integers =
        cld_dtype_is_integer(operands[0]->dtype) && cld_dtype_is_integer(operands[1]->dtype);
    /* A number that is yet to be computed, or to be given to a replay, may fit no narrower type. */
    const bool widens = integers && (is_open_number(operands[0]) || is_open_number(operands[1]));
    if ((integers && cld_dtype_is_float(working)) || (widens && working == CLD_UINT64))
        return compare_signs(result, op, operands);
    const cld_status status = make(result, op, 2, operands, widens ? CLD_INT64 : working);
    return status == CLD_ERROR_OVERFLOW ? compare_signs(result, op, operands) : status;
}

static cld_status apply(cld_tensor **result, cld_op op, int count, cld_tensor *const *operands) {
    CLD_CLEAR_RESULT(result);
    const cld_op_row *row = cld_op_find(op);
    CLD_CHECK(row != NULL, CLD_ERROR_ARGUMENT, "%d is not a cld_op", (int)op);
    CLD_CHECK(row->arity == count, CLD_ERROR_ARGUMENT, "%s takes %d operands, not %d", row->name,
              row->arity, count);
    const int apart = row->rule == CLD_RULE_CHOICE;
    cld_dtype common;
    if (apart)
        CLD_TRY(cld_tensor_check_together(count, operands, row->name));
    CLD_TRY(cld_tensor_common_type(&common, count - apart, operands + apart, row->name));
    const cld_dtype working = working_type(row->rule, common, operands[0]->context);
    if (row->rule == CLD_RULE_TEST && count == 2)
        return compare(result, op, operands, working);
    return make(result, op, count, operands, working);
}

cld_status cld_tensor_unary(cld_tensor **result, cld_op op, cld_tensor *x) {
    return apply(result, op, 1, &x);
}

cld_status cld_tensor_binary(cld_tensor **result, cld_op op, cld_tensor *x, cld_tensor *y) {
    return apply(result, op, 2, (cld_tensor *[]){x, y});
}

cld_status cld_tensor_ternary(cld_tensor **result, cld_op op, cld_tensor *x, cld_tensor *y,
                              cld_tensor *z) {
    return apply(result, op, MAX_ARITY, (cld_tensor *[]){x, y, z});
}

cld_status cld_tensor_cast(cld_tensor **result, cld_tensor *tensor, cld_dtype dtype) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(tensor);
    CLD_TRY(cld_dtype_resolve(&dtype, tensor->context));
    const cld_shape shape = cld_shape_of(tensor);
    cld_graph *graph;
    cld_node *node;
    CLD_TRY(cld_graph_enter(&graph, tensor->context));
    cld_status status = cld_tensor_operand(&node, graph, tensor, NULL, dtype);
    if (status == CLD_OK)
        status = cld_tensor_publish(result, graph, node, &shape);
    return cld_graph_leave(graph, status);
}

cld_status cld_tensor_copy(cld_tensor **copy, cld_tensor *tensor) {
    CLD_CLEAR_RESULT(copy);
    CLD_CHECK_GIVEN(tensor);
    return cld_tensor_cast(copy, tensor, tensor->dtype);
}
