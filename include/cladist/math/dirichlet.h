/* The Dirichlet distribution over `dimension` shares that sum to 1, with concentrations alpha that
 * are finite and above 0. parts/table.h tells of tables and address spaces. */
#ifndef CLADIST_MATH_DIRICHLET_H
#define CLADIST_MATH_DIRICHLET_H

#include <cladist/math/draws.h>
#include <cladist/math/parts/table.h>
#include <cladist/math/special/log_gamma.h>

/* The table holds the sum and the largest of the concentrations, the log density at the mean, the
 * concentrations, and for each the sum of the others. */
#define CLD_DIRICHLET_SUM CLD_TABLE_HEAD
#define CLD_DIRICHLET_LARGEST (CLD_TABLE_HEAD + 1)
#define CLD_DIRICHLET_AT_MEAN (CLD_TABLE_HEAD + 2)
#define CLD_DIRICHLET_ALPHA (CLD_TABLE_HEAD + 3)
#define CLD_DIRICHLET_OTHERS(dimension) (CLD_DIRICHLET_ALPHA + (dimension))

#define CLD_DIRICHLET_KIND 2
#define CLD_DIRICHLET_LENGTH(dimension) (CLD_DIRICHLET_ALPHA + 2 * (dimension))

/* How far from 1 the shares of a point may sum: enough for one that was computed in floats. */
#define CLD_DIRICHLET_SLACK CLD_C(1e-5)

#define CLD_CONCENTRATIONS CLD_(dirichlet_concentrations)
#define CLD_DIRICHLET_DENSITY CLD_(dirichlet_density)

#define CLD_GENERIC "cladist/math/dirichlet.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

typedef struct CLD_CONCENTRATIONS {
    CLD_LONG_SUM sum;
    CLD_NUM largest;
    int fault;
} CLD_CONCENTRATIONS;

CLD_INLINE CLD_CONCENTRATIONS CLD_(dirichlet_survey)(int dimension, CLD_READ_PARAMETER alpha) {
    CLD_CONCENTRATIONS all = {{0, 0}, 0, 0};
    for (int i = dimension - 1; i >= 0; i--) {
        all.fault = alpha[i] > 0 && isfinite(alpha[i]) ? all.fault : i + 1;
        all.largest = alpha[i] > all.largest ? alpha[i] : all.largest;
        all.sum = CLD_(long_sum_plus)(all.sum, alpha[i]);
    }
    if (all.fault == 0 && !(all.sum.high > 0 && isfinite(all.sum.high)))
        all.fault = dimension > 0 ? dimension + 1 : 1;
    return all;
}

/* The density is taken as its value at the mean and a fall from there, so that large concentrations
 * give no large terms that cancel. */

CLD_INLINE CLD_NUM CLD_(dirichlet_at_mean)(int dimension, CLD_READ_PARAMETER alpha, CLD_NUM sum) {
    CLD_LONG_SUM logs =
        CLD_(long_sum_of)((CLD_NUM)(dimension - 1) * log(sum), -log(CLD_(stirling_factor)(sum)));
    for (int i = 0; i < dimension; i++)
        logs = CLD_(long_sum_plus)(logs, log(CLD_(stirling_factor)(alpha[i])));
    return logs.high;
}

/* A log density in the making. Terms that are not finite are kept apart from the sum. */
typedef struct CLD_DIRICHLET_DENSITY {
    CLD_NUM scale; /* takes a share to the scale of its concentration */
    CLD_LONG_SUM finite;
    CLD_NUM infinite;
} CLD_DIRICHLET_DENSITY;

/* Dividing by the sum of the shares cancels its error, which the concentrations would multiply. */
CLD_INLINE CLD_DIRICHLET_DENSITY CLD_(dirichlet_begin)(CLD_READ_POINT x, int dimension, CLD_NUM sum,
                                                       CLD_NUM at_mean) {
    CLD_DIRICHLET_DENSITY density = {sum, {at_mean, 0}, 0};
    CLD_LONG_SUM whole = {0, 0};
    for (int i = 0; i < dimension; i++) {
        if (x[i] >= 0 && x[i] <= 1 + CLD_DIRICHLET_SLACK)
            whole = CLD_(long_sum_plus)(whole, x[i]);
        else
            density.infinite += isnan(x[i]) ? CLD_NAN : -CLD_INFINITY;
    }
    if (fabs(whole.high - 1) > CLD_DIRICHLET_SLACK)
        density.infinite -= CLD_INFINITY;
    else
        density.scale /= whole.high;
    return density;
}

/* Adds (alpha - 1) log r - alpha (r - 1), where r is the share over its mean. The second parts of
 * all terms sum to 0. Where a zero of the density meets a pole, the zero wins. */
