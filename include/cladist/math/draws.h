/* The draws that the samplers are made of: uniform, exponential, normal and gamma. */
#ifndef CLADIST_MATH_DRAWS_H
#define CLADIST_MATH_DRAWS_H

#include <cladist/math/parts/quick.h>
#include <cladist/math/parts/ziggurat.h>
#include <cladist/math/special/elementary.h>

/* The candidates that are drawn at once. */
#define CLD_TRIALS CLD_BY_PRECISION(1, 2)
#define CLD_GAMMA_SAMPLER CLD_(gamma_sampler)

#define CLD_GENERIC "cladist/math/draws.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

/* From all 32 bits, so that even a float32 comes as near to 0 as 2^-33. */
CLD_INLINE CLD_NUM CLD_(unit_of_word)(cld_u32 bits) {
    return fmin(CLD_MAD((CLD_NUM)bits, CLD_C(0x1p-32), CLD_C(0x1p-33)), 1 - CLD_ROUNDOFF);
}

/* Strictly between 0 and 1. */
CLD_INLINE CLD_NUM CLD_(draw_unit)(cld_rng *rng) {
    return CLD_BY_PRECISION(cld_rng_uniform_f64(rng), CLD_(unit_of_word)(cld_rng_u32(rng)));
}

/* Uniform between -1/2 and 1/2, symmetric, and never 0. */
CLD_INLINE CLD_NUM CLD_(draw_centred)(cld_rng *rng) {
    return CLD_BY_PRECISION(cld_rng_uniform_f64, cld_rng_uniform_f32)(rng) - CLD_C(0.5);
}

/* The same from given bits. Only a float64 needs the low ones. */
CLD_INLINE CLD_NUM CLD_(centred_of_words)(cld_u32 high, cld_u32 low) {
    (void)low;
    return CLD_BY_PRECISION((CLD_NUM)high * 0x1p-32 + (CLD_NUM)(low >> 11 | 1U) * 0x1p-53,
                            cld_unit_f32(high)) -
           CLD_C(0.5);
}

CLD_INLINE CLD_NUM CLD_(draw_exponential)(cld_rng *rng) {
    return CLD_BY_PRECISION(cld_ziggurat_exponential(rng), -log(CLD_(draw_unit)(rng)));
}

/* For |v| <= 1/2. */
CLD_INLINE CLD_NUM CLD_(sine_of_half_turns)(CLD_NUM v) {
    CLD_FOLDED_TABLE CLD_NUM terms[] = {CLD_TERMS(SINE)};
    return v * CLD_POLYNOMIAL_AT(v * v, terms);
}

CLD_INLINE CLD_NUM CLD_(draw_cauchy)(cld_rng *rng) {
    const CLD_NUM v = CLD_(draw_centred)(rng);
    return CLD_(sine_of_half_turns)(v) / CLD_(sine_of_half_turns)(CLD_C(0.5) - fabs(v));
}

/* Independent normal numbers, each with a uniform one to accept it by. */
typedef struct CLD_(normal_trials) {
    CLD_NUM normal[CLD_TRIALS], unit[CLD_TRIALS];
} CLD_(normal_trials);

/* In float32 it is Box and Muller's pair from one block, which reads no table and never branches.
 */
CLD_INLINE CLD_(normal_trials) CLD_(draw_trials)(cld_rng *rng) {
    CLD_(normal_trials) trials;
#if CLD_TRIALS == 1
    trials.normal[0] = cld_ziggurat_normal(rng);
    trials.unit[0] = ((CLD_NUM)cld_rng_u32(rng) + 0.5) * 0x1p-32;
#else
    const cld_philox_block bits = CLD_RNG_NEXT_BLOCK(rng);
    float units[4]; /* above 0, and at most 1 */
    CLD_UNROLLED
    for (int i = 0; i < 4; i++)
        units[i] = CLD_MAD((float)bits.word[i], 0x1p-32F, 0x1p-33F);
    const CLD_NUM radius = CLD_QUICK(sqrt)(fabs(2 * CLD_QUICK(log)(units[0])));
    const CLD_NUM turns = units[1] - 0.5F;
#ifdef __NV_CL_C_VERSION
    const CLD_NUM sine = native_sin(CLD_PI * turns), cosine = native_cos(CLD_PI * turns);
#else
    const CLD_NUM sine = CLD_(sine_of_half_turns)(turns);
    const CLD_NUM cosine = CLD_(sine_of_half_turns)(0.5F - fabs(turns));
#endif
    trials.normal[0] = radius * sine;
    trials.normal[1] = (bits.word[1] & 1U) != 0 ? radius * cosine : -radius * cosine;
    trials.unit[0] = units[2];
    trials.unit[1] = units[3];
#endif
    return trials;
}

CLD_INLINE CLD_NUM CLD_(draw_normal)(cld_rng *rng) {
    return CLD_BY_PRECISION(cld_ziggurat_normal(rng), CLD_(draw_trials)(rng).normal[0]);
}

/* Marsaglia and Tsang, "A simple method for generating gamma variables", 2000. A shape below 1 is
 * drawn as one higher, times a power of a uniform number. */
