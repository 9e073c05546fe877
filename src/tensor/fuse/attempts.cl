/* First attempts at draws, for the eight lanes of a CPU's fused kernel. Each reads its stream as
 * the header's sampler does, as far as that sampler's first test, which nearly all pass. A lane
 * that fails is NaN, and the sampler then draws it from the start. */
#if CLD_OWN_ELEMENTARY && !defined(CLD_TENSOR_FUSE_ATTEMPTS_CL)
#define CLD_TENSOR_FUSE_ATTEMPTS_CL

#include <cladist/math/parts/ziggurat.h>

#define CLD_STREAMS ulong seed, ulong draw, cld_indices position

/* Above 0, and at most 1. */
CLD_SHORT_OVERLOAD float8 cld_units_of_words(uint8 words) {
    return CLD_CONVERT(float, words) * 0x1p-32F + 0x1p-33F;
}

CLD_SHORT_OVERLOAD float8 cld_exponentials(uint8 words) {
    const float8 unit = cld_units_of_words(words);
    return -cld_cpu_log_ordinary(unit < 1 ? unit : 1 - 0x1p-24F);
}

/* What draw_gamma() takes from a stream in each precision: a normal number, a uniform one that
 * accepts it, an exponential one for a shape of 1, and another for a smaller shape. */
CLD_SHORT_OVERLOAD float8 cld_trial_normal_float(const uint8 word[4]) {
    const float terms[] = {CLD_SINE_TERMS_32};
    const float8 turns = cld_units_of_words(word[1]) - 0.5F;
    return sqrt(-2 * cld_cpu_log_ordinary(cld_units_of_words(word[0]))) *
           (turns * cld_cpu_polynomial(turns * turns, terms, sizeof terms / sizeof *terms));
}

#define cld_trial_unit_float(word) cld_units_of_words(word[2])
#define cld_first_exponential_float(word) cld_exponentials(word[0])
#define cld_later_exponential_float(word, next) cld_exponentials(next[0])

#if CLD_HAS_FLOAT64

/* The first test of a ziggurat. A point runs from `start` to 1 times its layer's width. */
CLD_SHORT_OVERLOAD double8 cld_try_layers(constant double *layers, double start, uint8 high,
                                          uint8 low) {
    typedef double2 __attribute__((aligned(8))) widths;
#define CLD_WIDTHS(layers, layer, unused, lane) *(constant widths *)(layers + layer.lane)
    const uint8 layer = low & 0xFFU;
    const double16 both = (double16)(CLD_EACH_LANE(CLD_WIDTHS, layers, layer, 0));
    const double8 x = (cld_units_double(high, low) * (1 - start) + start) * both.even;
    return fabs(x) < both.odd ? x : NAN;
}

#define cld_trial_normal_double(word) cld_try_layers(cld_normal_layers, -1, word[0], word[1])
#define cld_trial_unit_double(word) ((CLD_CONVERT(double, word[2]) + 0.5) * 0x1p-32)
#define cld_first_exponential_double(word)                                                         \
    cld_try_layers(cld_exponential_layers, 0, word[0], word[1])
#define cld_later_exponential_double(word, next)                                                   \
    cld_try_layers(cld_exponential_layers, 0, word[3], next[0])

#endif

#define CLD_S float
#include "tensor/fuse/attempts_typed.cl"
#undef CLD_S

#if CLD_HAS_FLOAT64
#define CLD_S double
#include "tensor/fuse/attempts_typed.cl"
#undef CLD_S
#endif

#endif
