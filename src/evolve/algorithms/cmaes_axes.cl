/* Maps the unbounded lines on which CMA-ES moves to genes, and back.
 *
 * A line is folded between two mirrors, each a margin outside a bound. Next to a mirror the map is
 * a parabola, so an optimum on a bound is a smooth minimum like any other. Nothing is repaired or
 * penalised, and only the order of scores matters. */
#include "evolve/algorithms/cmaes.h"
#include "evolve/space.cl"

/* The parabola's tip is cut off at this share of the margin, so that bounds are met exactly. */
#define CLD_AXIS_TIP (1024 * CLD_REAL_EPSILON)

typedef struct cld_axis {
    cld_real low, high, margin, least_spread, unit;
} cld_axis;

typedef char
    cld_axis_has_the_hosts_size[sizeof(cld_axis) == CLD_AXIS_FIELDS * CLD_REAL_BYTES ? 1 : -1];

typedef global const cld_axis *restrict cld_axes;

/* The position between the mirrors that gives the same gene, and -1 in `turn` for a reflection. */
CLD_INLINE cld_real cld_axis_fold(cld_axis axis, cld_real position, cld_real *turn) {
    const cld_real first = axis.low - axis.margin;
    const cld_real last = axis.high + axis.margin;
    *turn = 1;
    if (position >= first && position <= last)
        return position;
    /* From the nearer mirror, which keeps the precision that numbers have there. */
    const cld_real mirror = position < first ? first : last;
    const cld_real inwards = position < first ? 1 : -1;
    const cld_real period = 2 * (last - first);
    cld_real depth = (position - mirror) * inwards;
    depth -= period * rint(depth / period);
    *turn = depth < 0 ? -1 : 1;
    return mirror + inwards * fabs(depth);
}

/* How far inside a bound the gene lies, at `depth` inside the mirror. Negative at the tip. */
CLD_INLINE cld_real cld_axis_bend(cld_axis axis, cld_real depth) {
    const cld_real share = depth / (2 * axis.margin);
    return axis.margin * (share * share - CLD_AXIS_TIP) / (1 - CLD_AXIS_TIP);
}

CLD_INLINE cld_real cld_axis_unbend(cld_axis axis, cld_real inside) {
    return 2 * axis.margin *
           sqrt(fmax(inside, (cld_real)0) / axis.margin * (1 - CLD_AXIS_TIP) + CLD_AXIS_TIP);
}

CLD_INLINE void cld_write_gene(CLD_VAR uchar *row, uint gene, cld_real position, cld_axes axes,
                               cld_tables tables) {
    const cld_axis axis = axes[gene];
    cld_real turn;
    position = cld_axis_fold(axis, position, &turn);
    if (CLD_DISCRETES > 0 && gene >= CLD_REALS) {
        const cld_discrete domain = cld_discrete_at(tables, gene);
        const long index = convert_long_sat(rint(position));
        cld_set_discrete(row, gene, domain.first + clamp(index, 0L, domain.count - 1));
        return;
    }
    if (position < axis.low + axis.margin) {
        const cld_real inside = cld_axis_bend(axis, position - (axis.low - axis.margin));
        position = inside > 0 ? axis.low + inside : -INFINITY;
    } else if (position > axis.high - axis.margin) {
        const cld_real inside = cld_axis_bend(axis, (axis.high + axis.margin) - position);
        position = inside > 0 ? axis.high - inside : INFINITY;
    }
    cld_set_real(row, tables, gene, CLD_IS_LOG(gene) ? exp(position) : position * axis.unit);
}

/* Only the ratios of a simplex's weights count. Its largest is put mid-range, where they have room
 * to move. Other genes get 1. */
CLD_INLINE cld_real cld_simplex_gain(global const uchar *row, uint gene, cld_tables tables) {
    for (uint c = 0; c < CLD_COMPOUNDS; c++) {
        const cld_compound simplex = CLD_COMPOUND(tables, c);
        if (gene - simplex.first >= simplex.size)
            continue;
        cld_real largest = 0;
        for (uint i = 0; i < simplex.size; i++)
            largest = fmax(largest, ((global const cld_real *)row)[simplex.first + i]);
        return 1 / (2 * largest);
    }
    return 1;
}

CLD_INLINE cld_real cld_read_position(global const uchar *row, uint gene, cld_axes axes,
                                      cld_tables tables) {
    if (CLD_DISCRETES > 0 && gene >= CLD_REALS)
        return CLD_GET_DISCRETE(global, row, gene) - cld_discrete_at(tables, gene).first;
    const cld_axis axis = axes[gene];
    const cld_real value = ((global const cld_real *)row)[gene];
    const cld_real position =
        CLD_IS_LOG(gene) ? log(value) : value * cld_simplex_gain(row, gene, tables) / axis.unit;
    if (position < axis.low + axis.margin)
        return axis.low - axis.margin + cld_axis_unbend(axis, position - axis.low);
    if (position > axis.high - axis.margin)
        return axis.high + axis.margin - cld_axis_unbend(axis, axis.high - position);
    return position;
}
