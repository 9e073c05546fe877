/* On a CPU, replaces the commonest elementary builtins by short code that is inlined. PoCL's are
 * calls that take several times as long, and on vectors some give a lane a wrong result for the
 * values in the others.
 *
 * They keep OpenCL's bounds of error and its special cases. Each is written once, for a vector of
 * 256 bits, and every other width goes through that. So a result depends only on its argument. */
#ifndef CLD_RUNTIME_ELEMENTARY_CL
#define CLD_RUNTIME_ELEMENTARY_CL

#include "runtime/group.cl"

#if CLD_FOR_CPU
#define CLD_OWN_ELEMENTARY 1

#include "runtime/elementary/terms.cl"

#ifndef CLD_HAS_FMA
#if defined(__FMA__) || defined(__FMA4__) || defined(__aarch64__)
#define CLD_HAS_FMA 1
#else
#define CLD_HAS_FMA 0
#endif
#endif

#define CLD_OVERLOAD static inline __attribute__((overloadable))
#define CLD_SHORT_OVERLOAD CLD_OVERLOAD __attribute__((always_inline))

/* Whether a comparison of 256 bits holds in any lane. PoCL's `any` branches on each. */
#ifdef __AVX__
#define CLD_ANY_OF(mask) (__builtin_ia32_movmskps256(as_float8(mask)) != 0)
#else
#define CLD_ANY_OF(mask)                                                                           \
    ((as_long4(mask).s0 | as_long4(mask).s1 | as_long4(mask).s2 | as_long4(mask).s3) != 0)
#endif

/* a * b + c is then fused. Where it is not, the builtin fma would take many instructions. */
#if CLD_HAS_FMA
#pragma OPENCL FP_CONTRACT ON
#endif

#define CLD_E_BITS 32
#include "runtime/elementary/functions.cl"
#undef CLD_E_BITS

#if CLD_HAS_FLOAT64
#define CLD_E_BITS 64
#include "runtime/elementary/functions.cl"
#undef CLD_E_BITS
#endif

#pragma OPENCL FP_CONTRACT OFF

#include "runtime/elementary/overloads.cl"

#else
#define CLD_OWN_ELEMENTARY 0
#endif

#endif
