/* Running totals of a sequence that is cut into segments, at each of which they start afresh.
 *
 * A group takes a span of the sequence. cld_scan_tails leaves what each span passes on to the next,
 * and cld_scan_all then goes through all spans at once. No group waits for another, so terms are
 * grouped alike in every run.
 *
 * The file that includes this one defines cld_scan_load and cld_scan_store. Segments have a fixed
 * `length`, or with CLD_KEYED are the runs of equal ascending `keys`. With
 * CLD_DROPS_LAST_ZEROS, a lone item stores nothing for the zeros that end its span. */
#include "tensor/routines/total.cl"

typedef struct cld_sequence {
    global cld_result *output;
    global const cld_element *input;
    global const long *keys, *order;
    long count, length;
} cld_sequence;

static cld_term cld_scan_load(const cld_sequence *sequence, long i);
static void cld_scan_store(const cld_sequence *sequence, long i, cld_term total);

#define CLD_SCAN_PARAMETERS                                                                        \
    uint first_group, global cld_result *output, global const cld_element *input,                  \
        global const long *keys, global const long *order, global cld_total *tails, long count,    \
        long length, long span

#ifdef CLD_KEYED

CLD_INLINE long cld_segment_start(const cld_sequence *sequence, long i) {
    long start = 0;
    for (const long key = sequence->keys[i]; start < i;) {
        const long trial = (start + i) / 2;
        if (sequence->keys[trial] < key)
            start = trial + 1;
        else
            i = trial;
    }
    return start;
}

/* A bit for each of `count` elements from `first`, set if it starts a segment. */
CLD_INLINE uint cld_segment_starts(const cld_sequence *sequence, long first, int count) {
    uint starts = 0;
    for (int k = 0; k < count; k++)
        if (first + k == 0 || sequence->keys[first + k] != sequence->keys[first + k - 1])
            starts |= 1U << k;
    return starts;
}

#else

CLD_INLINE long cld_segment_start(const cld_sequence *sequence, long i) {
    return i - i % sequence->length;
}

CLD_INLINE uint cld_segment_starts(const cld_sequence *sequence, long first, int count) {
    const long past = first % sequence->length;
    uint starts = 0;
    for (long k = past > 0 ? sequence->length - past : 0; k < count; k += sequence->length)
        starts |= 1U << k;
    return starts;
}

#endif

/* The total of a stretch, since the last segment that starts in it. */
typedef struct cld_stretch {
    cld_total total;
    uint starts;
} cld_stretch;

CLD_INLINE cld_stretch cld_follow(cld_stretch first, cld_stretch second) {
    const cld_stretch both = {second.starts ? second.total : cld_join(first.total, second.total),
                              first.starts | second.starts};
    return both;
}

/* All items call it. `pad` then holds, for each, the stretch from the first item's to its own. */
CLD_INLINE void cld_scan_items(local cld_stretch *pad, cld_total total, uint starts) {
    cld_stretch mine = {total, starts};
    uint step = 1;
    do {
        pad[CLD_ITEM] = mine;
        CLD_SYNC();
        if (CLD_ITEM >= step)
            mine = cld_follow(pad[CLD_ITEM - step], mine);
        CLD_SYNC();
    } while ((step *= 2) <= CLD_GROUP);
}

CLD_KERNEL cld_scan_tails(CLD_SCAN_PARAMETERS) {
    local cld_stretch pad[CLD_GROUP];
    const cld_sequence sequence = {output, input, keys, order, count, length};
    const long end = (CLD_GROUP_INDEX + 1) * span;
    const long begin = cld_most(end - span, cld_segment_start(&sequence, end));
    cld_total total = cld_no_terms();
    for (long first = begin; first < end; first += CLD_TIDY_EVERY * CLD_GROUP) {
        const long last = cld_least(first + CLD_TIDY_EVERY * CLD_GROUP, end);
        CLD_EACH_FROM (i, first, last)
            total = cld_extend(total, cld_scan_load(&sequence, i));
        total = cld_tidy(total);
    }
    cld_scan_items(pad, total, 0);
    if (CLD_ITEM == 0)
        tails[CLD_GROUP_INDEX] = pad[CLD_GROUP - 1].total;
}

