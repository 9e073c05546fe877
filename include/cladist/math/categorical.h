/* The categorical distribution: k in 0..count-1, with a probability in proportion to p[k]. Weights
 * are finite and at least 0, and one is above 0. parts/table.h tells of tables and address spaces.
 *
 * By parameters a call takes time in proportion to `count`. From a table a draw takes constant
 * time, by Walker's alias method, "An efficient method for generating discrete random variables
 * with general distributions", 1977. */
#ifndef CLADIST_MATH_CATEGORICAL_H
#define CLADIST_MATH_CATEGORICAL_H

#include <cladist/math/parts/table.h>
#include <cladist/math/rng.h>

/* The table has a row for each category. Its first three numbers are one of `count` equally likely
 * choices between two categories. The chance is that of the rarer, which a float holds exactly
 * enough where it would not hold 1 minus it. */
#define CLD_CATEGORICAL_CHANCE 0
#define CLD_CATEGORICAL_RARER 1
#define CLD_CATEGORICAL_COMMONER 2
#define CLD_CATEGORICAL_PMF 3
#define CLD_CATEGORICAL_CDF 4
#define CLD_CATEGORICAL_SF 5
#define CLD_CATEGORICAL_ROW(k) (CLD_TABLE_HEAD + 6 * (k))

#define CLD_CATEGORICAL_KIND 0
#define CLD_CATEGORICAL_LENGTH(count) CLD_CATEGORICAL_ROW(count)

#define CLD_CATEGORY_WEIGHTS CLD_(categorical_weights)

#define CLD_GENERIC "cladist/math/categorical.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

/* The weights are taken times `scale`, a power of two that keeps their sum in range. */
typedef struct CLD_CATEGORY_WEIGHTS {
    CLD_NUM scale;
    CLD_LONG_SUM total;
    int fault;
} CLD_CATEGORY_WEIGHTS;

CLD_INLINE CLD_CATEGORY_WEIGHTS CLD_(categorical_weigh)(int count, CLD_READ_PARAMETER p) {
    CLD_CATEGORY_WEIGHTS weights = {1, {0, 0}, 0};
    CLD_NUM largest = 0;
    for (int k = count - 1; k >= 0; k--) {
        weights.fault = p[k] >= 0 && isfinite(p[k]) ? weights.fault : k + 1;
        largest = p[k] > largest ? p[k] : largest;
    }
    if (weights.fault == 0 && (largest == 0 || count > CLD_TABLE_MAX_DIMENSION))
        weights.fault = count > 0 ? count + 1 : 1;
    if (largest > CLD_C(0x1p40) || largest < CLD_C(0x1p-40))
        weights.scale = largest > 1 ? CLD_C(0x1p-64) : CLD_C(0x1p64);
    for (int k = 0; k < count; k++)
        weights.total = CLD_(long_sum_plus)(weights.total, p[k] * weights.scale);
    return weights;
}

/* The probability of a scaled weight. OpenCL's x / x need not be 1. */
CLD_INLINE CLD_NUM CLD_(categorical_part)(CLD_CATEGORY_WEIGHTS weights, CLD_NUM weight) {
    return weight < weights.total.high ? fmin(weight / weights.total.high, CLD_C(1.0)) : 1;
}

CLD_INLINE bool CLD_(categorical_holds)(CLD_NUM k, int count) {
    return k >= 0 && k < (CLD_NUM)count && k == floor(k);
}

/* By parameters. */

CLD_INLINE CLD_NUM CLD_(categorical_pmf)(CLD_NUM k, int count, CLD_READ_PARAMETER p) {
    const CLD_CATEGORY_WEIGHTS weights = CLD_(categorical_weigh)(count, p);
    if (weights.fault != 0 || isnan(k))
        return CLD_NAN;
    return CLD_(categorical_holds)(k, count)
               ? CLD_(categorical_part)(weights, p[(int)k] * weights.scale)
               : 0;
}

CLD_INLINE CLD_NUM CLD_(categorical_logpmf)(CLD_NUM k, int count, CLD_READ_PARAMETER p) {
    const CLD_CATEGORY_WEIGHTS weights = CLD_(categorical_weigh)(count, p);
    if (weights.fault != 0 || isnan(k))
        return CLD_NAN;
    const CLD_NUM own = CLD_(categorical_holds)(k, count) ? p[(int)k] * weights.scale : 0;
    const CLD_NUM others = CLD_(long_sum_plus)(weights.total, -own).high;
    return CLD_(log_share)(own / weights.total.high, others / weights.total.high);
}

