/* What the distributions with arrays as parameters share.
 *
 * Each is prepared as a table: a flat array of reals, with no pointers or integers in it. So a
 * table can be copied to a device or given to an objective as data, and a table of doubles that is
 * rounded to floats is a table for the _f32 functions.
 *
 * In OpenCL C 1.2 a pointer has one address space. To choose another than the default, define its
 * macro before the first of these headers is included:
 *
 *     CLD_TABLE_SPACE       global    a prepared table that is read
 *     CLD_PARAMETER_SPACE   private   weights, concentrations, means and covariances
 *     CLD_POINT_SPACE       private   the point of a density
 *     CLD_RESULT_SPACE      private   what is written: a draw, a table, or room to work in */
#ifndef CLADIST_MATH_PARTS_TABLE_H
#define CLADIST_MATH_PARTS_TABLE_H

#include <cladist/math/special/elementary.h>

#ifndef CLD_TABLE_SPACE
#ifdef __OPENCL_VERSION__
#define CLD_TABLE_SPACE global
#else
#define CLD_TABLE_SPACE
#endif
#endif

#ifndef CLD_PARAMETER_SPACE
#define CLD_PARAMETER_SPACE
#endif

#ifndef CLD_POINT_SPACE
#define CLD_POINT_SPACE
#endif

#ifndef CLD_RESULT_SPACE
#define CLD_RESULT_SPACE
#endif

/* Every table begins with these. */
#define CLD_TABLE_KIND 0 /* its cld_multivariate */
#define CLD_TABLE_DIMENSION 1
#define CLD_TABLE_INVALID 2 /* 1 if the parameters were invalid, and otherwise 0 */
#define CLD_TABLE_HEAD 3

/* A float holds every whole number up to here. */
#define CLD_TABLE_MAX_DIMENSION (1 << 24)

#define CLD_READ_TABLE CLD_TABLE_SPACE const CLD_NUM *
#define CLD_READ_PARAMETER CLD_PARAMETER_SPACE const CLD_NUM *
#define CLD_READ_POINT CLD_POINT_SPACE const CLD_NUM *
#define CLD_READ_RESULT CLD_RESULT_SPACE const CLD_NUM *
#define CLD_WRITE_RESULT CLD_RESULT_SPACE CLD_NUM *

#define CLD_LONG_SUM CLD_(long_sum)

#define CLD_GENERIC "cladist/math/parts/table.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

CLD_INLINE int CLD_(table_dimension)(CLD_READ_TABLE table) {
    return (int)table[CLD_TABLE_DIMENSION];
}

CLD_INLINE bool CLD_(table_is_valid)(CLD_READ_TABLE table) {
    return table[CLD_TABLE_INVALID] == 0;
}

CLD_INLINE bool CLD_(table_has_index)(CLD_READ_TABLE table, int i) {
    return CLD_(table_is_valid)(table) && i >= 0 && i < CLD_(table_dimension)(table);
}

CLD_INLINE void CLD_(fill_with_nan)(CLD_WRITE_RESULT x, int count) {
    for (int i = 0; i < count; i++)
        x[i] = CLD_NAN;
}

/* Writes the head of a table, and NaN over the rest of an invalid one. Returns `fault`. */
CLD_INLINE int CLD_(table_finish)(CLD_WRITE_RESULT table, int kind, int dimension, int length,
                                  int fault) {
    if (fault != 0)
        CLD_(fill_with_nan)(table, length);
    table[CLD_TABLE_KIND] = (CLD_NUM)kind;
    table[CLD_TABLE_DIMENSION] = (CLD_NUM)dimension;
    table[CLD_TABLE_INVALID] = (CLD_NUM)(fault != 0);
    return fault;
}

/* A finite sum in twice the precision: `high` is its value, rounded. */
typedef struct CLD_LONG_SUM {
    CLD_NUM high, low;
} CLD_LONG_SUM;

CLD_INLINE CLD_LONG_SUM CLD_(long_sum_of)(CLD_NUM a, CLD_NUM b) {
    const CLD_NUM high = a + b;
    const CLD_LONG_SUM sum = {high, CLD_(sum_error)(a, b, high)};
    return sum;
}

CLD_INLINE CLD_LONG_SUM CLD_(long_sum_plus)(CLD_LONG_SUM sum, CLD_NUM x) {
    const CLD_LONG_SUM highs = CLD_(long_sum_of)(sum.high, x);
    return CLD_(long_sum_of)(highs.high, highs.low + sum.low);
}

CLD_INLINE CLD_LONG_SUM CLD_(long_sum_join)(CLD_LONG_SUM a, CLD_LONG_SUM b) {
    return CLD_(long_sum_plus)(CLD_(long_sum_plus)(a, b.high), b.low);
}

#endif
