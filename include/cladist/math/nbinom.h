/* The negative binomial distribution: the failures before success number n, which need not be
 * whole. */
#ifndef CLADIST_MATH_NBINOM_H
#define CLADIST_MATH_NBINOM_H

#include <cladist/math/parts/counts.h>
#include <cladist/math/parts/gallop.h>
#include <cladist/math/special/incomplete_beta.h>

#define CLD_GENERIC "cladist/math/nbinom.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(nbinom_##name)
#define CLD_SHAPES(X) X(n, CLD_IS_POSITIVE(n)) X(p, p > 0 && p <= 1)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM n, p;
    CLD_SPLIT split;
    CLD_GAMMA_SAMPLER sampler;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM n, CLD_NUM p, CLD_SELF *d) {
    d->n = n;
    d->p = p;
    d->split = CLD_(split_make)(p, 1 - p);
    d->sampler = CLD_(gamma_sampler_make)(n);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_mass)(const CLD_SELF *d, CLD_NUM k) {
    const CLD_NUM n = d->n, gap = -CLD_(ibeta_lack)(n, k, d->p, 1 - d->p);
    return CLD_(scaled_times)(CLD_(binomial_term)(n, k, d->p, gap, CLD_(stirling_factor)(n + k)),
                              n / (n + k));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_NUM k) {
    const CLD_IBETA shape = CLD_(ibeta_make)(d->n, k + 1);
    return CLD_(ibeta_tail)(&shape, d->split);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM p = d->p, failures = d->n * (1 - p);
    return CLD_(count_moments)(failures / p, failures / p / p, (2 - p) / sqrt(failures),
                               6 / d->n + p * p / failures);
}

CLD_INLINE CLD_NUM CLD_OWN(std_guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(skewed_guess)(CLD_OWN(std_moments)(d), p, q);
}

/* A Poisson variable whose mean is a gamma variable. */
CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return CLD_(draw_poisson_once)(CLD_(draw_gamma)(&d->sampler, rng) * ((1 - d->p) / d->p), rng);
}

#include <cladist/math/parts/discrete.h>

#endif
