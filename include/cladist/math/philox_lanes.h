/* Philox4x32-10 on several counters at once, in vector lanes. Each lane gives what cld_philox()
 * gives for its counter.
 *
 * Define CLD_PHILOX_LANES as 2, 4, 8 or 16 before including this; the default is 8. On the host it
 * needs the vector extension of GCC or Clang. */
#ifndef CLADIST_MATH_PHILOX_LANES_H
#define CLADIST_MATH_PHILOX_LANES_H

#include <cladist/math/philox.h>

#ifndef CLD_PHILOX_LANES
#define CLD_PHILOX_LANES 8
#endif

#ifdef __OPENCL_VERSION__
#define CLD_PHILOX_JOIN(name, lanes) name##lanes
#define CLD_PHILOX_WIDE(name, lanes) CLD_PHILOX_JOIN(name, lanes)
typedef CLD_PHILOX_WIDE(uint, CLD_PHILOX_LANES) cld_u32_lanes;
typedef CLD_PHILOX_WIDE(ulong, CLD_PHILOX_LANES) cld_u64_lanes;
#define CLD_PHILOX_WIDEN(x) CLD_PHILOX_WIDE(convert_ulong, CLD_PHILOX_LANES)(x)
#define CLD_PHILOX_NARROW(x) CLD_PHILOX_WIDE(convert_uint, CLD_PHILOX_LANES)(x)
#else
typedef cld_u32 cld_u32_lanes __attribute__((vector_size(4 * CLD_PHILOX_LANES)));
typedef cld_u64 cld_u64_lanes __attribute__((vector_size(8 * CLD_PHILOX_LANES)));
#define CLD_PHILOX_WIDEN(x) __builtin_convertvector(x, cld_u64_lanes)
#define CLD_PHILOX_NARROW(x) __builtin_convertvector(x, cld_u32_lanes)
#endif

/* Turns the counters in `word` into random bits. They pass by address because how a wide vector
 * passes by value depends on the instruction set. */
CLD_INLINE void cld_philox_lanes(cld_u32_lanes word[4], cld_u64 key) {
    cld_u32 key0 = (cld_u32)key;
    cld_u32 key1 = (cld_u32)(key >> 32);
    for (int i = 0; i < CLD_PHILOX_ROUNDS; i++) {
        const cld_u64_lanes product0 = CLD_PHILOX_WIDEN(word[0]) * (cld_u64)CLD_PHILOX_MULTIPLIER_0;
        const cld_u64_lanes product1 = CLD_PHILOX_WIDEN(word[2]) * (cld_u64)CLD_PHILOX_MULTIPLIER_1;
        word[0] = CLD_PHILOX_NARROW(product1 >> 32) ^ word[1] ^ key0;
        word[1] = CLD_PHILOX_NARROW(product1);
        word[2] = CLD_PHILOX_NARROW(product0 >> 32) ^ word[3] ^ key1;
        word[3] = CLD_PHILOX_NARROW(product0);
        key0 += CLD_PHILOX_KEY_STEP_0;
        key1 += CLD_PHILOX_KEY_STEP_1;
    }
}

#endif
