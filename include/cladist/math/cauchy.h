/* Cauchy's distribution: 1 / (pi (1 + z^2)). */
#ifndef CLADIST_MATH_CAUCHY_H
#define CLADIST_MATH_CAUCHY_H

#include <cladist/math/parts/form.h>

#define CLD_GENERIC "cladist/math/cauchy.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(cauchy_##name)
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
    const CLD_NUM square = at.z * at.z;
    return square < 1 / CLD_SMALL ? CLD_(scaled_make)(1 / CLD_PI / (1 + square), 0)
                                  : CLD_(scaled_make)(1 / CLD_PI, -2 * log(fabs(at.z)));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    return CLD_(tail_plain)(atan(1 / fabs(at.z)) / CLD_PI, at.z > 0);
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    (void)d;
    const CLD_NUM small = fmin(p, q);
    return copysign(CLD_(sine_of_half_turns)(CLD_C(0.5) - small) / CLD_(sine_of_half_turns)(small),
                    p - q);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    (void)d;
    return CLD_(moments_make)(CLD_NAN, CLD_NAN, CLD_NAN, CLD_NAN);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    (void)d;
    return CLD_(draw_cauchy)(rng);
}

#include <cladist/math/parts/continuous.h>

#endif
