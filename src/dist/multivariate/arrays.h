/* An array of draws or of a quantity from a table, cut into chunks and blocks. */
#ifndef CLD_DIST_MULTIVARIATE_ARRAYS_H
#define CLD_DIST_MULTIVARIATE_ARRAYS_H

#include "dist/multivariate/family.h"

typedef struct cld_table_array {
    const cld_table_family *family;
    const double *table;
    int width;       /* the numbers in a point */
    cld_dtype dtype; /* of the results and the points */
    int64_t count;
    void *results;
    const void *points; /* NULL for draws */
    cld_quantity quantity;
    uint64_t seed;
} cld_table_array;

/* The caller has checked the members. Fails only if memory runs out. */
cld_status cld_table_array_fill(const cld_table_array *array);

#endif
