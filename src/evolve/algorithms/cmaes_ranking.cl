/* One work group sorts a round's samples: short runs by counting, and then merges of those, which
 * items share out in pieces. */
#include "evolve/score.cl"

#define CLD_MERGE_PIECE 8U
#define CLD_COUNTED_RUN (CLD_GROUP > 1 ? 64U : 16U)

/* A strict order, in which the earlier sample wins a tie. Noisy scores compare only within a
 * generation, so there each generation is sorted by itself. */
CLD_INLINE bool cld_sample_precedes(global const cld_score *keys, uint a, uint b, uint population) {
    if (CLD_NOISY && a / population != b / population)
        return a < b;
    const cld_score first = keys[a];
    const cld_score second = keys[b];
    return cld_is_better(first, second) | (!cld_is_better(second, first) & (a < b));
}

/* Writes a piece of the merge of two neighbouring runs, from place `at` on. */
CLD_INLINE void cld_merge_piece(global uint *to, global const uint *from, uint at, uint run,
                                global const cld_score *keys, uint count, uint population) {
    const uint left = at & ~(2 * run - 1);
    const uint right = min(left + run, count);
    const uint end = min(right + run, count);
    /* Bisects for where the left run stands once the earlier pieces have been taken. */
    uint i = at - min(at - left, end - right);
    for (uint most = min(at, right); i < most;) {
        const uint middle = (i + most) / 2;
        if (cld_sample_precedes(keys, from[middle], from[right + (at - middle) - 1], population))
            i = middle + 1;
        else
            most = middle;
    }
    uint j = right + (at - i);
    for (const uint stop = min(at + CLD_MERGE_PIECE, end); at < stop; at++) {
        const bool takes_left =
            j == end || (i < right && cld_sample_precedes(keys, from[i], from[j], population));
        to[at] = from[takes_left ? i++ : j++];
    }
}

/* Returns the samples' indices, best first, somewhere in `room`, which holds twice `count`. */
CLD_INLINE global const uint *cld_sort_samples(global uint *room, global const cld_score *keys,
                                               uint count, uint population) {
    global uint *from = room;
    global uint *to = room + count;
    CLD_EACH (sample, count) {
        const uint first = sample / CLD_COUNTED_RUN * CLD_COUNTED_RUN;
        uint place = first;
        for (uint other = first; other < min(first + CLD_COUNTED_RUN, count); other++)
            place += cld_sample_precedes(keys, other, sample, population);
        to[place] = sample;
    }
    for (uint run = CLD_COUNTED_RUN;; run *= 2) {
        CLD_SYNC_GLOBAL();
        if (run >= count)
            return to;
        global uint *const sorted = to;
        to = from;
        from = sorted;
        CLD_EACH (piece, (count + CLD_MERGE_PIECE - 1) / CLD_MERGE_PIECE)
            cld_merge_piece(to, from, piece * CLD_MERGE_PIECE, run, keys, count, population);
    }
}

/* The rank, from 0, of the sample at `place` in that order. Noisy generations take turns. */
CLD_INLINE uint cld_rank_at(uint place, uint count, uint population) {
    return CLD_NOISY ? place % population * (count / population) + place / population : place;
}
