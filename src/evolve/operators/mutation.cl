/* Mutation: each gene changes with the same probability, in the way that suits its kind. */
#ifndef CLD_EVOLVE_OPERATORS_MUTATION_CL
#define CLD_EVOLVE_OPERATORS_MUTATION_CL

#include "evolve/operators/discrete.cl"
#include "evolve/operators/rough.cl"
#include "evolve/operators/variation.h"

/* A step as a share of the gene's range. */
CLD_INLINE float cld_real_step(cld_rng *rng, float shape) {
    if (CLD_REAL_MUTATION == CLD_GAUSSIAN)
        return shape * cld_rng_normal_f32(rng);
    /* Deb's polynomial mutation. The least steps would round to none. */
    const uint bits = cld_rng_u32(rng);
    const float size = fmax(1 - cld_rough_exp2(shape * cld_rough_log2(cld_unit_f32(bits))), 0x1p-24F);
    return bits & 1 ? size : -size;
}

CLD_INLINE void cld_mutate_permutation(CLD_VAR int *items, uint i, uint size, cld_rng *rng) {
    if (size == 1)
        return;
    uint j = cld_rng_below(rng, size - 1);
    j += j >= i;
    const uint move = CLD_PERMUTATION_MUTATION == CLD_MIXED ? cld_rng_below(rng, CLD_MIXED)
                                                            : CLD_PERMUTATION_MUTATION;
    if (move == CLD_SWAP)
        cld_swap_items(items, i, j);
    else if (move == CLD_INVERSION)
        cld_invert_items(items, i, j);
    else
        cld_move_item(items, i, j);
}

/* `cursor` is the compound to look from; genes come in rising order. */
CLD_INLINE void cld_mutate_item(CLD_VAR uchar *row, cld_tables tables, uint gene, uint *cursor,
                                cld_rng *rng) {
    while (gene - CLD_COMPOUND(tables, *cursor).first >= CLD_COMPOUND(tables, *cursor).size)
        ++*cursor;
    const cld_compound compound = CLD_COMPOUND(tables, *cursor);
    CLD_VAR int *items = CLD_ITEMS(CLD_VAR, row, compound);
    if (compound.kind == CLD_PERMUTATION)
        cld_mutate_permutation(items, gene - compound.first, compound.size, rng);
    else
        cld_mutate_subset(items, gene - compound.first, tables, compound, rng);
}

/* The gaps between mutated genes are geometric. Drawing those makes the cost follow the number of
 * mutations, not of genes. */
CLD_INLINE void cld_mutate(CLD_VAR uchar *row, cld_tables tables, cld_rng *rng,
                           const cld_variation *variation) {
    uint cursor = 0;
    for (uint gene = 0; gene < CLD_GENES; gene++) {
        const float gap = fabs(cld_rough_log2(cld_rng_uniform_f32(rng)) * variation->mutation_gap);
        if (!(gap < (float)(CLD_GENES - gene)))
            break;
        gene += (uint)gap;
        if (CLD_REALS == CLD_GENES || gene < CLD_REALS)
            cld_nudge_real(row, tables, gene, cld_real_step(rng, variation->mutation_shape));
        else if (CLD_ITEM_COUNT == 0 || gene < CLD_ITEM_FIRST)
            cld_mutate_discrete(row, tables, gene, rng);
        else
            cld_mutate_item(row, tables, gene, &cursor, rng);
    }
}

#endif
