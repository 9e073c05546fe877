/* A row's reals, four at a time. */
#ifndef CLD_EVOLVE_OPERATORS_PARTS_CL
#define CLD_EVOLVE_OPERATORS_PARTS_CL

#include "evolve/space.cl"

#define CLD_REAL_PARTS ((CLD_REALS + 3) / 4)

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
    for (uint i = 0; i < 4; i++)
        if (CLD_REALS % 4 == 0 || 4 * part + i < CLD_REALS)
            ((CLD_VAR cld_real *)row)[4 * part + i] = reals.at[i];
}

/* Indexing would take the block out of a GPU's registers. */
CLD_INLINE uint cld_word_of(cld_philox_block block, uint i) {
    return i < 2 ? (i == 0 ? block.word[0] : block.word[1])
                 : (i == 2 ? block.word[2] : block.word[3]);
}

#endif
