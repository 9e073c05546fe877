/* Makes a continuous distribution's functions from its standard form. See parts/form.h. */

#define CLD_PARAMETERS_IN CLD_SHAPES(CLD_SHAPE_IN) CLD_NUM loc, CLD_NUM scale
#define CLD_PARAMETERS_ON CLD_SHAPES(CLD_SHAPE_ON) loc, scale
#define CLD_PDF_NAME(prefix) CLD_OWN(prefix##pdf)

CLD_INLINE CLD_SELF CLD_OWN(prepare)(CLD_PARAMETERS_IN) {
    const int rules[] = {CLD_SHAPES(CLD_SHAPE_RULE) isfinite(loc), CLD_IS_POSITIVE(scale)};
    CLD_SELF d = CLD_ZEROED;
    d.placement = CLD_(placement_make)(loc, scale, rules, CLD_LENGTH(rules));
    CLD_OWN(std_prepare)(CLD_SHAPES(CLD_SHAPE_ON) & d);
    return d;
}

CLD_INLINE CLD_SCALED CLD_OWN(dist_density)(const CLD_SELF *d, CLD_NUM x) {
    const CLD_SPOT at = CLD_(spot_make)(&d->placement, x);
    if (d->placement.invalid || isnan(x))
        return CLD_(scaled_make)(CLD_NAN, 0);
    if (isinf(at.z))
        return CLD_(scaled_make)(0, 0);
#ifndef CLD_IS_PERIODIC
    /* By the rounded point, so that an end of the support as users compute it lies inside. */
    if (at.z < d->placement.low || at.z > d->placement.high)
        return CLD_(scaled_make)(0, 0);
#endif
    return CLD_(scaled_over)(CLD_OWN(std_density)(d, at), d->placement.scale);
}

CLD_INLINE CLD_TAIL CLD_OWN(dist_tail)(const CLD_SELF *d, CLD_NUM x) {
    const CLD_SPOT at = CLD_(spot_make)(&d->placement, x);
    if (d->placement.invalid || isnan(x))
        return CLD_(tail_plain)(CLD_NAN, false);
    if (isinf(at.z))
        return CLD_(tail_plain)(0, at.z > 0);
    const bool is_above = CLD_(spot_past)(at, d->placement.high) >= 0;
    if (is_above || CLD_(spot_past)(at, d->placement.low) <= 0)
        return CLD_(tail_plain)(0, is_above);
    return CLD_OWN(std_tail)(d, at);
}

/* The point with a tail of this probability. */
CLD_INLINE CLD_NUM CLD_OWN(dist_quantile)(const CLD_SELF *d, CLD_NUM probability, bool is_upper) {
    const CLD_NUM p = is_upper ? 1 - probability : probability;
    const CLD_NUM q = is_upper ? probability : 1 - probability;
    const CLD_NUM low = d->placement.low, high = d->placement.high;
    const CLD_NUM z = !d->placement.invalid && p > 0 && q > 0
                          ? CLD_(clamped)(CLD_OWN(std_quantile)(d, p, q), low, high)
                      : p == 0 ? low
                      : q == 0 ? high
                               : CLD_NAN;
    return CLD_(placed)(&d->placement, z);
}

#include <cladist/math/parts/interface.h>
