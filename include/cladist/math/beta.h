/* The beta distribution: z^(a - 1) (1 - z)^(b - 1) / beta(a, b). */
#ifndef CLADIST_MATH_BETA_H
#define CLADIST_MATH_BETA_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/inverse_beta.h>

#define CLD_GENERIC "cladist/math/beta.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(beta_##name)
#define CLD_SHAPES(X) X(a, CLD_IS_POSITIVE(a)) X(b, CLD_IS_POSITIVE(b))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_IBETA shape;
    CLD_GAMMA_SAMPLER top, bottom;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM a, CLD_NUM b, CLD_SELF *d) {
    d->placement.high = 1;
    d->shape = CLD_(ibeta_make)(a, b);
    d->top = CLD_(gamma_sampler_make)(a);
    d->bottom = CLD_(gamma_sampler_make)(b);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(ibeta_power)(&d->shape, CLD_(split_make)(at.z, CLD_(spot_below)(at, 1)), 1, 1);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(ibeta_tail)(&d->shape, CLD_(split_make)(at.z, CLD_(spot_below)(at, 1)));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(share_of_odds)(CLD_(ibeta_odds)(&d->shape, p, q).value);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM n = d->shape.a + d->shape.b, x = d->shape.a / n, y = d->shape.b / n;
    const CLD_NUM lean = (d->shape.b - d->shape.a) / n;
    return CLD_(moments_make)(x, x * y / (n + 1), 2 * lean * sqrt((n + 1) / (x * y)) / (n + 2),
                              6 * (lean * lean / (x * y) * ((n + 1) / (n + 2)) - 1) / (n + 3));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return CLD_(share_of_odds)(CLD_(draw_gamma_ratio)(&d->top, &d->bottom, rng));
}

#include <cladist/math/parts/continuous.h>

#endif
