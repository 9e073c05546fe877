/* The generalised Pareto distribution, whose sf is (1 + c z)^(-1/c). */
#ifndef CLADIST_MATH_GENPARETO_H
#define CLADIST_MATH_GENPARETO_H

#include <cladist/math/parts/form.h>

#define CLD_GENERIC "cladist/math/genpareto.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(genpareto_##name)
#define CLD_SHAPES(X) X(c, isfinite(c))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM c;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM c, CLD_SELF *d) {
    d->placement.high = c < 0 ? -1 / c : CLD_INFINITY;
    d->c = c;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(scaled_make)(1, -CLD_(times)(1 + d->c, CLD_(log1p_over)(d->c, at)));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    const CLD_NUM hazard = CLD_(log1p_over)(d->c, at);
    return CLD_(tail_of_hazard)(CLD_(logged_make)(hazard, hazard > CLD_SMALL ? 0 : log(hazard)));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(expm1_over)(d->c, -CLD_(log_share)(q, p));
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM c = d->c, second = 1 - 2 * c, third = 1 - 3 * c;
    return CLD_(moments_below)(
        c > 0 ? 1 / c : CLD_INFINITY,
        CLD_(moments_make)(1 / (1 - c), 1 / (CLD_(squared)(1 - c) * second),
                           2 * (1 + c) * sqrt(second) / third,
                           3 * second * (3 + c * (1 + 2 * c)) / (third * (1 - 4 * c)) - 3));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return CLD_(expm1_over)(d->c, CLD_(draw_exponential)(rng));
}

#include <cladist/math/parts/continuous.h>

#endif
