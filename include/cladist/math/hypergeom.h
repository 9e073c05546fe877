/* The hypergeometric distribution: the marked items among those drawn without replacement. SciPy
 * calls the three counts M, n and N. */
#ifndef CLADIST_MATH_HYPERGEOM_H
#define CLADIST_MATH_HYPERGEOM_H

#include <cladist/math/parts/two_by_two.h>

#define CLD_GENERIC "cladist/math/hypergeom.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

#define CLD_OWN(name) CLD_(hypergeom_##name)
#define CLD_SHAPES(X)                                                                              \
    X(total, CLD_IS_COUNT(total) && total > 0)                                                     \
    X(marked, CLD_IS_COUNT(marked) && marked <= total)                                             \
    X(drawn, CLD_IS_EXACT_COUNT(drawn) && drawn <= total)

typedef struct CLD_SELF {
    CLD_PLACEMENT placement;
    CLD_NUM total, marked, drawn;
    CLD_TABLES tables;
    CLD_NUM start; /* where a draw starts: at 0 if it counts up, and else at the mode */
    CLD_SCALED start_term;
} CLD_SELF;

CLD_INLINE void CLD_OWN(std_prepare)(CLD_NUM total, CLD_NUM marked, CLD_NUM drawn, CLD_SELF *d) {
    const CLD_NUM low = fmax(drawn - (total - marked), (CLD_NUM)0), high = fmin(marked, drawn);
    d->placement.low = low;
    d->placement.high = high;
    d->total = total;
    d->marked = marked;
    d->drawn = drawn;
    /* The table is turned so that its first cell is the one that starts from 0. */
    const CLD_NUM longer = low > 0 ? total - high : fmax(marked, drawn);
    d->tables = CLD_(tables_make)(high - low, longer, total - (high - low) - longer, true);
    const CLD_NUM mode = floor((high - low + 1) * ((longer + 1) / (total + 2)));
    d->start = mode < 20 ? 0 : mode;
    d->start_term = CLD_(tables_mass)(&d->tables, d->start);
}

CLD_INLINE CLD_SCALED CLD_OWN(std_mass)(const CLD_SELF *d, CLD_NUM k) {
    return CLD_(tables_mass)(&d->tables, k - d->placement.low);
}

CLD_INLINE CLD_TAIL CLD_OWN(std_tail)(const CLD_SELF *d, CLD_NUM k) {
    return CLD_(tables_tail)(&d->tables, k - d->placement.low);
}

CLD_INLINE CLD_MOMENTS CLD_OWN(std_moments)(const CLD_SELF *d) {
    const CLD_NUM m = d->total, x = d->marked / m, y = d->drawn / m;
    const CLD_NUM marked = x * ((m - d->marked) / m), drawn = y * ((m - d->drawn) / m);
    const CLD_NUM variance = m > 1 ? m * marked * drawn * (m / (m - 1)) : 0;
    const CLD_NUM fourth = (1 + 1 / m - 6 * (marked + drawn)) / variance + 6 * (5 - 6 / m) / m;
    return CLD_(count_moments)(d->drawn * x, variance,
                               (1 - 2 * x) * (1 - 2 * y) * (m / (m - 2)) / sqrt(variance),
                               fourth * (m / (m - 2)) * (m / (m - 3)));
}

CLD_INLINE CLD_NUM CLD_OWN(std_guess)(const CLD_SELF *d, CLD_NUM p, CLD_NUM q) {
    return CLD_(skewed_guess)(CLD_OWN(std_moments)(d), p, q);
}

/* By counting, or by the ratio of uniforms. Stadlober, "The ratio of uniforms approach for
 * generating discrete random variates", 1990. */
CLD_INLINE CLD_NUM CLD_OWN(std_draw)(const CLD_SELF *d, cld_rng *rng) {
    const CLD_TABLES *tables = &d->tables;
    const CLD_NUM last = tables->last, mean = last * (tables->a / d->total);
    if (d->start == 0) {
        CLD_NUM rest = CLD_(draw_unit)(rng), term = CLD_(scaled_value)(d->start_term), k = 0;
        for (int i = 0; i < 200 && rest > term && k < last && (k < mean || term > CLD_ROUNDOFF);
             i++) {
            rest -= term;
            term *= CLD_(tables_ratio)(tables, k);
            k += 1;
        }
        return d->placement.low + k;
    }
    const CLD_NUM width =
        CLD_C(1.7155277699214135) * sqrt(CLD_OWN(std_moments)(d).variance + CLD_C(0.5)) +
        CLD_C(0.8989161620588988);

    for (int round = 0; round < CLD_MOST_ROUNDS; round++) {
        const CLD_NUM u = CLD_(draw_unit)(rng),
                      k = floor(mean + CLD_C(0.5) + width * CLD_(draw_centred)(rng) / u);
        if (k >= 0 && k <= last &&
            u * u <= CLD_(scaled_ratio)(CLD_(tables_mass)(tables, k), d->start_term))
            return d->placement.low + k;
    }
    return d->placement.low + d->start;
}

#include <cladist/math/parts/discrete.h>

#endif
