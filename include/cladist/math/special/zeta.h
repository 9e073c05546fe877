/* Sums of powers, by the formula of Euler and Maclaurin. */
#ifndef CLADIST_MATH_SPECIAL_ZETA_H
#define CLADIST_MATH_SPECIAL_ZETA_H

#include <cladist/math/special/elementary.h>

#define CLD_GENERIC "cladist/math/special/zeta.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

CLD_FILE_TABLE CLD_NUM CLD_(bernoulli_ratios)[] = {CLD_TERMS(BERNOULLI)};

/* What the sum of (j / k)^-s over j = k, k + 1... has beyond its integral. */
CLD_INLINE CLD_NUM CLD_(power_sum_edge)(CLD_NUM s, CLD_NUM k) {
    CLD_NUM sum = CLD_C(0.5), part = s / k;
    for (int i = 0; i < CLD_LENGTH(CLD_(bernoulli_ratios)); i++) {
        sum += CLD_(bernoulli_ratios)[i] * part;
        part *= (s + (CLD_NUM)(2 * i + 1)) / k * ((s + (CLD_NUM)(2 * i + 2)) / k);
    }
    return sum;
}

/* The sum of (j / first)^-s over `count` values j = first, first + 1..., for s > 1. `count` may be
 * infinite. */
CLD_INLINE CLD_NUM CLD_(power_sum)(CLD_NUM s, CLD_NUM first, CLD_NUM count) {
    const int most_single_terms = 100;
    CLD_NUM sum = 0, term = 1, done = 0;
    for (int i = 0;
         i < most_single_terms && first + done < CLD_BY_PRECISION(9, 4) + CLD_C(1.25) * s; i++) {
        sum += term;
        done += 1;
        term = exp(-s * log1p(done / first));
        if (done == count || term < CLD_ROUNDOFF / 8)
            return sum;
    }
    const CLD_NUM from = first + done, span = log1p((count - done) / from);
    CLD_NUM rest = from * CLD_(expm1_over)(1 - s, span) + CLD_(power_sum_edge)(s, from);
    if (isfinite(count))
        rest -= exp(-s * span) * CLD_(power_sum_edge)(s, first + count);
    return sum + term * rest;
}

/* Hurwitz's zeta function, for s >= 1 and q > 0. */
CLD_INLINE CLD_NUM CLD_(zeta)(CLD_NUM s, CLD_NUM q) {
    if (!(s > 1 && q > 0))
        return s == 1 && q > 0 ? CLD_INFINITY : CLD_NAN;
    const CLD_NUM first = pow(q, -s);
    if (isinf(q) || isinf(s))
        return first;
    const CLD_NUM sum = CLD_(power_sum)(s, q, CLD_INFINITY);
    return CLD_(is_in_range)(first) ? first * sum : exp(log(sum) - s * log(q));
}

#endif
