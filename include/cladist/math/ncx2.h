/* The noncentral chi-squared distribution: twice a gamma variable whose shape is df / 2 plus a
 * Poisson variable of mean nc / 2. */
#ifndef CLADIST_MATH_NCX2_H
#define CLADIST_MATH_NCX2_H

#include <cladist/math/parts/counts.h>
#include <cladist/math/parts/form.h>
#include <cladist/math/special/bessel.h>
#include <cladist/math/special/inverse_gamma.h>

#define CLD_GENERIC "cladist/math/ncx2.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(ncx2_##name)
#define CLD_SHAPES(X) X(df, CLD_IS_POSITIVE(df)) X(nc, CLD_IS_NONNEGATIVE(nc))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM shape, mean;
    CLD_GAMMA_SAMPLER rest;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM df, CLD_NUM nc, CLD_SELF *d) {
    d->shape = df / 2;
    d->mean = nc / 2;
    d->rest = CLD_(gamma_sampler_make)((df - 1) / 2);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(scaled_times)(CLD_(marcum_density)(d->shape, d->mean, CLD_(logged_of)(at.z / 2)),
                              CLD_C(0.5));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(marcum_tail)(d->shape, d->mean, CLD_(logged_of)(at.z / 2));
}

/* Sankaran's power of the variable that is nearly normal, or else the first term of the mixture. */
CLD_INLINE CLD_LOGGED CLD_OWN(guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    const CLD_NUM mean = d->shape + d->mean, variance = mean + d->mean;
    const CLD_NUM h = 1 - mean / variance * ((variance + d->mean) / variance) / CLD_C(1.5),
                  spread = variance / mean / mean;
    const CLD_NUM root =
        1 + h * (h - 1) * spread / 2 + h * sqrt(spread) * CLD_(normal_quantile)(p, q);
    const CLD_NUM first =
        (CLD_(log_share)(p, q) + d->mean + CLD_(log_factorial)(d->shape)) / d->shape;
    if (exp(first) * (1 + d->mean) < d->shape / 2)
        return CLD_(logged_exp)(first);
    return CLD_(logged_of)(root > 0 ? mean * pow(root, 1 / h) : fmin(mean, (CLD_NUM)1));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    CLD_SOLVER solver = CLD_(solver_start)(CLD_OWN(guess)(d, p, q), p, q);
    /* The slope is the saddle point's estimate, so the last step is only of second order. */
    solver.tolerance = CLD_BY_PRECISION(0x1p-24, 0x1p-11F);
    for (bool goes_on = true; goes_on;) {
        const CLD_NUM y = solver.x.value;
        CLD_SCALED density = CLD_(marcum_density)(d->shape, d->mean, solver.x);
        density.exponent += solver.x.logarithm;
        const CLD_NUM slope = (d->shape + CLD_(saddle_size)(d->shape, d->mean, y)) / 2 - y;
        goes_on = CLD_(solver_step)(&solver, CLD_(marcum_tail)(d->shape, d->mean, solver.x),
                                    density, slope);
    }
    return 2 * solver.x.value;
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM second = d->shape + 2 * d->mean;
    return CLD_(moments_make)(2 * (d->shape + d->mean), 4 * second,
                              2 * (second + d->mean) / second / sqrt(second),
                              6 * (second + 2 * d->mean) / second / second);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const bool is_mixed = d->shape <= CLD_C(0.5);
    const CLD_GAMMA_SAMPLER sampler =
        is_mixed ? CLD_(gamma_sampler_make)(d->shape + CLD_(draw_poisson_once)(d->mean, rng))
                 : d->rest;
    const CLD_NUM central = 2 * CLD_(draw_gamma)(&sampler, rng);
    return is_mixed ? central : central + CLD_(squared)(CLD_(draw_normal)(rng) + sqrt(2 * d->mean));
}

#include <cladist/math/parts/continuous.h>

#endif
