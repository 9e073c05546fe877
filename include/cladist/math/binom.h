/* The binomial distribution: the successes in n trials of probability p. */
#ifndef CLADIST_MATH_BINOM_H
#define CLADIST_MATH_BINOM_H

#include <cladist/math/parts/counts.h>
#include <cladist/math/parts/gallop.h>
#include <cladist/math/special/incomplete_beta.h>

#define CLD_GENERIC "cladist/math/binom.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(binom_##name)
#define CLD_SHAPES(X) X(n, CLD_IS_COUNT(n)) X(p, CLD_IS_PROBABILITY(p))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM n, p, factor;
    CLD_SPLIT split;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM n, CLD_NUM p, CLD_SELF *d) {
    d->placement.high = n;
    d->n = n;
    d->p = p;
    d->split = CLD_(split_make)(p, 1 - p);
    d->factor = CLD_(stirling_factor)(n);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_mass)(const CLD_SELF *d, CLD_NUM k) {
    return CLD_(binomial_term)(k, d->n - k, d->p, fma(d->n, d->p, -k), d->factor);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_NUM k) {
    const CLD_IBETA shape = CLD_(ibeta_make)(k + 1, d->n - k);
    return CLD_(tail_mirrored)(CLD_(ibeta_tail)(&shape, d->split));
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM variance = d->n * d->p * (1 - d->p);
    return CLD_(count_moments)(d->n * d->p, variance, (1 - 2 * d->p) / sqrt(variance),
                               (1 - 6 * d->p * (1 - d->p)) / variance);
}

CLD_INLINE CLD_NUM CLD_OWN(std_guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(skewed_guess)(CLD_OWN(std_moments)(d), p, q);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return CLD_(draw_binomial)(d->n, d->p, 1 - d->p, rng);
}

#include <cladist/math/parts/discrete.h>

#endif
