/* The half-normal distribution: the size of a normal variable. */
#ifndef CLADIST_MATH_HALFNORM_H
#define CLADIST_MATH_HALFNORM_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/normal.h>

#define CLD_GENERIC "cladist/math/halfnorm.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(halfnorm_##name)
#define CLD_SHAPES(X)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_SELF *d) {
    (void)d;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    return CLD_(scaled_times)(CLD_(bell)(at.z), 2 / CLD_ROOT_2PI);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    if (at.z < 1)
        return CLD_(tail_plain)(erf(at.z / CLD_ROOT_2), false);
    return CLD_(tail_make)(CLD_(scaled_times)(CLD_(normal_tail)(at.z).mass, 2), true);
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    (void)d;
    return CLD_(normal_quantile_of)(1 - q / 2, q / 2, p);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    (void)d;
    const CLD_NUM excess = CLD_PI - 2;
    return CLD_(moments_make)(2 / CLD_ROOT_2PI, excess / CLD_PI,
                              CLD_ROOT_2 * (4 - CLD_PI) / (excess * sqrt(excess)),
                              8 * (CLD_PI - 3) / (excess * excess));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    (void)d;
    return fabs(CLD_(draw_normal)(rng));
}

#include <cladist/math/parts/continuous.h>

#endif
