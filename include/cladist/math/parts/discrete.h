/* Makes a discrete distribution's functions from its standard form. See parts/form.h. */

#define CLD_PARAMETERS_IN CLD_SHAPES(CLD_SHAPE_IN) CLD_NUM loc
#define CLD_PARAMETERS_ON CLD_SHAPES(CLD_SHAPE_ON) loc
#define CLD_PDF_NAME(prefix) CLD_OWN(prefix##pmf)

CLD_INLINE CLD_SELF CLD_OWN(prepare)(CLD_PARAMETERS_IN) {
    const int rules[] = {CLD_SHAPES(CLD_SHAPE_RULE) isfinite(loc)};
    CLD_SELF d = CLD_ZEROED;
    d.placement = CLD_(placement_make)(loc, 1, rules, CLD_LENGTH(rules));
    CLD_OWN(std_prepare)(CLD_SHAPES(CLD_SHAPE_ON) & d);
    return d;
}

CLD_INLINE CLD_SCALED CLD_OWN(dist_density)(const CLD_SELF *d, CLD_NUM x) {
    const CLD_NUM k = x - d->placement.loc;
    if (d->placement.invalid || isnan(x))
        return CLD_(scaled_make)(CLD_NAN, 0);
    if (!CLD_IS_WHOLE(k) || k < d->placement.low || k > d->placement.high)
        return CLD_(scaled_make)(0, 0);
    if (d->placement.low == d->placement.high)
        return CLD_(scaled_make)(1, 0);
    return CLD_OWN(std_mass)(d, k);
}

CLD_INLINE CLD_TAIL CLD_OWN(dist_tail)(const CLD_SELF *d, CLD_NUM x) {
    const CLD_NUM k = floor(x - d->placement.loc);
    if (d->placement.invalid || isnan(x))
        return CLD_(tail_plain)(CLD_NAN, false);
    if (isinf(k) || k < d->placement.low || k >= d->placement.high)
        return CLD_(tail_plain)(0, k >= d->placement.high);
    return CLD_OWN(std_tail)(d, k);
}

/* The least point whose cdf reaches the probability, or whose sf falls to it. */
CLD_INLINE CLD_NUM CLD_OWN(dist_quantile)(const CLD_SELF *d, CLD_NUM probability, bool is_upper) {
    const CLD_NUM p = is_upper ? 1 - probability : probability;
    const CLD_NUM q = is_upper ? probability : 1 - probability;
    const CLD_NUM low = d->placement.low, high = d->placement.high;
    if (d->placement.invalid || !(p >= 0 && q >= 0))
        return CLD_NAN;
    if (p == 0 || q == 0)
        return d->placement.loc + (p == 0 ? low - 1 : high);
    /* An exact tie, as at the median of a fair coin, must not depend on the last digits. */
    const CLD_NUM slack = 64 * CLD_ROUNDOFF * fmin(p, q);
    CLD_(gallop) search = CLD_(gallop_start)(CLD_OWN(std_guess)(d, p, q), low, high);
    while (search.goes_on) {
        const CLD_NUM value = CLD_(tail_value)(CLD_OWN(std_tail)(d, search.k), is_upper);
        CLD_(gallop_step)(&search, is_upper ? value <= q + slack : value >= p - slack);
    }
    return d->placement.loc + search.high;
}

#include <cladist/math/parts/interface.h>