CLD_INLINE CLD_DIRICHLET_DENSITY CLD_(dirichlet_add)(CLD_DIRICHLET_DENSITY density, CLD_NUM x,
                                                     CLD_NUM alpha) {
    if (!(density.infinite >= 0))
        return density;
    const CLD_NUM scaled = x * density.scale;
    CLD_NUM term;
    if (alpha > CLD_STIRLING_FROM && fabs(scaled - alpha) < alpha / 2) {
        const CLD_NUM gap = fma(x, density.scale, -alpha);
        term = -CLD_(deviance)(alpha, scaled, gap) - log1p(gap / alpha);
    } else {
        const CLD_NUM ratio = scaled / alpha;
        const CLD_NUM logarithm = CLD_(is_in_range)(scaled) && CLD_(is_in_range)(ratio)
                                      ? log(ratio)
                                      : log(x) + (log(density.scale) - log(alpha));
        term = CLD_(times)(alpha - 1, logarithm) - (scaled - alpha);
    }
    if (isfinite(density.finite.high + term))
        density.finite = CLD_(long_sum_plus)(density.finite, term);
    else
        density.infinite = term * CLD_INFINITY;
    return density;
}

/* A draw is gamma variates over their sum. If all concentrations are below 1, all variates may
 * underflow. A variate is then its logarithm times the largest concentration, which is finite for
 * that one however small it is. */

CLD_INLINE CLD_NUM CLD_(dirichlet_variate_of)(CLD_(gamma_parts) parts, CLD_NUM alpha,
                                              CLD_NUM largest) {
    if (largest < 1)
        return largest * log(parts.factor) - parts.exponential * (largest / alpha);
    return alpha < 1 ? parts.factor * exp(-parts.exponential / alpha) : parts.factor;
}

CLD_INLINE CLD_NUM CLD_(dirichlet_variate)(cld_rng *rng, CLD_NUM alpha, CLD_NUM largest) {
    const CLD_GAMMA_SAMPLER sampler = CLD_(gamma_sampler_make)(alpha);
    return CLD_(dirichlet_variate_of)(CLD_(draw_gamma_parts)(&sampler, rng), alpha, largest);
}

CLD_INLINE CLD_NUM CLD_(dirichlet_top)(CLD_READ_RESULT variates, int dimension) {
    CLD_NUM top = -CLD_INFINITY;
    for (int i = 0; i < dimension; i++)
        top = variates[i] > top ? variates[i] : top;
    return top;
}

CLD_INLINE CLD_NUM CLD_(dirichlet_weight)(CLD_NUM variate, CLD_NUM top, CLD_NUM largest) {
    if (variate == top)
        return 1;
    return largest < 1 ? exp((variate - top) / largest) : variate / top;
}

CLD_INLINE CLD_NUM CLD_(dirichlet_total)(CLD_READ_RESULT variates, int dimension, CLD_NUM top,
                                         CLD_NUM largest) {
    CLD_LONG_SUM total = {0, 0};
    for (int i = 0; i < dimension; i++)
        total = CLD_(long_sum_plus)(total, CLD_(dirichlet_weight)(variates[i], top, largest));
    return total.high;
}

/* The weights are computed twice. PoCL 3.1 vectorises a loop that only divides stored ones, and can
 * then give it what a short private array held before the draw. */
CLD_INLINE void CLD_(dirichlet_normalise)(CLD_WRITE_RESULT x, int dimension, CLD_NUM largest) {
    const CLD_NUM top = CLD_(dirichlet_top)(x, dimension);
    const CLD_NUM total = CLD_(dirichlet_total)(x, dimension, top, largest);
    for (int i = 0; i < dimension; i++)
        x[i] = CLD_(dirichlet_weight)(x[i], top, largest) / total;
}

/* By parameters. */

CLD_INLINE CLD_NUM CLD_(dirichlet_logpdf)(CLD_READ_POINT x, int dimension,
                                          CLD_READ_PARAMETER alpha) {
    const CLD_CONCENTRATIONS all = CLD_(dirichlet_survey)(dimension, alpha);
    if (all.fault != 0)
        return CLD_NAN;
    const CLD_NUM at_mean = CLD_(dirichlet_at_mean)(dimension, alpha, all.sum.high);
    CLD_DIRICHLET_DENSITY density = CLD_(dirichlet_begin)(x, dimension, all.sum.high, at_mean);
    for (int i = 0; i < dimension; i++)
        density = CLD_(dirichlet_add)(density, x[i], alpha[i]);
    return density.finite.high + density.infinite;
}

CLD_INLINE CLD_NUM CLD_(dirichlet_pdf)(CLD_READ_POINT x, int dimension, CLD_READ_PARAMETER alpha) {
    return exp(CLD_(dirichlet_logpdf)(x, dimension, alpha));
}

CLD_INLINE void CLD_(dirichlet_rvs)(CLD_WRITE_RESULT x, cld_rng *rng, int dimension,
                                    CLD_READ_PARAMETER alpha) {
    const CLD_CONCENTRATIONS all = CLD_(dirichlet_survey)(dimension, alpha);
    for (int i = 0; i < dimension; i++)
        x[i] = all.fault == 0 ? CLD_(dirichlet_variate)(rng, alpha[i], all.largest) : CLD_NAN;
    CLD_(dirichlet_normalise)(x, dimension, all.largest);
}

/* Fills CLD_DIRICHLET_LENGTH(dimension) reals. Returns 0, or i + 1 for the first invalid
 * concentration, or dimension + 1 if their sum overflows. */