typedef struct CLD_GAMMA_SAMPLER {
    CLD_NUM a, centre, slope;
} CLD_GAMMA_SAMPLER;

CLD_INLINE CLD_GAMMA_SAMPLER CLD_(gamma_sampler_make)(CLD_NUM a) {
    const CLD_NUM centre = a < 1 ? a + 2 / (CLD_NUM)3 : a - 1 / (CLD_NUM)3;
    const CLD_GAMMA_SAMPLER sampler = {a, centre,
                                       CLD_QUICK_DIVIDE(1 / (CLD_NUM)3, CLD_QUICK(sqrt)(centre))};
    return sampler;
}

/* The chance of acceptance is exp(3 centre (log(1 + w) - w + w^2/2 - w^3/3)). The first test bounds
 * that series by its next term, and leaves the second few cases to round. */
CLD_INLINE bool CLD_(gamma_accepts)(CLD_NUM centre, CLD_NUM w, CLD_NUM unit) {
    const CLD_NUM root = 1 + w, square = w * w;
#ifdef __OPENCL_VERSION__
    const CLD_NUM lesser = fmin(root, (CLD_NUM)1);
#else
    const CLD_NUM lesser = 1 + (w - fabs(w)) / 2; /* The same, with no call and no branch. */
#endif
    return (1 - unit) * lesser > CLD_C(0.75) * centre * square * square ||
           (root > 0 && CLD_QUICK(log)(unit) < centre * (3 * (CLD_QUICK(log)(root) - (root - 1)) +
                                                         square * (CLD_C(1.5) - w)));
}

/* Whether a round of trials finds a `w`. */
CLD_INLINE bool CLD_(gamma_round)(const CLD_GAMMA_SAMPLER *sampler, cld_rng *rng, CLD_NUM *w) {
    const CLD_(normal_trials) trials = CLD_(draw_trials)(rng);
    *w = sampler->slope * trials.normal[0];
    if (CLD_(gamma_accepts)(sampler->centre, *w, trials.unit[0]))
        return true;
    *w = sampler->slope * trials.normal[CLD_TRIALS - 1];
    return CLD_TRIALS > 1 && CLD_(gamma_accepts)(sampler->centre, *w, trials.unit[CLD_TRIALS - 1]);
}

/* The library repeats the first test in vector lanes, and hands this the bits that fail it. The
 * first round stands apart, since a new stream's first block takes fewer multiplications. */
CLD_INLINE CLD_NUM CLD_(draw_gamma_from_1)(const CLD_GAMMA_SAMPLER *sampler, cld_rng *rng) {
    CLD_NUM w = 0;
    bool is_found = CLD_TRIALS > 1 && CLD_(gamma_round)(sampler, rng, &w);
    for (int round = 0; !is_found && round < CLD_MOST_ROUNDS; round++)
        is_found = CLD_(gamma_round)(sampler, rng, &w);
    const CLD_NUM centre = sampler->centre, root = 1 + w;
    return CLD_(either)(w > -CLD_C(0.25),
                        CLD_MAD(centre, w * CLD_MAD(w, 3 + w, (CLD_NUM)3), centre),
                        centre * root * root * root);
}

/* A draw is factor exp(-exponential / a), which holds where it would underflow. */
typedef struct CLD_(gamma_parts) {
    CLD_NUM factor, exponential;
} CLD_(gamma_parts);

CLD_INLINE CLD_(gamma_parts)
    CLD_(draw_gamma_parts)(const CLD_GAMMA_SAMPLER *sampler, cld_rng *rng) {
    const CLD_NUM factor =
        sampler->a == 1 ? CLD_(draw_exponential)(rng) : CLD_(draw_gamma_from_1)(sampler, rng);
    const CLD_(gamma_parts) parts = {factor, sampler->a < 1 ? CLD_(draw_exponential)(rng) : 0};
    return parts;
}

CLD_INLINE CLD_NUM CLD_(draw_gamma)(const CLD_GAMMA_SAMPLER *sampler, cld_rng *rng) {
    const CLD_(gamma_parts) parts = CLD_(draw_gamma_parts)(sampler, rng);
    return sampler->a < 1 ? parts.factor * exp(-parts.exponential / sampler->a) : parts.factor;
}

/* The ratio of two gamma draws, which is never NaN however small the shapes. */
CLD_INLINE CLD_NUM CLD_(draw_gamma_ratio)(const CLD_GAMMA_SAMPLER *top,
                                          const CLD_GAMMA_SAMPLER *bottom, cld_rng *rng) {
    const CLD_(gamma_parts) x = CLD_(draw_gamma_parts)(top, rng),
                            y = CLD_(draw_gamma_parts)(bottom, rng);
    const CLD_NUM least = fmin(top->a, bottom->a), ratio = CLD_QUICK_DIVIDE(x.factor, y.factor);
    if (least >= 1)
        return ratio;
    return ratio *
           exp((y.exponential * (least / bottom->a) - x.exponential * (least / top->a)) / least);
}

#endif
