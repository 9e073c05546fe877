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
    return CLD_(moments_make)(d->placement.low / 2 + d->placement.high / 2, (square - 1) / 12,
                              square > 1 ? 0 : CLD_NAN,
                              square > 1 ? -CLD_C(1.2) - CLD_C(2.4) / (square - 1) : CLD_NAN);
}

CLD_INLINE CLD_NUM CLD_OWN(std_guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return p < q ? d->placement.low - 1 + p * d->count : d->placement.high - q * d->count;
}

/* The high word of 96 random bits times a count of up to 2^32 has no bias that 2^64 draws could
 * show. A wider range takes the most that a float can tell apart. */
CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const CLD_NUM wide = CLD_C(4294967296.0);
    if (d->count >= wide)
        return d->placement.low + floor(CLD_(draw_unit)(rng) * d->count);
    const cld_u64 count = (cld_u64)d->count, low = cld_rng_u32(rng) * count;
    const cld_u64 middle = cld_rng_u32(rng) * count + (low >> 32);
    return d->placement.low + (CLD_NUM)((cld_rng_u32(rng) * count + (middle >> 32)) >> 32);
}

#include <cladist/math/parts/discrete.h>

#endif
