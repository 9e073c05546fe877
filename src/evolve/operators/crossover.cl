/* Crossover. Genes that vary on their own are crossed in parts, which any item can take; a
 * permutation or a subset is crossed whole by the child's owner. Crossing a parent with itself
 * copies it exactly. */
#ifndef CLD_EVOLVE_OPERATORS_CROSSOVER_CL
#define CLD_EVOLVE_OPERATORS_CROSSOVER_CL

#include "evolve/operators/parts.cl"
#include "evolve/operators/variation.h"

/* One block of random bits serves a part: 4 reals, or 16 discrete genes. */
#define CLD_DISCRETE_PART 16
#define CLD_DISCRETE_PARTS ((CLD_DISCRETES + CLD_DISCRETE_PART - 1) / CLD_DISCRETE_PART)

/* How far each of four genes moves from the mother towards the father. The bits that shape a
 * random step need no more than the hardware's own precision. */
CLD_INLINE float4 cld_crossover_weights(cld_philox_block random, float shape) {
    const uint4 bits = (uint4)(random.word[0], random.word[1], random.word[2], random.word[3]);
    const float4 u = convert_float4(as_int4(bits >> 8 | 1U)) * 0x1p-24F;
    if (CLD_REAL_CROSSOVER == CLD_BLEND)
        return fma(u, 1 + 2 * shape, -shape);

    /* Deb and Agrawal's simulated binary crossover. Half the genes stay the mother's; the others
     * lie by either parent, at a spread of u^shape or u^-shape. */
    const float4 power = as_float4(as_uint4(native_log2(u) * shape) ^ bits << 31);
    const float4 spread = as_float4(as_uint4(native_exp2(power)) ^ bits >> 1 << 31);
    return select((float4)0, fma(spread, 0.5F, 0.5F), bits << 29);
}

CLD_INLINE void cld_cross_reals(CLD_VAR uchar *child, global const uchar *mother,
                                global const uchar *father, cld_tables tables, uint part,
                                const cld_rng *stream, const cld_variation *variation) {
    const cld_four_reals a = {cld_read_reals(mother, part, true)};
    const cld_four_reals b = {cld_read_reals(father, part, true)};
    const cld_four_reals weights = {CLD_TO_REAL4(
        cld_crossover_weights(cld_rng_block(stream, part), variation->crossover_shape))};
    cld_four_reals mixed = {fma(b.all - a.all, weights.all, a.all)};
    for (uint i = 0; i < 4; i++)
        if (CLD_IS_LOG(4 * part + i))
            mixed.at[i] = a.at[i] * exp(weights.at[i] * (log(b.at[i]) - log(a.at[i])));

    mixed.all = fmin(fmax(mixed.all, ((global const cld_real4 *)CLD_LOW(tables))[part]),
                     ((global const cld_real4 *)CLD_HIGH(tables))[part]);
    cld_put_reals(child, part, mixed.all);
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
