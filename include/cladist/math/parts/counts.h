/* Poisson and binomial probabilities and draws, which several distributions are made of. */
#ifndef CLADIST_MATH_PARTS_COUNTS_H
#define CLADIST_MATH_PARTS_COUNTS_H

#include <cladist/math/draws.h>
#include <cladist/math/special/log_gamma.h>

/* Below this mean, counting up from 0 is quicker than rejection. */
#define CLD_COUNTED_BELOW 10
#define CLD_POISSON_SAMPLER CLD_(poisson_sampler)

#define CLD_GENERIC "cladist/math/parts/counts.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

CLD_INLINE CLD_SCALED CLD_(poisson_term)(CLD_NUM k, CLD_NUM mean) {
    return CLD_(scaled_make)(CLD_(stirling_factor)(k), -CLD_(deviance)(k, mean, mean - k));
}

/* Of `hits` and `misses`, which need not be whole, given gap = (hits + misses) p - hits and the
 * Stirling factor of their sum. */
CLD_INLINE CLD_SCALED CLD_(binomial_term)(CLD_NUM hits, CLD_NUM misses, CLD_NUM p, CLD_NUM gap,
                                          CLD_NUM total_factor) {
    const CLD_NUM n = hits + misses;
    if (hits == 0 || misses == 0)
        return CLD_(scaled_make)(1, n * (hits == 0 ? log1p(-p) : log(p)));
    return CLD_(scaled_make)(
        CLD_(stirling_factor)(hits) / total_factor * CLD_(stirling_factor)(misses),
        -CLD_(deviance)(hits, n * p, gap) - CLD_(deviance)(misses, n * (1 - p), -gap));
}

/* Hoermann's transformed rejection, as in "The transformed rejection method for generating Poisson
 * random variables", 1993. */
typedef struct CLD_POISSON_SAMPLER {
    CLD_NUM mean;
    CLD_NUM a, b, height, sure; /* the hat's; `height` is exp(-mean) where draws are counted */
} CLD_POISSON_SAMPLER;

CLD_INLINE CLD_POISSON_SAMPLER CLD_(poisson_sampler_make)(CLD_NUM mean) {
    const CLD_NUM b = CLD_C(0.931) + CLD_C(2.53) * CLD_QUICK(sqrt)(mean);
    const CLD_NUM height = CLD_C(1.1239) + CLD_QUICK_DIVIDE(CLD_C(1.1328), b - CLD_C(3.4));
    const CLD_POISSON_SAMPLER sampler = {mean, CLD_C(0.02483) * b - CLD_C(0.059), b,
                                         mean < CLD_COUNTED_BELOW ? CLD_QUICK(exp)(-mean) : height,
                                         CLD_C(0.9277) - CLD_QUICK_DIVIDE(CLD_C(3.6224), b - 2)};
    return sampler;
}

/* Inverts a distribution whose terms have the ratios (slope k + start) / (k + 1). A uniform number
 * that the rounded terms do not reach is drawn again. */
CLD_INLINE CLD_NUM CLD_(draw_by_counting)(CLD_NUM first, CLD_NUM start, CLD_NUM slope,
                                          cld_rng *rng) {
    const int most_counted = 100;
    for (int round = 0; round < CLD_MOST_ROUNDS; round++) {
        CLD_NUM rest = 1 - CLD_(draw_unit)(rng), term = first, k = 0;
        CLD_ROLLED
        for (int i = 0; i < most_counted && term > CLD_ROUNDOFF / 256; i++) {
            if (rest <= term)
                return k;
            rest -= term;
            term *= CLD_QUICK_DIVIDE(slope * k + start, k + 1);
            k += 1;
        }
    }
    return 0;
}

/* Whether `level` lies under the probability of k = mean - gap. */
CLD_INLINE bool CLD_(is_under_poisson)(CLD_NUM level, CLD_NUM k, CLD_NUM mean, CLD_NUM gap) {
    if (k < CLD_STIRLING_FROM) {
        CLD_NUM factorial = 1;
        for (int i = 2; i < CLD_STIRLING_FROM; i++)
            factorial *= (CLD_NUM)i <= k ? (CLD_NUM)i : 1;
        return CLD_QUICK(log)(level * factorial) <= k * CLD_QUICK(log)(mean) - mean;
    }
    /* As cld_deviance(), without its care for the ends of the range. */
    CLD_FOLDED_TABLE CLD_NUM terms[] = {CLD_TERMS(ATANH)};
    const CLD_NUM v = CLD_QUICK_DIVIDE(gap, k + mean), inverse = CLD_QUICK_DIVIDE((CLD_NUM)1, k);
    const CLD_NUM deviance = fabs(v) <= CLD_C(0.5)
                                 ? v * CLD_MAD(-2 * k * v * v, CLD_POLYNOMIAL_AT(v * v, terms), gap)
                                 : gap - k * CLD_QUICK(log)(mean * inverse);
    return CLD_QUICK(log)(level * k * level * (2 * CLD_PI)) / 2 <=
           -deviance - CLD_(stirling_error)(inverse);
}

