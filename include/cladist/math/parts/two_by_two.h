/* Two-by-two tables of counts, whose probabilities make the hypergeometric and the beta-binomial
 * distributions, and the sums of those that are their tails. */
#ifndef CLADIST_MATH_PARTS_TWO_BY_TWO_H
#define CLADIST_MATH_PARTS_TWO_BY_TWO_H

#include <cladist/math/parts/gallop.h>
#include <cladist/math/special/log_gamma.h>
#include <cladist/math/special/quadrature.h>

#define CLD_TABLES CLD_(two_by_two)

#define CLD_GENERIC "cladist/math/parts/two_by_two.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

/* The tables numbered k = 0 to `last`:
 *
 *     urn:     k       last - k          beta:    k    last - k
 *              a - k   b + k                      a    b
 *
 * with a >= last and b >= 0 in an urn. */
typedef struct CLD_TABLES {
    CLD_NUM last, a, b;
    CLD_NUM margins; /* the Stirling factors that do not depend on k */
    cld_i32 is_urn, unused;
} CLD_TABLES;

CLD_INLINE CLD_TABLES CLD_(tables_make)(CLD_NUM last, CLD_NUM a, CLD_NUM b, bool is_urn) {
    const CLD_NUM total = last + a + b;
    const CLD_NUM shared =
        CLD_(stirling_factor)(total) / CLD_(stirling_factor)(last) / CLD_(stirling_factor)(a + b);
    const CLD_NUM own =
        is_urn ? 1 / CLD_(stirling_factor)(a) / CLD_(stirling_factor)(last + b)
               : CLD_(stirling_factor)(a) * CLD_(stirling_factor)(b) * (a / (a + b)) * b;
    const CLD_TABLES tables = {last, a, b, shared * own, is_urn, 0};
    return tables;
}

/* At `whole` + `moved`, whose sum need not be whole, and may have lost digits that count. */
CLD_INLINE CLD_SCALED CLD_(tables_term)(const CLD_TABLES *tables, CLD_NUM whole, CLD_NUM moved) {
    const CLD_NUM whole_rest = tables->last - whole, k = whole + moved, rest = whole_rest - moved;
    const CLD_NUM whole_c = tables->a - (tables->is_urn ? whole : 0),
                  whole_d = tables->b + (tables->is_urn ? whole : 0);
    const CLD_NUM c = whole_c - (tables->is_urn ? moved : 0),
                  d = whole_d + (tables->is_urn ? moved : 0);
    const CLD_NUM top = tables->last, bottom = whole_c + whole_d, left = k + c, right = rest + d,
                  total = top + bottom;
    const CLD_NUM gap = CLD_(cross)(whole_rest, whole_c, whole, whole_d) / total -
                        moved * (tables->is_urn ? 1 : bottom / total);
    const CLD_NUM exponent = -CLD_(deviance)(k, top * (left / total), gap) -
                             CLD_(deviance)(rest, top * (right / total), -gap) -
                             CLD_(deviance)(c, bottom * (left / total), -gap) -
                             CLD_(deviance)(d, bottom * (right / total), gap);
    const CLD_NUM own = tables->is_urn ? CLD_(stirling_factor)(c) * CLD_(stirling_factor)(d)
                                       : total / left / right / CLD_(stirling_factor)(left) /
                                             CLD_(stirling_factor)(right);
    return CLD_(scaled_make)(
        tables->margins * own * CLD_(stirling_factor)(k) * CLD_(stirling_factor)(rest), exponent);
}

CLD_INLINE CLD_SCALED CLD_(tables_mass)(const CLD_TABLES *tables, CLD_NUM k) {
    return CLD_(tables_term)(tables, k, 0);
}

/* Term k + 1 over term k. */
CLD_INLINE CLD_NUM CLD_(tables_ratio)(const CLD_TABLES *tables, CLD_NUM k) {
    const CLD_NUM rest = tables->last - k;
    return tables->is_urn ? rest * (tables->a - k) / ((k + 1) * (tables->b + k + 1))
                          : rest * (tables->a + k) / ((k + 1) * (tables->b + (rest - 1)));
}

/* A sum in progress, in units of its first term. */
typedef struct CLD_(table_walk) {
    CLD_NUM k, direction, term, sum;
    CLD_SCALED first;
} CLD_(table_walk);

CLD_INLINE CLD_NUM CLD_(tables_next)(const CLD_TABLES *tables, CLD_NUM k, CLD_NUM direction) {
    return direction > 0 ? CLD_(tables_ratio)(tables, k) : 1 / CLD_(tables_ratio)(tables, k - 1);
}

/* What the terms from the walk's on have beyond their integral from half a step before. It is the
 * midpoint form of Euler and Maclaurin's formula, with differences for derivatives. */
