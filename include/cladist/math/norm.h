/* The normal distribution: exp(-z^2 / 2) / sqrt(2 pi). */
#ifndef CLADIST_MATH_NORM_H
#define CLADIST_MATH_NORM_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/normal.h>

#define CLD_GENERIC "cladist/math/norm.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(norm_##name)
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
    return CLD_(scaled_times)(CLD_(bell)(at.z), 1 / CLD_ROOT_2PI);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    return CLD_(normal_tail)(at.z);
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    (void)d;
    return CLD_(normal_quantile)(p, q);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    (void)d;
    return CLD_(moments_make)(0, 1, 0, 0);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    (void)d;
    return CLD_(draw_normal)(rng);
}

#include <cladist/math/parts/continuous.h>

#endif
