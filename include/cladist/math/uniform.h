/* The uniform distribution on loc to loc + scale. */
#ifndef CLADIST_MATH_UNIFORM_H
#define CLADIST_MATH_UNIFORM_H

#include <cladist/math/parts/form.h>

#define CLD_GENERIC "cladist/math/uniform.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(uniform_##name)
#define CLD_SHAPES(X)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_SELF *d) {
    d->placement.high = 1;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    (void)at;
    (void)d;
    return CLD_(scaled_make)(1, 0);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    return CLD_(tail_plain)(at.z > CLD_C(0.5) ? CLD_(spot_below)(at, 1) : at.z, at.z > CLD_C(0.5));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    (void)q;
    (void)d;
    return p;
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    (void)d;
    return CLD_(moments_make)(CLD_C(0.5), 1 / (CLD_NUM)12, 0, -CLD_C(1.2));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    (void)d;
    return CLD_(draw_unit)(rng);
}

#include <cladist/math/parts/continuous.h>

#endif
