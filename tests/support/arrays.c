#include "support/arrays.h"

cld_tensor *unmade;

cld_tensor *array_of(cld_dtype dtype, int rank, const int64_t *shape, int64_t count,
                     const double *items) {
    void *typed = doubles(count);
    for (int64_t i = 0; i < count; i++)
        cld_dtype_store(dtype, typed, i, items == NULL ? (double)i : items[i]);
    cld_tensor *tensor = MADE(cld_tensor_create, context, dtype, rank, shape, typed);
    free(typed);
    assert_int_equal(cld_tensor_count(tensor), count);
    return tensor;
}

cld_tensor *counting(int rank, const int64_t *shape) {
    cld_shape checked;
    OK(cld_shape_make(&checked, rank, shape));
    return array_of(CLD_INT32, rank, shape, cld_shape_count(&checked), NULL);
}

void expect_array(cld_tensor *tensor, cld_dtype dtype, int rank, const int64_t *shape,
                  int64_t count, const double *items, const char *file, int line) {
    _assert_string_equal(cld_dtype_name(tensor->dtype), cld_dtype_name(dtype), file, line);
    _assert_string_equal(CLD_SHAPE(tensor->rank, tensor->shape), CLD_SHAPE(rank, shape), file,
                         line);
    expect_near((double)tensor->count, (double)count, 0, file, line);
    const double *got = elements(tensor);
    for (int64_t i = 0; i < count; i++)
        expect_near(got[i], items[i], 0, file, line);
}
