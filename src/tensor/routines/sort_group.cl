/* Sorting by a work group: a merge sort of keys in local memory, after which each element is moved
 * once. Part of sort.cl. */

#define CLD_SHARE 8 /* keys of an item, as in sort.c */
#define CLD_TILE (CLD_GROUP * CLD_SHARE)

/* Gaps keep the items' shares in different banks. A merge looks one key past the end. */
#define CLD_SLOT(i) ((i) + (i) / 32)
#define CLD_SLOTS (CLD_SLOT(CLD_TILE) + 1)

/* Takes this item's share of the merger of two runs of `keys`, and notes where each key was. */
CLD_INLINE void cld_merge_share(cld_key *mine, uint *sources, local const cld_key *keys, uint first,
                                uint middle, uint last) {
#define CLD_STAGED(i) keys[CLD_SLOT(i)]
    const uint place = CLD_ITEM * CLD_SHARE;
    uint a;
    CLD_FIND_SPLIT(uint, a, CLD_STAGED, first, middle, last, place)
    uint b = middle + place - a;
    cld_key a_key = CLD_STAGED(a);
    cld_key b_key = CLD_STAGED(b);
#pragma unroll
    for (int k = 0; k < CLD_SHARE; k++) {
        const bool takes_a = b == last || (a < middle && a_key <= b_key);
        mine[k] = takes_a ? a_key : b_key;
        sources[k] = takes_a ? a : b;
        const cld_key next = CLD_STAGED(sources[k] + 1);
        a += takes_a;
        b += !takes_a;
        a_key = takes_a ? next : a_key;
        b_key = takes_a ? b_key : next;
    }
}

/* An odd-even transposition sort, within each row of `width` keys. */
CLD_INLINE void cld_sort_share(cld_key *mine, uint *origins, uint width) {
#pragma unroll
    for (int round = 0; round < CLD_SHARE; round++) {
#pragma unroll
        for (int k = 1; k < CLD_SHARE; k++) {
            if ((k + round) % 2 == 1 && (k & (width - 1)) != 0 && mine[k] < mine[k - 1]) {
                const cld_key key = mine[k];
                const uint origin = origins[k];
                mine[k] = mine[k - 1];
                origins[k] = origins[k - 1];
                mine[k - 1] = key;
                origins[k - 1] = origin;
            }
        }
    }
}

/* A group takes `width` rows, a power of two, each padded with last keys to its part of the tile.
 */
CLD_KERNEL cld_sort_tiles(CLD_SORT_PARAMETERS) {
    local cld_key keys[CLD_SLOTS];
    local ushort origins[CLD_SLOTS];
    const cld_ordering ordering = {sign, infinity, flip};
    const long tiles = (length + CLD_TILE - 1) / CLD_TILE;
    const long first_row = CLD_GROUP_INDEX / tiles * width;
    const long first_place = CLD_GROUP_INDEX % tiles * CLD_TILE;
    const long start = first_row * length + first_place;
    const uint row_count = cld_least(rows - first_row, width);
    const uint filled = cld_least(length - first_place, CLD_TILE);
    const uint padded = CLD_TILE / (uint)width;
    const uint shift = popcount(padded - 1);

#pragma unroll
    for (int k = 0; k < CLD_SHARE; k++) {
        const uint i = k * CLD_GROUP + CLD_ITEM;
        const uint row = i >> shift;
        const uint place = i & (padded - 1);
        keys[CLD_SLOT(i)] = row < row_count && place < filled
                                ? cld_key_of(from[start + row * filled + place], ordering)
                                : CLD_LAST_KEY;
    }
    CLD_SYNC();

    const uint offset = CLD_ITEM * CLD_SHARE;
    cld_key mine[CLD_SHARE];
    uint sources[CLD_SHARE];
#pragma unroll
    for (int k = 0; k < CLD_SHARE; k++) {
        mine[k] = keys[CLD_SLOT(offset + k)];
        sources[k] = (offset + k) & (padded - 1);
    }
    cld_sort_share(mine, sources, padded);
    for (uint run = CLD_SHARE;; run *= 2) {
#pragma unroll
        for (int k = 0; k < CLD_SHARE; k++) {
            keys[CLD_SLOT(offset + k)] = mine[k];
            origins[CLD_SLOT(offset + k)] = sources[k];
        }
        CLD_SYNC();
        if (run >= padded)
            break;
        const uint first = offset & ~(2 * run - 1);
        cld_merge_share(mine, sources, keys, first, first + run, first + 2 * run);
#pragma unroll
        for (int k = 0; k < CLD_SHARE; k++)
            sources[k] = origins[CLD_SLOT(sources[k])];
        CLD_SYNC();
    }

    CLD_EACH (i, CLD_TILE) {
        const uint row = i >> shift;
        const uint place = i & (padded - 1);
        if (row < row_count && place < filled) {
            const uint origin = origins[CLD_SLOT(i)];
            to[start + row * filled + place] = from[start + row * filled + origin];
            if (to_order)
                to_order[start + row * filled + place] = first_place + origin;
        }
    }
}

