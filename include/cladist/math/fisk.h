/* The log-logistic distribution, whose cdf is 1 / (1 + z^-c). */
#ifndef CLADIST_MATH_FISK_H
#define CLADIST_MATH_FISK_H

#include <cladist/math/parts/power_moments.h>

#define CLD_GENERIC "cladist/math/fisk.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(fisk_##name)
#define CLD_SHAPES(X) X(c, CLD_IS_POSITIVE(c))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM c;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM c, CLD_SELF *d) {
    d->c = c;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    const CLD_NUM log_z = log(at.z), c = d->c;
    return CLD_(scaled_make)(c / CLD_(squared)(1 + exp(-c * fabs(log_z))),
                             CLD_(times)(log_z < 0 ? c - 1 : -c - 1, log_z));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(tail_of_logit)(d->c * log(at.z));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return exp(CLD_(logit_of)(p, q) / d->c);
}

/* It is a power of the ratio of two exponential variables. */
CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    CLD_DIFFERENCES sum = CLD_ZEROED;
    for (int sign = -1; sign < 2; sign += 2) {
        const CLD_DIFFERENCES part = CLD_(exponential_differences)((CLD_NUM)sign / d->c);
        for (int i = 0; i < 4; i++)
            sum.of[i] += part.of[i];
    }
    return CLD_(moments_below)(d->c, CLD_(moments_of_differences)(sum));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const CLD_NUM v = CLD_(draw_centred)(rng);
    return exp(log((CLD_C(0.5) + v) / (CLD_C(0.5) - v)) / d->c);
}

#include <cladist/math/parts/continuous.h>

#endif
