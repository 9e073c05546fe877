/* Student's t distribution: z^2 / df is the odds of a beta variable with shapes 1/2 and df / 2. */
#ifndef CLADIST_MATH_T_H
#define CLADIST_MATH_T_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/inverse_beta.h>

#define CLD_GENERIC "cladist/math/t.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(t_##name)
#define CLD_SHAPES(X) X(df, df > 0)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM df;
    CLD_IBETA shape;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM df, CLD_SELF *d) {
    d->placement.low = -CLD_INFINITY;
    /* From there on it is the normal distribution, in every tail that a float can hold. */
    d->df = fmin(df, CLD_BY_PRECISION(0x1p200, 0x1p50F));
    d->shape = CLD_(ibeta_make)(CLD_C(0.5), d->df / 2);
}

CLD_INLINE CLD_SPLIT CLD_OWN(split)(const CLD_SELF *d, CLD_NUM z) {
    const CLD_NUM odds = z * (z / d->df);
    return CLD_(split_of_odds)(CLD_(logged_make)(
        odds, CLD_(is_in_range)(odds) ? log(odds) : 2 * log(fabs(z)) - log(d->df)));
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(scaled_times)(
        CLD_(ibeta_power)(&d->shape, CLD_OWN(split)(d, at.z), CLD_C(0.5), -CLD_C(0.5)),
        1 / sqrt(d->df));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    const CLD_TAIL size = CLD_(ibeta_tail)(&d->shape, CLD_OWN(split)(d, at.z));
    const CLD_SCALED outside =
        size.is_upper ? size.mass : CLD_(scaled_make)(CLD_(tail_value)(size, true), 0);
    return CLD_(tail_make)(CLD_(scaled_times)(outside, CLD_C(0.5)), at.z > 0);
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    const CLD_NUM outside = 2 * fmin(p, q);
    if (outside == 1)
        return 0;
    const CLD_LOGGED odds = CLD_(ibeta_odds)(&d->shape, 1 - outside, outside);
    return copysign(
        sqrt(d->df) * (CLD_(is_in_range)(odds.value) ? sqrt(odds.value) : exp(odds.logarithm / 2)),
        p - q);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM df = d->df, beyond = df > 2 ? CLD_INFINITY : CLD_NAN;
    return CLD_(moments_make)(df > 1 ? 0 : CLD_INFINITY,
                              df > 2   ? df / (df - 2)
                              : df > 1 ? CLD_INFINITY
                                       : CLD_NAN,
                              df > 3 ? 0 : CLD_NAN, df > 4 ? 6 / (df - 4) : beyond);
}

/* Bailey, "Polar generation of random variates with the t-distribution", 1994. */
CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const CLD_NUM power = 2 * CLD_(draw_exponential)(rng) / d->df;
    const CLD_NUM radius = power < CLD_LOG_NEGLIGIBLE ? sqrt(expm1(power)) : exp(power / 2);
    return sqrt(d->df) * radius * CLD_(sine_of_half_turns)(CLD_(draw_centred)(rng));
}

#include <cladist/math/parts/continuous.h>

#endif
