/* Comes before a header whose functions read rows of tensors. */
#ifndef CLD_DIST_MULTIVARIATE_ROWS_CL
#define CLD_DIST_MULTIVARIATE_ROWS_CL

#define CLD_PARAMETER_SPACE global
#define CLD_POINT_SPACE global
#define CLD_RESULT_SPACE global

#include <cladist/math/parts/table.h>

/* A fused kernel also computes the lanes past the end of a tensor, whose indices lie outside. */
CLD_INLINE long cld_within(long index, long count) {
    return index >= 0 && index < count ? index : 0;
}

#define CLD_ROW_OF(rows, row, count, length) ((rows) + cld_within(row, count) * (length))

/* The host knows only the tensor's length, and a wrong dimension would lead reads past its end. */
#define CLD_IS_TABLE(table, kind, dimension)                                                       \
    ((table)[CLD_TABLE_KIND] == (kind) && (table)[CLD_TABLE_DIMENSION] == (dimension))

#endif
