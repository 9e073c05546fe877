/* The generalised extreme value distribution, whose cdf is exp(-(1 - c z)^(1/c)). The sign of c is
 * SciPy's, the opposite of most books'. */
#ifndef CLADIST_MATH_GENEXTREME_H
#define CLADIST_MATH_GENEXTREME_H

#include <cladist/math/parts/power_moments.h>

#define CLD_GENERIC "cladist/math/genextreme.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(genextreme_##name)
#define CLD_SHAPES(X) X(c, isfinite(c))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM c;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM c, CLD_SELF *d) {
    d->placement.low = c < 0 ? 1 / c : -CLD_INFINITY;
    d->placement.high = c > 0 ? 1 / c : CLD_INFINITY;
    d->c = c;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    const CLD_LOGGED hazard = CLD_(logged_exp)(-CLD_(log1p_over)(-d->c, at));
    return CLD_(scaled_make)(1, isinf(hazard.value)
                                    ? -hazard.value
                                    : CLD_(times)(1 - d->c, hazard.logarithm) - hazard.value);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(tail_mirrored)(
        CLD_(tail_of_hazard)(CLD_(logged_exp)(-CLD_(log1p_over)(-d->c, at))));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return -CLD_(expm1_over)(d->c, log(-CLD_(log_share)(p, q)));
}

/* It is (1 - E^c) / c, for an exponential variable E. */
CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM c = d->c;
    if (fabs(c) < CLD_ROUNDOFF)
        return CLD_(gumbel_moments)();
    const CLD_DIFFERENCES differences = CLD_(exponential_differences)(c);
    const CLD_MOMENTS power = CLD_(moments_of_differences)(differences);
    return CLD_(moments_below)(
        c < 0 ? -1 / c : CLD_INFINITY,
        CLD_(moments_make)(-expm1(differences.of[0]) / c, power.variance / c / c,
                           c > 0 ? -power.skewness : power.skewness, power.kurtosis));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return -CLD_(expm1_over)(d->c, log(CLD_(draw_exponential)(rng)));
}

#include <cladist/math/parts/continuous.h>

#endif
