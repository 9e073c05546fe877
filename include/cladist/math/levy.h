/* Levy's distribution: 1 / N^2, for a normal variable N. */
#ifndef CLADIST_MATH_LEVY_H
#define CLADIST_MATH_LEVY_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/normal.h>

#define CLD_GENERIC "cladist/math/levy.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(levy_##name)
#define CLD_SHAPES(X)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_SELF *d) {
    (void)d;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    return CLD_(scaled_make)(
        1 / CLD_ROOT_2PI, at.z > 0 ? -CLD_C(0.5) / at.z - CLD_C(1.5) * log(at.z) : -CLD_INFINITY);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    (void)d;
    const CLD_NUM root = 1 / (CLD_ROOT_2 * sqrt(at.z));
    if (at.z > 1)
        return CLD_(tail_plain)(erf(root), true);
    return CLD_(tail_make)(CLD_(scaled_make)(CLD_(erfcx_positive)(root), -CLD_C(0.5) / at.z),
                           false);
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    (void)d;
    return CLD_(squared)(1 / CLD_(normal_quantile_of)(1 - p / 2, p / 2, q));
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    (void)d;
    return CLD_(moments_make)(CLD_INFINITY, CLD_INFINITY, CLD_NAN, CLD_NAN);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    (void)d;
    /* A float32 normal draw has few digits near 0, where the whole tail comes from. */
    return 1 / CLD_(squared)(CLD_BY_PRECISION(CLD_(draw_normal)(rng),
                                              CLD_ROOT_2 * CLD_(erfinv)(CLD_(draw_unit)(rng))));
}

#include <cladist/math/parts/continuous.h>

#endif