/* By inversion. The uniform number has 48 bits even in floats: with 24, a category in a million
 * would be off by a sixteenth. */
CLD_INLINE CLD_NUM CLD_(categorical_rvs)(cld_rng *rng, int count, CLD_READ_PARAMETER p) {
    const CLD_CATEGORY_WEIGHTS weights = CLD_(categorical_weigh)(count, p);
    if (weights.fault != 0)
        return CLD_NAN;
    const cld_u64 bits = cld_rng_u64(rng);
    const CLD_NUM coarse = (CLD_NUM)(bits >> 40) * CLD_C(0x1p-24);
    const CLD_NUM fine = (CLD_NUM)(bits << 24) * CLD_C(0x1p-88);
    const CLD_LONG_SUM total = weights.total;
    const CLD_NUM product = coarse * total.high;
    CLD_LONG_SUM left = CLD_(long_sum_of)(product, fma(coarse, total.high, -product) +
                                                       coarse * total.low + fine * total.high);
    int drawn = 0;
    for (int k = 0; k < count && left.high >= 0; k++) {
        drawn = p[k] > 0 ? k : drawn;
        left = CLD_(long_sum_plus)(left, -p[k] * weights.scale);
    }
    return (CLD_NUM)drawn;
}

/* Preparing a table. */

/* By how many choices a category's due exceeds one. Rounding errors would add up over all
 * categories and fall on the last, hence the precision. */
CLD_INLINE CLD_LONG_SUM CLD_(categorical_surplus)(CLD_CATEGORY_WEIGHTS weights, int count,
                                                  CLD_NUM weight) {
    const CLD_LONG_SUM total = weights.total;
    const CLD_NUM n = (CLD_NUM)count, scaled = weight * weights.scale, high = scaled / total.high;
    const CLD_NUM low = (fma(-high, total.high, scaled) - high * total.low) / total.high;
    const CLD_NUM due = high * n;
    return CLD_(long_sum_plus)(CLD_(long_sum_of)(due, -1), fma(high, n, -due) + low * n);
}

/* In its own choice, category k has the chance `own`, and leaves `left` to the alias. */
CLD_INLINE void CLD_(categorical_pair)(CLD_WRITE_RESULT table, int k, CLD_NUM own, int alias,
                                       CLD_NUM left) {
    CLD_WRITE_RESULT row = table + CLD_CATEGORICAL_ROW(k);
    row[CLD_CATEGORICAL_CHANCE] = own < left ? own : left;
    row[CLD_CATEGORICAL_RARER] = (CLD_NUM)(own < left ? k : alias);
    row[CLD_CATEGORICAL_COMMONER] = (CLD_NUM)(own < left ? alias : k);
}

/* The next category after k that is due a whole choice or more, or `count`. */
CLD_INLINE int CLD_(categorical_next_heavy)(CLD_CATEGORY_WEIGHTS weights, int count,
                                            CLD_READ_PARAMETER p, int k) {
    do
        k++;
    while (k < count && CLD_(categorical_surplus)(weights, count, p[k]).high < 0);
    return k;
}

/* One sweep, with no lists: the current heavy category fills the choices of the light ones, and
 * once it has given too much, the next fills its own. Huebschle-Schneider and Sanders, "Parallel
 * weighted random sampling", 2019. */
CLD_INLINE void CLD_(categorical_sweep)(CLD_WRITE_RESULT table, CLD_CATEGORY_WEIGHTS weights,
                                        int count, CLD_READ_PARAMETER p) {
    for (int k = 0; k < count; k++)
        CLD_(categorical_pair)(table, k, 1, k, 0);
    int heavy = CLD_(categorical_next_heavy)(weights, count, p, -1);
    if (heavy == count) /* Equal weights, rounded down. */
        return;
    int next = CLD_(categorical_next_heavy)(weights, count, p, heavy);
    CLD_LONG_SUM spare = CLD_(categorical_surplus)(weights, count, p[heavy]);
    for (int k = 0; k < count; k++) {
        const CLD_LONG_SUM surplus = CLD_(categorical_surplus)(weights, count, p[k]);
        if (surplus.high >= 0)
            continue;
        const CLD_NUM own = table[CLD_CATEGORICAL_ROW(k) + CLD_CATEGORICAL_PMF] * (CLD_NUM)count;
        CLD_(categorical_pair)(table, k, own, heavy, -surplus.high);
        spare = CLD_(long_sum_join)(spare, surplus);
        while (spare.high < 0 && next < count) {
            const CLD_NUM kept = fmax(CLD_(long_sum_plus)(spare, 1).high, CLD_C(0.0));
            CLD_(categorical_pair)(table, heavy, kept, next, -spare.high);
            spare = CLD_(long_sum_join)(spare, CLD_(categorical_surplus)(weights, count, p[next]));
            heavy = next;
            next = CLD_(categorical_next_heavy)(weights, count, p, heavy);
        }
    }
}

