/* The regularised incomplete beta function and its complement. */
#ifndef CLADIST_MATH_SPECIAL_INCOMPLETE_BETA_H
#define CLADIST_MATH_SPECIAL_INCOMPLETE_BETA_H

#include <cladist/math/special/incomplete_gamma.h>
#include <cladist/math/special/quadrature.h>

#define CLD_IBETA CLD_(ibeta)
#define CLD_SPLIT CLD_(unit_split)

#define CLD_GENERIC "cladist/math/special/incomplete_beta.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

/* x + y = 1, each with full relative accuracy. */
typedef struct CLD_SPLIT {
    CLD_LOGGED x, y;
} CLD_SPLIT;

CLD_INLINE CLD_SPLIT CLD_(split_make)(CLD_NUM x, CLD_NUM y) {
    const CLD_SPLIT at = {{x, CLD_(log_share)(x, y)}, {y, CLD_(log_share)(y, x)}};
    return at;
}

CLD_INLINE CLD_SPLIT CLD_(split_swapped)(CLD_SPLIT at) {
    const CLD_SPLIT swapped = {at.y, at.x};
    return swapped;
}

/* From x / y. */
CLD_INLINE CLD_SPLIT CLD_(split_of_odds)(CLD_LOGGED odds) {
    const CLD_LOGGED small = odds.value > 1 ? CLD_(logged_inverse)(odds) : odds;
    const CLD_NUM sum = 1 + small.value, log_sum = log1p(small.value);
    const CLD_SPLIT at = {{small.value / sum, small.logarithm - log_sum}, {1 / sum, -log_sum}};
    return odds.value > 1 ? CLD_(split_swapped)(at) : at;
}

typedef struct CLD_IBETA {
    CLD_NUM a, b;
    CLD_NUM constant_part;    /* log beta(a, b) if both are small, and else the peak of x^a y^b /
                                 beta(a, b) */
    CLD_NUM first_a, first_b; /* log(a beta(a, b)) if a < 1, and likewise for b */
} CLD_IBETA;

CLD_INLINE bool CLD_(ibeta_is_small)(CLD_NUM a, CLD_NUM b) {
    return a < CLD_STIRLING_FROM && b < CLD_STIRLING_FROM;
}

CLD_INLINE CLD_NUM CLD_(ibeta_first)(CLD_NUM a, CLD_NUM b) {
    return a < 1 ? CLD_(log_factorial)(a) - CLD_(log_rising)(b, a) : 0;
}

CLD_INLINE CLD_IBETA CLD_(ibeta_make)(CLD_NUM a, CLD_NUM b) {
    const CLD_NUM low = fmin(a, b), high = fmax(a, b);
    const CLD_NUM constant_part =
        CLD_(ibeta_is_small)(a, b)
            ? CLD_(log_gamma)(a) + CLD_(log_gamma)(b) - CLD_(log_gamma)(a + b)
            : low * CLD_(stirling_factor)(low) * (high / (a + b)) *
                  (CLD_(stirling_factor)(high) / CLD_(stirling_factor)(a + b));
    const CLD_IBETA shape = {a, b, constant_part, CLD_(ibeta_first)(a, b), CLD_(ibeta_first)(b, a)};
    return shape;
}

/* a y - b x, from the smaller of x and y, which is the exact one. */
CLD_INLINE CLD_NUM CLD_(ibeta_lack)(CLD_NUM a, CLD_NUM b, CLD_NUM x, CLD_NUM y) {
    const CLD_NUM sum = a + b, error = CLD_(sum_error)(a, b, sum);
    return x <= y ? fma(-sum, x, a) - error * x : fma(sum, y, -b) + error * y;
}

/* a log((a + b) / a). */
CLD_INLINE CLD_NUM CLD_(ibeta_entropy)(CLD_NUM a, CLD_NUM b) {
    return a * (isinf(b / a) ? log(b) - log(a) : log1p(b / a));
}

/* x^(a - less_a) y^(b - less_b) / beta(a, b). With neither lessened, it is the density of log(x /
 * y). */
CLD_INLINE CLD_SCALED CLD_(ibeta_power)(const CLD_IBETA *shape, CLD_SPLIT at, CLD_NUM less_a,
                                        CLD_NUM less_b) {
    const CLD_NUM a = shape->a, b = shape->b;
    if (at.x.value < CLD_SMALL || at.y.value < CLD_SMALL || CLD_(ibeta_is_small)(a, b)) {
        const CLD_NUM exponent =
            CLD_(times)(a - less_a, at.x.logarithm) + CLD_(times)(b - less_b, at.y.logarithm);
        if (CLD_(ibeta_is_small)(a, b))
            return CLD_(scaled_make)(1, exponent - shape->constant_part);
        return CLD_(scaled_make)(shape->constant_part,
                                 exponent + CLD_(ibeta_entropy)(a, b) + CLD_(ibeta_entropy)(b, a));
    }
    const CLD_NUM lack = CLD_(ibeta_lack)(a, b, at.x.value, at.y.value);
    return CLD_(scaled_make)(shape->constant_part,
                             -CLD_(deviance)(a, (a + b) * at.x.value, -lack) -
                                 CLD_(deviance)(b, (a + b) * at.y.value, lack) -
                                 less_a * at.x.logarithm - less_b * at.y.logarithm);
}

/* The power series, for a < 1, where the far side may be the small one. */
CLD_INLINE CLD_TAIL CLD_(ibeta_series)(CLD_NUM a, CLD_NUM b, CLD_LOGGED x, CLD_NUM first) {
    CLD_NUM power = 1, sum = 0;
    for (int n = 1; n < CLD_MOST_TERMS && fabs(power) > CLD_ROUNDOFF; n++) {
        power *= ((CLD_NUM)n - b) * x.value / (CLD_NUM)n;
        sum += power / (a + (CLD_NUM)n);
    }
    return CLD_(tail_of_series)(a * x.logarithm - first, a, sum);
}

