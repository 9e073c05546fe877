/* The geometric distribution: the trials up to and including the first success. */
#ifndef CLADIST_MATH_GEOM_H
#define CLADIST_MATH_GEOM_H

#include <cladist/math/parts/gallop.h>

#define CLD_GENERIC "cladist/math/geom.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(geom_##name)
#define CLD_SHAPES(X) X(p, p > 0 && p <= 1)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM p, hazard;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM p, CLD_SELF *d) {
    d->placement.low = 1;
    d->p = p;
    d->hazard = -log1p(-p);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_mass)(const CLD_SELF *d, CLD_NUM k) {
    return CLD_(scaled_make)(d->p, -CLD_(times)(k - 1, d->hazard));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_NUM k) {
    const CLD_NUM hazard = k * d->hazard;
    return CLD_(tail_of_hazard)(CLD_(logged_make)(hazard, hazard > CLD_SMALL ? 0 : log(hazard)));
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM p = d->p, q = 1 - p;
    return CLD_(count_moments)(1 / p, q / p / p, (1 + q) / sqrt(q), 6 + p * p / q);
}

CLD_INLINE CLD_NUM CLD_OWN(std_guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return -CLD_(log_share)(q, p) / d->hazard;
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return floor(CLD_(draw_exponential)(rng) / d->hazard) + 1;
}

#include <cladist/math/parts/discrete.h>

#endif
