#include "tensor/dtype.h"

#include "runtime/context.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>
#include <math.h>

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

/* `signed_type` and `unsigned_type` are integer types. */
static cld_dtype promote_signs(cld_dtype signed_type, cld_dtype unsigned_type) {
    if (cld_dtype_size(signed_type) > cld_dtype_size(unsigned_type))
        return signed_type;
    return unsigned_type == CLD_UINT64 ? CLD_FLOAT64 : CLD_INT16 + (unsigned_type - CLD_UINT8);
}

cld_status cld_dtype_promote(cld_dtype *result, cld_dtype a, cld_dtype b) {
    CLD_CHECK_GIVEN(result);
    CLD_CHECK(cld_dtype_size(a) > 0 && cld_dtype_size(b) > 0, CLD_ERROR_ARGUMENT,
              "%d and %d are not both types of elements", (int)a, (int)b);
    const cld_dtype low = a < b ? a : b;
    const cld_dtype high = a < b ? b : a;
    if (cld_dtype_is_signed(low) && cld_dtype_is_unsigned(high))
        *result = promote_signs(low, high);
    else if (high == CLD_FLOAT32 && cld_dtype_is_integer(low) && cld_dtype_size(low) > 2)
        *result = CLD_FLOAT64;
    else
        *result = high;
    return CLD_OK;
}

uint64_t cld_dtype_greatest(cld_dtype integer) {
    const uint64_t top_bit = UINT64_C(1) << ((8 * cld_dtype_size(integer) - 1) % 64);
    return cld_dtype_is_signed(integer) ? top_bit - 1 : top_bit - 1 + top_bit;
}

static int64_t least(cld_dtype integer) {
    return cld_dtype_is_signed(integer) ? -(int64_t)cld_dtype_greatest(integer) - 1 : 0;
}

bool cld_dtype_holds(cld_dtype dtype, int64_t value) {
    return !cld_dtype_is_integer(dtype) ||
           (value < 0 ? value >= least(dtype) : (uint64_t)value <= cld_dtype_greatest(dtype));
}

cld_status cld_dtype_check_holds(cld_dtype dtype, int64_t value) {
    CLD_CHECK(cld_dtype_holds(dtype, value), CLD_ERROR_OVERFLOW,
              "the number %" PRId64 " does not fit %s: cast the tensor to a wider type", value,
              cld_dtype_name(dtype));
    return CLD_OK;
}

/* An integer or a bool in 64 bits, with its sign extended. */
static uint64_t widen(cld_element element, cld_dtype dtype) {
    const size_t size = cld_dtype_size(dtype);
    const uint64_t bits = size == 1   ? element.uint8
                          : size == 2 ? element.uint16
                          : size == 4 ? element.uint32
                                      : element.uint64;
    return cld_dtype_is_signed(dtype) && bits > cld_dtype_greatest(dtype)
               ? bits | ~cld_dtype_greatest(dtype)
               : bits;
}

static cld_element from_integer(uint64_t bits, bool is_signed, cld_dtype dtype) {
    cld_element element = {0};
    const size_t size = cld_dtype_size(dtype);
    if (dtype == CLD_FLOAT64)
        element.float64 = is_signed ? (double)(int64_t)bits : (double)bits;
    else if (dtype == CLD_FLOAT32)
        element.float32 = is_signed ? (float)(int64_t)bits : (float)bits;
    else if (size == 1)
        element.uint8 = dtype == CLD_BOOL ? bits != 0 : (uint8_t)bits;
    else if (size == 2)
        element.uint16 = (uint16_t)bits;
    else if (size == 4)
        element.uint32 = (uint32_t)bits;
    else
        element.uint64 = bits;
    return element;
}

static uint64_t saturate(double value, cld_dtype integer) {
    if (isnan(value))
        return 0;
    if (value >= (double)cld_dtype_greatest(integer))
        return cld_dtype_greatest(integer);
    if (value <= (double)least(integer))
        return (uint64_t)least(integer);
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

cld_element cld_element_convert(cld_element element, cld_dtype from, cld_dtype to) {
    if (from == to)
        return element;
    if (!cld_dtype_is_float(from))
        return from_integer(widen(element, from), cld_dtype_is_signed(from), to);
    const double value = from == CLD_FLOAT64 ? element.float64 : element.float32;
    if (!cld_dtype_is_float(to))
        return from_integer(to == CLD_BOOL ? value != 0 : saturate(value, to), false, to);
    cld_element real = {0};
    cld_dtype_store(to, &real, 0, value);
    return real;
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
