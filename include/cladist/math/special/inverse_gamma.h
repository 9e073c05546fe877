/* The inverses of the incomplete gamma functions. */
#ifndef CLADIST_MATH_SPECIAL_INVERSE_GAMMA_H
#define CLADIST_MATH_SPECIAL_INVERSE_GAMMA_H

#include <cladist/math/special/incomplete_gamma.h>
#include <cladist/math/special/solver.h>

#define CLD_GENERIC "cladist/math/special/inverse_gamma.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

CLD_INLINE CLD_LOGGED CLD_(igamma_guess)(CLD_NUM a, CLD_NUM p, CLD_NUM q) {
    /* The first term of the series bounds x from below. */
    const CLD_NUM least =
        a < 1000 ? (CLD_(log_share)(p, q) + CLD_(log_factorial)(a)) / a : -CLD_INFINITY;
    CLD_NUM x;
    if (a < CLD_C(0.5)) {
        const CLD_NUM far = -log(q / a);
        x = far > 1 ? far + (a - 1) * log(far) : 0;
    } else { /* Wilson and Hilferty */
        const CLD_NUM root = 1 - 1 / (9 * a) + CLD_(normal_quantile)(p, q) / (3 * sqrt(a));
        x = a * root * root * root;
    }
    return x > exp(least) ? CLD_(logged_of)(x) : CLD_(logged_exp)(least);
}

/* p + q = 1, neither is 0, and the smaller of them is exact. */
CLD_INLINE CLD_LOGGED CLD_(igamma_quantile)(const CLD_IGAMMA *g, CLD_NUM p, CLD_NUM q) {
    CLD_SOLVER solver = CLD_(solver_start)(CLD_(igamma_guess)(g->a, p, q), p, q);
    for (bool goes_on = true; goes_on;) {
        const CLD_SCALED power = CLD_(igamma_power)(g, solver.x, 0);
        goes_on = CLD_(solver_step)(&solver, CLD_(igamma_tail_from)(g->a, solver.x, power), power,
                                    g->a - solver.x.value);
    }
    return solver.x;
}

CLD_INLINE CLD_NUM CLD_(igamma_quantile_checked)(CLD_NUM a, CLD_NUM p, CLD_NUM q) {
    if (!(a > 0 && p >= 0 && q >= 0) || isinf(a))
        return CLD_NAN;
    if (p == 0 || q == 0)
        return p == 0 ? 0 : CLD_INFINITY;
    const CLD_IGAMMA g = CLD_(igamma_make)(a);
    return CLD_(igamma_quantile)(&g, p, q).value;
}

CLD_INLINE CLD_NUM CLD_(gammaincinv)(CLD_NUM a, CLD_NUM p) {
    return CLD_(igamma_quantile_checked)(a, p, 1 - p);
}

CLD_INLINE CLD_NUM CLD_(gammainccinv)(CLD_NUM a, CLD_NUM q) {
    return CLD_(igamma_quantile_checked)(a, 1 - q, q);
}

#endif
