/* A stable sort of each row. cld_sort_tiles sorts a tile of a long row, or several short rows. Each
 * launch of cld_merge then doubles the `width` of the sorted runs, and a group writes one tile of
 * the merger. Where that tile comes from is found by a binary search (Odeh, Green, Mwassi, Shmueli
 * and Birk, "Merge Path", 2012). */
#include "tensor/routines/keys.cl"

#define CLD_SORT_PARAMETERS                                                                        \
    uint first_group, global cld_element *to, global long *to_order, global cld_element *from,     \
        global long *from_order, global cld_element *spare, global long *splits, long sign,        \
        long infinity, long flip, long rows, long length, long tile, long width

/* A tile of the merger of the runs first..middle-1 and middle..last-1, in positions among all rows.
 */
typedef struct cld_merger {
    long first, middle, last;
    long begin, end;
} cld_merger;

CLD_INLINE cld_merger cld_merger_of(long index, long length, long tile, long width) {
    const long tiles = (length + tile - 1) / tile;
    const long row = index / tiles * length;
    const long place = index % tiles * tile;
    const long first = place - place % (2 * width);
    const cld_merger merger = {row + first, row + cld_least(first + width, length),
                               row + cld_least(first + 2 * width, length), row + place,
                               row + cld_least(place + tile, length)};
    return merger;
}

/* Sets `split` to how far the first run has been used when the merger reaches `place`. */
#define CLD_FIND_SPLIT(type, split, key_at, first, middle, last, place)                            \
    split = (place)-min((place) - (first), (last) - (middle));                                     \
    for (type high = min(place, middle); split < high;) {                                          \
        const type trial = (split + high) / 2;                                                     \
        if (key_at(trial) <= key_at((middle) + (place)-trial - 1))                                 \
            split = trial + 1;                                                                     \
        else                                                                                       \
            high = trial;                                                                          \
    }

CLD_INLINE long cld_split_of(cld_merger merger, global const cld_element *from,
                             cld_ordering ordering) {
#define CLD_KEY_AT(i) cld_key_of(from[i], ordering)
    long split;
    CLD_FIND_SPLIT(long, split, CLD_KEY_AT, merger.first, merger.middle, merger.last, merger.begin)
    return split;
}

#if CLD_GROUP > 1
#include "tensor/routines/sort_group.cl"
#else
#include "tensor/routines/sort_serial.cl"
#endif
