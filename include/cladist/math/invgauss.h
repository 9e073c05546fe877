/* The inverse Gaussian distribution, with mean mu: exp(-(z - mu)^2 / (2 z mu^2)) / sqrt(2 pi z^3).
 */
#ifndef CLADIST_MATH_INVGAUSS_H
#define CLADIST_MATH_INVGAUSS_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/normal.h>
#include <cladist/math/special/solver.h>

#define CLD_GENERIC "cladist/math/invgauss.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(invgauss_##name)
#define CLD_SHAPES(X) X(mu, CLD_IS_POSITIVE(mu))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM mu;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM mu, CLD_SELF *d) {
    d->mu = mu;
}

/* The point's place in the exponent. */
CLD_INLINE CLD_NUM CLD_OWN(normal)(const CLD_SELF *d, CLD_NUM z) {
    return (z - d->mu) / sqrt(z) / d->mu;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    const CLD_NUM normal = CLD_OWN(normal)(d, at.z);
    return CLD_(scaled_make)(1 / CLD_ROOT_2PI, at.z > 0
                                                   ? normal * (-normal / 2) - CLD_C(1.5) * log(at.z)
                                                   : -CLD_INFINITY);
}

/* Minus the derivative of Mills' ratio. */
CLD_INLINE CLD_NUM CLD_OWN(mills_fall)(CLD_NUM z) {
    const CLD_NUM inverse = 1 / (z * z);
    return inverse < CLD_BY_PRECISION(0x1p-18, 0x1p-9F)
               ? inverse * (1 - inverse * (3 - 15 * inverse))
               : 1 - z * CLD_(mills)(z);
}

/* The upper tail is a difference of two Mills' ratios, which is integrated where they are close. */
CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    const CLD_NUM normal = CLD_OWN(normal)(d, at.z), apart = 2 / sqrt(at.z);
    const bool is_upper = at.z > fmin(d->mu, (CLD_NUM)2);
    CLD_NUM ratios;
    if (!is_upper) {
        ratios = CLD_(mills)(-normal) + CLD_(mills)((at.z / d->mu + 1) * apart / 2);
    } else if (apart > CLD_C(0.01) * fmax(normal, (CLD_NUM)1)) {
        ratios = CLD_(mills)(normal) - CLD_(mills)(normal + apart);
    } else {
        const CLD_NUM middle = normal + apart / 2, node = apart * CLD_C(0.3872983346207417);
        ratios = apart / 18 *
                 (8 * CLD_OWN(mills_fall)(middle) +
                  5 * (CLD_OWN(mills_fall)(middle - node) + CLD_OWN(mills_fall)(middle + node)));
    }
    return CLD_(tail_make)(CLD_(scaled_make)(ratios / CLD_ROOT_2PI, normal * (-normal / 2)),
                           is_upper);
}

/* The z at which that place is `normal`. */
CLD_INLINE CLD_NUM CLD_OWN(point)(const CLD_SELF *d, CLD_NUM normal) {
    const CLD_NUM root = fabs(normal) / 2 + sqrt(normal * normal / 4 + 1 / d->mu);
    return CLD_(squared)(normal > 0 ? d->mu * root : 1 / root);
}

/* The guess is the lesser of the normal limit's and Levy's, which both lie near or above it. */
CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    const CLD_NUM levy = CLD_(squared)(1 / CLD_(normal_quantile_of)(1 - p / 2, p / 2, q));
    CLD_SOLVER solver = CLD_(solver_start)(
        CLD_(logged_of)(fmin(CLD_OWN(point)(d, CLD_(normal_quantile)(p, q)), levy)), p, q);
    for (bool goes_on = true; goes_on;) {
        const CLD_SPOT at = {solver.x.value, 0};
        const CLD_NUM normal = CLD_OWN(normal)(d, at.z);
        const CLD_SCALED density =
            CLD_(scaled_make)(1 / (CLD_ROOT_2PI * sqrt(at.z)), normal * (-normal / 2));
        goes_on = CLD_(solver_step)(&solver, CLD_OWN(std_tail)(d, at), density,
                                    -CLD_C(0.5) - normal * (normal / 2 + 1 / sqrt(at.z)));
    }
    return solver.x.value;
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    return CLD_(moments_make)(d->mu, d->mu * d->mu * d->mu, 3 * sqrt(d->mu), 15 * d->mu);
}

/* Michael, Schucany and Haas, "Generating random variates using transformations with multiple
 * roots", 1976. */
CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {

    const CLD_NUM y = d->mu * CLD_(squared)(CLD_(draw_normal)(rng)) / 2,
                  ratio = 1 + y + sqrt(y) * sqrt(y + 2);
    return CLD_(draw_unit)(rng) * (1 + ratio) < 1 ? d->mu * ratio : d->mu / ratio;
}

#include <cladist/math/parts/continuous.h>

#endif
