/* Compiles the header that CLD_GENERIC names once for each precision. That header is written as
 *
 *     #ifndef ITS_GUARD
 *     ...its includes, CLD_GENERIC, and this file
 *     #elif defined(CLD_NUM)
 *     ...functions over the type CLD_NUM, each named CLD_(name)
 *     #endif
 *
 * which makes cld_name for double and cld_name_f32 for float. In a program without doubles, both
 * are for float. Literals that are not integers go in CLD_C(). */

#if CLD_HAS_FLOAT64
#define CLD_NUM double
#define CLD_BY_PRECISION(wide, narrow) wide
#define CLD_TERMS(name) CLD_##name##_TERMS_64
#define CLD_C(literal) literal
#define CLD_(name) cld_##name
#include CLD_GENERIC
#undef CLD_NUM
#undef CLD_BY_PRECISION
#undef CLD_TERMS
#undef CLD_C
#undef CLD_
#endif

#define CLD_NUM float
#define CLD_BY_PRECISION(wide, narrow) narrow
#define CLD_TERMS(name) CLD_##name##_TERMS_32
#define CLD_C(literal) literal##F

#if !CLD_HAS_FLOAT64
#define CLD_(name) cld_##name
#include CLD_GENERIC
#undef CLD_
#endif

/* OpenCL, C++ and <tgmath.h> overload these by themselves. */
#if !defined(__OPENCL_VERSION__) && !defined(__cplusplus) && !defined(exp)
#define CLD_HAS_NARROWED
#define asin asinf
#define asinh asinhf
#define atan atanf
#define ceil ceilf
#define copysign copysignf
#define cos cosf
#define cosh coshf
#define erf erff
#define exp expf
#define expm1 expm1f
#define fabs fabsf
#define floor floorf
#define fma fmaf
#define fmax fmaxf
#define fmin fminf
#define hypot hypotf
#define log logf
#define log1p log1pf
#define pow powf
#define rint rintf
#define sin sinf
#define sinh sinhf
#define sqrt sqrtf
#define tan tanf
#endif

#define CLD_(name) cld_##name##_f32
#include CLD_GENERIC

#ifdef CLD_HAS_NARROWED
#undef CLD_HAS_NARROWED
#undef asin
#undef asinh
#undef atan
#undef ceil
#undef copysign
#undef cos
#undef cosh
#undef erf
#undef exp
#undef expm1
#undef fabs
#undef floor
#undef fma
#undef fmax
#undef fmin
#undef hypot
#undef log
#undef log1p
#undef pow
#undef rint
#undef sin
#undef sinh
#undef sqrt
#undef tan
#endif

#undef CLD_NUM
#undef CLD_BY_PRECISION
#undef CLD_TERMS
#undef CLD_C
#undef CLD_
#undef CLD_GENERIC
