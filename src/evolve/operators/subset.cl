/* Operators on subsets, which are kept in the order of the user's list. Part of space.cl. */

CLD_INLINE int cld_item_at(cld_tables tables, cld_compound compound, uint position) {
    return cld_sorted_items(tables, compound)[2 * compound.count + position];
}

/* An item's position in the list, or the list's length if it is not in it. */
CLD_INLINE uint cld_item_position(cld_tables tables, cld_compound compound, int item) {
    if (compound.is_plain)
        return min((uint)item, compound.count);
    global const int *sorted = cld_sorted_items(tables, compound);
    uint rank = 0;
    for (uint high = compound.count - 1; rank < high;) {
        const uint middle = (rank + high) / 2;
        if (sorted[middle] < item)
            rank = middle + 1;
        else
            high = middle;
    }
    return sorted[rank] == item ? (uint)sorted[compound.count + rank] : compound.count;
}

/* Sorts by insertion, which is quick for a subset with few changes. False if an item is unknown or
 * there twice. */
CLD_INLINE bool cld_sort_subset(CLD_VAR int *items, cld_tables tables, cld_compound compound) {
    bool valid = true;
    for (uint i = 0; i < compound.size; i++) {
        const uint position = cld_item_position(tables, compound, items[i]);
        uint to = i;
        while (to > 0 && cld_item_position(tables, compound, items[to - 1]) > position)
            to--;
        cld_move_item(items, i, to);
        valid &= position < compound.count && (to == 0 || items[to - 1] != items[to]);
    }
    return valid;
}

/* Selection sampling: Knuth's Algorithm S. */
CLD_INLINE void cld_draw_subset(CLD_VAR int *items, cld_tables tables, cld_compound compound,
                                cld_rng *rng) {
    for (uint position = 0, taken = 0; taken < compound.size; position++)
        if (cld_rng_below(rng, compound.count - position) < compound.size - taken)
            items[taken++] = cld_item_at(tables, compound, position);
}

/* Walks two subsets in step, giving the next item of their union. */
typedef struct cld_union_walk {
    global const int *a, *b;
    uint i, j;
} cld_union_walk;

CLD_INLINE int cld_next_of_union(bool *in_both, cld_union_walk *walk, cld_tables tables,
                                 cld_compound compound) {
    const uint end = compound.count;
    const uint a =
        walk->i < compound.size ? cld_item_position(tables, compound, walk->a[walk->i]) : end;
    const uint b =
        walk->j < compound.size ? cld_item_position(tables, compound, walk->b[walk->j]) : end;
    const int item = a <= b ? walk->a[walk->i] : walk->b[walk->j];
    walk->i += a <= b;
    walk->j += b <= a;
    *in_both = a == b;
    return item;
}

/* The child has what both parents have, and a random half of what only one has. */
CLD_INLINE void cld_cross_subset(CLD_VAR int *child, global const int *mother,
                                 global const int *father, cld_tables tables, cld_compound compound,
                                 cld_rng *rng) {
    bool in_both;
    uint disputed = 0;
    cld_union_walk walk = {mother, father, 0, 0};
    while (walk.i + walk.j < 2 * compound.size) {
        cld_next_of_union(&in_both, &walk, tables, compound);
        disputed += !in_both;
    }
    walk.i = walk.j = 0;
    for (uint taken = 0, wanted = disputed / 2; taken < compound.size;) {
        const int item = cld_next_of_union(&in_both, &walk, tables, compound);
        if (in_both || cld_rng_below(rng, disputed--) < wanted) {
            child[taken++] = item;
            wanted -= !in_both;
        }
    }
}

/* Replaces the item at `index` by one that the subset lacks. */
CLD_INLINE void cld_mutate_subset(CLD_VAR int *items, uint index, cld_tables tables,
                                  cld_compound compound, cld_rng *rng) {
    if (compound.size == compound.count)
        return;
    uint position = cld_rng_below(rng, compound.count - compound.size);
    uint before = 0;
    while (before < compound.size &&
           cld_item_position(tables, compound, items[before]) <= position) {
        before++;
        position++;
    }
    items[index] = cld_item_at(tables, compound, position);
    cld_move_item(items, index, before > index ? before - 1 : before);
}
