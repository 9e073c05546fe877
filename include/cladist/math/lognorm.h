/* The lognormal distribution: exp(s N), for a normal variable N. */
#ifndef CLADIST_MATH_LOGNORM_H
#define CLADIST_MATH_LOGNORM_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/normal.h>

#define CLD_GENERIC "cladist/math/lognorm.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(lognorm_##name)
#define CLD_SHAPES(X) X(s, CLD_IS_POSITIVE(s))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM s;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM s, CLD_SELF *d) {
    d->s = s;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    const CLD_NUM log_z = log(at.z), normal = log_z / d->s;
    return CLD_(scaled_make)(1 / (d->s * CLD_ROOT_2PI),
                             at.z > 0 ? -normal * normal / 2 - log_z : log_z);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(normal_tail)(log(at.z) / d->s);
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return exp(d->s * CLD_(normal_quantile)(p, q));
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM square = d->s * d->s, w = expm1(square);
    return CLD_(moments_make)(exp(square / 2), w * (1 + w), sqrt(w) * (3 + w),
                              w * (16 + w * (15 + w * (6 + w))));
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return exp(d->s * CLD_(draw_normal)(rng));
}

#include <cladist/math/parts/continuous.h>

#endif
