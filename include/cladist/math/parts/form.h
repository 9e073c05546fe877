/* What a distribution's header is made of. It defines
 *
 *     CLD_OWN(name)    its names, as CLD_(gamma_##name)
 *     CLD_SHAPES(X)    X(name, rule) for each shape parameter
 *     CLD_SELF         its object: a placement, and then whatever can be computed once
 *
 * and these functions of its standard form, and then includes continuous.h or discrete.h:
 *
 *     std_prepare      fills the object and its support; it also meets invalid parameters
 *     std_density      at a finite point of the support, ends included; std_mass if discrete
 *     std_tail         strictly inside the support, or for a discrete one below its upper end
 *     std_quantile     from both tails p and q, above 0, of which the smaller is exact; a discrete
 *                      one has std_guess, which starts a search
 *     std_moments, std_draw */
#ifndef CLADIST_MATH_PARTS_FORM_H
#define CLADIST_MATH_PARTS_FORM_H

#include <cladist/math/draws.h>
#include <cladist/math/special/elementary.h>

#define CLD_SELF CLD_OWN(dist)
#define CLD_PLACEMENT CLD_(dist_placement)
#define CLD_SPOT CLD_(standard_spot)
#define CLD_MOMENTS CLD_(moments)

#define CLD_SHAPE_IN(name, rule) CLD_NUM name,
#define CLD_SHAPE_ON(name, rule) name,
#define CLD_SHAPE_RULE(name, rule) (rule),

#define CLD_IS_POSITIVE(x) ((x) > 0 && isfinite(x))
#define CLD_IS_NONNEGATIVE(x) ((x) >= 0 && isfinite(x))
#define CLD_IS_WHOLE(x) ((x) == floor(x) && isfinite(x))
#define CLD_IS_COUNT(x) ((x) >= 0 && CLD_IS_WHOLE(x))
/* Where counting up by 1 still moves. */
#define CLD_IS_EXACT_COUNT(x) (CLD_IS_COUNT(x) && (x) <= 1 / CLD_ROUNDOFF)
#define CLD_IS_PROBABILITY(x) ((x) >= 0 && (x) <= 1)

#define CLD_GENERIC "cladist/math/parts/form.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

typedef struct CLD_PLACEMENT {
    CLD_NUM loc, scale;
    CLD_NUM low, high; /* the support of the standard form */
    cld_i32 invalid;   /* 0, or the place of the first invalid parameter, from 1 */
    cld_i32 unused;
} CLD_PLACEMENT;

/* The support starts out as the numbers from 0 up. */
CLD_INLINE CLD_PLACEMENT CLD_(placement_make)(CLD_NUM loc, CLD_NUM scale, const int *rules,
                                              int count) {
    CLD_PLACEMENT placement = {loc, scale, 0, CLD_INFINITY, 0, 0};
    CLD_UNROLLED
    for (int i = count - 1; i >= 0; i--)
        placement.invalid = rules[i] ? placement.invalid : i + 1;
    return placement;
}

CLD_INLINE CLD_NUM CLD_(placed)(const CLD_PLACEMENT *placement, CLD_NUM z) {
    return placement->invalid ? CLD_NAN : placement->loc + placement->scale * z;
}

/* A point in standard form. Near an end of the support, other than 0, its rounding error counts. */
typedef struct CLD_SPOT {
    CLD_NUM z, error;
} CLD_SPOT;

CLD_INLINE CLD_SPOT CLD_(spot_make)(const CLD_PLACEMENT *placement, CLD_NUM x) {
    const CLD_NUM loc = placement->loc, scale = placement->scale, shifted = x - loc;
    CLD_SPOT at = {shifted / scale, 0};
    const bool has_end =
        isfinite(placement->high) || (placement->low != 0 && isfinite(placement->low));
    if (has_end && (loc != 0 || scale != 1) && isfinite(at.z))
        at.error = (fma(-at.z, scale, shifted) + CLD_(sum_error)(x, -loc, shifted)) / scale;
    return at;
}

/* z - end, and the distances from the two ends of a support, which are never negative. */
CLD_INLINE CLD_NUM CLD_(spot_past)(CLD_SPOT at, CLD_NUM end) {
    return (at.z - end) + at.error;
}

CLD_INLINE CLD_NUM CLD_(spot_above)(CLD_SPOT at, CLD_NUM low) {
    return CLD_(clamped)(CLD_(spot_past)(at, low), 0, CLD_INFINITY);
}

CLD_INLINE CLD_NUM CLD_(spot_below)(CLD_SPOT at, CLD_NUM high) {
    return CLD_(clamped)(0 - CLD_(spot_past)(at, high), 0, CLD_INFINITY);
}

/* log(1 + c z) / c, and its limit at c = 0. */
CLD_INLINE CLD_NUM CLD_(log1p_over)(CLD_NUM c, CLD_SPOT at) {
    const CLD_NUM product = c * at.z;
    if (fabs(product) < CLD_ROUNDOFF)
        return at.z;
    if (product < -CLD_C(0.5))
        return log(fmax(fma(c, at.z, (CLD_NUM)1) + c * at.error, (CLD_NUM)0)) / c;
    return (isinf(product) ? log(fabs(c)) + log(fabs(at.z)) : log1p(product)) / c;
}

/* A moment that diverges is infinite, and one that has no value is NaN. */
typedef struct CLD_MOMENTS {
    CLD_NUM mean, variance, skewness, kurtosis;
} CLD_MOMENTS;

CLD_INLINE CLD_MOMENTS CLD_(moments_make)(CLD_NUM mean, CLD_NUM variance, CLD_NUM skewness,
                                          CLD_NUM kurtosis) {
    const CLD_MOMENTS moments = {mean, variance, skewness, kurtosis};
    return moments;
}

CLD_INLINE CLD_MOMENTS CLD_(gumbel_moments)(void) {
    return CLD_(moments_make)(CLD_EULER, CLD_PI * CLD_PI / 6, CLD_C(1.13954709940464865749),
                              CLD_C(2.4));
}

/* Of origin + unit X, given the means of X to the powers 1 to 4. */
CLD_INLINE CLD_MOMENTS CLD_(moments_of_powers)(CLD_NUM origin, CLD_NUM unit,
                                               const CLD_NUM *powers) {
    const CLD_NUM mean = powers[0], variance = powers[1] - mean * mean;
    const CLD_NUM third = powers[2] - mean * (3 * variance + mean * mean);
    const CLD_NUM fourth = powers[3] - mean * (4 * third + mean * (6 * variance + mean * mean));
    return CLD_(moments_make)(origin + mean * unit, variance * unit * unit,
                              third / variance / sqrt(variance), fourth / variance / variance - 3);
}

/* For a positive variable that has only the moments of orders below `order`. */
CLD_INLINE CLD_MOMENTS CLD_(moments_below)(CLD_NUM order, CLD_MOMENTS moments) {
    return CLD_(moments_make)(
        order > 1 ? moments.mean : CLD_INFINITY, order > 2 ? moments.variance : CLD_INFINITY,
        order > 3 ? moments.skewness : CLD_NAN, order > 4 ? moments.kurtosis : CLD_NAN);
}

#endif
