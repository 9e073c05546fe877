/* Pareto's distribution, whose sf is z^-b from 1 on. */
#ifndef CLADIST_MATH_PARETO_H
#define CLADIST_MATH_PARETO_H

#include <cladist/math/parts/form.h>

#define CLD_GENERIC "cladist/math/pareto.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(pareto_##name)
#define CLD_SHAPES(X) X(b, CLD_IS_POSITIVE(b))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM b;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM b, CLD_SELF *d) {
    d->placement.low = 1;
    d->b = b;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(scaled_make)(d->b, -(d->b + 1) * log1p(CLD_(spot_above)(at, 1)));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    const CLD_NUM hazard = d->b * log1p(CLD_(spot_above)(at, 1));
    return CLD_(tail_of_hazard)(CLD_(logged_make)(hazard, hazard > CLD_SMALL ? 0 : log(hazard)));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return exp(-CLD_(log_share)(q, p) / d->b);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM b = d->b, c = 1 / b;
    return CLD_(moments_below)(
        b, CLD_(moments_make)(b / (b - 1), b / (b - 2) / CLD_(squared)(b - 1),
                              2 * (b + 1) / (b - 3) * sqrt((b - 2) / b),
                              6 * (1 + c * (1 - c * (6 + 2 * c))) * (b / (b - 3)) * (b / (b - 4))));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return exp(CLD_(draw_exponential)(rng) / d->b);
}

#include <cladist/math/parts/continuous.h>

#endif
