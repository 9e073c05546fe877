/* Weibull's distribution, whose sf is exp(-z^c). */
#ifndef CLADIST_MATH_WEIBULL_MIN_H
#define CLADIST_MATH_WEIBULL_MIN_H

#include <cladist/math/parts/power_moments.h>

#define CLD_GENERIC "cladist/math/weibull_min.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(weibull_min_##name)
#define CLD_SHAPES(X) X(c, CLD_IS_POSITIVE(c))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM c;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM c, CLD_SELF *d) {
    d->c = c;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    const CLD_NUM log_z = log(at.z);
    return CLD_(scaled_make)(d->c, CLD_(times)(d->c - 1, log_z) - exp(d->c * log_z));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    const CLD_NUM hazard = pow(at.z, d->c);
    return CLD_(tail_of_hazard)(
        CLD_(logged_make)(hazard, hazard > CLD_SMALL ? 0 : d->c * log(at.z)));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return pow(-CLD_(log_share)(q, p), 1 / d->c);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    return CLD_(moments_of_differences)(CLD_(exponential_differences)(1 / d->c));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return exp(log(CLD_(draw_exponential)(rng)) / d->c);
}

#include <cladist/math/parts/continuous.h>

#endif
