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

/* The low half of `key` is the paper's first key word. */
CLD_INLINE cld_philox_block cld_philox(cld_philox_block block, cld_u64 key) {
    cld_u32 key0 = (cld_u32)key;
    cld_u32 key1 = (cld_u32)(key >> 32);
    for (int i = 0; i < CLD_PHILOX_ROUNDS; i++) {
        const cld_u64 product0 = (cld_u64)block.word[0] * CLD_PHILOX_MULTIPLIER_0;
        const cld_u64 product1 = (cld_u64)block.word[2] * CLD_PHILOX_MULTIPLIER_1;
        block.word[0] = (cld_u32)(product1 >> 32) ^ block.word[1] ^ key0;
        block.word[1] = (cld_u32)product1;
        block.word[2] = (cld_u32)(product0 >> 32) ^ block.word[3] ^ key1;
        block.word[3] = (cld_u32)product0;
        key0 += CLD_PHILOX_KEY_STEP_0;
        key1 += CLD_PHILOX_KEY_STEP_1;
    }
    return block;
}

#endif
