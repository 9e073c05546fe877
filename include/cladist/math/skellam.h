/* Skellam's distribution: the difference of two Poisson variables. */
#ifndef CLADIST_MATH_SKELLAM_H
#define CLADIST_MATH_SKELLAM_H

#include <cladist/math/parts/counts.h>
#include <cladist/math/parts/gallop.h>
#include <cladist/math/special/bessel.h>

#define CLD_GENERIC "cladist/math/skellam.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(skellam_##name)
#define CLD_SHAPES(X) X(mu1, CLD_IS_POSITIVE(mu1)) X(mu2, CLD_IS_POSITIVE(mu2))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_POISSON_SAMPLER plus, minus;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM mu1, CLD_NUM mu2, CLD_SELF *d) {
    d->placement.low = -CLD_INFINITY;
    d->plus = CLD_(poisson_sampler_make)(mu1);
    d->minus = CLD_(poisson_sampler_make)(mu2);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_mass)(const CLD_SELF *d, CLD_NUM k) {
    const CLD_NUM toward = k < 0 ? d->minus.mean : d->plus.mean,
                  away = k < 0 ? d->plus.mean : d->minus.mean;
    return CLD_(marcum_density)(fabs(k) + 1, away, CLD_(logged_of)(toward));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_NUM k) {
    const CLD_NUM toward = k < 0 ? d->minus.mean : d->plus.mean,
                  away = k < 0 ? d->plus.mean : d->minus.mean;
    const CLD_TAIL tail = CLD_(marcum_tail)(k < 0 ? -k : k + 1, away, CLD_(logged_of)(toward));
    return k < 0 ? tail : CLD_(tail_mirrored)(tail);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM mean = d->plus.mean - d->minus.mean, variance = d->plus.mean + d->minus.mean;
    return CLD_(moments_make)(mean, variance, mean / variance / sqrt(variance), 1 / variance);
}

CLD_INLINE CLD_NUM CLD_OWN(std_guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(skewed_guess)(CLD_OWN(std_moments)(d), p, q);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const CLD_NUM plus = CLD_(draw_poisson)(&d->plus, rng);
    return plus - CLD_(draw_poisson)(&d->minus, rng);
}

#include <cladist/math/parts/discrete.h>

#endif
