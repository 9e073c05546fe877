/* A row's reals, four at a time. */
#ifndef CLD_EVOLVE_OPERATORS_PARTS_CL
#define CLD_EVOLVE_OPERATORS_PARTS_CL

#include "evolve/operators/supply.cl"
#include "evolve/space.cl"

#define CLD_REAL_PARTS ((CLD_REALS + 3) / 4)

/* One random block serves a pair of parts, which lie half a row apart so that neighbouring items
 * still touch neighbouring bytes. Of an odd number, the last pair has only its first. */
#define CLD_REAL_PAIRS ((CLD_REAL_PARTS + 1) / 2)
#define CLD_IS_WHOLE_PAIR(pair) (CLD_REAL_PARTS % 2 == 0 || (pair) + 1 < CLD_REAL_PAIRS)
#define CLD_SECOND_PART(pair) (CLD_IS_WHOLE_PAIR(pair) ? (pair) + CLD_REAL_PAIRS : (pair))

/* Sixteen random bits for each real of a pair. */
CLD_ALWAYS_INLINE uint8 cld_take_pair_bits(cld_supply *supply, uint t, uint pair) {
    const uint4 words = cld_take_block(supply, t, pair, CLD_REAL_PAIRS + !CLD_REAL_PAIRS);
    return (uint8)(words & 0xFFFFU, words >> 16);
}

typedef CLD_PASTE(CLD_REAL, 4) cld_real4;
#define CLD_TO_REAL4 CLD_PASTE(CLD_PASTE(convert_, CLD_REAL), 4)

#define CLD_PART_PIECES (4 * CLD_REAL_BYTES / CLD_ROW_ALIGNMENT)

typedef union cld_four_reals {
    cld_real4 all;
    cld_real at[4];
    cld_piece pieces[CLD_PART_PIECES];
} cld_four_reals;

/* Lanes past the last real are 1. `is_once` says that nothing writes the row during this launch,
 * and that little else reads it. */
CLD_INLINE cld_real4 cld_read_reals(global const uchar *row, uint part, bool is_once) {
    cld_four_reals reals = {(cld_real4)1};
    if (CLD_REALS % 4 == 0 || part + 1 < CLD_REAL_PARTS) {
        global const cld_piece *pieces = (global const cld_piece *)row + part * CLD_PART_PIECES;
        for (uint i = 0; i < CLD_PART_PIECES; i++)
            reals.pieces[i] = is_once ? cld_read_once(pieces + i) : pieces[i];
    } else {
        for (uint i = 0; i < CLD_REALS % 4; i++)
            reals.at[i] = ((global const cld_real *)row)[4 * part + i];
    }
    return reals.all;
}

CLD_INLINE cld_real4 cld_get_reals(global const uchar *row, uint part) {
    return cld_read_reals(row, part, false);
}

CLD_INLINE void cld_put_reals(CLD_VAR uchar *row, uint part, cld_real4 values) {
    const cld_four_reals reals = {values};
#if CLD_GROUP == 1 && CLD_REALS % 4 != 0
    /* The other form would become a masked store, which is slow on AMD's CPUs. */
    CLD_VAR cld_real *first = (CLD_VAR cld_real *)row + 4 * part;
    if (part + 1 < CLD_REAL_PARTS) {
        CLD_UNROLLED
        for (uint i = 0; i < 4; i++)
            first[i] = reals.at[i];
    } else {
        CLD_UNROLLED
        for (uint i = 0; i < CLD_REALS % 4; i++)
            first[i] = reals.at[i];
    }
#else
    for (uint i = 0; i < 4; i++)
        if (CLD_REALS % 4 == 0 || 4 * part + i < CLD_REALS)
            ((CLD_VAR cld_real *)row)[4 * part + i] = reals.at[i];
#endif
}

CLD_INLINE void cld_put_pair(CLD_VAR uchar *row, uint pair, cld_real4 first, cld_real4 second) {
    cld_put_reals(row, pair, first);
    if (CLD_IS_WHOLE_PAIR(pair))
        cld_put_reals(row, pair + CLD_REAL_PAIRS, second);
}

CLD_INLINE cld_real4 cld_confine_reals(cld_real4 reals, cld_tables tables, uint part) {
    const cld_real4 low = ((global const cld_real4 *)CLD_LOW(tables))[part];
    const cld_real4 high = ((global const cld_real4 *)CLD_HIGH(tables))[part];
    return CLD_CONFINE(reals, low, high);
}

/* Indexing would take the block out of a GPU's registers. */
CLD_INLINE uint cld_word_of(cld_philox_block block, uint i) {
    return i < 2 ? (i == 0 ? block.word[0] : block.word[1])
                 : (i == 2 ? block.word[2] : block.word[3]);
}

#endif
