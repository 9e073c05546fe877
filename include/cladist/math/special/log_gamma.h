/* The logarithm of the gamma function, and its relatives. */
#ifndef CLADIST_MATH_SPECIAL_LOG_GAMMA_H
#define CLADIST_MATH_SPECIAL_LOG_GAMMA_H

#include <cladist/math/special/elementary.h>

/* From here on, Stirling's formula and a short polynomial give the gamma function. */
#define CLD_STIRLING_FROM 8

#define CLD_GENERIC "cladist/math/special/log_gamma.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

/* log gamma(a + 1) - log(sqrt(2 pi a) (a / e)^a), given 1 / a. */
CLD_INLINE CLD_NUM CLD_(stirling_error)(CLD_NUM inverse) {
    CLD_FOLDED_TABLE CLD_NUM terms[] = {CLD_TERMS(STIRLING)};
    return inverse * CLD_POLYNOMIAL_AT(inverse * inverse, terms);
}

/* Minus the derivative of that. */
CLD_INLINE CLD_NUM CLD_(stirling_error_fall)(CLD_NUM inverse) {
    CLD_FOLDED_TABLE CLD_NUM terms[] = {CLD_TERMS(DIGAMMA)};
    return inverse * inverse * CLD_POLYNOMIAL_AT(inverse * inverse, terms);
}

/* log gamma(1 + a) for a > -1, with full relative accuracy near its zeros. */
CLD_APART CLD_NUM CLD_(log_factorial)(CLD_NUM a) {
    CLD_FOLDED_TABLE CLD_NUM terms[] = {CLD_TERMS(LOG_GAMMA)};
    if (a >= CLD_STIRLING_FROM)
        return a * (log(a) - 1) + log(CLD_ROOT_2PI * sqrt(a)) + CLD_(stirling_error)(1 / a);
    const CLD_NUM whole = rint(a), rest = a - whole;
    const CLD_NUM near_two = rest * CLD_POLYNOMIAL_AT(rest, terms);
    if (whole < 1)
        return near_two - log1p(rest) - (whole < 0 ? log(rest) : 0);
    CLD_NUM product = 1;
    for (int i = 2; i <= CLD_STIRLING_FROM; i++)
        product *= (CLD_NUM)i <= whole ? rest + (CLD_NUM)i : 1;
    return near_two + log(product);
}

/* log gamma(x) for x >= 0. */
CLD_INLINE CLD_NUM CLD_(log_gamma)(CLD_NUM x) {
    const bool is_small = x < CLD_C(0.5);
    return CLD_(log_factorial)(is_small ? x : x - 1) - (is_small ? log(x) : 0);
}

CLD_FILE_TABLE CLD_NUM CLD_(whole_factors)[] = {CLD_TERMS(WHOLE_FACTOR)};

/* (a / e)^a / gamma(a + 1) for a >= 0: what exp(-deviance) lacks of a Poisson probability. */
CLD_APART CLD_NUM CLD_(stirling_factor)(CLD_NUM a) {
    CLD_FOLDED_TABLE CLD_NUM terms[] = {CLD_TERMS(STIRLING_FACTOR)};
    if (a >= CLD_STIRLING_FROM)
        return sqrt(1 / a) * CLD_POLYNOMIAL_AT(1 / a, terms);
    if (a >= 0 && (CLD_NUM)(int)a == a)
        return CLD_(whole_factors)[(int)a];
    return exp(a * (log(a) - 1) - CLD_(log_factorial)(a));
}

/* log(gamma(b + a) / gamma(b)) for a >= 0, with full relative accuracy as `a` goes to 0. */
CLD_APART CLD_NUM CLD_(log_rising)(CLD_NUM b, CLD_NUM a) {
    CLD_NUM growth = 0;
    for (int i = 0; i < CLD_STIRLING_FROM; i++) {
        if (b < CLD_STIRLING_FROM) {
            growth += a / b * (1 + growth);
            b += 1;
        }
    }
    const CLD_NUM errors = a < CLD_BY_PRECISION(0x1p-14, 0x1p-4F)
                               ? -a * CLD_(stirling_error_fall)(1 / (b + a / 2))
                               : CLD_(stirling_error)(1 / (b + a)) - CLD_(stirling_error)(1 / b);
    return (b + a - CLD_C(0.5)) * log1p(a / b) + a * (log(b) - 1) + errors - log1p(growth);
}

/* log |gamma(x)|. */
CLD_INLINE CLD_NUM CLD_(gammaln)(CLD_NUM x) {
    if (isinf(x))
        return x;
    const CLD_NUM positive = CLD_(log_gamma)(x < 0 ? 1 - x : x);
    return x < 0 ? log(CLD_PI / fabs(sin(CLD_PI * (x - rint(x))))) - positive : positive;
}

/* log |beta(a, b)|. */
CLD_INLINE CLD_NUM CLD_(betaln)(CLD_NUM a, CLD_NUM b) {
    const CLD_NUM low = a < b ? a : b, high = a < b ? b : a;
    if (low > 0 && high >= CLD_STIRLING_FROM)
        return isinf(high) ? -high : CLD_(log_gamma)(low) - CLD_(log_rising)(high, low);
    return CLD_(gammaln)(a) + CLD_(gammaln)(b) - CLD_(gammaln)(a + b);
}

CLD_INLINE CLD_NUM CLD_(digamma)(CLD_NUM x) {
    CLD_NUM sum = 0;
    if (x < 0) {
        sum = x == rint(x) ? CLD_NAN : -CLD_PI / tan(CLD_PI * (x - rint(x)));
        x = 1 - x;
    }
    for (int i = 0; i < CLD_STIRLING_FROM; i++) {
        if (x < CLD_STIRLING_FROM) {
            sum -= 1 / x;
            x += 1;
        }
    }
    return sum + log(x) - CLD_C(0.5) / x - CLD_(stirling_error_fall)(1 / x);
}

#endif
