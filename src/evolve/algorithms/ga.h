/* What the genetic algorithm's host code and kernels share. */
#ifndef CLD_EVOLVE_ALGORITHMS_GA_H
#define CLD_EVOLVE_ALGORITHMS_GA_H

#include "evolve/abi.h"
#include "evolve/operators/variation.h"

/* A program fixes one, as CLD_SELECTION. */
enum {
    CLD_TOURNAMENT,
    CLD_RANK,
    CLD_ROULETTE
};

/* The settings that can change between generations. */
typedef struct cld_ga_rates {
    cld_variation variation;
    float rank_chance; /* that the better of two wins */
    float collapse_diversity;
    cld_u32 tournament_size;
    cld_u32 reseeded; /* candidates of a collapsed island */
    cld_u32 reseed_after;
} cld_ga_rates;

typedef struct cld_ga_island {
    cld_cell best, violation;
    cld_u32 stalled; /* generations since a new best or a re-seeding */
    cld_u32 collapsed;
} cld_ga_island;

#endif
