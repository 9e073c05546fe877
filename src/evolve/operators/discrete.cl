/* The mutation of an integer, a boolean or a choice. */
#ifndef CLD_EVOLVE_OPERATORS_DISCRETE_CL
#define CLD_EVOLVE_OPERATORS_DISCRETE_CL

#include "evolve/space.cl"

/* Always gives another value, if there is one. */
CLD_INLINE void cld_mutate_discrete(CLD_VAR uchar *row, cld_tables tables, uint gene,
                                    cld_rng *rng) {
    const cld_discrete domain = cld_discrete_at(tables, gene);
    const long bits = CLD_GET_DISCRETE(CLD_VAR, row, gene);
    const long others = domain.count - 1;
    if (others == 0)
        return;
    if (domain.is_choice) {
        const long drawn = cld_discrete_value(tables, domain, cld_draw_below(rng, others));
        cld_set_discrete(row, gene,
                         drawn != bits ? drawn : cld_discrete_value(tables, domain, others));
        return;
    }
    /* Steps of every order of magnitude are alike likely, so a wide integer both creeps and jumps.
     * The range wraps round. */
    const uint magnitude = cld_rng_below(rng, 2 * (65 - (uint)clz(others - 1)));
    const long step = 1 + cld_draw_below(rng, min(1L << magnitude / 2, others));
    const long index = bits - domain.first + (magnitude % 2 ? step : domain.count - step);
    cld_set_discrete(row, gene, domain.first + (index > others ? index - domain.count : index));
}

#endif
