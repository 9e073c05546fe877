/* The multivariate normal distribution, with a mean of `dimension` numbers and a row-major
 * covariance matrix, symmetric and positive definite. parts/table.h tells of tables and address
 * spaces. */
#ifndef CLADIST_MATH_MULTIVARIATE_NORMAL_H
#define CLADIST_MATH_MULTIVARIATE_NORMAL_H

#include <cladist/math/draws.h>
#include <cladist/math/parts/table.h>

/* The table holds the log density at the mean, the mean, Cholesky's lower factor of the covariance,
 * and its inverse, with which a density needs no room to work in. Triangles are packed by rows. */
#define CLD_TRIANGLE(rows) ((rows) * ((rows) + 1) / 2)
#define CLD_MULTIVARIATE_NORMAL_PEAK CLD_TABLE_HEAD
#define CLD_MULTIVARIATE_NORMAL_MEAN (CLD_TABLE_HEAD + 1)
#define CLD_MULTIVARIATE_NORMAL_FACTOR(dimension, row)                                             \
    (CLD_MULTIVARIATE_NORMAL_MEAN + (dimension) + CLD_TRIANGLE(row))
#define CLD_MULTIVARIATE_NORMAL_INVERSE(dimension, row)                                            \
    (CLD_MULTIVARIATE_NORMAL_FACTOR(dimension, dimension) + CLD_TRIANGLE(row))

#define CLD_MULTIVARIATE_NORMAL_KIND 1
#define CLD_MULTIVARIATE_NORMAL_LENGTH(dimension)                                                  \
    CLD_MULTIVARIATE_NORMAL_INVERSE(dimension, dimension)

/* How far two mirrored correlations may differ: enough for a matrix that was computed in floats. */
#define CLD_MULTIVARIATE_NORMAL_ASYMMETRY CLD_C(1e-5)

#define CLD_GENERIC "cladist/math/multivariate_normal.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

/* Preparing a table. */

CLD_INLINE int CLD_(multivariate_normal_check)(int dimension, CLD_READ_PARAMETER mean,
                                               CLD_READ_PARAMETER cov) {
    for (int i = 0; i < dimension; i++)
        if (!isfinite(mean[i]))
            return i + 1;
    for (int at = 0; at < dimension * dimension; at++)
        if (!isfinite(cov[at]))
            return dimension + at + 1;
    for (int i = 0, row = 0; i < dimension; i++, row += dimension) {
        if (cov[row + i] <= 0)
            return dimension + row + i + 1;
        const CLD_NUM allowed = CLD_MULTIVARIATE_NORMAL_ASYMMETRY * sqrt(cov[row + i]);
        for (int j = 0, other = 0; j < i; j++, other += dimension)
            if (fabs(cov[row + j] - cov[other + i]) > allowed * sqrt(cov[other + j]))
                return dimension + row + j + 1;
    }
    return dimension < 1;
}

/* Fills row i of the factor, from the mean of the two triangles. Its last number is NaN or 0 if the
 * matrix is not positive definite. */
CLD_INLINE void CLD_(multivariate_normal_factor)(CLD_WRITE_RESULT table, int dimension,
                                                 CLD_READ_PARAMETER cov, int i) {
    CLD_WRITE_RESULT row = table + CLD_MULTIVARIATE_NORMAL_FACTOR(dimension, i);
    for (int j = 0; j <= i; j++) {
        CLD_READ_RESULT other = table + CLD_MULTIVARIATE_NORMAL_FACTOR(dimension, j);
        const CLD_NUM lower = cov[i * dimension + j];
        CLD_NUM rest = lower + (cov[j * dimension + i] - lower) / 2;
        for (int k = 0; k < j; k++)
            rest -= row[k] * other[k];
        row[j] = j < i ? rest / other[j] : sqrt(rest);
    }
}

/* Fills row i of the inverse. It combines the coordinates into one of variance 1: returns how much
 * of that variance could come from rounding the covariances. */
