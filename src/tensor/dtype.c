#include "tensor/dtype.h"

#include "runtime/context.h"
#include "runtime/error.h"
#include "runtime/util.h"

static const struct {
    const char *name;
    const char *device_name;
    size_t size;
} dtypes[] = {
    [CLD_BOOL] = {"bool", "uchar", 1},        [CLD_INT8] = {"int8", "char", 1},
    [CLD_INT16] = {"int16", "short", 2},      [CLD_INT32] = {"int32", "int", 4},
    [CLD_INT64] = {"int64", "long", 8},       [CLD_UINT8] = {"uint8", "uchar", 1},
    [CLD_UINT16] = {"uint16", "ushort", 2},   [CLD_UINT32] = {"uint32", "uint", 4},
    [CLD_UINT64] = {"uint64", "ulong", 8},    [CLD_FLOAT32] = {"float32", "float", 4},
    [CLD_FLOAT64] = {"float64", "double", 8},
};

size_t cld_dtype_size(cld_dtype dtype) {
    return (size_t)dtype < CLD_COUNT(dtypes) ? dtypes[dtype].size : 0;
}

const char *cld_dtype_name(cld_dtype dtype) {
    return (size_t)dtype < CLD_COUNT(dtypes) ? dtypes[dtype].name : NULL;
}

const char *cld_dtype_device_name(cld_dtype dtype) {
    return dtypes[dtype].device_name;
}

cld_status cld_dtype_resolve(cld_dtype *dtype, const cld_context *context) {
    if (*dtype == CLD_DEFAULT_FLOAT)
        *dtype = context->device.info.has_float64 ? CLD_FLOAT64 : CLD_FLOAT32;
    CLD_CHECK(cld_dtype_size(*dtype) > 0, CLD_ERROR_ARGUMENT, "%d is not a cld_dtype", (int)*dtype);
    return CLD_OK;
}

double cld_dtype_load(cld_dtype dtype, const void *array, int64_t index) {
    switch (dtype) {
    case CLD_FLOAT64:
        return ((const double *)array)[index];
    case CLD_FLOAT32:
        return ((const float *)array)[index];
    case CLD_INT64:
        return (double)((const int64_t *)array)[index];
    case CLD_INT32:
        return ((const int32_t *)array)[index];
    default:
        return ((const uint8_t *)array)[index];
    }
}

void cld_dtype_store(cld_dtype dtype, void *array, int64_t index, double value) {
    switch (dtype) {
    case CLD_FLOAT64:
        ((double *)array)[index] = value;
        break;
    case CLD_FLOAT32:
        ((float *)array)[index] = (float)value;
        break;
    case CLD_INT64:
        ((int64_t *)array)[index] = (int64_t)value;
        break;
    case CLD_INT32:
        ((int32_t *)array)[index] = (int32_t)value;
        break;
    default:
        ((uint8_t *)array)[index] = (uint8_t)value;
    }
}
