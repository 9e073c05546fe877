/* What every search kernel starts from: scores and their order, rows, and random streams. */
#ifndef CLD_EVOLVE_SCORE_CL
#define CLD_EVOLVE_SCORE_CL

#include "runtime/group.cl"

#include <cladist/math/rng.h>

typedef CLD_VALUE cld_value;

#ifndef CLD_NOISY
#define CLD_NOISY 0
#endif

#include "evolve/abi.h"

/* Goals are minimised. The violation is CLD_NO_VALUE if a goal is NaN, which puts such a candidate
 * after all others, and minus the code of a fault. */
typedef struct cld_score {
    cld_value goal[CLD_GOALS];
    cld_value violation;
} __attribute__((aligned(CLD_GOALS == 1 ? 2 * sizeof(cld_value) : sizeof(cld_value)))) cld_score;

/* Feasible beats infeasible, then lower violation wins, then lower value. Bitwise operators keep
 * this free of branches. */
CLD_INLINE bool cld_beats(cld_value value, cld_value violation, cld_value other_value,
                          cld_value other_violation) {
    return (violation < other_violation) | ((violation == other_violation) & (value < other_value));
}

CLD_INLINE bool cld_is_better(cld_score a, cld_score b) {
    return cld_beats(a.goal[0], a.violation, b.goal[0], b.violation);
}

CLD_INLINE bool cld_is_fault(cld_score score) {
    return score.violation < 0;
}

CLD_INLINE cld_score cld_fault_score(int code) {
    cld_score score = {{0}, (cld_value)-code};
    return score;
}

/* Rows are moved in the widest pieces that their alignment allows, whatever their genes' types. */
typedef uint __attribute__((may_alias)) cld_word;
#if CLD_ROW_ALIGNMENT == 16
typedef uint4 __attribute__((may_alias)) cld_piece;
#elif CLD_ROW_ALIGNMENT == 8
typedef uint2 __attribute__((may_alias)) cld_piece;
#else
typedef cld_word cld_piece;
#endif
#define CLD_ROW_PIECES (CLD_ROW_BYTES / CLD_ROW_ALIGNMENT)

#define CLD_ROW(rows, slot) ((rows) + (size_t)(slot)*CLD_ROW_BYTES)

/* Rows pass through once a generation, while scores are read many times. Saying so to NVIDIA's
 * caches keeps a large population's scores in them. */
#if defined(__NV_CL_C_VERSION) && CLD_ROW_ALIGNMENT == 16

CLD_INLINE cld_piece cld_read_once(global const cld_piece *from) {
    uint x, y, z, w;
    asm volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                 : "l"(from));
    return (uint4)(x, y, z, w);
}

CLD_INLINE void cld_write_once(global cld_piece *to, cld_piece piece) {
    asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};"
                 :
                 : "l"(to), "r"(piece.x), "r"(piece.y), "r"(piece.z), "r"(piece.w));
}

#else
#define cld_read_once(from) (*(from))
#define cld_write_once(to, piece) (*(to) = (piece))
#endif

#if X_TRACE
CLD_INLINE uint tr_now(void) { uint t; asm volatile("mov.u32 %0, %%clock;" : "=r"(t) :: "memory"); return t; }
#define TR_BEGIN uint tr[6] = {0}; tr[0] = tr_now();
#define TR(i) tr[i] = tr_now() - tr[0];
#define TR_END if (batch.generation == 150 && CLD_ITEM == 0 && (group < 2 || group == 10 || group == 4000)) { uint e = tr_now() - tr[0]; printf("g%u: %u %u %u %u %u %u\n", group, tr[1], tr[2], tr[3], tr[4], tr[5], e); }
#else
#define TR_BEGIN
#define TR(i)
#define TR_END
#endif

/* The whole group copies one row. */
CLD_INLINE void cld_copy_row(global uchar *target, global const uchar *source) {
#pragma unroll 1
    CLD_EACH (i, CLD_ROW_PIECES)
        ((global cld_piece *)target)[i] = ((global const cld_piece *)source)[i];
}

typedef enum cld_purpose {
    CLD_FOR_OBJECTIVE,
    CLD_FOR_SELECTION,
    CLD_FOR_CROSSOVER,
    CLD_FOR_VARIATION,
    CLD_FOR_OPERATORS,
    CLD_FOR_ISLAND,
    CLD_FOR_REFEREE,
    CLD_FOR_MOVES
} cld_purpose;

/* A stream depends on nothing but these, so no tiling, batching or pause changes a search. */
CLD_INLINE cld_rng cld_stream(const cld_batch *batch, uint island, uint candidate,
                              cld_purpose purpose) {
    const uint rest = (uint)purpose << 28 | (uint)(batch->generation >> 32) << 20 | island;
    return cld_rng_start(batch->seed, candidate, (uint)batch->generation, rest);
}

/* The candidates that one work group takes. */
typedef struct cld_tile {
    uint island;
    uint candidate; /* the first, counted within the island */
    uint slot;      /* the same, counted over all islands */
    uint count;
    uint summary;
    size_t seat; /* of the first one's scratch arrays */
} cld_tile;

CLD_INLINE cld_tile cld_tile_at(const cld_batch *batch, uint index) {
    cld_tile tile;
    tile.island = batch->islands > 1 ? index / batch->tiles : 0;
    tile.candidate = batch->kept + (index - tile.island * batch->tiles) * batch->tile;
    tile.slot = tile.island * batch->population + tile.candidate;
    tile.count = min(batch->tile, batch->population - min(tile.candidate, batch->population));
    tile.summary = index + tile.island;
    tile.seat = (size_t)index * batch->tile;
    return tile;
}

#endif
