/* The logistic distribution, whose cdf is 1 / (1 + exp(-z)). */
#ifndef CLADIST_MATH_LOGISTIC_H
#define CLADIST_MATH_LOGISTIC_H

#include <cladist/math/parts/form.h>

#define CLD_GENERIC "cladist/math/logistic.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(logistic_##name)
#define CLD_SHAPES(X)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_SELF *d) {
    (void)d;
    d->placement.low = -CLD_INFINITY;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    return CLD_(scaled_make)(1 / CLD_(squared)(1 + exp(-fabs(at.z))), -fabs(at.z));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    return CLD_(tail_of_logit)(at.z);
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    (void)d;
    return CLD_(logit_of)(p, q);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    (void)d;
    return CLD_(moments_make)(0, CLD_PI * CLD_PI / 3, 0, CLD_C(1.2));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    (void)d;
    const CLD_NUM v = CLD_(draw_centred)(rng);
    return log((CLD_C(0.5) + v) / (CLD_C(0.5) - v));
}

#include <cladist/math/parts/continuous.h>

#endif
