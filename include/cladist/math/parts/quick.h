/* Functions for samplers, whose last bits no test of a sample could see. NVIDIA's instructions err
 * by about 2^-22, and OpenCL promises nothing of other devices' native functions. */
#ifndef CLADIST_MATH_PARTS_QUICK_H
#define CLADIST_MATH_PARTS_QUICK_H

#include <cladist/math/portable.h>

#ifdef __NV_CL_C_VERSION

/* These take a subnormal number for 0. The native functions spend three more instructions on it. */
#define CLD_DEFINE_INSTRUCTION(name)                                                               \
    CLD_INLINE float cld_quick_##name(float x) {                                                   \
        asm(#name ".approx.ftz.f32 %0, %1;" : "=f"(x) : "f"(x));                                   \
        return x;                                                                                  \
    }
CLD_DEFINE_INSTRUCTION(sqrt)
CLD_DEFINE_INSTRUCTION(rcp)
CLD_DEFINE_INSTRUCTION(lg2)
CLD_DEFINE_INSTRUCTION(ex2)

CLD_INLINE float cld_quick_log(float x) {
    return cld_quick_lg2(x) * M_LN2_F;
}

CLD_INLINE float cld_quick_exp(float x) {
    return cld_quick_ex2(x * M_LOG2E_F);
}

#define CLD_QUICK(function) CLD_BY_PRECISION(function, cld_quick_##function)
#define CLD_QUICK_DIVIDE(a, b) CLD_BY_PRECISION(((a) / (b)), ((a)*cld_quick_rcp(b)))

#else

#define CLD_QUICK(function) function
#define CLD_QUICK_DIVIDE(a, b) ((a) / (b))

#endif

#endif