/* Fills CLD_CATEGORICAL_LENGTH(count) reals. Returns 0, or k + 1 for the first invalid weight, or
 * count + 1 if all are 0. */
CLD_INLINE int CLD_(categorical_prepare)(CLD_WRITE_RESULT table, int count, CLD_READ_PARAMETER p) {
    const CLD_CATEGORY_WEIGHTS weights = CLD_(categorical_weigh)(count, p);
    if (weights.fault == 0) {
        CLD_LONG_SUM below = {0, 0}, above = {0, 0};
        for (int k = 0, back = count - 1; k < count; k++, back--) {
            CLD_WRITE_RESULT row = table + CLD_CATEGORICAL_ROW(k);
            below = CLD_(long_sum_plus)(below, p[k] * weights.scale);
            row[CLD_CATEGORICAL_PMF] = CLD_(categorical_part)(weights, p[k] * weights.scale);
            row[CLD_CATEGORICAL_CDF] = CLD_(categorical_part)(weights, below.high);
            table[CLD_CATEGORICAL_ROW(back) + CLD_CATEGORICAL_SF] =
                CLD_(categorical_part)(weights, above.high);
            above = CLD_(long_sum_plus)(above, p[back] * weights.scale);
        }
        CLD_(categorical_sweep)(table, weights, count, p);
    }
    return CLD_(table_finish)(table, CLD_CATEGORICAL_KIND, count, CLD_CATEGORICAL_LENGTH(count),
                              weights.fault);
}

/* From a table. */

/* One block of the stream: 64 bits pick the choice, and 64 decide it. */
CLD_INLINE CLD_NUM CLD_(categorical_dist_rvs)(CLD_READ_TABLE table, cld_rng *rng) {
    if (!CLD_(table_is_valid)(table))
        return CLD_NAN;
    const cld_u64 count = (cld_u64)CLD_(table_dimension)(table), bits = cld_rng_u64(rng);
    const int choice = (int)(((bits >> 32) * count + ((bits & 0xFFFFFFFFU) * count >> 32)) >> 32);
    CLD_READ_TABLE row = table + CLD_CATEGORICAL_ROW(choice);
    const bool is_rarer = (CLD_NUM)cld_rng_u64(rng) * CLD_C(0x1p-64) < row[CLD_CATEGORICAL_CHANCE];
    return row[is_rarer ? CLD_CATEGORICAL_RARER : CLD_CATEGORICAL_COMMONER];
}

/* A column of the table at the last category up to x, and `before` ahead of the first. */
CLD_INLINE CLD_NUM CLD_(categorical_read)(CLD_READ_TABLE table, int column, CLD_NUM x,
                                          CLD_NUM before) {
    if (!CLD_(table_is_valid)(table) || isnan(x))
        return CLD_NAN;
    const CLD_NUM last = table[CLD_TABLE_DIMENSION] - 1;
    return x < 0 ? before : table[CLD_CATEGORICAL_ROW((int)(x < last ? x : last)) + column];
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_pmf)(CLD_READ_TABLE table, CLD_NUM k) {
    const CLD_NUM mass = CLD_(categorical_read)(table, CLD_CATEGORICAL_PMF, k, 0);
    return isnan(mass) || CLD_(categorical_holds)(k, CLD_(table_dimension)(table)) ? mass : 0;
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_cdf)(CLD_READ_TABLE table, CLD_NUM k) {
    return CLD_(categorical_read)(table, CLD_CATEGORICAL_CDF, k, 0);
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_sf)(CLD_READ_TABLE table, CLD_NUM k) {
    return CLD_(categorical_read)(table, CLD_CATEGORICAL_SF, k, 1);
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_logpmf)(CLD_READ_TABLE table, CLD_NUM k) {
    const CLD_NUM mass = CLD_(categorical_dist_pmf)(table, k);
    if (mass > CLD_C(0.5))
        return log1p(0 - CLD_(categorical_dist_cdf)(table, k - 1) -
                     CLD_(categorical_dist_sf)(table, k));
    return log(mass);
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_logcdf)(CLD_READ_TABLE table, CLD_NUM k) {
    return CLD_(log_share)(CLD_(categorical_dist_cdf)(table, k),
                           CLD_(categorical_dist_sf)(table, k));
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_logsf)(CLD_READ_TABLE table, CLD_NUM k) {
    return CLD_(log_share)(CLD_(categorical_dist_sf)(table, k),
                           CLD_(categorical_dist_cdf)(table, k));
}