CLD_INLINE CLD_NUM CLD_(multivariate_normal_invert)(CLD_WRITE_RESULT table, int dimension,
                                                    CLD_READ_PARAMETER cov, int i) {
    CLD_WRITE_RESULT row = table + CLD_MULTIVARIATE_NORMAL_INVERSE(dimension, i);
    for (int j = 0; j <= i; j++)
        row[j] = j < i ? 0 : 1;
    CLD_NUM spread = 0;
    for (int j = i; j >= 0; j--) {
        CLD_READ_RESULT factor = table + CLD_MULTIVARIATE_NORMAL_FACTOR(dimension, j);
        const CLD_NUM weight = row[j] / factor[j];
        row[j] = weight;
        for (int k = 0; k < j; k++)
            row[k] -= weight * factor[k];
        spread += fabs(weight) * sqrt(cov[j * dimension + j]);
    }
    return 4 * CLD_ROUNDOFF * spread * spread;
}

/* Fills CLD_MULTIVARIATE_NORMAL_LENGTH(dimension) reals. Returns 0, or the place of a number at
 * fault, counted from 1 through the mean and then the matrix. A finite one is on the diagonal where
 * the matrix stops being positive definite, or off it where it is not symmetric. */
CLD_INLINE int CLD_(multivariate_normal_prepare)(CLD_WRITE_RESULT table, int dimension,
                                                 CLD_READ_PARAMETER mean, CLD_READ_PARAMETER cov) {
    int fault = CLD_(multivariate_normal_check)(dimension, mean, cov);
    CLD_LONG_SUM peak = {0, 0};
    for (int i = 0; i < dimension && fault == 0; i++) {
        table[CLD_MULTIVARIATE_NORMAL_MEAN + i] = mean[i];
        CLD_(multivariate_normal_factor)(table, dimension, cov, i);
        if (!(CLD_(multivariate_normal_invert)(table, dimension, cov, i) < 1))
            fault = dimension + i * dimension + i + 1;
        const CLD_NUM pivot = table[CLD_MULTIVARIATE_NORMAL_FACTOR(dimension, i) + i];
        peak = CLD_(long_sum_plus)(peak, -log(CLD_ROOT_2PI * pivot));
    }
    table[CLD_MULTIVARIATE_NORMAL_PEAK] = peak.high;
    return CLD_(table_finish)(table, CLD_MULTIVARIATE_NORMAL_KIND, dimension,
                              CLD_MULTIVARIATE_NORMAL_LENGTH(dimension), fault);
}

/* An infinite coordinate can make `squares` NaN, though its density is 0. */
CLD_INLINE CLD_NUM CLD_(multivariate_normal_fall)(CLD_NUM peak, CLD_NUM squares, int dimension,
                                                  CLD_READ_POINT x) {
    if (!isnan(squares))
        return peak - squares / 2;
    for (int i = 0; i < dimension; i++)
        if (isnan(x[i]))
            return CLD_NAN;
    return peak - CLD_INFINITY;
}

/* From a table. An invalid one is full of NaN, which passes through. */

CLD_INLINE CLD_NUM CLD_(multivariate_normal_dist_logpdf)(CLD_READ_TABLE table, CLD_READ_POINT x) {
    const int dimension = CLD_(table_dimension)(table);
    CLD_NUM squares = 0;
    for (int i = 0; i < dimension; i++) {
        CLD_READ_TABLE row = table + CLD_MULTIVARIATE_NORMAL_INVERSE(dimension, i);
        CLD_NUM z = 0;
        for (int j = 0; j <= i; j++)
            z += row[j] * (x[j] - table[CLD_MULTIVARIATE_NORMAL_MEAN + j]);
        squares += z * z;
    }
    return CLD_(multivariate_normal_fall)(table[CLD_MULTIVARIATE_NORMAL_PEAK], squares, dimension,
                                          x);
}

CLD_INLINE CLD_NUM CLD_(multivariate_normal_dist_pdf)(CLD_READ_TABLE table, CLD_READ_POINT x) {
    return exp(CLD_(multivariate_normal_dist_logpdf)(table, x));
}

