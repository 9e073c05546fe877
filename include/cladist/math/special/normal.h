/* The standard normal distribution's integral and its inverse. */
#ifndef CLADIST_MATH_SPECIAL_NORMAL_H
#define CLADIST_MATH_SPECIAL_NORMAL_H

#include <cladist/math/special/elementary.h>

#define CLD_GENERIC "cladist/math/special/normal.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

/* exp(x^2) erfc(x) for x >= 0. The change of variable is Shepherd and Laframboise's, 1981. */
CLD_INLINE CLD_NUM CLD_(erfcx_positive)(CLD_NUM x) {
    CLD_FOLDED_TABLE CLD_NUM terms[] = {CLD_TERMS(ERFCX)};
    if (x > 1 / CLD_ROUNDOFF)
        return CLD_ROOT_2 / CLD_ROOT_2PI / x;
    const CLD_NUM share = x / (x + 4);
    return CLD_MAD(share, CLD_POLYNOMIAL_AT(2 * share - 1, terms), (CLD_NUM)1) / (1 + 2 * x);
}

CLD_INLINE CLD_NUM CLD_(erfcx)(CLD_NUM x) {
    const CLD_NUM positive = CLD_(erfcx_positive)(fabs(x));
    return x < 0 ? 2 * exp(x * x) - positive : positive;
}

/* Mills' ratio: the upper tail over the density. */
CLD_INLINE CLD_NUM CLD_(mills)(CLD_NUM z) {
    return CLD_ROOT_2PI / 2 * CLD_(erfcx)(z * (1 / CLD_ROOT_2));
}

/* exp(-z^2 / 2). The square's rounding would cost as many digits as it has before the point. */
CLD_INLINE CLD_SCALED CLD_(bell)(CLD_NUM z) {
    const CLD_NUM square = z * z;
    return CLD_(scaled_make)(square > 4 && square < 2000 ? 1 - fma(z, z, -square) / 2 : 1,
                             z * (-z / 2));
}

CLD_INLINE CLD_TAIL CLD_(normal_tail)(CLD_NUM z) {
    const CLD_NUM ratio = CLD_(erfcx_positive)(fabs(z) * (1 / CLD_ROOT_2)) / 2;
    return CLD_(tail_make)(CLD_(scaled_times)(CLD_(bell)(z), ratio), z > 0);
}

/* The z >= 3 whose upper tail has this logarithm, by Halley's method from its asymptote. */
CLD_APART CLD_NUM CLD_(normal_far_quantile)(CLD_NUM log_q) {
    if (isinf(log_q))
        return -log_q;
    CLD_NUM z = CLD_ROOT_2 * sqrt(-log_q - log(CLD_ROOT_2 * CLD_ROOT_2PI * sqrt(-log_q)));
    for (int i = 0; i < 2; i++) {
        const CLD_NUM ratio = CLD_(erfcx_positive)(z * (1 / CLD_ROOT_2)) / 2;
        const CLD_NUM excess = fma(z, -z / 2, -log_q) + log(ratio), mills = ratio * CLD_ROOT_2PI;
        z += excess * mills / (1 + excess * fmin(1 - z * mills, 1 / (z * z)) / 2);
    }
    return z;
}

/* The size of the z with tails p and q, beyond the middle 99.9%. */
CLD_APART CLD_NUM CLD_(normal_outer_quantile)(CLD_NUM p, CLD_NUM q) {
    CLD_FOLDED_TABLE CLD_NUM terms[] = {CLD_TERMS(OUTER_QUANTILE)};
    const CLD_NUM w = -log(4 * p * q);
    return !(w > 16) ? CLD_POLYNOMIAL_AT(sqrt(w) - CLD_C(3.25), terms)
                     : CLD_(normal_far_quantile)(log(fmin(p, q)));
}

/* The z with tails p and q, given also p - q. One polynomial covers 99.9% of the mass, so that a
 * GPU's neighbouring items seldom part ways. Giles, "Approximating the erfinv function", 2011. */
CLD_INLINE CLD_NUM CLD_(normal_quantile_of)(CLD_NUM p, CLD_NUM q, CLD_NUM difference) {
    CLD_FOLDED_TABLE CLD_NUM terms[] = {CLD_TERMS(ERFINV)};
    const CLD_NUM product = p * q;
    if (product > CLD_C(0.000482613534057)) /* exp(-6.25) / 4 */
        return difference *
               CLD_POLYNOMIAL_AT(-CLD_C(3.125) - CLD_(log_ordinary)(4 * product), terms);
    return copysign(CLD_(normal_outer_quantile)(p, q), difference);
}

/* p + q = 1, and the smaller of them is exact. */
CLD_INLINE CLD_NUM CLD_(normal_quantile)(CLD_NUM p, CLD_NUM q) {
    return CLD_(normal_quantile_of)(p, q, p < q ? 2 * p - 1 : 1 - 2 * q);
}

CLD_INLINE CLD_NUM CLD_(ndtr)(CLD_NUM z) {
    return CLD_(tail_value)(CLD_(normal_tail)(z), false);
}

CLD_INLINE CLD_NUM CLD_(log_ndtr)(CLD_NUM z) {
    return CLD_(tail_log)(CLD_(normal_tail)(z), false);
}

CLD_INLINE CLD_NUM CLD_(ndtri)(CLD_NUM p) {
    return CLD_(normal_quantile)(p, 1 - p);
}

/* The inverse of log_ndtr. */
CLD_INLINE CLD_NUM CLD_(ndtri_exp)(CLD_NUM log_p) {
    return log_p < -8 ? -CLD_(normal_far_quantile)(log_p)
                      : CLD_(normal_quantile)(exp(log_p), -expm1(log_p));
}

CLD_INLINE CLD_NUM CLD_(erfinv)(CLD_NUM y) {
    return CLD_(normal_quantile_of)((1 + y) / 2, (1 - y) / 2, y) / CLD_ROOT_2;
}

CLD_INLINE CLD_NUM CLD_(erfcinv)(CLD_NUM y) {
    return CLD_(normal_quantile_of)(1 - y / 2, y / 2, 1 - y) / CLD_ROOT_2;
}

#endif
