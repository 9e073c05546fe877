/* The distribution of sqrt(G / rate), for a gamma variable G: chi, Maxwell's and Nakagami's. */
#ifndef CLADIST_MATH_PARTS_GAMMA_ROOT_H
#define CLADIST_MATH_PARTS_GAMMA_ROOT_H

#include <cladist/math/parts/power_moments.h>
#include <cladist/math/special/inverse_gamma.h>

#define CLD_GAMMA_ROOT CLD_(gamma_root)

#define CLD_GENERIC "cladist/math/parts/gamma_root.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

typedef struct CLD_GAMMA_ROOT {
    CLD_IGAMMA shape;
    CLD_GAMMA_SAMPLER sampler;
    CLD_LOGGED rate;
} CLD_GAMMA_ROOT;

CLD_INLINE CLD_GAMMA_ROOT CLD_(gamma_root_make)(CLD_NUM a, CLD_NUM rate) {
    const CLD_GAMMA_ROOT root = {CLD_(igamma_make)(a), CLD_(gamma_sampler_make)(a),
                                 CLD_(logged_of)(rate)};
    return root;
}

CLD_INLINE CLD_LOGGED CLD_(gamma_root_square)(const CLD_GAMMA_ROOT *root, CLD_NUM z) {
    return CLD_(logged_make)(root->rate.value * z * z, root->rate.logarithm + 2 * log(z));
}

CLD_INLINE CLD_SCALED CLD_(gamma_root_density)(const CLD_GAMMA_ROOT *root, CLD_NUM z) {
    return CLD_(scaled_times)(
        CLD_(igamma_power)(&root->shape, CLD_(gamma_root_square)(root, z), CLD_C(0.5)),
        2 * sqrt(root->rate.value));
}

CLD_INLINE CLD_TAIL CLD_(gamma_root_tail)(const CLD_GAMMA_ROOT *root, CLD_NUM z) {
    return CLD_(igamma_tail)(&root->shape, CLD_(gamma_root_square)(root, z));
}

CLD_INLINE CLD_NUM CLD_(gamma_root_quantile)(const CLD_GAMMA_ROOT *root, CLD_NUM p, CLD_NUM q) {
    const CLD_LOGGED x = CLD_(igamma_quantile)(&root->shape, p, q);
    return x.value > CLD_SMALL ? sqrt(x.value / root->rate.value)
                               : exp((x.logarithm - root->rate.logarithm) / 2);
}

CLD_INLINE CLD_MOMENTS CLD_(gamma_root_moments)(const CLD_GAMMA_ROOT *root) {
    CLD_DIFFERENCES d = CLD_(gamma_differences)(root->shape.a, CLD_C(0.5));
    d.of[0] = (log(root->shape.a / root->rate.value) - d.of[1]) / 2;
    return CLD_(moments_of_differences)(d);
}

CLD_INLINE CLD_NUM CLD_(gamma_root_draw)(const CLD_GAMMA_ROOT *root, cld_rng *rng) {
    const CLD_(gamma_parts) parts = CLD_(draw_gamma_parts)(&root->sampler, rng);
    const CLD_NUM a = root->shape.a, z = sqrt(parts.factor / root->rate.value);
    return a < 1 ? z * exp(-parts.exponential / (2 * a)) : z;
}

#endif
