/* A function of a header, applied to tables as a node that fuses. */
#ifndef CLD_DIST_MULTIVARIATE_CALL_H
#define CLD_DIST_MULTIVARIATE_CALL_H

#include "dist/multivariate/family.h"

/* Each element is `cld_FAMILY_dist_NAME(table, vector, indices..., values..., rng)`, less the
 * arguments that are left out here. */
struct cld_table_call {
    const cld_table_family *family;
    const char *name;
    cld_tensor *tables;
    int64_t dimension;
    cld_tensor *vectors;
    /* Axes of the result after those that choose the table and the vector. They are the indices,
     * if `takes_indices`. */
    int coordinate_axes;
    bool takes_indices;
    cld_tensor *values[3];
    cld_generator *generator;
    cld_shape shape; /* the result broadcasts to at least this */
};

cld_tensor *cld_table_call_step(cld_scope *scope, const cld_table_call *call);

#endif
