/* The beta-binomial distribution: the successes in n trials that share a probability, which is a
 * beta variable. */
#ifndef CLADIST_MATH_BETABINOM_H
#define CLADIST_MATH_BETABINOM_H

#include <cladist/math/parts/counts.h>
#include <cladist/math/parts/two_by_two.h>

#define CLD_GENERIC "cladist/math/betabinom.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(betabinom_##name)
#define CLD_SHAPES(X) X(n, CLD_IS_EXACT_COUNT(n)) X(a, CLD_IS_POSITIVE(a)) X(b, CLD_IS_POSITIVE(b))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_TABLES tables;
    CLD_GAMMA_SAMPLER top, bottom;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM n, CLD_NUM a, CLD_NUM b, CLD_SELF *d) {
    d->placement.high = n;
    d->tables = CLD_(tables_make)(n, a, b, false);
    d->top = CLD_(gamma_sampler_make)(a);
    d->bottom = CLD_(gamma_sampler_make)(b);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_mass)(const CLD_SELF *d, CLD_NUM k) {
    return CLD_(tables_mass)(&d->tables, k);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_NUM k) {
    return CLD_(tables_tail)(&d->tables, k);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM n = d->tables.last, s = d->tables.a + d->tables.b, x = d->tables.a / s,
                  y = d->tables.b / s;
    const CLD_NUM variance = n * x * y * ((s + n) / (s + 1)),
                  lean = (d->tables.b - d->tables.a) / s;
    const CLD_NUM fourth = (s * (s - 1) + 6 * n * (s + n) -
                            6 * x * y * (s * s + n * (s + n) * (5 * s + 6) / (s + 1))) /
                           ((s + 2) * (s + 3));
    return CLD_(count_moments)(n * x, variance, lean * ((s + 2 * n) / (s + 2)) / sqrt(variance),
                               fourth / variance);
}

CLD_INLINE CLD_NUM CLD_OWN(std_guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(skewed_guess)(CLD_OWN(std_moments)(d), p, q);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const CLD_NUM odds = CLD_(draw_gamma_ratio)(&d->top, &d->bottom, rng);
    return CLD_(draw_binomial)(d->tables.last, 1 / (1 + 1 / odds), 1 / (1 + odds), rng);
}

#include <cladist/math/parts/discrete.h>

#endif
