/* Random elements, as pure functions of a seed, a draw's number and a position. A block of Philox
 * serves four neighbouring float32 elements or two float64 ones. */
#define CLD_PHILOX_LANES CLD_LANES
#include <cladist/math/parts/quick.h>
#include <cladist/math/philox_lanes.h>
#include <cladist/math/rng.h>

/* A counter has room for the draw's low half, so the high half picks another key. */
CLD_INLINE ulong cld_key(ulong seed, ulong draw) {
    return seed + (draw >> 32) * 0x9E3779B97F4A7C15UL;
}

/* The stream of one element, for a function that takes `rng`. */
CLD_INLINE cld_rng cld_stream(ulong seed, ulong draw, cld_natural position) {
    return cld_rng_start(cld_key(seed, draw), position, (ulong)position >> 32, draw);
}

/* A function is called lane by lane, in order. These keep its vectors in registers, and show the
 * compiler an operand that is the same in all lanes, so that work on it leaves the loop. */
#define CLD_PICK_OF_4(v, lane) (lane & 2 ? (lane & 1 ? v.s3 : v.s2) : (lane & 1 ? v.s1 : v.s0))
#if CLD_LANES == 4
#define CLD_PICK CLD_PICK_OF_4
#define CLD_PLACE(type, v, lane, value) v = (CLD_WIDE(type))(v.s1, v.s2, v.s3, (type)(value))
#else
#define CLD_PICK(v, lane) (lane & 4 ? CLD_PICK_OF_4(v.hi, lane) : CLD_PICK_OF_4(v.lo, lane))
#define CLD_PLACE(type, v, lane, value) ((private type *)&v)[lane] = value
#endif

/* For each lane, block `index` of the stream with that number. */
CLD_INLINE __attribute__((always_inline)) void
cld_blocks(private cld_u32_lanes *word, ulong seed, ulong draw, cld_indices number, uint index) {
#if CLD_GROUP == 1
    word[0] = index;
    word[1] = CLD_CONVERT(uint, number);
    word[2] = CLD_CONVERT(uint, CLD_CONVERT(ulong, number) >> 32);
    word[3] = (uint)draw;
    cld_philox_lanes(word, cld_key(seed, draw));
#else
    cld_philox_block block;
#define CLD_FILL_LANE(lane, is_new)                                                                \
    if (is_new) {                                                                                  \
        const cld_rng stream = cld_stream(seed, draw, number.lane);                                \
        block = cld_rng_block(&stream, index);                                                     \
    }                                                                                              \
    for (int i = 0; i < 4; i++)                                                                    \
        word[i].lane = block.word[i];
    CLD_FILL_LANE(s0, true)
    CLD_FILL_LANE(s1, number.s1 != number.s0)
    CLD_FILL_LANE(s2, number.s2 != number.s1)
    CLD_FILL_LANE(s3, number.s3 != number.s2)
#endif
}

#define CLD_HAS_BIT(position, bit) (CLD_CONVERT(int, (position) & (bit)) != 0)

/* As cld_unit_f32(). */
CLD_INLINE CLD_WIDE(float) cld_units_float(cld_u32_lanes bits) {
    return CLD_CONVERT(float, CLD_CONVERT(int, bits >> 8 | 1U)) * 0x1p-24F;
}

CLD_INLINE CLD_WIDE(float) cld_uniform_float(ulong seed, ulong draw, cld_indices position) {
    cld_u32_lanes word[4];
    cld_blocks(word, seed, draw, position >> 2, 0);
    const CLD_WIDE(int) is_odd = CLD_HAS_BIT(position, 1);
    return cld_units_float(CLD_HAS_BIT(position, 2) ? (is_odd ? word[3] : word[2])
                                                    : (is_odd ? word[1] : word[0]));
}

/* Box and Muller's pair: the cosine at an even position, and the sine at the next. The radius takes
 * all 32 bits, and so reaches 6.66. */
#ifdef __NV_CL_C_VERSION

/* NVIDIA's native functions err by 2^-22, which is too much only for a logarithm near 0. */
CLD_INLINE float2 cld_normal_pair(uint size, uint turn) {
    const float unit = (float)(size | 1U) * 0x1p-32F, lack = 1 - unit;
    const float radius =
        cld_quick_sqrt(lack < 0x1p-6F ? lack * fma(lack, fma(lack, 2.0F / 3, 1.0F), 2.0F)
                                      : cld_quick_lg2(unit) * (-2 * M_LN2_F));
    const float angle = fma((float)(turn >> 8 | 1U), 0x1p-23F * M_PI_F, -M_PI_F);
    return -radius * (float2)(native_cos(angle), native_sin(angle));
}

CLD_INLINE float4 cld_normal_block(ulong seed, ulong draw, cld_index number) {
    const cld_rng stream = cld_stream(seed, draw, number);
    const cld_philox_block block = cld_rng_block(&stream, 0);
    return (float4)(cld_normal_pair(block.word[0], block.word[1]),
                    cld_normal_pair(block.word[2], block.word[3]));
}

