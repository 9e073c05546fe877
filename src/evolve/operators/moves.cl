/* Small changes to a candidate. A move is drawn without touching the row, and making it turns it
 * into its own inverse. */
#ifndef CLD_EVOLVE_OPERATORS_MOVES_CL
#define CLD_EVOLVE_OPERATORS_MOVES_CL

#include "evolve/operators/moves.h"
#include "evolve/space.cl"

/* Fine steps of a real span this many octaves. */
#define CLD_FINE_OCTAVES (CLD_REAL_BYTES == 8 ? 30 : 18)
#define CLD_PARTNER_TRIES 128
#define CLD_PLACE_TRIES 4

typedef struct cld_move {
    cld_trial trial;
    uint i, j; /* genes */
    long a, b; /* the bits of their new values */
} cld_move;

#define CLD_SITES(menu) ((global const cld_site *)((menu) + 1))
#define CLD_ALL_ITEMS(row) ((CLD_VAR int *)((row) + CLD_ITEM_AT))
#define CLD_IS_REAL(gene) (CLD_REALS > 0 && (gene) < CLD_REALS)
#define CLD_REAL_BITS(x) CLD_PASTE(as_, CLD_WHOLE)((cld_real)(x))
#define CLD_BITS_REAL(bits) CLD_PASTE(as_, CLD_REAL)((CLD_WHOLE)(bits))

/* One Philox block serves a move. The few that need more stretch a word, and use its high bits. */
CLD_INLINE uint cld_stir(uint bits) {
    return (bits ^ bits >> 16) * 0x2C9277B5U + 0x9E3779B9U;
}

/* A place below `count` that is not `taken`. */
CLD_INLINE uint cld_other_place(uint taken, uint count, uint bits) {
    const uint place = cld_high_product(bits, count - 1);
    return place + (place >= taken);
}

/* A share of a range, of either sign, and alike likely in each of `octaves` below 2^-top. */
CLD_INLINE float cld_draw_share(float top, float octaves, uint bits) {
    const float size = native_exp2(-top - octaves * cld_unit_f32(bits));
    return bits & 1 ? size : -size;
}

CLD_INLINE long cld_shift_real(CLD_VAR const uchar *row, cld_tables tables, uint gene,
                               cld_real share) {
    const cld_real low = CLD_LOW(tables)[gene];
    const cld_real high = CLD_HIGH(tables)[gene];
    const cld_real old = ((CLD_VAR const cld_real *)row)[gene];
    const cld_real shifted =
        CLD_IS_LOG(gene) ? old * exp(share * (log(high) - log(low))) : fma(share, high - low, old);
    return CLD_REAL_BITS(fmin(fmax(shifted, low), high));
}

/* Always gives another value. A choice has no order, and takes any. */
CLD_INLINE long cld_shift_discrete(CLD_VAR const uchar *row, cld_tables tables, uint gene,
                                   float share, uint bits) {
    const cld_discrete domain = cld_discrete_at(tables, gene);
    const long old = CLD_GET_DISCRETE(CLD_VAR, row, gene);
    if (domain.is_choice) {
        const uint last = (uint)domain.count - 1;
        const long drawn = cld_discrete_value(tables, domain, cld_high_product(bits, last));
        return drawn != old ? drawn : cld_discrete_value(tables, domain, last);
    }
    const long last = domain.first + domain.count - 1;
    const long step = max((long)(fabs(share) * (float)domain.count), 1L);
    const bool goes_up = old == domain.first || (share > 0 && old < last);
    return goes_up ? min(old + step, last) : max(old - step, domain.first);
}

CLD_INLINE long cld_shift(CLD_VAR const uchar *row, cld_tables tables, uint gene, float share,
                          uint bits) {
    return CLD_DISCRETES == 0 || CLD_IS_REAL(gene)
               ? cld_shift_real(row, tables, gene, share)
               : cld_shift_discrete(row, tables, gene, share, bits);
}

/* The second weight is whatever the others leave, so rounding errors do not pile up. */
CLD_INLINE void cld_shift_weight(cld_move *move, CLD_VAR const uchar *row, cld_compound compound,
                                 cld_real share, uint bits) {
    CLD_VAR const cld_real *genes = (CLD_VAR const cld_real *)row;
    move->j = compound.first + cld_other_place(move->i - compound.first, compound.size, bits);
    cld_real both = 1;
    for (uint gene = compound.first; gene < compound.first + compound.size; gene++)
        both -= gene == move->i || gene == move->j ? 0 : genes[gene];
    both = fmax(both, (cld_real)0);
    const cld_real weight = fmin(fmax(genes[move->i] + share, (cld_real)0), both);
    move->a = CLD_REAL_BITS(weight);
    move->b = CLD_REAL_BITS(both - weight);
}

