/* Writing values to positions, without a race between those for one position. */
#include "tensor/routines/elements.cl"

CLD_INLINE cld_element cld_plus(cld_element a, cld_element b) {
    return CLD_IS_BOOL ? a || b : a + b;
}

/* One item takes them in order. */
CLD_KERNEL cld_scatter_serially(uint first_group, global cld_element *x,
                                global const long *positions, global const cld_element *values,
                                long count, long adds) {
    for (long i = 0; CLD_ITEM == 0 && i < count; i++)
        x[positions[i]] = adds ? cld_plus(x[positions[i]], values[i]) : values[i];
}

/* Equal positions lie side by side, and the last of them writes. `order`, unless null, says which
 * value belongs to each. */
CLD_KERNEL cld_scatter_last(uint first_group, global cld_element *x, global const long *positions,
                            global const cld_element *values, global const long *order, long count,
                            long span) {
    const long end = cld_least((CLD_GROUP_INDEX + 1) * span, count);
    CLD_EACH_FROM (i, CLD_GROUP_INDEX * span, end)
        if (i == count - 1 || positions[i] != positions[i + 1])
            x[positions[i]] = values[order ? order[i] : i];
}

#if CLD_GROUP > 1

/* Once positions are sorted, the values for each are a segment, whose total is added at its end. */
#define CLD_KEYED
#include "tensor/routines/scan.cl"

static cld_term cld_scan_load(const cld_sequence *sequence, long i) {
    return sequence->input[sequence->order[i]];
}

CLD_INLINE void cld_add_to(global cld_element *element, cld_term total) {
    *element = cld_plus(*element, CLD_IS_BOOL ? total != 0 : total);
}

static void cld_scan_store(const cld_sequence *sequence, long i, cld_term total) {
    const long position = sequence->keys[i];
    if (i == sequence->count - 1 || position != sequence->keys[i + 1])
        cld_add_to(sequence->output + position, total);
}

/* Positions below `width`, a power of two within the group's size, need no sort. Each item watches
 * for one of them, and those that watch for the same one share the values out. */
CLD_KERNEL cld_tally(uint first_group, global cld_total *tallies, global const long *positions,
                     global const cld_element *values, long count, long span, long width) {
    local uint staged_positions[CLD_GROUP];
    local cld_element staged_values[CLD_GROUP];
    const uint mine = CLD_ITEM & (width - 1);
    const long end = cld_least((CLD_GROUP_INDEX + 1) * span, count);
    cld_total total = cld_no_terms();
    long first = CLD_GROUP_INDEX * span;
    do {
        const long i = first + CLD_ITEM;
        staged_positions[CLD_ITEM] = i < end ? positions[i] : width;
        staged_values[CLD_ITEM] = i < end ? values[i] : 0;
        CLD_SYNC();
        for (uint k = CLD_ITEM - mine; k < CLD_ITEM - mine + (uint)width; k++)
            if (staged_positions[k] == mine)
                total = cld_extend(total, staged_values[k]);
        total = cld_tidy(total);
        CLD_SYNC();
    } while ((first += CLD_GROUP) < end);
    tallies[CLD_ITEM_INDEX] = total;
}

/* A group adds up the `count` tallies of one position. */
CLD_KERNEL cld_add_tallies(uint first_group, global cld_element *x, global const cld_total *tallies,
                           long count, long width) {
    local cld_stretch pad[CLD_GROUP];
    cld_total total = cld_no_terms();
    CLD_EACH_FROM (k, 0, count)
        total = cld_join(total, tallies[k * width + CLD_GROUP_INDEX]);
    cld_scan_items(pad, total, 0);
    if (CLD_ITEM == 0)
        cld_add_to(x + CLD_GROUP_INDEX, cld_value_of(pad[CLD_GROUP - 1].total));
}

#endif
