/* Lets one text compile as C99, C++ and OpenCL C 1.2. */
#ifndef CLADIST_MATH_PORTABLE_H
#define CLADIST_MATH_PORTABLE_H

#ifdef __OPENCL_VERSION__

typedef int cld_i32;
typedef long cld_i64;
typedef uint cld_u32;
typedef ulong cld_u64;

/* Define CLD_NO_FLOAT64 to keep every double out of a program. */
#if defined(cl_khr_fp64) && !defined(CLD_NO_FLOAT64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLD_HAS_FLOAT64 1
#else
#define CLD_HAS_FLOAT64 0
#endif

/* A function of the C library in single precision: OpenCL overloads where C adds a suffix. */
#define CLD_F32(function) function

/* A table at file scope, and a table within a function that is only read in unrolled loops. */
#define CLD_FILE_TABLE static constant
#define CLD_FOLDED_TABLE const
#define CLD_UNROLLED _Pragma("unroll")

/* a b + c, fused where that is as fast. */
#define CLD_MAD(a, b, c) fma(a, b, c)

#else

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef int32_t cld_i32;
typedef int64_t cld_i64;
typedef uint32_t cld_u32;
typedef uint64_t cld_u64;

#define CLD_HAS_FLOAT64 1
#define CLD_F32(function) function##f
#define CLD_FILE_TABLE static const
#define CLD_FOLDED_TABLE static const
#define CLD_UNROLLED _Pragma("GCC unroll 32")
#define CLD_MAD(a, b, c) ((a) * (b) + (c))

#endif

#ifdef __cplusplus
#define CLD_ZEROED                                                                                 \
    {}
#else
#define CLD_ZEROED                                                                                 \
    { 0 }
#endif

#define CLD_INLINE static inline

/* For a function that a CPU's compiler would call, and that is much faster inlined. */
#if (defined(__GNUC__) || defined(__clang__)) && (defined(__x86_64__) || defined(__aarch64__))
#define CLD_HOT static inline __attribute__((always_inline))
#else
#define CLD_HOT CLD_INLINE
#endif

#endif
