/* The inverses of the incomplete beta function, as the odds x / (1 - x). */
#ifndef CLADIST_MATH_SPECIAL_INVERSE_BETA_H
#define CLADIST_MATH_SPECIAL_INVERSE_BETA_H

#include <cladist/math/special/incomplete_beta.h>
#include <cladist/math/special/solver.h>

#define CLD_GENERIC "cladist/math/special/inverse_beta.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

/* For p <= q. The two power-law tails bound the odds. */
CLD_INLINE CLD_LOGGED CLD_(ibeta_guess)(CLD_NUM a, CLD_NUM b, CLD_NUM log_beta, CLD_NUM p,
                                        CLD_NUM q) {
    const CLD_NUM least = a < 1000 ? (log(p) + log(a) + log_beta) / a : -CLD_INFINITY;
    CLD_NUM odds = 0;
    if (fmin(a, b) >= CLD_C(0.5)) { /* Paulson's cube root, solved for the quantile */
        const CLD_NUM z = CLD_(normal_quantile)(p, q), u = 1 / (9 * a), v = 1 / (9 * b);
        const CLD_NUM room = CLD_(squared)(1 - u) - z * z * u;
        const CLD_NUM root =
            room / ((1 - u) * (1 - v) - z * sqrt(u * CLD_(squared)(1 - v) + v * room));
        odds = room > 0 ? a / b * root * root * root : 0;
    } else {
        const CLD_NUM most = -(log1p(-p) + log(b) + log_beta) / b;
        if (most > log((a + 1) / (b + 1)) + 1)
            return CLD_(logged_exp)(most);
        odds = a < 1 ? 0 : 1 / expm1(fmax(log(b / p), CLD_C(0.5)) / a);
    }
    return odds > exp(least) ? CLD_(logged_of)(odds) : CLD_(logged_exp)(least);
}

/* p + q = 1, neither is 0, and the smaller of them is exact. */
CLD_INLINE CLD_LOGGED CLD_(ibeta_odds)(const CLD_IBETA *shape, CLD_NUM p, CLD_NUM q) {
    const CLD_NUM a = shape->a, b = shape->b;
    if (a == 1 || b == 1) { /* One of the tails is a power. */
        const CLD_NUM exponent = b == 1 ? CLD_(log_share)(p, q) / a : CLD_(log_share)(q, p) / b;
        const CLD_NUM rest = -expm1(exponent);
        const CLD_LOGGED odds = CLD_(logged_make)(exp(exponent) / rest, exponent - log(rest));
        if (rest > CLD_SMALL)
            return b == 1 ? odds : CLD_(logged_inverse)(odds);
    }
    const CLD_NUM log_beta = CLD_(ibeta_is_small)(a, b) ? shape->constant_part : CLD_(betaln)(a, b);
    const CLD_LOGGED guess =
        CLD_(ibeta_guess)(p <= q ? a : b, p <= q ? b : a, log_beta, fmin(p, q), fmax(p, q));
    CLD_SOLVER solver = CLD_(solver_start)(p <= q ? guess : CLD_(logged_inverse)(guess), p, q);
    for (bool goes_on = a != b || p != q; goes_on;) {
        const CLD_SPLIT at = CLD_(split_of_odds)(solver.x);
        const CLD_SCALED power = CLD_(ibeta_power)(shape, at, 0, 0);
        goes_on = CLD_(solver_step)(&solver, CLD_(ibeta_tail_from)(shape, at, power), power,
                                    CLD_(ibeta_lack)(a, b, at.x.value, at.y.value));
    }
    return a != b || p != q ? solver.x : CLD_(logged_make)(1, 0);
}

CLD_INLINE CLD_NUM CLD_(share_of_odds)(CLD_NUM odds) {
    return odds > 1 ? 1 - 1 / (1 + odds) : odds / (1 + odds);
}

CLD_INLINE CLD_NUM CLD_(ibeta_quantile_checked)(CLD_NUM a, CLD_NUM b, CLD_NUM p, CLD_NUM q) {
    if (!(a > 0 && b > 0 && p >= 0 && q >= 0) || isinf(a + b))
        return CLD_NAN;
    if (p == 0 || q == 0)
        return p;
    const CLD_IBETA shape = CLD_(ibeta_make)(a, b);
    return CLD_(share_of_odds)(CLD_(ibeta_odds)(&shape, p, q).value);
}

CLD_INLINE CLD_NUM CLD_(betaincinv)(CLD_NUM a, CLD_NUM b, CLD_NUM p) {
    return CLD_(ibeta_quantile_checked)(a, b, p, 1 - p);
}

CLD_INLINE CLD_NUM CLD_(betainccinv)(CLD_NUM a, CLD_NUM b, CLD_NUM q) {
    return CLD_(ibeta_quantile_checked)(a, b, 1 - q, q);
}

#endif
