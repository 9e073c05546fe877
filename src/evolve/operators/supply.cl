/* The first few random blocks of each candidate in a tile. A lone item takes them in order, and so
 * computes several at once in vector lanes. */
#ifndef CLD_EVOLVE_OPERATORS_SUPPLY_CL
#define CLD_EVOLVE_OPERATORS_SUPPLY_CL

#include "evolve/score.cl"

#if CLD_GROUP == 1
#include <cladist/math/philox_lanes.h>
#endif

typedef struct cld_supply {
    cld_rng first; /* the stream of the tile's first candidate */
#if CLD_GROUP == 1
    uint4 ahead[8];
#endif
} cld_supply;

CLD_INLINE void cld_open_supply(cld_supply *supply, const cld_batch *batch, const cld_tile *tile,
                                cld_purpose purpose) {
    supply->first = cld_stream(batch, tile->island, tile->candidate, purpose);
}

#if CLD_GROUP == 1

CLD_INLINE __attribute__((always_inline)) void cld_refill_supply(cld_supply *supply, uint from, uint each) {
    const uint *name = supply->first.counter.word;
    const uint8 at = from + (uint8)(0, 1, 2, 3, 4, 5, 6, 7);
    uint8 word[4] = {at % each, name[1] + at / each, name[2], name[3]};
    cld_philox_lanes(word, supply->first.seed);
    /* Two rounds of interleaving turn lanes of words into whole blocks. */
    CLD_UNROLLED
    for (int round = 0; round < 2; round++) {
        const uint16 a = (uint16)(word[0], word[2]).s08192a3b4c5d6e7f;
        const uint16 b = (uint16)(word[1], word[3]).s08192a3b4c5d6e7f;
        word[0] = a.lo, word[1] = a.hi, word[2] = b.lo, word[3] = b.hi;
    }
    CLD_UNROLLED
    for (int i = 0; i < 4; i++)
        supply->ahead[2 * i] = word[i].lo, supply->ahead[2 * i + 1] = word[i].hi;
}

#endif

/* Block `index` of candidate `t`, where each takes `each`. A lone item must skip none. */
CLD_INLINE __attribute__((always_inline)) uint4 cld_take_block(cld_supply *supply, uint t,
                                                               uint index, uint each) {
#if CLD_GROUP == 1
    const uint at = t * each + index;
    if (at % 8 == 0)
        cld_refill_supply(supply, at, each);
    return supply->ahead[at % 8];
#else
    cld_rng stream = supply->first;
    stream.counter.word[1] += t;
    const cld_philox_block block = cld_rng_block(&stream, index);
    return (uint4)(block.word[0], block.word[1], block.word[2], block.word[3]);
#endif
}

#endif
