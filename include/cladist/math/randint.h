/* The uniform distribution on the whole numbers from low to high - 1. */
#ifndef CLADIST_MATH_RANDINT_H
#define CLADIST_MATH_RANDINT_H

#include <cladist/math/parts/gallop.h>

#define CLD_GENERIC "cladist/math/randint.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(randint_##name)
#define CLD_SHAPES(X) X(low, CLD_IS_WHOLE(low)) X(high, CLD_IS_WHOLE(high) && high > low)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM count;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM low, CLD_NUM high, CLD_SELF *d) {
    d->placement.low = low;
    d->placement.high = high - 1;
    d->count = high - low;
}

CLD_INLINE CLD_SCALED CLD_OWN(std_mass)(const CLD_SELF *d, CLD_NUM k) {
    (void)k;
    return CLD_(scaled_make)(1 / d->count, 0);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_NUM k) {
    const CLD_NUM below = k - d->placement.low + 1, above = d->placement.high - k;
    return CLD_(tail_plain)(fmin(below, above) / d->count, above < below);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM square = d->count * d->count;
    return CLD_(count_moments)(d->placement.low / 2 + d->placement.high / 2, (square - 1) / 12, 0,
                               -CLD_C(1.2) - CLD_C(2.4) / (square - 1));
}

CLD_INLINE CLD_NUM CLD_OWN(std_guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return p < q ? d->placement.low - 1 + p * d->count : d->placement.high - q * d->count;
}

/* Lemire's multiply-and-reject method. A range past 32 bits is as even as a float can tell. */
CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const CLD_NUM wide = CLD_C(4294967296.0);
    if (d->count >= wide)
        return d->placement.low + floor(CLD_(draw_unit)(rng) * d->count);
    const cld_u32 count = (cld_u32)d->count;
    cld_u64 product = 0;
    for (int round = 0; round < CLD_MOST_ROUNDS; round++) {
        product = (cld_u64)cld_rng_u32(rng) * count;
        if ((cld_u32)product >= count || (cld_u32)product >= (0U - count) % count)
            break;
    }
    return d->placement.low + (CLD_NUM)(cld_u32)(product >> 32);
}

#include <cladist/math/parts/discrete.h>

#endif
