/* The program of survival.h, and what its kernels share: one island's pool. */
#include "evolve/score.cl"

#include "evolve/algorithms/nsga.h"

/* For a function that takes a kernel's local memory. Left as a call, its argument may be folded
 * into it, and PoCL then gives it other memory than the kernel's. */
#define CLD_IN_KERNEL CLD_INLINE __attribute__((always_inline))

/* Where a member lies in the frame, and how thinning has dealt with it. */
typedef struct cld_spot {
    float at[CLD_GOALS];
    float fate; /* negative, or the squared gap at which it was taken out */
} __attribute__((aligned(CLD_GOALS == 3 ? 16 : 4))) cld_spot;

#define CLD_POOL_PARAMETERS                                                                        \
    uint first_group, cld_batch batch, cld_steps steps, uint brood,                                \
        global const cld_progress *progress, global const cld_score *restrict brood_scores,        \
        global const cld_score *restrict old_scores, global const float *restrict vectors,         \
        global cld_score *restrict marks, global cld_entry *order, global cld_entry *spare,        \
        global cld_entry *keys, global cld_note *restrict notes, global cld_spot *restrict spots,  \
        global cld_frame *restrict frames, global uint *restrict niches,                           \
        global uint *restrict moved

/* A member's place is its index in `order`, the result of the latest sort. Notes, spots and the
 * keys for the next sort go by place. */
typedef struct cld_pool {
    uint island, group;
    uint count; /* 0 once the search has halted */
    uint brood;
    global const cld_score *brood_scores, *old_scores;
    global cld_entry *order, *spare, *keys;
    global cld_note *notes;
    global cld_spot *spots;
    global cld_frame *frame;
    global uint *niches;
} cld_pool;

#define CLD_DECLARE_POOL(pool)                                                                     \
    const uint cld_group = first_group + get_group_id(0);                                          \
    const uint cld_island = cld_group / steps.groups;                                              \
    const size_t cld_first = (size_t)cld_island * steps.count;                                     \
    const cld_pool pool = {cld_island,                                                             \
                           cld_group % steps.groups,                                               \
                           progress->tally.halt[batch.generation % 2] ? 0 : steps.count,           \
                           brood,                                                                  \
                           brood_scores + cld_island * brood,                                      \
                           old_scores + cld_island * batch.population,                             \
                           order + cld_first,                                                      \
                           spare + cld_first,                                                      \
                           keys + cld_first,                                                       \
                           notes + cld_first,                                                      \
                           spots + cld_first,                                                      \
                           frames + cld_island,                                                    \
                           niches + (size_t)cld_island * steps.directions * CLD_NICHE_KEYS}

/* Deals out the places of a tile that are below `count`. */
#define CLD_EACH_PLACE(place, tile, count)                                                         \
    for (uint place = (tile)*CLD_TILE + CLD_ITEM; place < min(((tile) + 1) * CLD_TILE, (count));   \
         place += CLD_GROUP)

/* A score that can be compared: NaN is only an infinite violation. */
CLD_INLINE cld_score cld_member_score(const cld_pool *pool, uint member) {
    cld_score score = *(member < pool->brood ? pool->brood_scores + member
                                             : pool->old_scores + (member - pool->brood));
    for (int g = 0; g < CLD_GOALS; g++)
        score.goal[g] = score.violation == CLD_NO_VALUE ? 0 : score.goal[g];
    return score;
}

CLD_INLINE cld_score cld_score_at(const cld_pool *pool, uint place) {
    return cld_member_score(pool, pool->order[place].member);
}

/* Bits that sort as the numbers do. Adding 0 makes -0 the same as 0. */
CLD_INLINE uint cld_sortable(float number) {
    const uint bits = as_uint(number + 0.0F);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

/* The first place whose key is not below `key`. */
CLD_INLINE uint cld_find_key(const cld_pool *pool, ulong key) {
    uint low = 0;
    for (uint high = pool->count; low < high;) {
        const uint middle = (low + high) / 2;
        if (pool->order[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

typedef struct cld_bid {
    cld_value value;
    uint place;
} cld_bid;

CLD_INLINE cld_bid cld_lower_bid(cld_bid a, cld_bid b) {
    return (b.value < a.value) | ((b.value == a.value) & (b.place < a.place)) ? b : a;
}

/* All items call it, and item 0 is left with the lowest bid. */
CLD_IN_KERNEL void cld_find_lowest_bid(cld_bid *mine, local cld_bid *pad) {
#if CLD_GROUP > 1
    uint holders = CLD_GROUP;
    do {
        holders /= 2;
        pad[CLD_ITEM] = *mine;
        CLD_SYNC();
        if (CLD_ITEM < holders)
            *mine = cld_lower_bid(*mine, pad[CLD_ITEM + holders]);
        CLD_SYNC();
    } while (holders > 1);
#endif
}

#include "evolve/survival/frame.cl"
#include "evolve/survival/niche.cl"
#include "evolve/survival/rank.cl"
#include "evolve/survival/sort.cl"
#include "evolve/survival/thin.cl"
#include "evolve/survival/watch.cl"
