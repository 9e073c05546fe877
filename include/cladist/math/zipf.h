/* Zipf's distribution: k^-a / zeta(a), from 1 on. */
#ifndef CLADIST_MATH_ZIPF_H
#define CLADIST_MATH_ZIPF_H

#include <cladist/math/parts/gallop.h>
#include <cladist/math/special/zeta.h>

#define CLD_GENERIC "cladist/math/zipf.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(zipf_##name)
#define CLD_SHAPES(X) X(a, a > 1 && isfinite(a))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM a, log_zeta;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM a, CLD_SELF *d) {
    d->placement.low = 1;
    d->a = a;
    d->log_zeta = log1p(pow((CLD_NUM)2, -a) * CLD_(power_sum)(a, 2, CLD_INFINITY));
}

CLD_INLINE CLD_SCALED CLD_OWN(std_mass)(const CLD_SELF *d, CLD_NUM k) {
    return CLD_(scaled_make)(1, -d->a * log(k) - d->log_zeta);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_NUM k) {
    CLD_TAIL tail = CLD_(tail_plain)(1, false);
    for (int i = 0; i < 2 && CLD_(scaled_value)(tail.mass) > CLD_C(0.75); i++) {
        tail.is_upper = !tail.is_upper;
        const CLD_NUM first = tail.is_upper ? k + 1 : 1;
        tail.mass =
            CLD_(scaled_times)(CLD_OWN(std_mass)(d, first),
                               CLD_(power_sum)(d->a, first, tail.is_upper ? CLD_INFINITY : k));
    }
    return tail;
}

/* About 1, where a steep distribution has nearly all of its mass. */
CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    CLD_NUM powers[5];
    for (int j = 0; j < 5; j++)
        powers[j] = d->a > (CLD_NUM)(j + 1) ? CLD_(zeta)(d->a - (CLD_NUM)j, 2) * exp(-d->log_zeta)
                                            : CLD_NAN;
    /* Differences turn the sums of k^j into sums of (k - 1)^j. */
    for (int j = 1; j < 5; j++)
        for (int i = 4; i >= j; i--)
            powers[i] -= powers[i - 1];
    return CLD_(moments_below)(d->a - 1, CLD_(moments_of_powers)(1, 1, powers + 1));
}

CLD_INLINE CLD_NUM CLD_OWN(std_guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return exp(-(CLD_(log_share)(q, p) + d->log_zeta + log(d->a - 1)) / (d->a - 1)) - CLD_C(0.5);
}

/* Rejection from the whole part of a Pareto variable. Devroye, "Non-uniform random variate
 * generation", 1986, X.6. */
CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const CLD_NUM power = d->a - 1, first = -expm1(-power * CLD_LOG_2);
    for (int round = 0; round < CLD_MOST_ROUNDS; round++) {
        const CLD_NUM k = floor(exp(CLD_(draw_exponential)(rng) / power));
        if (k == 1 || CLD_(draw_unit)(rng) *
                              (k < 1 / CLD_ROUNDOFF ? -k * expm1(-power * log1p(1 / k)) : power) <=
                          first)
            return k;
    }
    return 1;
}

#include <cladist/math/parts/discrete.h>

#endif
