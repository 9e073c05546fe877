/* Operators on permutations, whose items may repeat. Part of space.cl. */

/* A bit for each of the sorted items. */
typedef struct cld_claims {
    uint bits[CLD_MOST_ITEMS / 32 + 1];
} cld_claims;

CLD_INLINE void cld_clear_claims(cld_claims *claims, cld_compound compound) {
    for (uint i = 0; i <= min(compound.count, (uint)CLD_MOST_ITEMS) / 32; i++)
        claims->bits[i] = 0;
}

CLD_INLINE bool cld_is_claimed(const cld_claims *claims, uint rank) {
    return claims->bits[rank / 32] >> rank % 32 & 1;
}

/* Claims a copy of `item`; false if none is left. Copies are claimed in order, so one bisection
 * finds the next. */
CLD_INLINE bool cld_claim(cld_claims *claims, cld_tables tables, cld_compound compound, int item) {
    uint rank = (uint)item;
    if (!compound.is_plain) {
        global const int *sorted = cld_sorted_items(tables, compound);
        rank = 0;
        for (uint high = compound.count; rank < high;) {
            const uint middle = (rank + high) / 2;
            if (sorted[middle] < item || (sorted[middle] == item && cld_is_claimed(claims, middle)))
                rank = middle + 1;
            else
                high = middle;
        }
        if (rank < compound.count && sorted[rank] != item)
            return false;
    }
    if (rank >= compound.count || cld_is_claimed(claims, rank))
        return false;
    claims->bits[rank / 32] |= 1U << rank % 32;
    return true;
}

CLD_INLINE bool cld_is_permutation(CLD_VAR const int *items, cld_tables tables,
                                   cld_compound compound) {
    cld_claims claims;
    cld_clear_claims(&claims, compound);
    bool valid = true;
    for (uint i = 0; i < compound.size; i++)
        valid &= cld_claim(&claims, tables, compound, items[i]);
    return valid;
}

/* The inside-out shuffle of Fisher and Yates. */
CLD_INLINE void cld_draw_permutation(CLD_VAR int *items, cld_tables tables, cld_compound compound,
                                     cld_rng *rng) {
    for (uint i = 0; i < compound.size; i++) {
        const uint j = cld_rng_below(rng, i + 1);
        if (j != i)
            items[i] = items[j];
        items[j] = cld_sorted_items(tables, compound)[i];
    }
}

/* Davis's order crossover: a stretch of the mother stays in place, and the other items follow it
 * in the father's order. */
CLD_INLINE void cld_cross_permutation(CLD_VAR int *child, global const int *mother,
                                      global const int *father, cld_tables tables,
                                      cld_compound compound, cld_rng *rng) {
    const uint size = compound.size;
    uint to = cld_rng_below(rng, size);
    const uint length = 1 + cld_rng_below(rng, size);
    cld_claims claims;
    cld_clear_claims(&claims, compound);
    for (uint i = 0; i < length; i++, to = to + 1 < size ? to + 1 : 0) {
        child[to] = mother[to];
        cld_claim(&claims, tables, compound, mother[to]);
    }
    for (uint i = 0, from = to; i < size; i++, from = from + 1 < size ? from + 1 : 0) {
        if (cld_claim(&claims, tables, compound, father[from])) {
            child[to] = father[from];
            to = to + 1 < size ? to + 1 : 0;
        }
    }
}

CLD_INLINE void cld_swap_items(CLD_VAR int *items, uint i, uint j) {
    const int held = items[i];
    items[i] = items[j];
    items[j] = held;
}

CLD_INLINE void cld_invert_items(CLD_VAR int *items, uint i, uint j) {
    for (uint low = min(i, j), high = max(i, j); low < high; low++, high--)
        cld_swap_items(items, low, high);
}

/* Takes the item at `from` out, and puts it back in at `to`. */
CLD_INLINE void cld_move_item(CLD_VAR int *items, uint from, uint to) {
    const int moved = items[from];
    for (; from < to; from++)
        items[from] = items[from + 1];
    for (; from > to; from--)
        items[from] = items[from - 1];
    items[to] = moved;
}
