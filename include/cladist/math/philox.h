/* Philox4x32-10: 128 random bits as a pure function of a counter and a key.
 * Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", SC11. */
#ifndef CLADIST_MATH_PHILOX_H
#define CLADIST_MATH_PHILOX_H

#include <cladist/math/portable.h>

#define CLD_PHILOX_ROUNDS 10
#define CLD_PHILOX_MULTIPLIER_0 0xD2511F53U
#define CLD_PHILOX_MULTIPLIER_1 0xCD9E8D57U
#define CLD_PHILOX_KEY_STEP_0 0x9E3779B9U
#define CLD_PHILOX_KEY_STEP_1 0xBB67AE85U

/* A counter going in, random bits coming out. */
typedef struct cld_philox_block {
    cld_u32 word[4];
} cld_philox_block;

CLD_INLINE cld_u32 cld_high_product(cld_u32 a, cld_u32 b) {
#ifdef __NV_CL_C_VERSION
    return mul_hi(a, b); /* Otherwise NVIDIA's compiler carries whole rounds in 64 bits. */
#else
    return (cld_u32)((cld_u64)a * b >> 32);
#endif
}

/* The low half of `key` is the paper's first key word. */
CLD_INLINE cld_philox_block cld_philox(cld_philox_block block, cld_u64 key) {
    cld_u32 key0 = (cld_u32)key;
    cld_u32 key1 = (cld_u32)(key >> 32);
    CLD_UNROLLED
    for (int i = 0; i < CLD_PHILOX_ROUNDS; i++) {
        const cld_u32 first = block.word[0];
        const cld_u32 third = block.word[2];
        block.word[0] = cld_high_product(third, CLD_PHILOX_MULTIPLIER_1) ^ block.word[1] ^ key0;
        block.word[1] = third * CLD_PHILOX_MULTIPLIER_1;
        block.word[2] = cld_high_product(first, CLD_PHILOX_MULTIPLIER_0) ^ block.word[3] ^ key1;
        block.word[3] = first * CLD_PHILOX_MULTIPLIER_0;
        key0 += CLD_PHILOX_KEY_STEP_0;
        key1 += CLD_PHILOX_KEY_STEP_1;
    }
    return block;
}

#endif
