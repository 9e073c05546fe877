/* The regularised incomplete gamma functions P(a, x) and Q(a, x). The regions follow Gil, Segura
 * and Temme, "Efficient and accurate algorithms for the computation and inversion of the incomplete
 * gamma function ratios", 2012. */
#ifndef CLADIST_MATH_SPECIAL_INCOMPLETE_GAMMA_H
#define CLADIST_MATH_SPECIAL_INCOMPLETE_GAMMA_H

#include <cladist/math/special/log_gamma.h>
#include <cladist/math/special/normal.h>

/* No series or continued fraction here needs half as many terms. */
#define CLD_MOST_TERMS 500
#define CLD_IGAMMA CLD_(igamma)

#define CLD_GENERIC "cladist/math/special/incomplete_gamma.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

typedef struct CLD_IGAMMA {
    CLD_NUM a;
    CLD_NUM constant_part; /* log gamma(a), or from CLD_STIRLING_FROM on, (a / e)^a / gamma(a) */
} CLD_IGAMMA;

CLD_INLINE CLD_IGAMMA CLD_(igamma_make)(CLD_NUM a) {
    const CLD_IGAMMA g = {a, a < CLD_STIRLING_FROM ? CLD_(log_gamma)(a)
                                                   : a * CLD_(stirling_factor)(a)};
    return g;
}

/* x^(a - less) exp(-x) / gamma(a). It is the density of x if `less` is 1, and of log x if 0. */
CLD_INLINE CLD_SCALED CLD_(igamma_power)(const CLD_IGAMMA *g, CLD_LOGGED x, CLD_NUM less) {
    const CLD_NUM a = g->a;
    if (isinf(x.value))
        return CLD_(scaled_make)(1, -x.value);
    if (a < CLD_STIRLING_FROM)
        return CLD_(scaled_make)(1,
                                 CLD_(times)(a - less, x.logarithm) - x.value - g->constant_part);
    if (x.value < CLD_SMALL)
        return CLD_(scaled_make)(g->constant_part, (a - less) * x.logarithm + a * (1 - log(a)));
    return CLD_(scaled_make)(g->constant_part,
                             -CLD_(deviance)(a, x.value, x.value - a) - less * x.logarithm);
}

/* The tail whose lower side is exp(log_first) (1 + a sum). */
CLD_INLINE CLD_TAIL CLD_(tail_of_series)(CLD_NUM log_first, CLD_NUM a, CLD_NUM sum) {
    if (log_first < -CLD_LOG_2)
        return CLD_(tail_make)(CLD_(scaled_make)(1 + a * sum, log_first), false);
    const CLD_NUM first_less_1 = expm1(log_first);
    return CLD_(tail_plain)(-first_less_1 - (1 + first_less_1) * a * sum, true);
}

/* For a < 1 and small x, where Q may be tiny though x lies left of the bulk of the series. */
CLD_INLINE CLD_TAIL CLD_(igamma_small)(CLD_NUM a, CLD_LOGGED x) {
    CLD_NUM power = 1, sum = 0;
    for (int n = 1; n < CLD_MOST_TERMS && fabs(power) > CLD_ROUNDOFF; n++) {
        power *= -x.value / (CLD_NUM)n;
        sum += power / (a + (CLD_NUM)n);
    }
    return CLD_(tail_of_series)(a * x.logarithm - CLD_(log_factorial)(a), a, sum);
}

/* P over x^a exp(-x) / gamma(a + 1). */
CLD_INLINE CLD_NUM CLD_(igamma_series)(CLD_NUM a, CLD_NUM x) {
    CLD_NUM term = 1, sum = 1;
    for (int n = 1; n < CLD_MOST_TERMS && term > CLD_ROUNDOFF * sum; n++) {
        term *= x / (a + (CLD_NUM)n);
        sum += term;
    }
    return sum;
}

