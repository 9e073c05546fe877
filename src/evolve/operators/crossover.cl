/* Crossover. Genes that vary on their own are crossed in parts, which any item can take; a
 * permutation or a subset is crossed whole by the child's owner. Crossing a parent with itself
 * copies it exactly. */
#ifndef CLD_EVOLVE_OPERATORS_CROSSOVER_CL
#define CLD_EVOLVE_OPERATORS_CROSSOVER_CL

#include "evolve/operators/parts.cl"
#include "evolve/operators/rough.cl"
#include "evolve/operators/variation.h"

/* One block of random bits serves this many discrete genes. */
#define CLD_DISCRETE_PART 16
#define CLD_DISCRETE_PARTS ((CLD_DISCRETES + CLD_DISCRETE_PART - 1) / CLD_DISCRETE_PART)

/* How far each gene moves from the mother towards the father, from sixteen random bits. */
CLD_INLINE __attribute__((always_inline)) float8 cld_crossover_weights(uint8 bits, float shape) {
    if (CLD_REAL_CROSSOVER == CLD_BLEND) {
        const float step = (1 + 2 * shape) * 0x1p-16F;
        return cld_mad(convert_float8(as_int8(bits)), step, step / 2 - shape);
    }
    /* Deb and Agrawal's simulated binary crossover. Half the genes stay the mother's; the others
     * lie by either parent, at a spread of u^shape or u^-shape. */
    const float8 log_u = cld_rough_log2(convert_float8(as_int8(bits >> 2 | 1U)));
    const float8 power = as_float8(as_uint8(cld_mad(log_u, shape, -14 * shape)) ^ bits << 31);
    const float8 spread = as_float8(as_uint8(cld_rough_exp2(power)) ^ bits >> 1 << 31);
    return (bits & 4U) != 0 ? cld_mad(spread, 0.5F, 0.5F) : 0;
}

CLD_INLINE __attribute__((always_inline)) cld_real4 cld_cross_part(global const uchar *mother, global const uchar *father,
                                    cld_tables tables, uint part, float4 towards_father) {
    const cld_four_reals a = {cld_read_reals(mother, part, true)};
    const cld_four_reals b = {cld_read_reals(father, part, true)};
    const cld_four_reals weights = {CLD_TO_REAL4(towards_father)};
    cld_four_reals mixed = {cld_mad(b.all - a.all, weights.all, a.all)};
    for (uint i = 0; i < 4; i++)
        if (CLD_IS_LOG(4 * part + i))
            mixed.at[i] = a.at[i] * exp(weights.at[i] * (log(b.at[i]) - log(a.at[i])));
    return cld_confine_reals(mixed.all, tables, part);
}

CLD_INLINE __attribute__((always_inline)) void cld_cross_reals(CLD_VAR uchar *child, global const uchar *mother,
                                global const uchar *father, cld_tables tables, uint pair,
                                uint8 bits, const cld_variation *variation) {
    const float8 weights = cld_crossover_weights(bits, variation->crossover_shape);
    const cld_real4 first = cld_cross_part(mother, father, tables, pair, weights.lo);
    const cld_real4 second =
        cld_cross_part(mother, father, tables, CLD_SECOND_PART(pair), weights.hi);
    cld_put_pair(child, pair, first, second);
}

CLD_INLINE void cld_cross_discretes(CLD_VAR uchar *child, global const uchar *mother,
                                    global const uchar *father, uint part, const cld_rng *stream) {
    /* Every part of a child draws the same segment. */
    const bool by_segment = CLD_DISCRETE_CROSSOVER == CLD_SEGMENT;
    const cld_philox_block random = cld_rng_block(stream, CLD_REAL_PARTS + (by_segment ? 0 : part));
    const uint cut = cld_high_product(random.word[0], CLD_DISCRETES + 1);
    const uint other_cut = cld_high_product(random.word[1], CLD_DISCRETES + 1);
    for (uint i = 0; i < CLD_DISCRETE_PART; i++) {
        const uint index = part * CLD_DISCRETE_PART + i;
        const bool from_father =
            by_segment ? (index < cut) != (index < other_cut) : random.word[0] >> i & 1;
        global const uchar *parent = from_father ? father : mother;
        const uint gene = CLD_WIDE_FIRST + index;
        if (index < CLD_DISCRETES)
            cld_set_discrete(child, gene, CLD_GET_DISCRETE(global, parent, gene));
    }
}

CLD_INLINE void cld_cross_compounds(CLD_VAR uchar *child, global const uchar *mother,
                                    global const uchar *father, cld_tables tables, cld_rng *rng) {
    for (uint c = 0; CLD_ITEM_COUNT > 0 && c < CLD_COMPOUNDS; c++) {
        const cld_compound compound = CLD_COMPOUND(tables, c);
        if (compound.kind == CLD_SIMPLEX)
            continue;
        CLD_VAR int *items = CLD_ITEMS(CLD_VAR, child, compound);
        global const int *a = CLD_ITEMS(global const, mother, compound);
        global const int *b = CLD_ITEMS(global const, father, compound);
        if (a == b) {
            for (uint i = 0; i < compound.size; i++)
                items[i] = a[i];
        } else if (compound.kind == CLD_PERMUTATION) {
            cld_cross_permutation(items, a, b, tables, compound, rng);
        } else {
            cld_cross_subset(items, a, b, tables, compound, rng);
        }
    }
}

#endif
