/* The beta prime distribution: the odds of a beta variable. */
#ifndef CLADIST_MATH_BETAPRIME_H
#define CLADIST_MATH_BETAPRIME_H

#include <cladist/math/parts/gamma_ratio.h>

#define CLD_GENERIC "cladist/math/betaprime.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(betaprime_##name)
#define CLD_SHAPES(X) X(a, CLD_IS_POSITIVE(a)) X(b, CLD_IS_POSITIVE(b))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_IBETA shape;
    CLD_GAMMA_SAMPLER top, bottom;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM a, CLD_NUM b, CLD_SELF *d) {
    d->shape = CLD_(ibeta_make)(a, b);
    d->top = CLD_(gamma_sampler_make)(a);
    d->bottom = CLD_(gamma_sampler_make)(b);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(ibeta_power)(&d->shape, CLD_(gamma_ratio_split)(at.z, 1), 1, -1);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(ibeta_tail)(&d->shape, CLD_(gamma_ratio_split)(at.z, 1));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(ibeta_odds)(&d->shape, p, q).value;
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    return CLD_(gamma_ratio_moments)(d->shape.a, d->shape.b, 1);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return CLD_(draw_gamma_ratio)(&d->top, &d->bottom, rng);
}

#include <cladist/math/parts/continuous.h>

#endif
