/* The F distribution: the ratio of two chi-squared variables, each over its degrees of freedom. */
#ifndef CLADIST_MATH_F_H
#define CLADIST_MATH_F_H

#include <cladist/math/parts/gamma_ratio.h>

#define CLD_GENERIC "cladist/math/f.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(f_##name)
#define CLD_SHAPES(X) X(dfn, CLD_IS_POSITIVE(dfn)) X(dfd, CLD_IS_POSITIVE(dfd))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_IBETA shape;
    CLD_GAMMA_SAMPLER top, bottom;
    CLD_NUM stretch;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM dfn, CLD_NUM dfd, CLD_SELF *d) {
    d->shape = CLD_(ibeta_make)(dfn / 2, dfd / 2);
    d->top = CLD_(gamma_sampler_make)(dfn / 2);
    d->bottom = CLD_(gamma_sampler_make)(dfd / 2);
    d->stretch = dfn / dfd;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(scaled_times)(
        CLD_(ibeta_power)(&d->shape, CLD_(gamma_ratio_split)(at.z, d->stretch), 1, -1), d->stretch);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(ibeta_tail)(&d->shape, CLD_(gamma_ratio_split)(at.z, d->stretch));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    const CLD_LOGGED odds = CLD_(ibeta_odds)(&d->shape, p, q);
    return CLD_(is_in_range)(odds.value) ? odds.value / d->stretch
                                         : exp(odds.logarithm - log(d->stretch));
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    return CLD_(gamma_ratio_moments)(d->shape.a, d->shape.b, d->stretch);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return CLD_(draw_gamma_ratio)(&d->top, &d->bottom, rng) / d->stretch;
}

#include <cladist/math/parts/continuous.h>

#endif