/* Looks for a gene that can make up for the first one's change, so that a sum or the counts of the
 * options stay as they are. Without one, the move is a plain change. */
CLD_INLINE void cld_find_partner(cld_move *move, CLD_VAR const uchar *row, cld_tables tables,
                                 global const cld_site *sites, uint count, uint bits) {
    const cld_discrete own = cld_discrete_at(tables, move->i);
    const long old = CLD_GET_DISCRETE(CLD_VAR, row, move->i);
#pragma unroll 1
    for (uint tries = min(2 * count, (uint)CLD_PARTNER_TRIES); tries > 0; tries--) {
        bits = cld_stir(bits);
        const uint gene = sites[cld_high_product(bits, count)].gene;
        const cld_discrete domain = cld_discrete_at(tables, gene);
        const long held = CLD_GET_DISCRETE(CLD_VAR, row, gene);
        const long given = own.is_choice | domain.is_choice ? old : held - (move->a - old);
        const bool fits = own.is_choice ? domain.first == own.first && held == move->a
                                        : (ulong)given - domain.first < (ulong)domain.count;
        if (fits && domain.is_choice == own.is_choice && gene != move->i) {
            move->j = gene;
            move->b = given;
            return;
        }
    }
}

CLD_INLINE void cld_draw_change(cld_move *move, CLD_VAR const uchar *row, cld_tables tables,
                                global const cld_site *sites, uint count, cld_site site,
                                uint bits) {
    const bool is_nudge = move->trial.is_fine = move->trial.kind == CLD_MOVE_NUDGE;
    float octaves = is_nudge ? CLD_FINE_OCTAVES : CLD_COARSE_OCTAVES;
    if (CLD_DISCRETES > 0 && is_nudge && !CLD_IS_REAL(site.gene))
        octaves = (float)(64 - CLD_COARSE_OCTAVES - clz(cld_discrete_at(tables, site.gene).count));
    const float share = cld_draw_share(is_nudge ? CLD_COARSE_OCTAVES : 0, octaves, bits);
    bits = cld_stir(bits);
    if (CLD_REAL_COUNT > 0 && CLD_COMPOUNDS > 0 && site.compound != CLD_NO_SLOT) {
        cld_shift_weight(move, row, CLD_COMPOUND(tables, site.compound), share, bits);
        return;
    }
    move->a = cld_shift(row, tables, site.gene, share, bits);
    if (CLD_DISCRETES > 1 && move->trial.kind == CLD_MOVE_TRADE)
        cld_find_partner(move, row, tables, sites, count, bits);

    /* Two genes at once can follow a valley or a constraint's edge. */
    if (!CLD_SINGLE_CHANGES && is_nudge && bits >> 31) {
        const cld_site other = sites[cld_high_product(bits << 1, count)];
        if (other.gene != site.gene && other.compound == CLD_NO_SLOT) {
            move->j = other.gene;
            move->b = cld_shift(row, tables, other.gene,
                                share * cld_draw_share(-2, 4, cld_stir(bits) >> 1 | bits << 9), 0);
        }
    }
}

CLD_INLINE void cld_draw_reordering(cld_move *move, CLD_VAR const uchar *row, cld_compound compound,
                                    uint bits) {
    CLD_VAR const int *items = CLD_ITEMS(CLD_VAR const, row, compound);
    const uint size = compound.size;
    const uint from = move->i - compound.first;
    uint to;
    uint tries = CLD_PLACE_TRIES; /* for an item that differs */
    do {
        if (move->trial.kind >= CLD_MOVE_NEAR_SWAP) {
            const uint octave = (bits >> 1 & 0xFF) * (31 - clz(size / CLD_LEAST_REACH)) >> 8;
            const uint distance = 1 + cld_high_product(bits, CLD_LEAST_REACH << octave);
            to = from + (bits & 1 ? distance : size - distance);
            to -= to >= size ? size : 0;
        } else {
            to = cld_other_place(from, size, bits);
        }
        bits = cld_stir(bits);
    } while (items[to] == items[from] && --tries > 0);
    move->j = compound.first + to;
}

