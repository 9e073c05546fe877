/* log2 and exp2 to about 1e-5, which is enough to shape a random step. Arguments and results are
 * normal numbers. */
#ifndef CLD_EVOLVE_OPERATORS_ROUGH_CL
#define CLD_EVOLVE_OPERATORS_ROUGH_CL

#include "runtime/group.cl"

#define CLD_ROUGH CLD_ALWAYS_INLINE __attribute__((overloadable))

#if CLD_FOR_CPU

/* A CPU's native functions are calls of the accurate ones. These interpolate log2(1 + f) / f and
 * (2^f - 1) / f at Chebyshev's points. */
#pragma OPENCL FP_CONTRACT ON
#define CLD_DEFINE_ROUGH(lanes)                                                                    \
    CLD_ROUGH float##lanes cld_rough_log2(float##lanes x) {                                        \
        const int##lanes power = (as_int##lanes(x) - as_int(M_SQRT1_2_F)) >> 23;                   \
        const float##lanes f = as_float##lanes(as_int##lanes(x) - power * (1 << 23)) - 1;          \
        const float##lanes square = f * f;                                                         \
        const float##lanes tail =                                                                  \
            0.47992557F - 0.36692577F * f + square * (0.31689819F - 0.20228926F * f);              \
        return convert_float##lanes(power) + f * (1.44270044F - 0.72119575F * f + square * tail);  \
    }                                                                                              \
    CLD_ROUGH float##lanes cld_rough_exp2(float##lanes x) {                                        \
        const float##lanes rounded = x + 0x1.8p23F;                                                \
        const float##lanes f = x - (rounded - 0x1.8p23F);                                          \
        const float##lanes rise =                                                                  \
            0.69313673F + 0.2402253F * f + f * f * (0.05583828F + 0.00965671F * f);                \
        return as_float##lanes(as_uint##lanes(1 + f * rise) + (as_uint##lanes(rounded) << 23));    \
    }
CLD_DEFINE_ROUGH()
CLD_DEFINE_ROUGH(8)
#pragma OPENCL FP_CONTRACT OFF

#else

#ifdef __NV_CL_C_VERSION
/* Its native functions spend more on subnormal numbers than on the result. */
#define CLD_NATIVE(builtin, instruction, x) asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(x))
#else
#define CLD_NATIVE(builtin, instruction, x) x = builtin(x)
#endif

#define CLD_DEFINE_ROUGH(name, instruction)                                                        \
    CLD_ROUGH float cld_rough_##name(float x) {                                                    \
        CLD_NATIVE(native_##name, instruction, x);                                                 \
        return x;                                                                                  \
    }                                                                                              \
    CLD_ROUGH float8 cld_rough_##name(float8 x) {                                                  \
        return (float8)(cld_rough_##name(x.s0), cld_rough_##name(x.s1), cld_rough_##name(x.s2),    \
                        cld_rough_##name(x.s3), cld_rough_##name(x.s4), cld_rough_##name(x.s5),    \
                        cld_rough_##name(x.s6), cld_rough_##name(x.s7));                           \
    }
CLD_DEFINE_ROUGH(log2, "lg2")
CLD_DEFINE_ROUGH(exp2, "ex2")

#endif

#endif
