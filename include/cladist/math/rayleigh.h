/* Rayleigh's distribution, whose sf is exp(-z^2 / 2). */
#ifndef CLADIST_MATH_RAYLEIGH_H
#define CLADIST_MATH_RAYLEIGH_H

#include <cladist/math/parts/form.h>

#define CLD_GENERIC "cladist/math/rayleigh.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(rayleigh_##name)
#define CLD_SHAPES(X)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_SELF *d) {
    (void)d;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    return CLD_(scaled_make)(at.z, at.z * (-at.z / 2));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    const CLD_NUM hazard = at.z * (at.z / 2);
    return CLD_(tail_of_hazard)(
        CLD_(logged_make)(hazard, hazard > CLD_SMALL ? 0 : 2 * log(at.z) - CLD_LOG_2));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    (void)d;
    return sqrt(-2 * CLD_(log_share)(q, p));
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    (void)d;
    const CLD_NUM lack = 4 - CLD_PI;
    return CLD_(moments_make)(CLD_ROOT_2PI / 2, lack / 2,
                              CLD_ROOT_2 * CLD_ROOT_2PI * (CLD_PI - 3) / (lack * sqrt(lack)),
                              (6 * CLD_PI * lack - 16) / (lack * lack));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    (void)d;
    return sqrt(2 * CLD_(draw_exponential)(rng));
}

#include <cladist/math/parts/continuous.h>

#endif