CLD_INLINE CLD_NUM CLD_(tables_edge)(const CLD_TABLES *tables, const CLD_(table_walk) * walk) {
    const CLD_NUM k = walk->k, way = walk->direction;
    const CLD_NUM on_1 = CLD_(tables_next)(tables, k, way),
                  on_2 = on_1 * CLD_(tables_next)(tables, k + way, way);
    const CLD_NUM back_1 = CLD_(tables_next)(tables, k, -way),
                  back_2 = back_1 * CLD_(tables_next)(tables, k - way, -way);
    const CLD_NUM back_3 = back_2 * CLD_(tables_next)(tables, k - 2 * way, -way);
    const CLD_NUM first = 1 - back_1, third = on_1 - back_2 - 3 * first;
    const CLD_NUM fifth = on_2 - back_3 - 5 * (on_1 - back_2) + 10 * first;
    return walk->term * (first / 24 - third * 17 / 5760 + fifth * 367 / 967680);
}

/* Adds `count` smooth terms at once. */
CLD_INLINE void CLD_(tables_leap)(const CLD_TABLES *tables, CLD_(table_walk) * walk,
                                  CLD_NUM count) {
    const CLD_NUM from = walk->k;
    walk->sum += CLD_(tables_edge)(tables, walk);
    /* The last round finds the term at the far end. */
    for (int i = 0; i <= CLD_NODES; i++) {
        const CLD_NUM moved =
            walk->direction * (i < CLD_NODES ? count * CLD_NODE(i) - CLD_C(0.5) : count);
        walk->term = CLD_(scaled_ratio)(CLD_(tables_term)(tables, from, moved), walk->first);
        walk->sum += i < CLD_NODES ? count * CLD_WEIGHT(i) * walk->term : 0;
    }
    walk->k = from + walk->direction * count;
    walk->sum -= CLD_(tables_edge)(tables, walk);
}

/* The terms from k to the end that `direction` points at. They are added one by one near the ends
 * and where they change quickly, and elsewhere integrated, so the work is bounded at any size. */
CLD_INLINE CLD_SCALED CLD_(tables_sum)(const CLD_TABLES *tables, CLD_NUM k, CLD_NUM direction) {
    const int most_steps = 6000;
    const CLD_NUM margin = 200, least_leap = 400;
    const bool may_rise_again = !tables->is_urn && tables->a < 1 && tables->b < 1;
    CLD_(table_walk) walk = {k, direction, 1, 0, CLD_(tables_mass)(tables, k)};
    CLD_NUM before = 0;
    for (int i = 0; i < most_steps; i++) {
        const CLD_NUM ahead = direction > 0 ? tables->last - walk.k : walk.k,
                      behind = tables->last - ahead;
        const CLD_NUM ratio = ahead > 0 ? CLD_(tables_next)(tables, walk.k, direction) : 0;
        /* At most a few lengths of the slope, of the curvature, and of the way to either end. */
        CLD_NUM count = 0;
        if (fabs(ratio - 1) < CLD_C(0.03) && fabs(ratio - before) < CLD_C(0.0001) &&
            behind > margin && ahead > least_leap + margin) {
            const CLD_NUM reach = fmin(fmin(3 * behind, CLD_C(0.75) * ahead), ahead - margin);
            const CLD_NUM bend = fabs(
                log(CLD_(tables_next)(tables, walk.k + direction * floor(reach / 8), direction) /
                    ratio));
            count = floor(fmin(reach, fmin(CLD_LOG_NEGLIGIBLE / fabs(ratio - 1),
                                           sqrt(CLD_LOG_NEGLIGIBLE * reach / 8 / bend))));
        }
        before = ratio;
        if (count >= least_leap) {
            CLD_(tables_leap)(tables, &walk, count);
        } else {
            walk.sum += walk.term;
            walk.term *= ratio;
            walk.k += direction;
        }
        const CLD_NUM left = tables->is_urn ? fmin(ahead, 1 / (1 - ratio)) : ahead;
        if (ahead <= 0 ||
            (ratio < 1 && !may_rise_again && walk.term * left < CLD_ROUNDOFF * walk.sum))
            break;
    }
    return CLD_(scaled_times)(walk.first, walk.sum);
}

/* For k < last. The side away from the mean is the smaller one, unless the terms are very skewed.
 */
CLD_INLINE CLD_TAIL CLD_(tables_tail)(const CLD_TABLES *tables, CLD_NUM k) {
    const CLD_NUM total = tables->a + tables->b + (tables->is_urn ? tables->last : 0);
    CLD_TAIL tail = CLD_(tail_plain)(1, k + CLD_C(0.5) < tables->last * (tables->a / total));
    for (int i = 0; i < 2 && CLD_(scaled_value)(tail.mass) > CLD_C(0.9); i++) {
        tail.is_upper = !tail.is_upper;
        tail.mass = CLD_(tables_sum)(tables, tail.is_upper ? k + 1 : k, tail.is_upper ? 1 : -1);
    }
    return tail;
}

#endif