#if CLD_GROUP == 1

CLD_INLINE void cld_scan_span(const cld_sequence *sequence, long begin, long end, cld_total total) {
#ifdef CLD_DROPS_LAST_ZEROS
    while (end > begin && cld_scan_load(sequence, end - 1) == 0)
        end--;
#endif
    long next = cld_segment_start(sequence, begin) + sequence->length;
    for (long i = begin; i < end;) {
        const long last = cld_least(cld_least(i + CLD_TIDY_EVERY, next), end);
        for (; i < last; i++) {
            total = cld_extend(total, cld_scan_load(sequence, i));
            cld_scan_store(sequence, i, cld_value_of(total));
        }
        total = i == next ? cld_no_terms() : cld_tidy(total);
        next += i == next ? sequence->length : 0;
    }
}

#else

/* Terms in a row that an item takes from a tile. An odd number avoids bank conflicts. */
#define CLD_SHARE 11
#define CLD_TILE (CLD_GROUP * CLD_SHARE)

/* Scans `count` terms from `first`, and returns the total after them. */
CLD_INLINE cld_total cld_scan_tile(const cld_sequence *sequence, long first, int count,
                                   cld_total carried, local cld_term *tile,
                                   local cld_stretch *pad) {
#pragma unroll
    for (int k = 0; k < CLD_SHARE; k++) {
        const int i = k * CLD_GROUP + CLD_ITEM;
        tile[i] = cld_scan_load(sequence, first + min(i, count - 1));
    }
    CLD_SYNC();

    const int offset = CLD_ITEM * CLD_SHARE;
    const uint starts =
        cld_segment_starts(sequence, first + offset, min(count - offset, CLD_SHARE));
    cld_total total = cld_no_terms();
#pragma unroll
    for (int k = 0; k < CLD_SHARE; k++)
        total = cld_extend(starts >> k & 1 ? cld_no_terms() : total, tile[offset + k]);
    cld_scan_items(pad, total, starts);

    const cld_stretch before = {carried, 0};
    total = CLD_ITEM > 0 ? cld_follow(before, pad[CLD_ITEM - 1]).total : carried;
    carried = cld_follow(before, pad[CLD_GROUP - 1]).total;
#pragma unroll
    for (int k = 0; k < CLD_SHARE; k++) {
        total = cld_extend(starts >> k & 1 ? cld_no_terms() : total, tile[offset + k]);
        tile[offset + k] = cld_value_of(total);
    }
    CLD_SYNC();
    CLD_EACH (i, count)
        cld_scan_store(sequence, first + i, tile[i]);
    return carried;
}

#endif

/* Oclgrind adds up the local memory of all kernels whose names start with a kernel's own. */
CLD_KERNEL cld_scan_all(CLD_SCAN_PARAMETERS) {
    local cld_stretch pad[CLD_GROUP];
    const cld_sequence sequence = {output, input, keys, order, count, length};
    const long begin = CLD_GROUP_INDEX * span;
    const long end = cld_least(begin + span, count);

    cld_total total = cld_no_terms();
    const long earliest = cld_segment_start(&sequence, begin) / span;
    CLD_EACH_FROM (earlier, earliest, CLD_GROUP_INDEX)
        total = cld_join(total, tails[earlier]);
#if CLD_GROUP == 1
    cld_scan_span(&sequence, begin, end, total);
#else
    local cld_term tile[CLD_TILE];
    cld_scan_items(pad, total, 0);
    total = pad[CLD_GROUP - 1].total;
    long first = begin;
    do {
        total = cld_scan_tile(&sequence, first, cld_least(end - first, CLD_TILE), total, tile, pad);
    } while ((first += CLD_TILE) < end);
#endif
}
