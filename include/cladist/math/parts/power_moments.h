/* The moments of a power of a gamma variable, G^t. They come from the differences of log gamma at
 * steps of t, in a form in which nothing cancels as t goes to 0 or the shape grows. */
#ifndef CLADIST_MATH_PARTS_POWER_MOMENTS_H
#define CLADIST_MATH_PARTS_POWER_MOMENTS_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/log_gamma.h>
#include <cladist/math/special/zeta.h>

#define CLD_DIFFERENCES CLD_(differences)

#define CLD_GENERIC "cladist/math/parts/power_moments.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

/* The first to fourth forward differences of t -> log E[G^t]. */
typedef struct CLD_DIFFERENCES {
    CLD_NUM of[4];
} CLD_DIFFERENCES;

/* All but the first, for a gamma variable of shape `a`. */
CLD_INLINE CLD_DIFFERENCES CLD_(gamma_differences)(CLD_NUM a, CLD_NUM t) {
    CLD_DIFFERENCES d = CLD_ZEROED;
    if (fabs(t) > a / 8) {
        CLD_NUM at[5];
        for (int j = 0; j < 5; j++)
            at[j] = CLD_(log_gamma)(a + (CLD_NUM)j * t);
        d.of[1] = at[2] - 2 * at[1] + at[0];
        d.of[2] = at[3] - 3 * (at[2] - at[1]) - at[0];
        d.of[3] = at[4] - 4 * (at[3] + at[1]) + 6 * at[2] + at[0];
        return d;
    }
    /* Taylor's series in t. The differences of j^n are Stirling's numbers of the second kind. */
    CLD_NUM power = -t / a, two = 0, three = 0, four = 0;
    for (int n = 2; n < CLD_BY_PRECISION(64, 32); n++) {
        four = 4 * (four + three);
        three = 3 * (three + two);
        two = 2 * (two + 1);
        power *= -t / a;
        const CLD_NUM term = power * CLD_(power_sum)((CLD_NUM)n, a, CLD_INFINITY) / (CLD_NUM)n;
        d.of[1] += two * term;
        d.of[2] += three * term;
        d.of[3] += four * term;
        if (n > 4 && fabs(four * term) < CLD_ROUNDOFF * fabs(d.of[3]))
            break;
    }
    return d;
}

CLD_INLINE CLD_DIFFERENCES CLD_(exponential_differences)(CLD_NUM t) {
    CLD_DIFFERENCES d = CLD_(gamma_differences)(1, t);
    d.of[0] = CLD_(log_factorial)(t);
    return d;
}

/* A lognormal variable has only the first two differences. The others add to its moments. */
CLD_INLINE CLD_MOMENTS CLD_(moments_of_differences)(CLD_DIFFERENCES d) {
    const CLD_NUM w = expm1(d.of[1]), deviation = exp(d.of[0]) * sqrt(w);
    if (w > 1) {
        const CLD_NUM log_w = d.of[1] + log1p(-exp(-d.of[1])), third = 3 * d.of[1] + d.of[2];
        const CLD_NUM fourth = 6 * d.of[1] + 4 * d.of[2] + d.of[3];
        return CLD_(moments_make)(exp(d.of[0]), deviation * deviation,
                                  exp(third - CLD_C(1.5) * log_w) - (3 + 1 / w) / sqrt(w),
                                  exp(fourth - 2 * log_w) * (1 - 4 * exp(third - fourth)) +
                                      (6 + 3 / w) / w - 3);
    }
    const CLD_NUM u = expm1(d.of[2]), v = expm1(d.of[3]), cube_less_1 = w * (3 + w * (3 + w));
    const CLD_NUM cube = 1 + cube_less_1;
    const CLD_NUM beyond = u * u * (6 + u * (4 + u)) + CLD_(squared)(CLD_(squared)(1 + u)) * v;
    return CLD_(moments_make)(
        exp(d.of[0]), deviation * deviation, sqrt(w) * (3 + w) + cube * u / w / sqrt(w),
        w * (16 + w * (15 + w * (6 + w))) + cube * (cube * beyond + 4 * u * cube_less_1) / w / w);
}

#endif
