/* The triangular distribution on 0 to 1, with its peak at c. */
#ifndef CLADIST_MATH_TRIANG_H
#define CLADIST_MATH_TRIANG_H

#include <cladist/math/parts/form.h>

#define CLD_GENERIC "cladist/math/triang.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(triang_##name)
#define CLD_SHAPES(X) X(c, CLD_IS_PROBABILITY(c))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM c;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM c, CLD_SELF *d) {
    d->placement.high = 1;
    d->c = c;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    const bool is_right = at.z > d->c || d->c == 0;
    return CLD_(scaled_make)(is_right ? 2 * CLD_(spot_below)(at, 1) / (1 - d->c) : 2 * at.z / d->c,
                             0);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    const bool is_right = CLD_(spot_past)(at, d->c) > 0;
    const CLD_NUM from_end = is_right ? CLD_(spot_below)(at, 1) : at.z,
                  side = is_right ? 1 - d->c : d->c;
    const CLD_NUM corner = from_end * (from_end / side);
    if (corner < CLD_SMALL)
        return CLD_(tail_make)(CLD_(scaled_make)(1 / side, 2 * log(from_end)), is_right);
    if (corner <= CLD_C(0.5))
        return CLD_(tail_plain)(corner, is_right);
    const CLD_NUM from_peak = fabs(CLD_(spot_past)(at, d->c));
    return CLD_(tail_plain)((is_right ? d->c : 1 - d->c) + from_peak * (1 + from_end / side),
                            !is_right);
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    const CLD_NUM c = d->c, past_peak = p < q ? p - c : (1 - c) - q;
    return past_peak <= 0 ? sqrt(p) * sqrt(c) : (c + p * (1 - c)) / (1 + sqrt(q * (1 - c)));
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM c = d->c, spread = 1 - c * (1 - c);
    return CLD_(moments_make)(
        (1 + c) / 3, spread / 18,
        CLD_ROOT_2 * (2 * c - 1) * (c + 1) * (c - 2) / (5 * spread * sqrt(spread)), -CLD_C(0.6));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const CLD_NUM u = CLD_(draw_unit)(rng);
    return CLD_OWN(std_quantile)(d, u, 1 - u);
}

#include <cladist/math/parts/continuous.h>

#endif
