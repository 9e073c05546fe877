/* Sorting by a lone work item: a radix sort, or for a few elements a count of the lesser keys. Part
 * of sort.cl. */

#define CLD_DIGITS ((int)sizeof(cld_key))
#define CLD_RADIX 256
#define CLD_FEW 64 /* as in sort.c */

/* Elements, and unless that is null, where in its row each one started. */
typedef struct cld_rows {
    global cld_element *elements;
    global long *order;
} cld_rows;

CLD_INLINE cld_rows cld_rows_from(global cld_element *elements, global long *order, long start) {
    const cld_rows rows = {elements + start, order ? order + start : 0};
    return rows;
}

/* It takes count * count comparisons, but they fill vector lanes and no branch depends on them. */
CLD_INLINE void cld_rank_sort(cld_rows to, global const cld_element *from, int count,
                              long first_place, cld_ordering ordering) {
    cld_key keys[CLD_FEW];
    cld_key ranks[CLD_FEW];
    for (int i = 0; i < count; i++) {
        keys[i] = cld_key_of(from[i], ordering);
        ranks[i] = 0;
    }
    for (int j = 0; j < count; j++)
        for (int i = 0; i < count; i++)
            ranks[i] += (keys[j] < keys[i]) | ((keys[j] == keys[i]) & (j < i));
    for (int i = 0; i < count; i++) {
        to.elements[ranks[i]] = from[i];
        if (to.order)
            to.order[ranks[i]] = first_place + i;
    }
}

/* Least significant digit first, leaving out the digits that all keys share. */
CLD_INLINE void cld_radix_sort(cld_rows to, cld_rows spare, cld_rows from, long count,
                               long first_place, cld_ordering ordering) {
    uint tallies[CLD_DIGITS][CLD_RADIX] = {{0}};
    const cld_key first_key = cld_key_of(from.elements[0], ordering);
    cld_key varying = 0;
    for (long i = 0; i < count; i++) {
        const cld_key key = cld_key_of(from.elements[i], ordering);
        varying |= key ^ first_key;
#pragma unroll
        for (int digit = 0; digit < CLD_DIGITS; digit++)
            tallies[digit][(uchar)(key >> 8 * digit)]++;
    }
    varying |= varying == 0; /* One pass copies equal keys. */
    int passes = 0;
    for (int digit = 0; digit < CLD_DIGITS; digit++)
        passes += (uchar)(varying >> 8 * digit) != 0;

    for (int digit = 0; digit < CLD_DIGITS; digit++) {
        if ((uchar)(varying >> 8 * digit) == 0)
            continue;
        uint *next = tallies[digit];
        for (uint value = 0, before = 0; value < CLD_RADIX; value++) {
            const uint tally = next[value];
            next[value] = before;
            before += tally;
        }
        const cld_rows target = passes-- % 2 == 1 ? to : spare;
        for (long i = 0; i < count; i++) {
            const cld_element element = from.elements[i];
            const uint place = next[(uchar)(cld_key_of(element, ordering) >> 8 * digit)]++;
            target.elements[place] = element;
            if (target.order)
                target.order[place] = from.order ? from.order[i] : first_place + i;
        }
        from = target;
    }
}

/* A group takes `width` rows. `from_order` is spare room too. */
CLD_KERNEL cld_sort_tiles(CLD_SORT_PARAMETERS) {
    const cld_ordering ordering = {sign, infinity, flip};
    const long tiles = (length + tile - 1) / tile;
    const long first_row = CLD_GROUP_INDEX / tiles * width;
    const long first_place = CLD_GROUP_INDEX % tiles * tile;
    const long count = cld_least(length - first_place, tile);
    for (long row = first_row; row < cld_least(first_row + width, rows); row++) {
        const long start = row * length + first_place;
        const cld_rows target = cld_rows_from(to, to_order, start);
        if (count <= CLD_FEW)
            cld_rank_sort(target, from + start, count, first_place, ordering);
        else
            cld_radix_sort(target, cld_rows_from(spare, from_order, start),
                           cld_rows_from(from, 0, start), count, first_place, ordering);
    }
}

CLD_KERNEL cld_merge(CLD_SORT_PARAMETERS) {
    const cld_ordering ordering = {sign, infinity, flip};
    const cld_merger merger = cld_merger_of(CLD_GROUP_INDEX, length, tile, width);
    long a = cld_split_of(merger, from, ordering);
    long b = merger.middle + merger.begin - a;
    for (long place = merger.begin; place < merger.end; place++) {
        const long takes_a = a < merger.middle && b < merger.last ? CLD_KEY_AT(a) <= CLD_KEY_AT(b)
                                                                  : b == merger.last;
        const long source = b + ((a - b) & -takes_a); /* A branch would be a toss of a coin. */
        to[place] = from[source];
        if (to_order)
            to_order[place] = from_order[source];
        a += takes_a;
        b += 1 - takes_a;
    }
}
