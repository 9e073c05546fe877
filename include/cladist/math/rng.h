/* A stream of random numbers over Philox, the same on the host and on any device. */
#ifndef CLADIST_MATH_RNG_H
#define CLADIST_MATH_RNG_H

#include <cladist/math/philox.h>

typedef struct cld_rng {
    cld_u64 seed;
    cld_philox_block counter; /* word 0 counts blocks; the others name the stream */
    cld_philox_block unused;
    cld_u32 unused_count;
} cld_rng;

/* Starts the stream named (a, b, c). Streams are independent, and each gives 2^34 words before it
 * repeats. */
CLD_INLINE cld_rng cld_rng_start(cld_u64 seed, cld_u32 a, cld_u32 b, cld_u32 c) {
    const cld_rng rng = {seed, {{0, a, b, c}}, {{0, 0, 0, 0}}, 0};
    return rng;
}

/* The stream's block number `index`, without moving the stream. */
CLD_INLINE cld_philox_block cld_rng_block(const cld_rng *rng, cld_u32 index) {
    cld_philox_block counter = rng->counter;
    counter.word[0] = index;
    return cld_philox(counter, rng->seed);
}

/* The next whole block. A program that computes blocks ahead of time names its own source, and
 * may name one of words too. */
#ifndef CLD_RNG_NEXT_BLOCK
#define CLD_RNG_NEXT_BLOCK(rng) cld_rng_block(rng, (rng)->counter.word[0]++)
#endif

CLD_INLINE cld_u32 cld_rng_u32(cld_rng *rng) {
#ifdef CLD_RNG_NEXT_WORD
    return CLD_RNG_NEXT_WORD(rng);
#else
    if (rng->unused_count == 0) {
        rng->unused = CLD_RNG_NEXT_BLOCK(rng);
        rng->unused_count = 4;
    }
    /* Shifting the words, where indexing would do, keeps them in a GPU's registers. */
    const cld_u32 bits = rng->unused.word[0];
    rng->unused.word[0] = rng->unused.word[1];
    rng->unused.word[1] = rng->unused.word[2];
    rng->unused.word[2] = rng->unused.word[3];
    rng->unused_count--;
    return bits;
#endif
}

CLD_INLINE cld_u64 cld_rng_u64(cld_rng *rng) {
    const cld_u64 high = cld_rng_u32(rng);
    return high << 32 | cld_rng_u32(rng);
}

/* Uniform on 0..count-1 with no bias, for count > 0. Lemire's multiply-and-reject method. */
CLD_INLINE cld_u32 cld_rng_below(cld_rng *rng, cld_u32 count) {
    cld_u64 product;
    do {
        product = (cld_u64)cld_rng_u32(rng) * count;
    } while ((cld_u32)product < count && (cld_u32)product < (0U - count) % count);
    return (cld_u32)(product >> 32);
}

CLD_INLINE cld_u64 cld_rng_below64(cld_rng *rng, cld_u64 count) {
    cld_u64 mask = count - 1;
    for (int shift = 1; shift < 64; shift *= 2)
        mask |= mask >> shift;
    cld_u64 draw;
    do {
        draw = cld_rng_u64(rng) & mask;
    } while (draw >= count);
    return draw;
}

/* The top 23 bits as a number strictly between 0 and 1. */
CLD_INLINE float cld_unit_f32(cld_u32 bits) {
    return (float)(bits >> 8 | 1U) * 0x1p-24F;
}

/* Uniform, and never 0 or 1. */
CLD_INLINE float cld_rng_uniform_f32(cld_rng *rng) {
    return cld_unit_f32(cld_rng_u32(rng));
}

/* Standard normal, by the method of Box and Muller. */
CLD_INLINE float cld_rng_normal_f32(cld_rng *rng) {
    const float radius = CLD_F32(sqrt)(-2.0F * CLD_F32(log)(cld_rng_uniform_f32(rng)));
    return radius * CLD_F32(cos)(6.2831853F * cld_rng_uniform_f32(rng));
}

#if CLD_HAS_FLOAT64

CLD_INLINE double cld_rng_uniform_f64(cld_rng *rng) {
    return (double)(cld_i64)(cld_rng_u64(rng) >> 11 | 1U) * 0x1p-53;
}

CLD_INLINE double cld_rng_normal_f64(cld_rng *rng) {
    const double radius = sqrt(-2.0 * log(cld_rng_uniform_f64(rng)));
    return radius * cos(6.283185307179586 * cld_rng_uniform_f64(rng));
}

#endif

#endif
