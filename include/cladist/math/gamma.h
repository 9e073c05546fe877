/* The gamma distribution: z^(a - 1) exp(-z) / gamma(a). */
#ifndef CLADIST_MATH_GAMMA_H
#define CLADIST_MATH_GAMMA_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/inverse_gamma.h>

#define CLD_GENERIC "cladist/math/gamma.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(gamma_##name)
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
    return CLD_(igamma_power)(&d->shape, CLD_(logged_of)(at.z), 1);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(igamma_tail)(&d->shape, CLD_(logged_of)(at.z));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(igamma_quantile)(&d->shape, p, q).value;
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM a = d->shape.a;
    return CLD_(moments_make)(a, a, 2 / sqrt(a), 6 / a);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return CLD_(draw_gamma)(&d->sampler, rng);
}

#include <cladist/math/parts/continuous.h>

#endif