CLD_INLINE CLD_NUM CLD_(draw_poisson)(const CLD_POISSON_SAMPLER *sampler, cld_rng *rng) {
    const CLD_NUM mean = sampler->mean;
    if (!(mean >= CLD_COUNTED_BELOW))
        return CLD_(draw_by_counting)(sampler->height, mean, 0, rng);
    /* Offsets from the whole part keep their digits at any mean. */
    const CLD_NUM whole = floor(mean), fraction = mean - whole;
    for (int round = 0; round < CLD_MOST_ROUNDS && mean < 1 / CLD_SMALL; round++) {
        const cld_philox_block bits = CLD_RNG_NEXT_BLOCK(rng);
        CLD_UNROLLED
        for (int i = 0; i < 2 * CLD_TRIALS; i += 2) {
            const CLD_NUM u = CLD_(centred_of_words)(bits.word[i], bits.word[2]),
                          v = CLD_(unit_of_word)(bits.word[i + 1]), room = CLD_C(0.5) - fabs(u);
            const CLD_NUM inverse = CLD_QUICK_DIVIDE((CLD_NUM)1, room),
                          spread = sampler->a * inverse;
            const CLD_NUM offset =
                              floor(CLD_MAD(2 * spread + sampler->b, u, fraction + CLD_C(0.43))),
                          k = whole + offset;
            if (room >= CLD_C(0.07) && v <= sampler->sure)
                return k;
            const CLD_NUM level =
                CLD_QUICK_DIVIDE(v * sampler->height, CLD_MAD(spread, inverse, sampler->b));
            if (k >= 0 && (room >= CLD_C(0.013) || v <= room) &&
                CLD_(is_under_poisson)(level, k, mean, fraction - offset))
                return k;
        }
    }
    return whole;
}

CLD_INLINE CLD_NUM CLD_(draw_poisson_once)(CLD_NUM mean, cld_rng *rng) {
    const CLD_POISSON_SAMPLER sampler = CLD_(poisson_sampler_make)(mean);
    return CLD_(draw_poisson)(&sampler, rng);
}

/* The binomial probability of whole + offset over that of the mode, where n p = whole + fraction.
 */
CLD_INLINE CLD_NUM CLD_(binomial_over_mode)(CLD_NUM n, CLD_NUM p, CLD_NUM whole, CLD_NUM fraction,
                                            CLD_NUM offset) {
    const int most_multiplied = 16;
    const CLD_NUM to_mode = floor(fraction + p), mode = whole + to_mode, k = whole + offset;
    const CLD_NUM apart = fabs(offset - to_mode);
    if (apart > (CLD_NUM)most_multiplied) {
        const CLD_NUM total = CLD_(stirling_factor)(n);
        return CLD_(scaled_ratio)(
            CLD_(binomial_term)(k, n - k, p, fraction - offset, total),
            CLD_(binomial_term)(mode, n - mode, p, fraction - to_mode, total));
    }
    const CLD_NUM least = offset < to_mode ? k : mode, odds = p / (1 - p);
    CLD_NUM rise = 1;
    for (int i = 0; i < most_multiplied && (CLD_NUM)i < apart; i++)
        rise *= (n - least - (CLD_NUM)i) * odds / (least + (CLD_NUM)(i + 1));
    return offset < to_mode ? 1 / rise : rise;
}

/* For p <= 1/2. Hoermann, "The generation of binomial random variates", 1993. */
CLD_INLINE CLD_NUM CLD_(draw_binomial_rare)(CLD_NUM n, CLD_NUM p, cld_rng *rng) {
    const CLD_NUM mean = n * p, q = 1 - p;
    if (mean < CLD_COUNTED_BELOW)
        return CLD_(draw_by_counting)(exp(n * log1p(-p)), mean / q, -p / q, rng);
    const CLD_NUM spread = sqrt(mean * q), b = CLD_C(1.15) + CLD_C(2.53) * spread,
                  a = CLD_C(0.0248) * b - CLD_C(0.0873) + CLD_C(0.01) * p;
    const CLD_NUM whole = floor(mean), fraction = fma(n, p, -whole);
    for (int round = 0; round < CLD_MOST_ROUNDS; round++) {
        const CLD_NUM u = CLD_(draw_centred)(rng), v = CLD_(draw_unit)(rng),
                      room = CLD_C(0.5) - fabs(u);
        const CLD_NUM offset = floor((2 * a / room + b) * u + fraction + CLD_C(0.5)),
                      k = whole + offset;
        if (k < 0 || k > n)
            continue;
        if (room >= CLD_C(0.07) && v <= CLD_C(0.92) - CLD_C(4.2) / b)
            return k;
        const CLD_NUM level = v * (CLD_C(2.83) + CLD_C(5.1) / b) * spread / (a / (room * room) + b);
        if (level <= CLD_(binomial_over_mode)(n, p, whole, fraction, offset))
            return k;
    }
    return whole;
}

/* p + q = 1, and the smaller of them is exact. */
CLD_INLINE CLD_NUM CLD_(draw_binomial)(CLD_NUM n, CLD_NUM p, CLD_NUM q, cld_rng *rng) {
    const CLD_NUM rare = CLD_(draw_binomial_rare)(n, fmin(p, q), rng);
    return p <= q ? rare : n - rare;
}

#endif