/* `is_block` says that the positions are the four of one block. */
CLD_INLINE float4 cld_normal_float(ulong seed, ulong draw, cld_indices position, bool is_block) {
    if (is_block)
        return cld_normal_block(seed, draw, position.s0 >> 2);
    cld_u32_lanes word[4];
    cld_blocks(word, seed, draw, position >> 2, 0);
    const int4 is_second = CLD_HAS_BIT(position, 2);
    const uint4 size = is_second ? word[2] : word[0], turn = is_second ? word[3] : word[1];
    const float8 pairs =
        (float8)(cld_normal_pair(size.s0, turn.s0), cld_normal_pair(size.s1, turn.s1),
                 cld_normal_pair(size.s2, turn.s2), cld_normal_pair(size.s3, turn.s3));
    return CLD_HAS_BIT(position, 1) ? pairs.odd : pairs.even;
}

#else

CLD_INLINE CLD_WIDE(float)
    cld_normal_float(ulong seed, ulong draw, cld_indices position, bool is_block) {
    cld_u32_lanes word[4];
    cld_blocks(word, seed, draw, position >> 2, 0);
    const CLD_WIDE(int) is_second = CLD_HAS_BIT(position, 2);
    const CLD_WIDE(float) unit =
        CLD_CONVERT(float, (is_second ? word[2] : word[0]) | 1U) * 0x1p-32F;
    const CLD_WIDE(float) turns = cld_units_float(is_second ? word[3] : word[1]);
    return sqrt(-2.0F * log(unit)) *
           cospi(2.0F * turns - 0.5F * CLD_CONVERT(float, CLD_CONVERT(int, position & 1)));
}

#endif

#if CLD_HAS_FLOAT64

/* As cld_rng_uniform_f64(), in two exact parts, since few CPUs convert vectors of 64 bits. */
CLD_INLINE CLD_WIDE(double) cld_units_double(cld_u32_lanes high, cld_u32_lanes low) {
    return CLD_CONVERT(double, high) * 0x1p-32 + CLD_CONVERT(double, low >> 11 | 1U) * 0x1p-53;
}

CLD_INLINE CLD_WIDE(double) cld_uniform_double(ulong seed, ulong draw, cld_indices position) {
    cld_u32_lanes word[4];
    cld_blocks(word, seed, draw, position >> 1, 0);
    const CLD_WIDE(int) is_odd = CLD_HAS_BIT(position, 1);
    return cld_units_double(is_odd ? word[2] : word[0], is_odd ? word[3] : word[1]);
}

CLD_INLINE CLD_WIDE(double)
    cld_normal_double(ulong seed, ulong draw, cld_indices position, bool is_block) {
    cld_u32_lanes word[4];
    cld_blocks(word, seed, draw, position >> 1, 0);
    typedef CLD_WIDE(double) reals;
    const reals unit = cld_units_double(word[0], word[1]);
    const reals angle = 2.0 * cld_units_double(word[2], word[3]) -
                        0.5 * CLD_CONVERT(double, CLD_CONVERT(int, position & 1));
    return sqrt(-2.0 * CLD_IN_HALVES(reals, log, unit)) * CLD_IN_HALVES(reals, cospi, angle);
}

#endif

/* The elements at an index of lanes.cl. */
#define CLD_STARTS_BLOCK(index) (index##_runs && index##_first % 4 == 0)
#if CLD_OWN_ELEMENTARY
#include "tensor/fuse/random_cpu.cl"
#define CLD_UNIFORMS(type, seed, draw, index)                                                      \
    cld_draw_uniform_##type(seed, draw, index, index##_first, CLD_STARTS_BLOCK(index))
#define CLD_NORMALS(type, seed, draw, index)                                                       \
    cld_draw_normal_##type(seed, draw, index, index##_first, CLD_STARTS_BLOCK(index))
#else
#define CLD_UNIFORMS(type, seed, draw, index) cld_uniform_##type(seed, draw, index)
#define CLD_NORMALS(type, seed, draw, index)                                                       \
    cld_normal_##type(seed, draw, index, CLD_STARTS_BLOCK(index))
#endif

/* The lanes of a call's result that are left to draw singly, after an attempt at all of them. */
#if CLD_OWN_ELEMENTARY
#define CLD_ATTEMPT(attempt) attempt
#define CLD_EACH_LEFT(v)                                                                           \
    for (uint left = cld_lane_bits(CLD_CONVERT(int, v != v)), lane;                                \
         __builtin_expect(left != 0, false) && (lane = __builtin_ctz(left), true);                 \
         left &= left - 1)

CLD_SHORT_OVERLOAD uint cld_lane_bits(int8 mask) {
#ifdef __AVX__
    return __builtin_ia32_movmskps256(as_float8(mask));
#else
    const int4 four = (mask.lo & (int4)(1, 2, 4, 8)) | (mask.hi & (int4)(16, 32, 64, 128));
    return four.s0 | four.s1 | four.s2 | four.s3;
#endif
}
#else
#define CLD_ATTEMPT(attempt) 0
#define CLD_EACH_LEFT(v) for (int lane = 0; lane < CLD_LANES; lane++)
#endif