/* The first category whose sf is at most q, or whose cdf is at least q. */
CLD_INLINE CLD_NUM CLD_(categorical_search)(CLD_READ_TABLE table, CLD_NUM q, bool is_upper) {
    if (!(CLD_(table_is_valid)(table) && q >= 0 && q <= 1))
        return CLD_NAN;
    if (is_upper ? q == 1 : q == 0)
        return -1;
    int low = 0;
    for (int high = CLD_(table_dimension)(table) - 1; low < high;) {
        const int middle = (low + high) / 2;
        CLD_READ_TABLE row = table + CLD_CATEGORICAL_ROW(middle);
        if (is_upper ? row[CLD_CATEGORICAL_SF] <= q : row[CLD_CATEGORICAL_CDF] >= q)
            high = middle;
        else
            low = middle + 1;
    }
    return (CLD_NUM)low;
}

/* The cdf may round to 1 before the last category that has a weight. */
CLD_INLINE CLD_NUM CLD_(categorical_dist_ppf)(CLD_READ_TABLE table, CLD_NUM q) {
    return CLD_(categorical_search)(table, q == 1 ? 0 : q, q == 1);
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_isf)(CLD_READ_TABLE table, CLD_NUM q) {
    return CLD_(categorical_search)(table, q, true);
}

/* The expectation of (k - centre)^power. */
CLD_INLINE CLD_NUM CLD_(categorical_moment)(CLD_READ_TABLE table, CLD_LONG_SUM centre, int power) {
    CLD_LONG_SUM sum = {0, 0};
    for (int k = 0; k < CLD_(table_dimension)(table); k++) {
        CLD_NUM term = table[CLD_CATEGORICAL_ROW(k) + CLD_CATEGORICAL_PMF];
        for (int i = 0; i < power; i++)
            term *= (CLD_NUM)k - centre.high - centre.low;
        sum = CLD_(long_sum_plus)(sum, term);
    }
    return CLD_(table_is_valid)(table) ? sum.high : CLD_NAN;
}

/* Taken from the median, so that a narrow distribution far from 0 keeps its central moments. */
CLD_INLINE CLD_LONG_SUM CLD_(categorical_centre)(CLD_READ_TABLE table) {
    const CLD_LONG_SUM median = {CLD_(categorical_dist_ppf)(table, CLD_C(0.5)), 0};
    return CLD_(long_sum_of)(median.high, CLD_(categorical_moment)(table, median, 1));
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_mean)(CLD_READ_TABLE table) {
    return CLD_(categorical_centre)(table).high;
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_var)(CLD_READ_TABLE table) {
    return CLD_(categorical_moment)(table, CLD_(categorical_centre)(table), 2);
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_std)(CLD_READ_TABLE table) {
    return sqrt(CLD_(categorical_dist_var)(table));
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_skewness)(CLD_READ_TABLE table) {
    const CLD_LONG_SUM centre = CLD_(categorical_centre)(table);
    const CLD_NUM variance = CLD_(categorical_moment)(table, centre, 2);
    return CLD_(categorical_moment)(table, centre, 3) / variance / sqrt(variance);
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_kurtosis)(CLD_READ_TABLE table) {
    const CLD_LONG_SUM centre = CLD_(categorical_centre)(table);
    const CLD_NUM variance = CLD_(categorical_moment)(table, centre, 2);
    return CLD_(categorical_moment)(table, centre, 4) / variance / variance - 3;
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_support_low)(CLD_READ_TABLE table) {
    return CLD_(table_is_valid)(table) ? 0 : CLD_NAN;
}

CLD_INLINE CLD_NUM CLD_(categorical_dist_support_high)(CLD_READ_TABLE table) {
    return CLD_(table_is_valid)(table) ? table[CLD_TABLE_DIMENSION] - 1 : CLD_NAN;
}

#endif
