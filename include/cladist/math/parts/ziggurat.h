/* Normal and exponential draws in float64, which nearly always take one product and one comparison.
 * Marsaglia and Tsang, "The ziggurat method for generating random variables", 2000. */
#ifndef CLADIST_MATH_PARTS_ZIGGURAT_H
#define CLADIST_MATH_PARTS_ZIGGURAT_H

#include <cladist/math/rng.h>
#include <cladist/math/special/coefficients.h>

/* A rejection loop gives up after this many rounds. None fails so often once in 2^200 draws. */
#define CLD_MOST_ROUNDS 400

#if CLD_HAS_FLOAT64

CLD_FILE_TABLE double cld_normal_layers[] = {CLD_NORMAL_LAYER_TERMS_64};
CLD_FILE_TABLE double cld_exponential_layers[] = {CLD_EXPONENTIAL_LAYER_TERMS_64};

/* Whether a random height between exp(low) and exp(high) is below 1. */
CLD_INLINE bool cld_is_under_wedge(double low, double high, cld_rng *rng) {
    return exp(low) + cld_rng_uniform_f64(rng) * (exp(high) - exp(low)) < 1;
}

CLD_INLINE double cld_ziggurat_exponential(cld_rng *rng) {
    double start = 0;
    for (int round = 0; round < CLD_MOST_ROUNDS; round++) {
        const cld_u64 bits = cld_rng_u64(rng);
        const cld_u32 layer = (cld_u32)bits & 0xFFU;
        const double outer = cld_exponential_layers[layer],
                     inner = cld_exponential_layers[layer + 1];
        const double x = (double)(cld_i64)(bits >> 11 | 1U) * 0x1p-53 * outer;
        if (x < inner || (layer > 0 && cld_is_under_wedge(x - outer, x - inner, rng)))
            return start + x;
        /* The tail is the whole again, further on. */
        start += layer == 0 ? inner : 0;
    }
    return start;
}

/* A normal number beyond `edge`. */
CLD_INLINE double cld_normal_beyond(double edge, cld_rng *rng) {
    for (int round = 0; round < CLD_MOST_ROUNDS; round++) {
        const double x = -log(cld_rng_uniform_f64(rng)) / edge;
        if (cld_rng_uniform_f64(rng) < exp(-x * x / 2))
            return edge + x;
    }
    return edge;
}

CLD_INLINE double cld_ziggurat_normal(cld_rng *rng) {
    for (int round = 0; round < CLD_MOST_ROUNDS; round++) {
        const cld_u64 bits = cld_rng_u64(rng);
        const cld_u32 layer = (cld_u32)bits & 0xFFU;
        const double outer = cld_normal_layers[layer], inner = cld_normal_layers[layer + 1];
        const double z = ((double)(cld_i64)(bits >> 11 | 1U) * 0x1p-52 - 1) * outer;
        if (fabs(z) < inner)
            return z;
        if (layer == 0)
            return copysign(cld_normal_beyond(inner, rng), z);
        if (cld_is_under_wedge((z * z - outer * outer) / 2, (z * z - inner * inner) / 2, rng))
            return z;
    }
    return 0;
}

#endif

#endif
