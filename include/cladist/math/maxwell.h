/* Maxwell's distribution: the length of a vector of three normal variables. */
#ifndef CLADIST_MATH_MAXWELL_H
#define CLADIST_MATH_MAXWELL_H

#include <cladist/math/parts/gamma_root.h>

#define CLD_GENERIC "cladist/math/maxwell.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(maxwell_##name)
#define CLD_SHAPES(X)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_GAMMA_ROOT root;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_SELF *d) {
    d->root = CLD_(gamma_root_make)(CLD_C(1.5), CLD_C(0.5));
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(gamma_root_density)(&d->root, at.z);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(gamma_root_tail)(&d->root, at.z);
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(gamma_root_quantile)(&d->root, p, q);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    (void)d;
    const CLD_NUM excess = 3 * CLD_PI - 8;
    return CLD_(moments_make)(4 / CLD_ROOT_2PI, excess / CLD_PI,
                              2 * CLD_ROOT_2 * (16 - 5 * CLD_PI) / (excess * sqrt(excess)),
                              4 * (CLD_PI * (40 - 3 * CLD_PI) - 96) / (excess * excess));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return CLD_(gamma_root_draw)(&d->root, rng);
}

#include <cladist/math/parts/continuous.h>

#endif
