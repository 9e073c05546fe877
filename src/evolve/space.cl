/* Genes within a staged row: reading their domains, drawing them, and keeping them in the space. */
#ifndef CLD_EVOLVE_SPACE_CL
#define CLD_EVOLVE_SPACE_CL

#include "evolve/env.cl"

typedef global const uchar *cld_tables;

#define CLD_REALS (CLD_REAL_COUNT + CLD_LOG_COUNT)
#define CLD_DISCRETES (CLD_WIDE_COUNT + CLD_WORD_COUNT + CLD_BYTE_COUNT)

/* Genes are numbered through the segments. Reals come first, so one indexes the row directly. */
#define CLD_LOW(tables) ((global const cld_real *)(tables))
#define CLD_HIGH(tables) ((global const cld_real *)((tables) + CLD_HIGH_TABLE))
#define CLD_COMPOUND(tables, c) (((global const cld_compound *)((tables) + CLD_COMPOUND_TABLE))[c])
#define CLD_ITEMS(space, row, compound)                                                            \
    ((space int *)((row) + CLD_ITEM_AT) + ((compound).first - CLD_ITEM_FIRST))

/* Discrete genes are handled as their bits, so that a real choice is like any other. */
typedef long __attribute__((may_alias)) cld_wide_bits;
typedef int __attribute__((may_alias)) cld_word_bits;

#define CLD_IS_WIDE(gene) (CLD_WIDE_COUNT > 0 && (gene) < CLD_WORD_FIRST)
#define CLD_IS_WORD(gene) (CLD_BYTE_COUNT == 0 || (CLD_WORD_COUNT > 0 && (gene) < CLD_BYTE_FIRST))
#define CLD_IS_LOG(gene) (CLD_LOG_COUNT > 0 && (gene) >= CLD_LOG_FIRST)

#define CLD_GET_DISCRETE(space, row, gene)                                                         \
    (CLD_IS_WIDE(gene)                                                                             \
         ? ((space const cld_wide_bits *)((row) + CLD_WIDE_AT))[(gene)-CLD_WIDE_FIRST]             \
     : CLD_IS_WORD(gene)                                                                           \
         ? ((space const cld_word_bits *)((row) + CLD_WORD_AT))[(gene)-CLD_WORD_FIRST]             \
         : (row)[CLD_BYTE_AT + (gene)-CLD_BYTE_FIRST])

CLD_INLINE void cld_set_discrete(CLD_VAR uchar *row, uint gene, long bits) {
    if (CLD_IS_WIDE(gene))
        ((CLD_VAR cld_wide_bits *)(row + CLD_WIDE_AT))[gene - CLD_WIDE_FIRST] = bits;
    else if (CLD_IS_WORD(gene))
        ((CLD_VAR cld_word_bits *)(row + CLD_WORD_AT))[gene - CLD_WORD_FIRST] = (int)bits;
    else
        row[CLD_BYTE_AT + gene - CLD_BYTE_FIRST] = (uchar)bits;
}

CLD_INLINE cld_discrete cld_discrete_at(cld_tables tables, uint gene) {
    return ((global const cld_discrete *)(tables + CLD_DISCRETE_TABLE))[gene - CLD_WIDE_FIRST];
}

CLD_INLINE long cld_discrete_value(cld_tables tables, cld_discrete domain, long index) {
    global const long *options = (global const long *)(tables + CLD_OPTION_TABLE);
    return domain.is_choice ? options[domain.first + index] : domain.first + index;
}

CLD_INLINE ulong cld_draw_below(cld_rng *rng, ulong count) {
    return count <= UINT_MAX ? cld_rng_below(rng, (uint)count) : cld_rng_below64(rng, count);
}

/* NaN becomes `low`. A GPU has instructions for the first spelling, and a CPU for the second. */
#if !CLD_FOR_CPU
#define CLD_CONFINE(x, low, high) fmin(fmax(x, low), high)
#else
#define CLD_CONFINE(x, low, high)                                                                  \
    ({                                                                                             \
        const __typeof__(x) above = (x) > (low) ? (x) : (low);                                     \
        above < (high) ? above : (high);                                                           \
    })
#endif

CLD_INLINE void cld_set_real(CLD_VAR uchar *row, cld_tables tables, uint gene, cld_real value) {
    ((CLD_VAR cld_real *)row)[gene] =
        CLD_CONFINE(value, CLD_LOW(tables)[gene], CLD_HIGH(tables)[gene]);
}

/* `step` is a share of the gene's range, on the scale that it is drawn on. */
CLD_INLINE void cld_nudge_real(CLD_VAR uchar *row, cld_tables tables, uint gene, cld_real step) {
    const cld_real low = CLD_LOW(tables)[gene];
    const cld_real high = CLD_HIGH(tables)[gene];
    const cld_real value = ((CLD_VAR cld_real *)row)[gene];
    cld_set_real(row, tables, gene,
                 CLD_IS_LOG(gene) ? value * exp(step * (log(high) - log(low)))
                                  : cld_mad(step, high - low, value));
}

CLD_INLINE global const int *cld_sorted_items(cld_tables tables, cld_compound compound) {
    return (global const int *)(tables + CLD_ITEM_TABLE) + compound.items;
}

