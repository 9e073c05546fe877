/* The inverse gamma distribution: 1 over a gamma variable. */
#ifndef CLADIST_MATH_INVGAMMA_H
#define CLADIST_MATH_INVGAMMA_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/inverse_gamma.h>

#define CLD_GENERIC "cladist/math/invgamma.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(invgamma_##name)
#define CLD_SHAPES(X) X(a, CLD_IS_POSITIVE(a))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_IGAMMA shape;
    CLD_GAMMA_SAMPLER sampler;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM a, CLD_SELF *d) {
    d->shape = CLD_(igamma_make)(a);
    d->sampler = CLD_(gamma_sampler_make)(a);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(igamma_power)(&d->shape, CLD_(logged_make)(1 / at.z, -log(at.z)), -1);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(tail_mirrored)(
        CLD_(igamma_tail)(&d->shape, CLD_(logged_make)(1 / at.z, -log(at.z))));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(logged_inverse)(CLD_(igamma_quantile)(&d->shape, q, p)).value;
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM a = d->shape.a;
    return CLD_(moments_below)(
        a, CLD_(moments_make)(1 / (a - 1), 1 / CLD_(squared)(a - 1) / (a - 2),
                              4 * sqrt(a - 2) / (a - 3), 6 * (5 * a - 11) / (a - 3) / (a - 4)));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return 1 / CLD_(draw_gamma)(&d->sampler, rng);
}

#include <cladist/math/parts/continuous.h>

#endif
