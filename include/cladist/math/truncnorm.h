/* The normal distribution cut to a..b, either of which may be infinite. Masses are in units of the
 * density at the mode, which may itself be far too small for a float. */
#ifndef CLADIST_MATH_TRUNCNORM_H
#define CLADIST_MATH_TRUNCNORM_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/normal.h>
#include <cladist/math/special/quadrature.h>

#define CLD_GENERIC "cladist/math/truncnorm.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(truncnorm_##name)
#define CLD_SHAPES(X) X(a, a < CLD_INFINITY) X(b, b > a)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM mode;
    CLD_NUM mass;
} CLD_SELF;

/* The integral of exp(-from t - t^2 / 2) for t from 0 to `width`, with from >= 0. */
CLD_INLINE CLD_NUM CLD_OWN(span)(CLD_NUM from, CLD_NUM width) {
    const CLD_NUM fall = width * (from + width / 2);
    if (fall > CLD_C(0.5))
        return CLD_(mills)(from) -
               (fall < CLD_LOG_NEGLIGIBLE ? exp(-fall) * CLD_(mills)(from + width) : 0);
    /* Taylor's series, from the integrand's differential equation. */
    CLD_NUM before = 0, term = 1, sum = 1;
    for (int n = 1; n < 40 && fabs(term) + fabs(before) > CLD_ROUNDOFF; n++) {
        const CLD_NUM next = -width * (from * term + width * before) / (CLD_NUM)n;
        before = term;
        term = next;
        sum += term / (CLD_NUM)(n + 1);
    }
    return width * sum;
}

CLD_INLINE CLD_NUM CLD_OWN(exponent)(const CLD_SELF *d, CLD_NUM z, CLD_NUM error) {
    return -((z - d->mode) + error) * (z / 2 + d->mode / 2);
}

/* The mass from `low` to `high`, which are `width` apart, over the density nearest to 0 there. */
CLD_INLINE CLD_NUM CLD_OWN(between)(CLD_NUM low, CLD_NUM high, CLD_NUM width) {
    if (low < 0 && high > 0)
        return CLD_ROOT_2PI / 2 * (erf(high / CLD_ROOT_2) - erf(low / CLD_ROOT_2));
    return CLD_OWN(span)(low >= 0 ? low : -high, width);
}

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM a, CLD_NUM b, CLD_SELF *d) {
    d->placement.low = a;
    d->placement.high = b;
    d->mode = CLD_(clamped)(0, a, b);
    d->mass = CLD_OWN(between)(a, b, b - a);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(scaled_make)(1 / d->mass, CLD_OWN(exponent)(d, at.z, at.error));
}

CLD_INLINE CLD_SCALED CLD_OWN(side)(const CLD_SELF *d, CLD_SPOT at, bool is_upper) {
    const CLD_NUM low = d->placement.low, high = d->placement.high;
    const CLD_NUM mass =
        CLD_OWN(between)(is_upper ? at.z : low, is_upper ? high : at.z,
                         is_upper ? CLD_(spot_below)(at, high) : CLD_(spot_above)(at, low));
    const bool holds_mode = (CLD_(spot_past)(at, d->mode) < 0) == is_upper;
    return CLD_(scaled_make)(mass / d->mass, holds_mode ? 0 : CLD_OWN(exponent)(d, at.z, at.error));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    CLD_TAIL tail = CLD_(tail_plain)(1, CLD_(spot_past)(at, d->mode) < 0);
    for (int i = 0; i < 2 && CLD_(scaled_value)(tail.mass) > CLD_C(0.75); i++) {
        tail.is_upper = !tail.is_upper;
        tail.mass = CLD_OWN(side)(d, at, tail.is_upper);
    }
    return tail;
}