/* x^a exp(-x) / gamma(a) over Q: Legendre's continued fraction, summed by Steed's method. */
CLD_INLINE CLD_NUM CLD_(igamma_fraction)(CLD_NUM a, CLD_NUM x) {
    CLD_NUM sum = x - a + 1, denominator = sum + 2, ratio = 1 / denominator,
            change = (a - 1) * ratio;
    sum += change;
    for (int n = 2; n < CLD_MOST_TERMS && fabs(change) > CLD_ROUNDOFF * sum; n++) {
        const CLD_NUM part = (a - (CLD_NUM)n) * ratio * (CLD_NUM)n;
        denominator += 2;
        ratio = 1 / (denominator + part);
        change *= -part * ratio;
        sum += change;
    }
    return sum;
}

/* Temme's uniform expansion, for large `a` and x near it. */
CLD_INLINE CLD_TAIL CLD_(igamma_uniform)(CLD_NUM a, CLD_NUM x, CLD_NUM deviance) {
    CLD_FOLDED_TABLE CLD_NUM terms[] = {CLD_TERMS(TEMME)};
    const CLD_NUM inverse = 1 / a, root = sqrt(deviance), root_a = sqrt(a);
    const CLD_NUM eta = copysign(CLD_ROOT_2 * root / root_a, x - a);
    CLD_NUM even = 0, odd = 0, sum = 0;
    CLD_UNROLLED
    for (int n = CLD_LENGTH(terms) - 2; n >= 0; n -= 2) {
        odd = CLD_MAD((CLD_NUM)(n + 3) * inverse, odd, terms[n + 1]);
        even = CLD_MAD((CLD_NUM)(n + 2) * inverse, even, terms[n]);
        sum = CLD_MAD(sum, eta * eta, CLD_MAD(odd, eta, even));
    }
    const CLD_NUM rest = sum / ((1 + odd * inverse) * CLD_ROOT_2PI * root_a);
    const CLD_NUM factor = CLD_(erfcx_positive)(root) / 2 + (x >= a ? rest : -rest);
    return CLD_(tail_make)(CLD_(scaled_make)(factor, -deviance), x >= a);
}

/* `power` is cld_igamma_power() with `less` 0. */
CLD_INLINE CLD_TAIL CLD_(igamma_tail_from)(CLD_NUM a, CLD_LOGGED x, CLD_SCALED power) {
    if (isinf(x.value))
        return CLD_(tail_plain)(0, true);
    if (a < 1 && x.value < CLD_C(1.5))
        return CLD_(igamma_small)(a, x);
    if (a >= 16 && power.exponent > -CLD_C(0.4) * a)
        return CLD_(igamma_uniform)(a, x.value, -power.exponent);
    if (a >= 1 && x.value < a + 1)
        return CLD_(tail_make)(CLD_(scaled_times)(power, CLD_(igamma_series)(a, x.value) / a),
                               false);
    return CLD_(tail_make)(CLD_(scaled_over)(power, CLD_(igamma_fraction)(a, x.value)), true);
}

CLD_INLINE CLD_TAIL CLD_(igamma_tail)(const CLD_IGAMMA *g, CLD_LOGGED x) {
    return CLD_(igamma_tail_from)(g->a, x, CLD_(igamma_power)(g, x, 0));
}

CLD_INLINE CLD_TAIL CLD_(igamma_checked)(CLD_NUM a, CLD_NUM x) {
    if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || isinf(a))))
        return CLD_(tail_plain)(CLD_NAN, false);
    if (a == 0 || isinf(a))
        return CLD_(tail_plain)(0, a == 0);
    const CLD_IGAMMA g = CLD_(igamma_make)(a);
    return CLD_(igamma_tail)(&g, CLD_(logged_of)(x));
}

CLD_INLINE CLD_NUM CLD_(gammainc)(CLD_NUM a, CLD_NUM x) {
    return CLD_(tail_value)(CLD_(igamma_checked)(a, x), false);
}

CLD_INLINE CLD_NUM CLD_(gammaincc)(CLD_NUM a, CLD_NUM x) {
    return CLD_(tail_value)(CLD_(igamma_checked)(a, x), true);
}

CLD_INLINE CLD_NUM CLD_(log_gammainc)(CLD_NUM a, CLD_NUM x) {
    return CLD_(tail_log)(CLD_(igamma_checked)(a, x), false);
}

CLD_INLINE CLD_NUM CLD_(log_gammaincc)(CLD_NUM a, CLD_NUM x) {
    return CLD_(tail_log)(CLD_(igamma_checked)(a, x), true);
}

#endif
