/* What the host and the kernels share about walks: runs of small moves, each kept or undone. */
#ifndef CLD_EVOLVE_OPERATORS_MOVES_H
#define CLD_EVOLVE_OPERATORS_MOVES_H

#include "evolve/abi.h"

enum {
    CLD_MOVE_CHANGE,  /* one gene takes another value */
    CLD_MOVE_TRADE,   /* one discrete gene gains what another loses */
    CLD_MOVE_NUDGE,   /* a fine step of one or two reals or wide integers */
    CLD_MOVE_REPLACE, /* an item of a subset gives way to another */
    CLD_MOVE_SWAP,    /* in a permutation, between any two places */
    CLD_MOVE_INVERT,
    CLD_MOVE_INSERT,
    CLD_MOVE_NEAR_SWAP, /* the same, between places that are mostly close */
    CLD_MOVE_NEAR_INVERT,
    CLD_MOVE_NEAR_INSERT,
    CLD_MOVE_KINDS,
    CLD_MOVE_STAY = CLD_MOVE_KINDS
};

#define CLD_PERMUTATION_MOVES (CLD_MOVE_NEAR_SWAP - CLD_MOVE_SWAP)

/* Near moves reach at least this far. With fewer places, chains would only flicker among them. */
#define CLD_LEAST_REACH 16

/* A step below 2 to the minus this of a gene's range is a fine one. */
#define CLD_COARSE_OCTAVES 6

/* A gene where a move can start. */
typedef struct cld_site {
    cld_u32 gene;
    cld_u32 compound; /* or CLD_NO_SLOT */
} cld_site;

/* The moves that suit a space. In its buffer the sites follow, and each kind has a run of them. */
typedef struct cld_menu {
    cld_u32 first[CLD_MOVE_KINDS], count[CLD_MOVE_KINDS];
    float shares[CLD_MOVE_KINDS]; /* of all moves, before anything is learned */
} cld_menu;

/* How the chains of an island walk. Logarithms are to base 2, and so hold any double's scale. */
typedef struct cld_policy {
    float log_temperature;
    float log_penalty; /* the value that a unit of violation counts for */
    cld_u32 is_greedy; /* a move is kept unless it is worse, as cld_is_better() sees it */
    float shares[CLD_MOVE_KINDS];
} cld_policy;

/* What a chain has met in one generation. */
enum {
    CLD_SEEN_UPHILL,  /* moves, but for fine ones */
    CLD_SEEN_CLIMBED, /* those of them that it kept */
    CLD_SEEN_FEASIBLE,
    CLD_SEEN_VALUE_CHANGES,
    CLD_SEEN_VALUE_LOGS, /* the sum of their sizes' logarithms */
    CLD_SEEN_VIOLATION_CHANGES,
    CLD_SEEN_VIOLATION_LOGS,
    CLD_SEEN_PAY, /* for each kind, how far its moves took the chain */
    CLD_SEEN_FIELDS = CLD_SEEN_PAY + CLD_MOVE_KINDS
};

/* What decides a move's fate, besides its score. */
typedef struct cld_trial {
    cld_u32 kind;
    cld_u32 is_fine;
    float luck; /* uniform */
} cld_trial;

/* All of a chain but its row. */
typedef struct cld_chain {
    cld_cell value, violation;
    cld_cell magnitude; /* of the largest value met, by which rounding errors are judged */
    cld_trial trial;    /* the latest */
    cld_u32 nan_count;
    float seen[CLD_SEEN_FIELDS];
} cld_chain;

/* The steps that one launch takes. */
typedef struct cld_stretch {
    cld_u32 begin, end;
    cld_u32 active;   /* chains of each island; the others rest */
    cld_u32 is_stale; /* step 0 scores the row as it is */
} cld_stretch;

#endif
