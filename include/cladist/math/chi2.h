/* The chi-squared distribution: twice a gamma variable of shape df / 2. */
#ifndef CLADIST_MATH_CHI2_H
#define CLADIST_MATH_CHI2_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/inverse_gamma.h>

#define CLD_GENERIC "cladist/math/chi2.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(chi2_##name)
#define CLD_SHAPES(X) X(df, CLD_IS_POSITIVE(df))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_IGAMMA shape;
    CLD_GAMMA_SAMPLER sampler;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM df, CLD_SELF *d) {
    d->shape = CLD_(igamma_make)(df / 2);
    d->sampler = CLD_(gamma_sampler_make)(df / 2);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(scaled_times)(CLD_(igamma_power)(&d->shape, CLD_(logged_of)(at.z / 2), 1),
                              CLD_C(0.5));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(igamma_tail)(&d->shape, CLD_(logged_of)(at.z / 2));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return 2 * CLD_(igamma_quantile)(&d->shape, p, q).value;
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM a = d->shape.a;
    return CLD_(moments_make)(2 * a, 4 * a, 2 / sqrt(a), 6 / a);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return 2 * CLD_(draw_gamma)(&d->sampler, rng);
}

#include <cladist/math/parts/continuous.h>

#endif