/* For p <= q, on low..high. It errs on the side from which Newton's method is safe. */
CLD_INLINE CLD_NUM CLD_OWN(guess)(const CLD_SELF *d, CLD_NUM low, CLD_NUM high, CLD_NUM p,
                                  CLD_NUM q) {
    const CLD_NUM mode = CLD_(clamped)(0, low, high), log_mass = log(p) + log(d->mass);
    /* Near the end, or beyond a far end, the density is an exponential. */
    const CLD_NUM plain = exp(log_mass + (low - mode) * (low / 2 + mode / 2));
    if (plain * fmax(-low, (CLD_NUM)1) < CLD_C(0.01))
        return low + (fabs(plain * low) < CLD_ROUNDOFF ? plain : log1p(-plain * low) / -low);
    if (high < -100)
        return high - log(p + q * exp((high - low) * high)) / high;
    /* The normal distribution's tail there is a mixture of those at the ends. */
    const bool is_upper = low > 0;
    const CLD_NUM from_low = log(q) + CLD_(log_ndtr)(is_upper ? -low : low),
                  from_high = log(p) + CLD_(log_ndtr)(is_upper ? -high : high);
    const CLD_NUM z =
        CLD_(ndtri_exp)(fmax(from_low, from_high) + log1p(exp(-fabs(from_low - from_high))));
    return is_upper ? -z : z;
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    const CLD_NUM low = d->placement.low, high = d->placement.high, small = fmin(p, q),
                  way = p <= q ? 1 : -1;
    CLD_SPOT at = {
        way * CLD_OWN(guess)(d, p <= q ? low : -high, p <= q ? high : -low, small, fmax(p, q)), 0};
    for (int i = 0; i < 8 && at.z > low && at.z < high; i++) {
        const CLD_SCALED side = CLD_OWN(side)(d, at, p > q);
        const CLD_NUM lack = -CLD_(scaled_log)(CLD_(scaled_over)(side, small));
        const CLD_NUM length = CLD_(scaled_ratio)(side, CLD_OWN(std_density)(d, at));
        at.z += way * length * (lack < 0 ? expm1(lack) : lack);
        if (!(fabs(lack) > CLD_BY_PRECISION(0x1p-27, 0x1p-12F)))
            break;
    }
    return at.z;
}

/* By quadrature on each side of the mode, since the closed forms cancel in the tails and on short
 * ranges. */
CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM fall = CLD_C(1.25) * CLD_LOG_NEGLIGIBLE, size = fabs(d->mode);
    const CLD_NUM reach = 2 * fall / (size + hypot(size, sqrt(2 * fall)));
    const CLD_NUM sides[] = {-fmin(d->mode - d->placement.low, reach),
                             fmin(d->placement.high - d->mode, reach)};
    const CLD_NUM unit = sides[1] - sides[0];
    CLD_NUM sums[4] = CLD_ZEROED;
    for (int i = 0; i < 2 * CLD_NODES; i++) {
        const CLD_NUM side = sides[i & 1], moved = side * CLD_NODE(i >> 1);
        CLD_NUM term =
            fabs(side) / d->mass * CLD_WEIGHT(i >> 1) * exp(-moved * (d->mode + moved / 2));
        for (int j = 0; j < 4; j++) {
            term *= moved / unit;
            sums[j] += term;
        }
    }
    return CLD_(moments_of_powers)(d->mode, unit, sums);
}

/* Rejection from a normal, a uniform or an exponential variable. Robert, "Simulation of truncated
 * normal variables", 1995. */
CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const CLD_NUM low = d->placement.low, high = d->placement.high, width = high - low,
                  size = fabs(d->mode);
    const CLD_NUM rate = (size + sqrt(size * size + 4)) / 2;
    const bool is_inside = low < 0 && high > 0,
               is_flat = is_inside ? width < CLD_ROOT_2PI : width * rate < CLD_C(1.5);
    for (int round = 0; round < CLD_MOST_ROUNDS; round++) {
        CLD_NUM z, exponent = 0;
        if (is_flat) {
            z = low + width * CLD_(draw_unit)(rng);
            exponent = CLD_OWN(exponent)(d, z, 0);
        } else if (is_inside) {
            z = CLD_(draw_normal)(rng);
        } else {
            const CLD_NUM e = CLD_(draw_exponential)(rng);
            z = low >= 0 ? low + e / rate : high - e / rate;
            exponent = -CLD_(squared)((e - 1) / rate) / 2;
        }
        if (z >= low && z <= high && (exponent == 0 || CLD_(draw_unit)(rng) < exp(exponent)))
            return z;
    }
    return d->mode;
}

#include <cladist/math/parts/continuous.h>

#endif