/* Coordinate i of the draw that the standard normal numbers z[0..i] stand for. */
CLD_INLINE CLD_NUM CLD_(multivariate_normal_dist_coordinate)(CLD_READ_TABLE table,
                                                             CLD_READ_RESULT z, int i) {
    CLD_READ_TABLE row = table + CLD_MULTIVARIATE_NORMAL_FACTOR(CLD_(table_dimension)(table), i);
    CLD_NUM offset = 0;
    for (int j = 0; j <= i; j++)
        offset += row[j] * z[j];
    return table[CLD_MULTIVARIATE_NORMAL_MEAN + i] + offset;
}

CLD_INLINE void CLD_(multivariate_normal_dist_rvs)(CLD_WRITE_RESULT x, CLD_READ_TABLE table,
                                                   cld_rng *rng) {
    const int dimension = CLD_(table_dimension)(table);
    for (int i = 0; i < dimension; i++)
        x[i] = CLD_(draw_normal)(rng);
    for (int i = dimension - 1; i >= 0; i--)
        x[i] = CLD_(multivariate_normal_dist_coordinate)(table, x, i);
}

CLD_INLINE CLD_NUM CLD_(multivariate_normal_dist_mean)(CLD_READ_TABLE table, int i) {
    return CLD_(table_has_index)(table, i) ? table[CLD_MULTIVARIATE_NORMAL_MEAN + i] : CLD_NAN;
}

CLD_INLINE CLD_NUM CLD_(multivariate_normal_dist_cov)(CLD_READ_TABLE table, int i, int j) {
    if (!CLD_(table_has_index)(table, i) || !CLD_(table_has_index)(table, j))
        return CLD_NAN;
    CLD_READ_TABLE factor = table + CLD_MULTIVARIATE_NORMAL_FACTOR(CLD_(table_dimension)(table), 0);
    CLD_NUM sum = 0;
    for (int k = 0; k <= i && k <= j; k++)
        sum += factor[CLD_TRIANGLE(i) + k] * factor[CLD_TRIANGLE(j) + k];
    return sum;
}

CLD_INLINE CLD_NUM CLD_(multivariate_normal_dist_var)(CLD_READ_TABLE table, int i) {
    return CLD_(multivariate_normal_dist_cov)(table, i, i);
}

/* By parameters. These prepare a table in `work`, and have loops of their own because that need not
 * lie in CLD_TABLE_SPACE. */

CLD_INLINE CLD_NUM CLD_(multivariate_normal_logpdf)(CLD_READ_POINT x, int dimension,
                                                    CLD_READ_PARAMETER mean, CLD_READ_PARAMETER cov,
                                                    CLD_WRITE_RESULT work) {
    CLD_(multivariate_normal_prepare)(work, dimension, mean, cov);
    CLD_NUM squares = 0;
    for (int i = 0; i < dimension; i++) {
        CLD_NUM z = 0;
        for (int j = 0; j <= i; j++)
            z += work[CLD_MULTIVARIATE_NORMAL_INVERSE(dimension, i) + j] * (x[j] - mean[j]);
        squares += z * z;
    }
    return CLD_(multivariate_normal_fall)(work[CLD_MULTIVARIATE_NORMAL_PEAK], squares, dimension,
                                          x);
}

CLD_INLINE CLD_NUM CLD_(multivariate_normal_pdf)(CLD_READ_POINT x, int dimension,
                                                 CLD_READ_PARAMETER mean, CLD_READ_PARAMETER cov,
                                                 CLD_WRITE_RESULT work) {
    return exp(CLD_(multivariate_normal_logpdf)(x, dimension, mean, cov, work));
}

CLD_INLINE void CLD_(multivariate_normal_rvs)(CLD_WRITE_RESULT x, cld_rng *rng, int dimension,
                                              CLD_READ_PARAMETER mean, CLD_READ_PARAMETER cov,
                                              CLD_WRITE_RESULT work) {
    CLD_(multivariate_normal_prepare)(work, dimension, mean, cov);
    for (int i = 0; i < dimension; i++)
        x[i] = CLD_(draw_normal)(rng);
    for (int i = dimension - 1; i >= 0; i--) {
        CLD_NUM offset = 0;
        for (int j = 0; j <= i; j++)
            offset += work[CLD_MULTIVARIATE_NORMAL_FACTOR(dimension, i) + j] * x[j];
        x[i] = mean[i] + offset;
    }
}

#endif
