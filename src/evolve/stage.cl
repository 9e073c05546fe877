/* The stage holds a tile's candidates while they are bred and scored: in local memory, or in the
 * population's own rows. CLD_VAR is its address space. Private memory would never be quicker:
 * mutation indexes it, which keeps it out of registers. */
#ifndef CLD_EVOLVE_STAGE_CL
#define CLD_EVOLVE_STAGE_CL

#include "evolve/score.cl"

/* An item owns whole packs of CLD_LANES neighbouring candidates. */
#if CLD_MAX_TILE > CLD_GROUP * CLD_LANES
#define CLD_NEXT_PACK(t, count) ((t) + CLD_GROUP * CLD_LANES)
#else
#define CLD_NEXT_PACK(t, count) (count) /* which shows the compiler that there is no loop */
#endif
#define CLD_EACH_PACK(t, count)                                                                    \
    for (uint t = CLD_ITEM * CLD_LANES; t < (count); t = CLD_NEXT_PACK(t, count))

#define CLD_EACH_OWN(t, count)                                                                     \
    CLD_EACH_PACK(cld_pack, count)                                                                 \
    for (uint t = cld_pack; t < cld_pack + CLD_LANES && t < (count); t++)

#if defined(CLD_IN_LOCAL)

#define CLD_VAR local
#define CLD_DECLARE_STAGE(stage)                                                                   \
    local cld_word stage##_memory[CLD_MAX_TILE * CLD_TILE_STRIDE / 4] __attribute__((aligned(16)))
#define CLD_OPEN_STAGE(stage, rows) ((local uchar *)stage##_memory)
#define CLD_STAGE_INDEX(t) (t)
#define CLD_SYNC_STAGE() CLD_SYNC()

#else

#define CLD_VAR global
#define CLD_DECLARE_STAGE(stage)
#define CLD_OPEN_STAGE(stage, rows) (rows)
#define CLD_STAGE_INDEX(t) ((size_t)(t))
#define CLD_SYNC_STAGE() CLD_SYNC_GLOBAL()

#endif

/* Also declares a pad for merging summaries, which may overlay the stage. Local memory comes out of
 * a GPU's cache, and too small a cache holds back the loads in flight. */
#if defined(CLD_IN_LOCAL) && CLD_GROUP > 1
#define CLD_DECLARE_STAGE_WITH(stage, pad)                                                         \
    local cld_word                                                                                 \
        stage##_memory[CLD_LARGER(CLD_MAX_TILE * CLD_TILE_STRIDE, CLD_GROUP * CLD_SUMMARY_BYTES) / \
                       4] __attribute__((aligned(16)));                                            \
    local cld_summary *const pad = (local cld_summary *)stage##_memory
#define CLD_LARGER(a, b) ((a) > (b) ? (a) : (b))
#else
#define CLD_DECLARE_STAGE_WITH(stage, pad)                                                         \
    local cld_summary pad[CLD_GROUP];                                                              \
    CLD_DECLARE_STAGE(stage)
#endif

#define CLD_STAGED(stage, t) ((stage) + CLD_STAGE_INDEX(t) * CLD_TILE_STRIDE)

/* Visits part 0..parts-1 of each of `count` candidates. Neighbouring items of a group
 * take neighbouring parts, so that they read and write global memory together. */
#if CLD_GROUP == 1
#define CLD_EACH_PART(t, part, count, parts)                                                       \
    CLD_EACH_OWN(t, count)                                                                         \
    for (uint part = 0; part < (parts); part++)
#else
#define CLD_EACH_PART(t, part, count, parts)                                                       \
    for (uint cld_at = CLD_ITEM, t, part;                                                          \
         t = cld_at / (parts), part = cld_at % (parts), t < (count); cld_at += CLD_GROUP)
#endif

/* Padded rows are only aligned to words, so a piece crosses word by word. */
typedef union cld_piece_words {
    cld_piece piece;
    uint words[CLD_ROW_ALIGNMENT / 4];
} cld_piece_words;

CLD_INLINE void cld_load_piece(CLD_VAR uchar *staged, global const uchar *row, uint index) {
    cld_piece_words moved;
    moved.piece = ((global const cld_piece *)row)[index];
    for (uint w = 0; w < CLD_ROW_ALIGNMENT / 4; w++)
        ((CLD_VAR cld_word *)staged)[index * (CLD_ROW_ALIGNMENT / 4) + w] = moved.words[w];
}

CLD_INLINE cld_piece cld_staged_piece(CLD_VAR const uchar *staged, uint index) {
    cld_piece_words moved;
    for (uint w = 0; w < CLD_ROW_ALIGNMENT / 4; w++)
        moved.words[w] = ((CLD_VAR const cld_word *)staged)[index * (CLD_ROW_ALIGNMENT / 4) + w];
    return moved.piece;
}

/* The next two are called by all items, with the tile's first row. */
CLD_INLINE void cld_load_stage(CLD_VAR uchar *stage, global const uchar *rows, uint count) {
#ifndef CLD_IN_GLOBAL
    CLD_EACH_PART (t, piece, count, CLD_ROW_PIECES)
        cld_load_piece(CLD_STAGED(stage, t), CLD_ROW(rows, t), piece);
    CLD_SYNC_STAGE();
#endif
}

CLD_INLINE void cld_store_stage(global uchar *rows, CLD_VAR const uchar *stage, uint count) {
#ifndef CLD_IN_GLOBAL
    CLD_SYNC_STAGE();
    CLD_EACH_PART (t, piece, count, CLD_ROW_PIECES)
        cld_write_once((global cld_piece *)CLD_ROW(rows, t) + piece,
                       cld_staged_piece(CLD_STAGED(stage, t), piece));
#endif
}

#endif
