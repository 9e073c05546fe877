#include "support/tensors.h"

cld_scope scope;
static double *latest;

void end_scope(void) {
    OK(cld_scope_end(NULL, &scope, NULL));
}

int end_tensor_test(void **state) {
    end_scope();
    free(latest);
    latest = NULL;
    return check_released(state);
}

cld_tensor *kept(cld_status status, cld_tensor **made, const char *file, int line) {
    expect_status(status, CLD_OK, "", file, line);
    scope.context = context;
    return cld_scope_keep(&scope, status, made);
}

void carry(cld_tensor **variable, cld_tensor *value) {
    cld_tensor_release(*variable);
    OK(cld_scope_end(variable, &scope, value));
}

double sample(int64_t seed, int64_t position) {
    return (double)(cld_hash(cld_hash(1, (uint64_t)seed), (uint64_t)position) % 17);
}

cld_tensor *samples(cld_dtype dtype, int64_t seed, int rank, const int64_t *shape) {
    cld_shape checked;
    OK(cld_shape_make(&checked, rank, shape));
    const int64_t count = cld_shape_count(&checked);
    const size_t size = cld_dtype_size(dtype);
    char *values = (char *)doubles(count);
    for (int64_t i = 0; i < count; i++) {
        const cld_element value =
            cld_element_convert((cld_element){.float64 = sample(seed, i)}, CLD_FLOAT64, dtype);
        memcpy(values + (size_t)i * size, &value, size);
    }
    cld_tensor *tensor = MADE(cld_tensor_create, context, dtype, rank, shape, values);
    free(values);
    return tensor;
}

cld_tensor *rolled(cld_tensor *x, int64_t down, int64_t right) {
    return MADE(cld_tensor_window, x, LIST(-down, -right), x->shape, CLD_BORDER_PERIODIC, NULL);
}

const double *elements(cld_tensor *tensor) {
    const size_t size = cld_dtype_size(tensor->dtype);
    char *values = (char *)doubles(tensor->count);
    free(latest);
    latest = doubles(tensor->count);
    OK(cld_tensor_read(values, (size_t)tensor->count * size, tensor));
    for (int64_t i = 0; i < tensor->count; i++) {
        cld_element value = {0};
        memcpy(&value, values + (size_t)i * size, size);
        latest[i] = cld_element_convert(value, tensor->dtype, CLD_FLOAT64).float64;
    }
    free(values);
    return latest;
}
