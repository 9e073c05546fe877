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
#else
typedef cld_u32 cld_u32_lanes __attribute__((vector_size(4 * CLD_PHILOX_LANES)));
typedef cld_u64 cld_u64_lanes __attribute__((vector_size(8 * CLD_PHILOX_LANES)));
#endif

/* PoCL's own conversions go lane by lane. */
#if defined(__OPENCL_VERSION__) &&                                                                 \
    !(defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__)))
#define CLD_PHILOX_WIDEN(x) CLD_PHILOX_WIDE(convert_ulong, CLD_PHILOX_LANES)(x)
#define CLD_PHILOX_NARROW(x) CLD_PHILOX_WIDE(convert_uint, CLD_PHILOX_LANES)(x)
#else
#define CLD_PHILOX_WIDEN(x) __builtin_convertvector(x, cld_u64_lanes)
#define CLD_PHILOX_NARROW(x) __builtin_convertvector(x, cld_u32_lanes)
#endif

/* Turns the counters in `word` into random bits. They pass by address because how a wide vector
 * passes by value depends on the instruction set. */
CLD_INLINE void cld_philox_lanes(cld_u32_lanes word[4], cld_u64 key) {
    cld_u32 key0 = (cld_u32)key;
    cld_u32 key1 = (cld_u32)(key >> 32);
    /* The words stay in the low halves of 64-bit lanes, where a CPU multiplies them unshuffled. */
    const cld_u64 low_half = 0xFFFFFFFFU;
    cld_u64_lanes wide[4];
    CLD_UNROLLED
    for (int i = 0; i < 4; i++)
        wide[i] = CLD_PHILOX_WIDEN(word[i]);
    CLD_UNROLLED
    for (int i = 0; i < CLD_PHILOX_ROUNDS; i++) {
        const cld_u64_lanes product0 = (wide[0] & low_half) * (cld_u64)CLD_PHILOX_MULTIPLIER_0;
        const cld_u64_lanes product1 = (wide[2] & low_half) * (cld_u64)CLD_PHILOX_MULTIPLIER_1;
        wide[0] = product1 >> 32 ^ wide[1] ^ (cld_u64)key0;
        wide[1] = product1;
        wide[2] = product0 >> 32 ^ wide[3] ^ (cld_u64)key1;
        wide[3] = product0;
        key0 += CLD_PHILOX_KEY_STEP_0;
        key1 += CLD_PHILOX_KEY_STEP_1;
    }
    CLD_UNROLLED
    for (int i = 0; i < 4; i++)
        word[i] = CLD_PHILOX_NARROW(wide[i]);
}

#endif
