/* Gumbel's distribution of maxima, whose cdf is exp(-exp(-z)). */
#ifndef CLADIST_MATH_GUMBEL_R_H
#define CLADIST_MATH_GUMBEL_R_H

#include <cladist/math/parts/form.h>

#define CLD_GENERIC "cladist/math/gumbel_r.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(gumbel_r_##name)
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
    return CLD_(scaled_make)(1, -at.z - exp(-at.z));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    return CLD_(tail_mirrored)(CLD_(tail_of_hazard)(CLD_(logged_exp)(-at.z)));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    (void)d;
    return -log(-CLD_(log_share)(p, q));
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    (void)d;
    return CLD_(gumbel_moments)();
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    (void)d;
    return -log(CLD_(draw_exponential)(rng));
}

#include <cladist/math/parts/continuous.h>

#endif
