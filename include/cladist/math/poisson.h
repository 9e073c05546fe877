/* Poisson's distribution: mu^k exp(-mu) / k!. */
#ifndef CLADIST_MATH_POISSON_H
#define CLADIST_MATH_POISSON_H

#include <cladist/math/parts/counts.h>
#include <cladist/math/parts/gallop.h>
#include <cladist/math/special/incomplete_gamma.h>

#define CLD_GENERIC "cladist/math/poisson.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(poisson_##name)
#define CLD_SHAPES(X) X(mu, CLD_IS_NONNEGATIVE(mu))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_POISSON_SAMPLER sampler;
    CLD_LOGGED mu;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM mu, CLD_SELF *d) {
    d->sampler = CLD_(poisson_sampler_make)(mu);
    d->mu = CLD_(logged_of)(mu);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_mass)(const CLD_SELF *d, CLD_NUM k) {
    return CLD_(poisson_term)(k, d->mu.value);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_NUM k) {
    const CLD_IGAMMA shape = CLD_(igamma_make)(k + 1);
    return CLD_(tail_mirrored)(CLD_(igamma_tail)(&shape, d->mu));
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM mu = d->mu.value;
    return CLD_(count_moments)(mu, mu, 1 / sqrt(mu), 1 / mu);
}

CLD_INLINE CLD_NUM CLD_OWN(std_guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(skewed_guess)(CLD_OWN(std_moments)(d), p, q);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return CLD_(draw_poisson)(&d->sampler, rng);
}

#include <cladist/math/parts/discrete.h>

#endif
