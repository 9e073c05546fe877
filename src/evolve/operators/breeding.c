#include "evolve/operators/breeding.h"

#include <math.h>

/* In the order of their enums. */
const char *const cld_real_crossovers[] = {"sbx", "blend", NULL};
const char *const cld_discrete_crossovers[] = {"uniform", "segment", NULL};
const char *const cld_real_mutations[] = {"polynomial", "gaussian", NULL};
const char *const cld_permutation_mutations[] = {"swap", "inversion", "insertion", "mixed", NULL};

/* The settings that shape the program, and the macros through which they do. */
static const char *const macros[CLD_BREEDING_SETTING_COUNT] = {
    [CLD_SET_REAL_CROSSOVER] = "CLD_REAL_CROSSOVER",
    [CLD_SET_DISCRETE_CROSSOVER] = "CLD_DISCRETE_CROSSOVER",
    [CLD_SET_REAL_MUTATION] = "CLD_REAL_MUTATION",
    [CLD_SET_PERMUTATION_MUTATION] = "CLD_PERMUTATION_MUTATION",
    [CLD_SET_CROSSOVER] = "CLD_USER_CROSSOVER",
    [CLD_SET_MUTATE] = "CLD_USER_MUTATE",
    [CLD_SET_REPAIR] = "CLD_USER_REPAIR",
};

void cld_breeding_write_head(cld_text *text, const cld_settings *settings) {
    const cld_setting_value *values = settings->values;
    for (int i = 0; i < CLD_BREEDING_SETTING_COUNT; i++)
        if (macros[i] != NULL)
            cld_text_define(text, macros[i],
                            settings->table[i].type == CLD_SETTING_TEXT ? values[i].given
                                                                        : values[i].integer);
}

void cld_breeding_write_operators(cld_text *text, const cld_settings *settings) {
    for (int i = CLD_SET_CROSSOVER; i <= CLD_SET_REPAIR; i++) {
        if (settings->values[i].given) {
            cld_text_add_user_source(text, settings->table[i].name, settings->values[i].text);
            fprintf(text->out, "%s_CALL\n", macros[i]);
        }
    }
}

cld_variation cld_breeding_variation(const cld_settings *settings, double usual_rate) {
    const cld_setting_value *values = settings->values;
    double rate = values[CLD_SET_MUTATE].given ? 1 : usual_rate;
    if (values[CLD_SET_MUTATION_RATE].given)
        rate = values[CLD_SET_MUTATION_RATE].real;
    const double crossover_shape = values[CLD_SET_REAL_CROSSOVER].integer == CLD_SBX
                                       ? 1 / (values[CLD_SET_SBX_INDEX].real + 1)
                                       : values[CLD_SET_BLEND_ALPHA].real;
    const double mutation_shape = values[CLD_SET_REAL_MUTATION].integer == CLD_POLYNOMIAL
                                      ? 1 / (values[CLD_SET_POLYNOMIAL_INDEX].real + 1)
                                      : values[CLD_SET_GAUSSIAN_SCALE].real;
    return (cld_variation){.crossover_shape = (float)crossover_shape,
                           .mutation_shape = (float)mutation_shape,
                           .mutation_gap = rate > 0 ? (float)(log(2) / log1p(-rate)) : -INFINITY,
                           .crossover_rate = (float)values[CLD_SET_CROSSOVER_RATE].real,
                           .mutation_rate = (float)rate};
}
