/* The chi distribution: the length of a vector of df normal variables. */
#ifndef CLADIST_MATH_CHI_H
#define CLADIST_MATH_CHI_H

#include <cladist/math/parts/gamma_root.h>

#define CLD_GENERIC "cladist/math/chi.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(chi_##name)
#define CLD_SHAPES(X) X(df, CLD_IS_POSITIVE(df))

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_GAMMA_ROOT root;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM df, CLD_SELF *d) {
    d->root = CLD_(gamma_root_make)(df / 2, CLD_C(0.5));
}

CLD_INLINE CLD_SCALED CLD_OWN(std_density)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(gamma_root_density)(&d->root, at.z);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_SPOT at) {
    return CLD_(gamma_root_tail)(&d->root, at.z);
}

CLD_INLINE CLD_NUM CLD_OWN(std_quantile)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(gamma_root_quantile)(&d->root, p, q);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    return CLD_(gamma_root_moments)(&d->root);
}

CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    return CLD_(gamma_root_draw)(&d->root, rng);
}

#include <cladist/math/parts/continuous.h>

#endif