/* Scales a simplex to sum to 1. One that already does is left as it is, so copies stay exact. */
CLD_INLINE void cld_normalize(CLD_VAR uchar *row, cld_compound compound) {
    CLD_VAR cld_real *weights = (CLD_VAR cld_real *)row + compound.first;
    cld_real sum = 0;
    cld_real lost = 0; /* Kahan's summation */
    for (uint i = 0; i < compound.size; i++) {
        const cld_real term = weights[i] - lost;
        const cld_real next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    if (fabs(sum - 1) <= 2 * CLD_REAL_EPSILON)
        return;
    for (uint i = 0; i < compound.size; i++)
        weights[i] = sum > 0 ? fmin(weights[i] / sum, (cld_real)1) : (cld_real)1 / compound.size;
}

CLD_INLINE void cld_normalize_all(CLD_VAR uchar *row, cld_tables tables) {
    for (uint c = 0; c < CLD_COMPOUNDS; c++)
        if (CLD_REAL_COUNT > 0 && CLD_COMPOUND(tables, c).kind == CLD_SIMPLEX)
            cld_normalize(row, CLD_COMPOUND(tables, c));
}

#include "evolve/operators/permutation.cl"
#include "evolve/operators/subset.cl"

CLD_INLINE void cld_draw_compound(CLD_VAR uchar *row, cld_tables tables, cld_compound compound,
                                  cld_rng *rng) {
    if (compound.kind == CLD_PERMUTATION) {
        cld_draw_permutation(CLD_ITEMS(CLD_VAR, row, compound), tables, compound, rng);
    } else if (compound.kind == CLD_SUBSET) {
        cld_draw_subset(CLD_ITEMS(CLD_VAR, row, compound), tables, compound, rng);
    } else {
        /* Exponentials over their sum are uniform on the simplex. */
        for (uint i = 0; i < compound.size; i++)
            ((CLD_VAR cld_real *)row)[compound.first + i] = -log(cld_rng_uniform(rng));
        cld_normalize(row, compound);
    }
}

/* Draws a candidate uniformly from the space. */
CLD_INLINE void cld_draw_candidate(CLD_VAR uchar *row, cld_tables tables, cld_rng *rng) {
#pragma unroll 1
    for (uint gene = 0; gene < CLD_REALS; gene++) {
        const cld_real low = CLD_LOW(tables)[gene];
        const cld_real high = CLD_HIGH(tables)[gene];
        const cld_real u = cld_rng_uniform(rng);
        cld_set_real(row, tables, gene,
                     CLD_IS_LOG(gene) ? exp(fma(u, log(high) - log(low), log(low)))
                                      : fma(u, high - low, low));
    }
#pragma unroll 1
    for (uint gene = CLD_WIDE_FIRST; gene < CLD_ITEM_FIRST; gene++) {
        const cld_discrete domain = cld_discrete_at(tables, gene);
        cld_set_discrete(row, gene,
                         cld_discrete_value(tables, domain, cld_draw_below(rng, domain.count)));
    }
    for (uint c = 0; c < CLD_COMPOUNDS; c++)
        cld_draw_compound(row, tables, CLD_COMPOUND(tables, c), rng);
}

CLD_INLINE bool cld_confine_discrete(CLD_VAR uchar *row, cld_tables tables, uint gene) {
    const cld_discrete domain = cld_discrete_at(tables, gene);
    const long bits = CLD_GET_DISCRETE(CLD_VAR, row, gene);
    if (!domain.is_choice) {
        cld_set_discrete(row, gene, clamp(bits, domain.first, domain.first + domain.count - 1));
        return true;
    }
    long index = 0;
    while (index < domain.count && cld_discrete_value(tables, domain, index) != bits)
        index++;
    return index < domain.count;
}

CLD_INLINE void cld_confine_simplex(CLD_VAR uchar *row, cld_compound compound) {
    CLD_VAR cld_real *weights = (CLD_VAR cld_real *)row + compound.first;
    for (uint i = 0; i < compound.size; i++)
        weights[i] = fmin(fmax(weights[i], (cld_real)0), CLD_REAL_MAX / (2 * compound.size));
    cld_normalize(row, compound);
}

/* Brings a row that users' code has written back into the space: numbers are clamped, weights
 * scaled and subsets sorted. False if it is beyond that. */
CLD_INLINE bool cld_confine(CLD_VAR uchar *row, cld_tables tables) {
    bool valid = true;
    for (uint gene = CLD_WIDE_FIRST; gene < CLD_ITEM_FIRST; gene++)
        valid &= cld_confine_discrete(row, tables, gene);
    for (uint c = 0; c < CLD_COMPOUNDS; c++) {
        const cld_compound compound = CLD_COMPOUND(tables, c);
        if (compound.kind == CLD_PERMUTATION)
            valid &= cld_is_permutation(CLD_ITEMS(CLD_VAR, row, compound), tables, compound);
        else if (compound.kind == CLD_SUBSET)
            valid &= cld_sort_subset(CLD_ITEMS(CLD_VAR, row, compound), tables, compound);
        else
            cld_confine_simplex(row, compound);
    }
    for (uint gene = 0; gene < CLD_REALS; gene++)
        cld_set_real(row, tables, gene, ((CLD_VAR cld_real *)row)[gene]);
    return valid;
}

#endif