CLD_INLINE int CLD_(dirichlet_prepare)(CLD_WRITE_RESULT table, int dimension,
                                       CLD_READ_PARAMETER alpha) {
    const CLD_CONCENTRATIONS all = CLD_(dirichlet_survey)(dimension, alpha);
    if (all.fault == 0) {
        table[CLD_DIRICHLET_SUM] = all.sum.high;
        table[CLD_DIRICHLET_LARGEST] = all.largest;
        table[CLD_DIRICHLET_AT_MEAN] = CLD_(dirichlet_at_mean)(dimension, alpha, all.sum.high);
        for (int i = 0; i < dimension; i++) {
            table[CLD_DIRICHLET_ALPHA + i] = alpha[i];
            table[CLD_DIRICHLET_OTHERS(dimension) + i] =
                CLD_(long_sum_plus)(all.sum, -alpha[i]).high;
        }
    }
    return CLD_(table_finish)(table, CLD_DIRICHLET_KIND, dimension, CLD_DIRICHLET_LENGTH(dimension),
                              all.fault);
}

/* From a table. */

CLD_INLINE CLD_NUM CLD_(dirichlet_dist_logpdf)(CLD_READ_TABLE table, CLD_READ_POINT x) {
    if (!CLD_(table_is_valid)(table))
        return CLD_NAN;
    const int dimension = CLD_(table_dimension)(table);
    CLD_DIRICHLET_DENSITY density =
        CLD_(dirichlet_begin)(x, dimension, table[CLD_DIRICHLET_SUM], table[CLD_DIRICHLET_AT_MEAN]);
    for (int i = 0; i < dimension; i++)
        density = CLD_(dirichlet_add)(density, x[i], table[CLD_DIRICHLET_ALPHA + i]);
    return density.finite.high + density.infinite;
}

CLD_INLINE CLD_NUM CLD_(dirichlet_dist_pdf)(CLD_READ_TABLE table, CLD_READ_POINT x) {
    return exp(CLD_(dirichlet_dist_logpdf)(table, x));
}

CLD_INLINE CLD_NUM CLD_(dirichlet_dist_variate)(CLD_READ_TABLE table, int i, cld_rng *rng) {
    if (!CLD_(table_is_valid)(table))
        return CLD_NAN;
    return CLD_(dirichlet_variate)(rng, table[CLD_DIRICHLET_ALPHA + i],
                                   table[CLD_DIRICHLET_LARGEST]);
}

CLD_INLINE void CLD_(dirichlet_dist_rvs)(CLD_WRITE_RESULT x, CLD_READ_TABLE table, cld_rng *rng) {
    const int dimension = CLD_(table_dimension)(table);
    for (int i = 0; i < dimension; i++)
        x[i] = CLD_(dirichlet_dist_variate)(table, i, rng);
    CLD_(dirichlet_normalise)(x, dimension, table[CLD_DIRICHLET_LARGEST]);
}

/* The rest of a draw in steps, for kernels that give each share a work item. */

CLD_INLINE CLD_NUM CLD_(dirichlet_dist_top)(CLD_READ_TABLE table, CLD_READ_RESULT variates) {
    return CLD_(dirichlet_top)(variates, CLD_(table_dimension)(table));
}

CLD_INLINE CLD_NUM CLD_(dirichlet_dist_total)(CLD_READ_TABLE table, CLD_READ_RESULT variates) {
    return CLD_(dirichlet_total)(variates, CLD_(table_dimension)(table),
                                 CLD_(dirichlet_dist_top)(table, variates),
                                 table[CLD_DIRICHLET_LARGEST]);
}

CLD_INLINE CLD_NUM CLD_(dirichlet_dist_share)(CLD_READ_TABLE table, CLD_NUM variate, CLD_NUM top,
                                              CLD_NUM total) {
    return CLD_(dirichlet_weight)(variate, top, table[CLD_DIRICHLET_LARGEST]) / total;
}

CLD_INLINE CLD_NUM CLD_(dirichlet_dist_mean)(CLD_READ_TABLE table, int i) {
    return CLD_(table_has_index)(table, i)
               ? table[CLD_DIRICHLET_ALPHA + i] / table[CLD_DIRICHLET_SUM]
               : CLD_NAN;
}

CLD_INLINE CLD_NUM CLD_(dirichlet_dist_cov)(CLD_READ_TABLE table, int i, int j) {
    if (!CLD_(table_has_index)(table, j))
        return CLD_NAN;
    const CLD_NUM sum = table[CLD_DIRICHLET_SUM];
    const CLD_NUM partner = i == j ? table[CLD_DIRICHLET_OTHERS(CLD_(table_dimension)(table)) + j]
                                   : -table[CLD_DIRICHLET_ALPHA + j];
    return CLD_(dirichlet_dist_mean)(table, i) * (partner / sum) / (sum + 1);
}

CLD_INLINE CLD_NUM CLD_(dirichlet_dist_var)(CLD_READ_TABLE table, int i) {
    return CLD_(dirichlet_dist_cov)(table, i, i);
}

#endif