/* x^a y^b / beta(a, b) over the lower tail, by Steed's method. This form of the continued fraction
 * has no terms that cancel. DiDonato and Morris, "Significant digit computation of the incomplete
 * beta function ratios", 1992. */
CLD_INLINE CLD_NUM CLD_(ibeta_fraction)(CLD_NUM a, CLD_NUM b, CLD_NUM x, CLD_NUM y, CLD_NUM lack) {
    CLD_NUM sum = a / (a + 1) * (lack + 1), before = 1 / (a + 1), ratio = 0, change = 0;
    for (int n = 1; n < CLD_MOST_TERMS; n++) {
        const CLD_NUM m = (CLD_NUM)n, after = 1 / (a + 2 * m + 1), mixed = (b - m) * x * m;
        const CLD_NUM numerator = (a + (m - 1)) * before * ((a + b + (m - 1)) * x * before) * mixed;
        const CLD_NUM denominator = m + mixed * before + (a + m) * after * (lack + 1 + m * (1 + y));
        const CLD_NUM part = numerator * ratio;
        ratio = 1 / (denominator + part);
        change = (n == 1 ? numerator : -part * change) * ratio;
        sum += change;
        before = after;
        if (!(fabs(change) > CLD_ROUNDOFF * sum))
            break;
    }
    return sum;
}

/* The inverse of that ratio by quadrature over `lack`, for large a and b near the peak, where the
 * fraction is slow. */
CLD_INLINE CLD_NUM CLD_(ibeta_integral)(CLD_NUM a, CLD_NUM b, CLD_NUM lack, CLD_NUM deviance) {
    const CLD_NUM variance = a * (b / (a + b)), spread = sqrt(variance);
    const CLD_NUM width =
        spread * sqrt(CLD_(squared)(lack / spread) + CLD_C(2.1) * CLD_LOG_NEGLIGIBLE) - lack;
    CLD_NUM sum = 0;
    for (int i = 0; i < CLD_NODES; i++) {
        const CLD_NUM at = lack + width * CLD_NODE(i);
        sum += CLD_WEIGHT(i) *
               exp(deviance - CLD_(deviance)(a, a - at, -at) - CLD_(deviance)(b, b + at, at)) /
               ((1 - at / a) * (1 + at / b));
    }
    return sum * width / variance;
}

/* `power` is cld_ibeta_power() with nothing lessened. */
CLD_INLINE CLD_TAIL CLD_(ibeta_tail_from)(const CLD_IBETA *shape, CLD_SPLIT given,
                                          CLD_SCALED power) {
    const CLD_NUM given_lack = CLD_(ibeta_lack)(shape->a, shape->b, given.x.value, given.y.value);
    const bool is_upper = given_lack < given.x.value - given.y.value;
    const CLD_NUM a = is_upper ? shape->b : shape->a, b = is_upper ? shape->a : shape->b;
    const CLD_NUM lack = is_upper ? -given_lack : given_lack;
    const CLD_SPLIT at = is_upper ? CLD_(split_swapped)(given) : given;
    if (a < 1) {
        const CLD_TAIL tail =
            CLD_(ibeta_series)(a, b, at.x, is_upper ? shape->first_b : shape->first_a);
        return is_upper ? CLD_(tail_mirrored)(tail) : tail;
    }
    if (fmin(a, b) > 4000 && power.exponent > -8)
        return CLD_(tail_make)(
            CLD_(scaled_times)(power, CLD_(ibeta_integral)(a, b, lack, -power.exponent)), is_upper);
    return CLD_(tail_make)(
        CLD_(scaled_over)(power, CLD_(ibeta_fraction)(a, b, at.x.value, at.y.value, lack)),
        is_upper);
}

CLD_INLINE CLD_TAIL CLD_(ibeta_tail)(const CLD_IBETA *shape, CLD_SPLIT at) {
    return CLD_(ibeta_tail_from)(shape, at, CLD_(ibeta_power)(shape, at, 0, 0));
}

CLD_INLINE CLD_TAIL CLD_(ibeta_checked)(CLD_NUM a, CLD_NUM b, CLD_NUM x) {
    if (!(a >= 0 && b >= 0 && x >= 0 && x <= 1) || a + b == 0 || (isinf(a) && isinf(b)))
        return CLD_(tail_plain)(CLD_NAN, false);
    if (x == 0 || x == 1 || a == 0 || b == 0 || isinf(a + b))
        return CLD_(tail_plain)(0, x == 1 || (x > 0 && a < b));
    const CLD_IBETA shape = CLD_(ibeta_make)(a, b);
    return CLD_(ibeta_tail)(&shape, CLD_(split_make)(x, 1 - x));
}

CLD_INLINE CLD_NUM CLD_(betainc)(CLD_NUM a, CLD_NUM b, CLD_NUM x) {
    return CLD_(tail_value)(CLD_(ibeta_checked)(a, b, x), false);
}

CLD_INLINE CLD_NUM CLD_(betaincc)(CLD_NUM a, CLD_NUM b, CLD_NUM x) {
    return CLD_(tail_value)(CLD_(ibeta_checked)(a, b, x), true);
}

CLD_INLINE CLD_NUM CLD_(log_betainc)(CLD_NUM a, CLD_NUM b, CLD_NUM x) {
    return CLD_(tail_log)(CLD_(ibeta_checked)(a, b, x), false);
}

CLD_INLINE CLD_NUM CLD_(log_betaincc)(CLD_NUM a, CLD_NUM b, CLD_NUM x) {
    return CLD_(tail_log)(CLD_(ibeta_checked)(a, b, x), true);
}

#endif