/* The new item takes the place of gene i, and then moves to j to keep the subset in order. */
CLD_INLINE void cld_draw_replacement(cld_move *move, CLD_VAR const uchar *row, cld_tables tables,
                                     cld_compound compound, uint bits) {
    CLD_VAR const int *items = CLD_ITEMS(CLD_VAR const, row, compound);
    /* The wanted one of the absent items comes after the members with no more absent before them.
     */
    const uint absent = cld_high_product(bits, compound.count - compound.size);
    uint before = 0;
    for (uint high = compound.size; before < high;) {
        const uint middle = (before + high) / 2;
        if (cld_item_position(tables, compound, items[middle]) - middle <= absent)
            before = middle + 1;
        else
            high = middle;
    }
    move->a = cld_item_at(tables, compound, absent + before);
    move->j = compound.first + before - (compound.first + before > move->i);
}

CLD_INLINE cld_move cld_no_move(void) {
    const cld_move move = {{CLD_MOVE_STAY}};
    return move;
}

/* `marks` are the running sums of the kinds' shares. */
CLD_INLINE cld_move cld_draw_move(CLD_VAR const uchar *row, cld_tables tables,
                                  global const cld_menu *menu, const float marks[CLD_MOVE_KINDS],
                                  cld_philox_block random) {
    const float mark = cld_unit_f32(random.word[0]) * marks[CLD_MOVE_KINDS - 1];
    uint kind = 0;
#pragma unroll
    for (uint i = 0; i < CLD_MOVE_KINDS; i++)
        kind += marks[i] <= mark;
    if (kind == CLD_MOVE_STAY) /* Nothing in the space can change. */
        return cld_no_move();

    global const cld_site *sites = CLD_SITES(menu) + menu->first[kind];
    const cld_site site = sites[cld_high_product(random.word[1], menu->count[kind])];
    cld_move move = {{kind, false, cld_unit_f32(random.word[2])}, site.gene, site.gene};
    if (CLD_ITEM_COUNT == 0 || (CLD_ITEM_FIRST > 0 && kind < CLD_MOVE_REPLACE))
        cld_draw_change(&move, row, tables, sites, menu->count[kind], site, random.word[3]);
    else if (CLD_MOST_ITEMS == 0 || kind == CLD_MOVE_REPLACE)
        cld_draw_replacement(&move, row, tables, CLD_COMPOUND(tables, site.compound),
                             random.word[3]);
    else
        cld_draw_reordering(&move, row, CLD_COMPOUND(tables, site.compound), random.word[3]);
    return move;
}

/* Gives the bits that the gene had. */
CLD_INLINE long cld_exchange_gene(CLD_VAR uchar *row, uint gene, long bits) {
    if (CLD_DISCRETES == 0 || CLD_IS_REAL(gene)) {
        const cld_real old = ((CLD_VAR cld_real *)row)[gene];
        ((CLD_VAR cld_real *)row)[gene] = CLD_BITS_REAL(bits);
        return CLD_REAL_BITS(old);
    }
    const long old = CLD_GET_DISCRETE(CLD_VAR, row, gene);
    cld_set_discrete(row, gene, bits);
    return old;
}

CLD_INLINE void cld_make_move(CLD_VAR uchar *row, cld_move *move) {
    const uint kind = move->trial.kind;
    if (kind == CLD_MOVE_STAY)
        return;
    if (CLD_ITEM_COUNT == 0 || (CLD_ITEM_FIRST > 0 && kind < CLD_MOVE_REPLACE)) {
        move->a = cld_exchange_gene(row, move->i, move->a);
        if (move->j != move->i)
            move->b = cld_exchange_gene(row, move->j, move->b);
        return;
    }
    CLD_VAR int *items = CLD_ALL_ITEMS(row);
    const uint i = move->i - CLD_ITEM_FIRST;
    const uint j = move->j - CLD_ITEM_FIRST;
    if (kind == CLD_MOVE_REPLACE) {
        const int old = items[i];
        items[i] = (int)move->a;
        move->a = old;
    }
    if (kind == CLD_MOVE_SWAP || kind == CLD_MOVE_NEAR_SWAP)
        cld_swap_items(items, i, j);
    else if (kind == CLD_MOVE_INVERT || kind == CLD_MOVE_NEAR_INVERT)
        cld_invert_items(items, i, j);
    else
        cld_move_item(items, i, j);
    move->i = CLD_ITEM_FIRST + j;
    move->j = CLD_ITEM_FIRST + i;
}

#endif
