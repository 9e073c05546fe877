#include "evolve/candidates.h"

#include "runtime/error.h"
#include "tensor/scope.h"

cld_status cld_candidates_read(double *values, const cld_candidates *candidates) {
    CLD_CHECK_GIVEN(values);
    CLD_CHECK_GIVEN(candidates);
    const int64_t count = candidates->count;
    for (int64_t island = 0; island < candidates->islands; island++)
        CLD_TRY(cld_layout_read(values + island * count * candidates->layout->space->dimension,
                                candidates->layout, candidates->rows,
                                (island + 1) * candidates->population - count, count));
    return CLD_OK;
}

cld_status cld_copy_table(cld_tensor **result, cld_buffer *buffer, cld_dtype dtype, int64_t offset,
                          const int64_t lengths[3], const int64_t strides[3], int rank) {
    const int64_t elements = buffer->bytes / (int64_t)cld_dtype_size(dtype);
    const int64_t shape[] = {lengths[0] * lengths[1], lengths[2]};
    cld_scope scope = {.context = buffer->context};
    cld_tensor *live = CLD_MAKE(&scope, cld_tensor_from_buffer, buffer, dtype, 1, &elements);
    cld_tensor *table = CLD_MAKE(&scope, cld_tensor_view, live, 3, lengths, strides, offset);
    table = CLD_MAKE(&scope, cld_tensor_copy, table); /* A short view would go through the host. */
    cld_buffer *copy = NULL;
    if (table != NULL)
        cld_scope_note(&scope, cld_tensor_snapshot(&copy, table, dtype));
    cld_tensor *kept = CLD_MAKE(&scope, cld_tensor_from_buffer, copy, dtype, rank, shape);
    cld_buffer_release(copy);
    return cld_scope_end(result, &scope, kept);
}

cld_status cld_candidates_get_variable(cld_tensor **values, const cld_candidates *candidates,
                                       const char *name) {
    CLD_CLEAR_RESULT(values);
    CLD_CHECK_GIVEN(candidates);
    const cld_layout *layout = candidates->layout;
    const cld_variable *variable;
    CLD_TRY(cld_space_find(&variable, layout->space, name, 0));
    const cld_member *member = &layout->members[variable - layout->space->variables];
    const int64_t size = (int64_t)cld_dtype_size(member->dtype);
    const int64_t row = layout->row_bytes / size;
    const int64_t offset = (candidates->population - candidates->count) * row + member->byte / size;
    return cld_copy_table(values, candidates->rows, member->dtype, offset,
                          (const int64_t[]){candidates->islands, candidates->count, variable->size},
                          (const int64_t[]){candidates->population * row, row, 1},
                          variable->is_scalar ? 1 : 2);
}
