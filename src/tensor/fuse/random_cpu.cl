/* Uniform and normal elements on a CPU, for random.cl. Where `is_block` holds, the lanes are eight
 * neighbours from the start of a block, and no block is computed twice. */

/* Blocks `number` and the next, side by side. One multiplication makes a round's four products. */
CLD_SHORT_OVERLOAD uint8 cld_two_blocks(ulong seed, ulong draw, cld_natural number) {
    const ulong key = cld_key(seed, draw);
    const ulong4 factors = (ulong2)(CLD_PHILOX_MULTIPLIER_0, CLD_PHILOX_MULTIPLIER_1).s0101;
    const uint8 key_steps = (uint4)(CLD_PHILOX_KEY_STEP_0, 0, CLD_PHILOX_KEY_STEP_1, 0).s01230123;
    uint8 keys = (uint4)(key, 0, key >> 32, 0).s01230123;
    uint8 words = (uint8)(0, number, (ulong)number >> 32, draw, 0, number + 1,
                          (ulong)(number + 1) >> 32, draw);
    CLD_UNROLLED
    for (int i = 0; i < CLD_PHILOX_ROUNDS; i++, keys += key_steps) {
        const ulong4 products = (as_ulong4(words) & 0xFFFFFFFFUL) * factors;
        words = as_uint8(products).s32107654 ^ (as_uint8(as_ulong4(words) >> 32) ^ keys);
    }
    return words;
}

CLD_SHORT_OVERLOAD float8 cld_draw_uniform_float(ulong seed, ulong draw, cld_indices position,
                                                 cld_natural first, bool is_block) {
    return is_block ? cld_units_float(cld_two_blocks(seed, draw, first >> 2))
                    : cld_uniform_float(seed, draw, position);
}

CLD_SHORT_OVERLOAD float8 cld_draw_normal_float(ulong seed, ulong draw, cld_indices position,
                                                cld_natural first, bool is_block) {
    uint8 size, turn, is_sine;
    if (is_block) {
        const uint8 words = cld_two_blocks(seed, draw, first >> 2);
        size = words.s00224466;
        turn = words.s11335577;
        is_sine = (uint2)(0, 1).s01010101;
    } else {
        uint8 word[4];
        cld_blocks(word, seed, draw, position >> 2, 0);
        size = CLD_HAS_BIT(position, 2) ? word[2] : word[0];
        turn = CLD_HAS_BIT(position, 2) ? word[3] : word[1];
        is_sine = CLD_CONVERT(uint, position & 1);
    }
    uint8 quarters;
    const float8 angle = cld_cpu_reduce_turns(cld_units_float(turn), &quarters);
    return sqrt(-2 * cld_cpu_log_ordinary(CLD_CONVERT(float, size | 1U) * 0x1p-32F)) *
           cld_cpu_turned_sin(angle, quarters + 1 - is_sine);
}

#if CLD_HAS_FLOAT64

/* As cld_rng_uniform_f64() on each pair of words. */
CLD_SHORT_OVERLOAD double4 cld_units_of_pairs(uint8 words) {
    return as_double4(as_ulong4(words.s10325476) >> 12 | as_ulong(1.0)) - (1 - 0x1p-53);
}

CLD_SHORT_OVERLOAD double8 cld_units_of_run(ulong seed, ulong draw, cld_natural first) {
    return (double8)(cld_units_of_pairs(cld_two_blocks(seed, draw, first >> 1)),
                     cld_units_of_pairs(cld_two_blocks(seed, draw, (first >> 1) + 2)));
}

CLD_SHORT_OVERLOAD double8 cld_draw_uniform_double(ulong seed, ulong draw, cld_indices position,
                                                   cld_natural first, bool is_block) {
    return is_block ? cld_units_of_run(seed, draw, first)
                    : cld_uniform_double(seed, draw, position);
}

/* Four of Box and Muller's pairs: the cosines, and then the sines. */
CLD_SHORT_OVERLOAD double8 cld_normal_pairs(double4 size, double4 turns) {
    ulong4 quarters;
    const double4 angle = cld_cpu_reduce_turns(turns, &quarters);
    const double4 radius = sqrt(-2 * cld_cpu_log_ordinary(size));
    return (double8)(radius * cld_cpu_turned_sin(angle, quarters + 1),
                     radius * cld_cpu_turned_sin(angle, quarters));
}

CLD_SHORT_OVERLOAD double8 cld_draw_normal_double(ulong seed, ulong draw, cld_indices position,
                                                  cld_natural first, bool is_block) {
    if (is_block) {
        const double8 units = cld_units_of_run(seed, draw, first);
        return cld_normal_pairs(units.even, units.odd).s04152637;
    }
    uint8 word[4];
    cld_blocks(word, seed, draw, position >> 1, 0);
    const double8 size = cld_units_double(word[0], word[1]);
    const double8 turns = cld_units_double(word[2], word[3]);
    const double8 low = cld_normal_pairs(size.lo, turns.lo);
    const double8 high = cld_normal_pairs(size.hi, turns.hi);
    return CLD_CONVERT(long, CLD_HAS_BIT(position, 1)) ? (double8)(low.hi, high.hi)
                                                       : (double8)(low.lo, high.lo);
}

#endif
