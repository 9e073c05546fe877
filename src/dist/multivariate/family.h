/* What the library knows of a distribution that is prepared as a table. */
#ifndef CLD_DIST_MULTIVARIATE_FAMILY_H
#define CLD_DIST_MULTIVARIATE_FAMILY_H

#include "dist/multivariate/blocks.h"
#include "tensor/scope.h"

#include <cladist/multivariate.h>

enum {
    CLD_QUANTITY_COUNT = CLD_SUPPORT_HIGH + 1
};

/* A function of the header, for a quantity. Which member is set tells what it takes. */
typedef struct cld_table_function {
    const char *name; /* after cld_FAMILY_dist_; NULL if the family lacks the quantity */
    double (*of_number)(const double *table, double x);
    /* Gives log densities, of which CLD_PDF is the exponential. */
    void (*of_vectors)(double *results, const cld_block *block, const double *points);
    double (*of_index)(const double *table, int i);
    double (*of_table)(const double *table);
} cld_table_function;

typedef struct cld_table_call cld_table_call;

typedef struct cld_table_family {
    cld_multivariate kind;
    const char *name;
    const char *vector, *matrix; /* the parameters' names; `matrix` may be NULL */
    int64_t max_dimension;
    int64_t (*length)(int64_t dimension);
    /* Fills the table. A failure's message names the cause. */
    cld_status (*prepare)(double *table, int dimension, const double *vector, const double *matrix);
    /* Refuses, unless NULL, a table whose small numbers float32 would lose. */
    cld_status (*check_float32)(const double *table);
    cld_table_function functions[CLD_QUANTITY_COUNT];
    /* NULL if a point is one number. */
    double (*covariance)(const double *table, int i, int j);
    void (*draw)(double *points, const cld_block *block, cld_host_stream *stream);
    bool needs_room; /* in its blocks */
    /* `call` holds the tables, the generator and the shape of the result. */
    cld_tensor *(*draw_tensor)(cld_scope *scope, const cld_table_call *call);
} cld_table_family;

extern const cld_table_family cld_categorical_family, cld_multivariate_normal_family,
    cld_dirichlet_family;

cld_status cld_table_family_find(const cld_table_family **found, cld_multivariate family);

/* These refuse what the family lacks. */
cld_status cld_table_family_function(const cld_table_function **function,
                                     const cld_table_family *family, cld_quantity quantity);
cld_status cld_table_family_check_covariance(const cld_table_family *family);
cld_status cld_table_family_check_parameters(const cld_table_family *family, int64_t dimension,
                                             bool has_matrix);

static inline bool cld_table_family_has_vectors(const cld_table_family *family) {
    return family->covariance != NULL;
}

#endif
