#include "tensor/check.h"

#include "runtime/error.h"
#include "runtime/source.h"
#include "runtime/util.h"
#include "tensor/recording.h"
#include "tensor/scope.h"

#include <inttypes.h>

cld_status cld_check_verify(const cld_check *check, uint64_t finding) {
    if (finding == 0)
        return CLD_OK;
    if (check->messages != NULL) {
        CLD_CHECK(finding <= (uint64_t)check->message_count, CLD_ERROR_FAULT,
                  "a check failed with the code %" PRId64, (int64_t)finding);
        const char *message = check->messages;
        while (--finding > 0)
            message += strlen(message) + 1;
        return CLD_FAIL(CLD_ERROR_FAULT, "%s", message);
    }
    CLD_CHECK(check->is_signed || finding <= INT64_MAX, CLD_ERROR_INDEX,
              "index %" PRIu64 " is out of range for axis %d", finding, check->axis);
    int64_t index = (int64_t)finding;
    return cld_index_resolve(&index, check->length, check->axis);
}

static cld_status verify_or_defer(cld_check *check, cld_tensor *finding) {
    cld_graph *graph;
    CLD_TRY(cld_graph_enter(&graph, finding->context));
    if (graph->capture != NULL)
        return cld_graph_leave(graph, cld_capture_defer(graph->capture, check, finding));
    cld_graph_leave(graph, CLD_OK);
    uint64_t bits;
    CLD_TRY(cld_tensor_read(&bits, sizeof bits, finding));
    return cld_check_verify(check, bits);
}

/* Ends the scope first, so that the planner sees no intermediate as held. */
static cld_status check_greatest(cld_check *check, cld_scope *scope, cld_tensor *findings) {
    cld_tensor *finding;
    CLD_TRY(cld_scope_end(&finding, scope,
                          CLD_MAKE(scope, cld_tensor_fold, CLD_REDUCE_MAX,
                                   cld_cast(scope, findings, CLD_UINT64), ~0U)));
    const cld_status status = verify_or_defer(check, finding);
    cld_tensor_release(finding);
    return status;
}

cld_status cld_tensor_check_indices(cld_tensor *indices, int64_t length, int axis) {
    CLD_CHECK_GIVEN(indices);
    if (indices->count == 0)
        return CLD_OK;
    CLD_CHECK(length > 0, CLD_ERROR_INDEX, "axis %d is empty, so every index is out of range",
              axis);
    cld_check check = {.length = length, .axis = axis, .is_signed = indices->dtype != CLD_UINT64};
    cld_scope scope = {.context = indices->context};
    cld_tensor *wide = cld_cast(&scope, indices, CLD_INT64);
    cld_tensor *outside = cld_binary(
        &scope, CLD_OP_LOGICAL_OR,
        cld_binary(&scope, CLD_OP_LESS, wide, cld_number(&scope, check.is_signed ? -length : 0)),
        cld_binary(&scope, CLD_OP_GREATER_EQUAL, wide, cld_number(&scope, length)));
    return check_greatest(&check, &scope, cld_where(&scope, outside, wide, cld_number(&scope, 0)));
}

cld_status cld_tensor_check(cld_tensor *codes, int count, const char *const *messages) {
    CLD_CHECK_GIVEN(codes);
    CLD_CHECK(!cld_dtype_is_float(codes->dtype), CLD_ERROR_TYPE, "codes are integers, not %s",
              cld_dtype_name(codes->dtype));
    for (int i = 0; i < count; i++)
        CLD_CHECK(messages != NULL && messages[i] != NULL, CLD_ERROR_ARGUMENT, "message %d is NULL",
                  i);
    if (codes->count == 0)
        return CLD_OK;
    cld_text text;
    CLD_TRY(cld_text_open(&text));
    for (int i = 0; i < count; i++)
        fwrite(messages[i], 1, strlen(messages[i]) + 1, text.out);
    CLD_TRY(cld_text_close(&text));
    cld_check check = {.messages = text.data, .message_count = (int)cld_max(count, 0)};
    cld_scope scope = {.context = codes->context};
    const cld_status status = check_greatest(&check, &scope, codes);
    free(check.messages);
    return status;
}
