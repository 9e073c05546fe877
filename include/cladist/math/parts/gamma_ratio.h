/* The distribution of G / H, for two gamma variables: beta prime, and F when it is stretched. */
#ifndef CLADIST_MATH_PARTS_GAMMA_RATIO_H
#define CLADIST_MATH_PARTS_GAMMA_RATIO_H

#include <cladist/math/parts/form.h>
#include <cladist/math/special/inverse_beta.h>

#define CLD_GENERIC "cladist/math/parts/gamma_ratio.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

/* At stretch z. */
CLD_INLINE CLD_SPLIT CLD_(gamma_ratio_split)(CLD_NUM z, CLD_NUM stretch) {
    return CLD_(split_of_odds)(CLD_(logged_make)(z * stretch, log(z) + log(stretch)));
}

CLD_INLINE CLD_MOMENTS CLD_(gamma_ratio_moments)(CLD_NUM a, CLD_NUM b, CLD_NUM stretch) {
    const CLD_NUM mean = a / stretch / (b - 1), both = a + b - 1, relative = both / a / (b - 2);
    return CLD_(moments_below)(
        b, CLD_(moments_make)(mean, mean * mean * relative,
                              2 * ((a + both) / both) * ((b - 2) / (b - 3)) * sqrt(relative),
                              6 * (5 * b - 11 + (b - 1) / a * ((b - 1) / both) * (b - 2)) /
                                  (b - 3) / (b - 4)));
}

#endif
