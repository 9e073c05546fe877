/* The table of element types. */
#ifndef CLD_TENSOR_DTYPE_H
#define CLD_TENSOR_DTYPE_H

#include <cladist/tensor.h>

/* Turns CLD_DEFAULT_FLOAT into the context's type, and refuses what is no type. */
cld_status cld_dtype_resolve(cld_dtype *dtype, const cld_context *context);

const char *cld_dtype_device_name(cld_dtype dtype);

static inline bool cld_dtype_is_float(cld_dtype dtype) {
    return dtype == CLD_FLOAT32 || dtype == CLD_FLOAT64;
}

static inline bool cld_dtype_is_signed(cld_dtype dtype) {
    return dtype >= CLD_INT8 && dtype <= CLD_INT64;
}

static inline bool cld_dtype_is_unsigned(cld_dtype dtype) {
    return dtype >= CLD_UINT8 && dtype <= CLD_UINT64;
}

static inline bool cld_dtype_is_integer(cld_dtype dtype) {
    return cld_dtype_is_signed(dtype) || cld_dtype_is_unsigned(dtype);
}

static inline int64_t cld_dtype_bytes(cld_dtype dtype, int64_t count) {
    return count * (int64_t)cld_dtype_size(dtype);
}

/* One element of any type, at the start of the union. */
typedef union cld_element {
    uint64_t uint64;
    uint32_t uint32;
    uint16_t uint16;
    uint8_t uint8;
    int64_t int64;
    int32_t int32;
    int16_t int16;
    int8_t int8;
    float float32;
    double float64;
} cld_element;

/* Converts as a kernel's cast does. */
cld_element cld_element_convert(cld_element element, cld_dtype from, cld_dtype to);

uint64_t cld_dtype_greatest(cld_dtype integer);

/* Whether an integer keeps its value in the type. Any does in one that is not an integer type. */
bool cld_dtype_holds(cld_dtype dtype, int64_t value);
cld_status cld_dtype_check_holds(cld_dtype dtype, int64_t value);

/* Read and write element `index` of an array in host memory, for the types in which candidates and
 * scores are held: bool, int32, int64, float32 and float64. */
double cld_dtype_load(cld_dtype dtype, const void *array, int64_t index);
void cld_dtype_store(cld_dtype dtype, void *array, int64_t index, double value);

#endif
