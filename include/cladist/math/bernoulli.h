/* Bernoulli's distribution: 1 with probability p, and else 0. */
#ifndef CLADIST_MATH_BERNOULLI_H
#define CLADIST_MATH_BERNOULLI_H

#include <cladist/math/parts/gallop.h>

#define CLD_GENERIC "cladist/math/bernoulli.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(bernoulli_##name)
#define CLD_SHAPES(X) X(p, CLD_IS_PROBABILITY(p))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM p;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM p, CLD_SELF *d) {
    d->placement.high = 1;
    d->p = p;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_mass)(const CLD_SELF *d, CLD_NUM k) {
    const CLD_NUM mass = k == 1 ? d->p : 1 - d->p;
    return k == 0 && d->p < CLD_C(0.25) ? CLD_(scaled_make)(1, log1p(-d->p))
                                        : CLD_(scaled_make)(mass, 0);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_NUM k) {
    (void)k;
    return CLD_(tail_plain)(fmin(d->p, 1 - d->p), d->p < CLD_C(0.5));
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM variance = d->p * (1 - d->p);
    return CLD_(count_moments)(d->p, variance, (1 - 2 * d->p) / sqrt(variance), 1 / variance - 6);
}

CLD_INLINE CLD_NUM CLD_OWN(std_guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    (void)q;
    (void)p;
    (void)d;
    return 0;
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return CLD_(draw_unit)(rng) < d->p ? 1 : 0;
}

#include <cladist/math/parts/discrete.h>

#endif
