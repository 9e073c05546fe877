/* sin and cos without a branch. A GPU's builtins test for huge arguments at each call, and a work
 * item then cannot overlap one call with the next. These only set `is_far`, after which their
 * result means nothing. Otherwise they are within 2 ulp. */
#ifndef CLD_EVOLVE_QUICK_CL
#define CLD_EVOLVE_QUICK_CL

#include "runtime/elementary/terms.cl"

#if CLD_REAL_BYTES == 8
#define CLD_QUICK_PICK(wide, narrow) wide
#else
#define CLD_QUICK_PICK(wide, narrow) narrow
#endif

/* sin(x + quarters pi / 2), by the reduction of Cody and Waite. */
CLD_INLINE CLD_REAL cld_turned_sin(CLD_REAL x, uint quarters, bool *is_far) {
    const CLD_REAL half_pi[] = {CLD_QUICK_PICK(CLD_HALF_PI_TERMS_64, CLD_HALF_PI_TERMS_32)};
    const CLD_REAL of_sin[] = {CLD_QUICK_PICK(CLD_SIN_REST_TERMS_64, CLD_SIN_REST_TERMS_32)};
    const CLD_REAL of_cos[] = {CLD_QUICK_PICK(CLD_COS_REST_TERMS_64, CLD_COS_REST_TERMS_32)};
    const int count = sizeof of_sin / sizeof *of_sin;
    *is_far |= fabs(x) > CLD_QUICK_PICK(0x1p40, 0x1p17F);

    /* A sum with this is rounded to a whole number, which its lowest bits then hold. */
    const CLD_REAL rounder = CLD_QUICK_PICK(0x1.8p52, 0x1.8p23F);
    const CLD_REAL rounded = fma(x, CLD_QUICK_PICK(M_2_PI, M_2_PI_F), rounder);
    quarters += (uint)CLD_QUICK_PICK(as_ulong, as_uint)(rounded);
    CLD_UNROLLED
    for (int i = 0; i < 3; i++)
        x = fma(rounder - rounded, half_pi[i], x);

    /* One polynomial with chosen terms, since most GPUs are slow at doubles. */
    const bool is_cos = quarters & 1;
    const CLD_REAL square = x * x, first = is_cos ? 1 : x;
    CLD_REAL rest = is_cos ? of_cos[count - 1] : of_sin[count - 1];
    CLD_UNROLLED
    for (int i = count - 2; i >= 0; i--)
        rest = fma(rest, square, is_cos ? of_cos[i] : of_sin[i]);
    rest = is_cos ? fma(rest, square, (CLD_REAL)-0.5F) : rest;
    const CLD_REAL value = fma(first * square, rest, first);
    return quarters & 2 ? -value : value;
}

CLD_INLINE CLD_REAL cld_quick_sin(CLD_REAL x, bool *is_far) {
    return x == 0 ? x : cld_turned_sin(x, 0, is_far);
}

CLD_INLINE CLD_REAL cld_quick_cos(CLD_REAL x, bool *is_far) {
    return cld_turned_sin(x, 1, is_far);
}

#endif
