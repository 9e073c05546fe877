/* Johnson's SU distribution: a + b asinh(z) is normal. */
#ifndef CLADIST_MATH_JOHNSONSU_H
#define CLADIST_MATH_JOHNSONSU_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/normal.h>

#define CLD_GENERIC "cladist/math/johnsonsu.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(johnsonsu_##name)
#define CLD_SHAPES(X) X(a, isfinite(a)) X(b, CLD_IS_POSITIVE(b))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM a, b;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM a, CLD_NUM b, CLD_SELF *d) {
    d->placement.low = -CLD_INFINITY;
    d->a = a;
    d->b = b;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(scaled_over)(
        CLD_(scaled_times)(CLD_(bell)(d->a + d->b * asinh(at.z)), d->b / CLD_ROOT_2PI),
        hypot(at.z, (CLD_NUM)1));
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(normal_tail)(d->a + d->b * asinh(at.z));
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return sinh((CLD_(normal_quantile)(p, q) - d->a) / d->b);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM e = expm1(1 / (d->b * d->b)), w = 1 + e, shift = d->a / d->b, lean = sinh(shift);
    const CLD_NUM twice = 1 + 2 * lean * lean, spread = w * twice + 1;
    const CLD_NUM lognormal = e * (16 + e * (15 + e * (6 + e)));
    const CLD_NUM kurtosis = (w * w * (lognormal + 3) * (2 * twice * twice - 1) +
                              4 * w * w * (w + 2) * twice + 3 * (2 * w + 1)) /
                                 (2 * spread * spread) -
                             3;
    return CLD_(moments_make)(-sqrt(w) * lean, e * spread / 2,
                              -sqrt(w * e / 2) * (w * (w + 2) * (2 * twice + 1) + 3) * lean /
                                  (spread * sqrt(spread)),
                              kurtosis);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return sinh((CLD_(draw_normal)(rng) - d->a) / d->b);
}

#include <cladist/math/parts/continuous.h>

#endif