/* The searches of all tiles at once, so that no merging group waits for so many loads in a row. */
CLD_KERNEL cld_split(CLD_SORT_PARAMETERS) {
    const cld_ordering ordering = {sign, infinity, flip};
    if (CLD_ITEM_INDEX < rows * ((length + CLD_TILE - 1) / CLD_TILE))
        splits[CLD_ITEM_INDEX] =
            cld_split_of(cld_merger_of(CLD_ITEM_INDEX, length, CLD_TILE, width), from, ordering);
}

CLD_KERNEL cld_merge(CLD_SORT_PARAMETERS) {
    local cld_key keys[CLD_SLOTS];
    local ushort origins[CLD_SLOTS];
    const cld_ordering ordering = {sign, infinity, flip};
    const cld_merger merger = cld_merger_of(CLD_GROUP_INDEX, length, CLD_TILE, width);
    const long a = splits[CLD_GROUP_INDEX];
    const long b = merger.middle + merger.begin - a;
    const uint count = merger.end - merger.begin;
    const uint a_count =
        (merger.end < merger.last ? splits[CLD_GROUP_INDEX + 1] : merger.middle) - a;
#define CLD_SOURCE(i) ((i) < a_count ? a + (i) : b + ((i)-a_count))

#pragma unroll
    for (int k = 0; k < CLD_SHARE; k++) {
        const uint i = k * CLD_GROUP + CLD_ITEM;
        const cld_key key = cld_key_of(from[CLD_SOURCE(min(i, count - 1))], ordering);
        keys[CLD_SLOT(i)] = i < count ? key : CLD_LAST_KEY;
    }
    CLD_SYNC();
    cld_key mine[CLD_SHARE];
    uint sources[CLD_SHARE];
    cld_merge_share(mine, sources, keys, 0, a_count, CLD_TILE);
#pragma unroll
    for (int k = 0; k < CLD_SHARE; k++)
        origins[CLD_SLOT(CLD_ITEM * CLD_SHARE + k)] = sources[k];
    CLD_SYNC();

    /* All loads come before the stores, so that they are under way together. */
    cld_element elements[CLD_SHARE];
    long order[CLD_SHARE];
#pragma unroll
    for (int k = 0; k < CLD_SHARE; k++) {
        const uint origin = origins[CLD_SLOT(min(k * CLD_GROUP + CLD_ITEM, count - 1))];
        elements[k] = from[CLD_SOURCE(origin)];
        order[k] = to_order ? from_order[CLD_SOURCE(origin)] : 0;
    }
#pragma unroll
    for (int k = 0; k < CLD_SHARE; k++) {
        const uint i = k * CLD_GROUP + CLD_ITEM;
        if (i < count)
            to[merger.begin + i] = elements[k];
        if (i < count && to_order)
            to_order[merger.begin + i] = order[k];
    }
}
