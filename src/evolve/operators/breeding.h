/* The settings of breeding.cl, which head the table of an algorithm that breeds with it. */
#ifndef CLD_EVOLVE_OPERATORS_BREEDING_H
#define CLD_EVOLVE_OPERATORS_BREEDING_H

#include "evolve/operators/variation.h"
#include "evolve/settings.h"
#include "runtime/source.h"

enum {
    CLD_SET_CROSSOVER_RATE,
    CLD_SET_REAL_CROSSOVER,
    CLD_SET_SBX_INDEX,
    CLD_SET_BLEND_ALPHA,
    CLD_SET_DISCRETE_CROSSOVER,
    CLD_SET_MUTATION_RATE,
    CLD_SET_REAL_MUTATION,
    CLD_SET_POLYNOMIAL_INDEX,
    CLD_SET_GAUSSIAN_SCALE,
    CLD_SET_PERMUTATION_MUTATION,
    CLD_SET_CROSSOVER,
    CLD_SET_MUTATE,
    CLD_SET_REPAIR,
    CLD_BREEDING_SETTING_COUNT
};

extern const char *const cld_real_crossovers[], *const cld_discrete_crossovers[];
extern const char *const cld_real_mutations[], *const cld_permutation_mutations[];

// clang-format off
#define CLD_BREEDING_SETTINGS(sbx_index) \
    [CLD_SET_CROSSOVER_RATE] =       {"crossover_rate",       CLD_SETTING_REAL, CLD_LIVE,  0.9, 0, 1, NULL}, \
    [CLD_SET_REAL_CROSSOVER] =       {"real_crossover",       CLD_SETTING_WORD, CLD_FIXED, CLD_SBX, 0, 0, cld_real_crossovers}, \
    [CLD_SET_SBX_INDEX] =            {"sbx_index",            CLD_SETTING_REAL, CLD_LIVE,  sbx_index, 0, 1000, NULL}, \
    [CLD_SET_BLEND_ALPHA] =          {"blend_alpha",          CLD_SETTING_REAL, CLD_LIVE,  0.5, 0, 10, NULL}, \
    [CLD_SET_DISCRETE_CROSSOVER] =   {"discrete_crossover",   CLD_SETTING_WORD, CLD_FIXED, CLD_UNIFORM, 0, 0, cld_discrete_crossovers}, \
    [CLD_SET_MUTATION_RATE] =        {"mutation_rate",        CLD_SETTING_REAL, CLD_LIVE,  0, 0, 1, NULL}, \
    [CLD_SET_REAL_MUTATION] =        {"real_mutation",        CLD_SETTING_WORD, CLD_FIXED, CLD_POLYNOMIAL, 0, 0, cld_real_mutations}, \
    [CLD_SET_POLYNOMIAL_INDEX] =     {"polynomial_index",     CLD_SETTING_REAL, CLD_LIVE,  20, 0, 1000, NULL}, \
    [CLD_SET_GAUSSIAN_SCALE] =       {"gaussian_scale",       CLD_SETTING_REAL, CLD_LIVE,  0.1, 0, 10, NULL}, \
    [CLD_SET_PERMUTATION_MUTATION] = {"permutation_mutation", CLD_SETTING_WORD, CLD_FIXED, CLD_MIXED, 0, 0, cld_permutation_mutations}, \
    [CLD_SET_CROSSOVER] =            {"crossover",            CLD_SETTING_TEXT, CLD_FIXED, 0, 0, 0, NULL}, \
    [CLD_SET_MUTATE] =               {"mutate",               CLD_SETTING_TEXT, CLD_FIXED, 0, 0, 0, NULL}, \
    [CLD_SET_REPAIR] =               {"repair",               CLD_SETTING_TEXT, CLD_FIXED, 0, 0, 0, NULL}
// clang-format on

/* The first goes before the kernels, and the second after the objective. */
void cld_breeding_write_head(cld_text *text, const cld_settings *settings);
void cld_breeding_write_operators(cld_text *text, const cld_settings *settings);

/* `usual_rate` is each gene's chance to mutate, unless the user has set it. */
cld_variation cld_breeding_variation(const cld_settings *settings, double usual_rate);

#endif
