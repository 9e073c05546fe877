/* A space as the user declared it, before any choice of precision or layout. */
#ifndef CLD_EVOLVE_SPACE_H
#define CLD_EVOLVE_SPACE_H

#include "evolve/names.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum cld_kind {
    CLD_KIND_REAL,
    CLD_KIND_LOG_REAL,
    CLD_KIND_INT,
    CLD_KIND_BOOL,
    CLD_KIND_CHOICE,
    CLD_KIND_REAL_CHOICE,
    CLD_KIND_PERMUTATION,
    CLD_KIND_SUBSET,
    CLD_KIND_SIMPLEX
} cld_kind;

#define CLD_REAL_KINDS (1U << CLD_KIND_REAL | 1U << CLD_KIND_LOG_REAL | 1U << CLD_KIND_SIMPLEX)

/* An option of a choice, or an item of a permutation or subset. */
typedef struct cld_option {
    double value;
    int64_t position; /* in the user's list */
} cld_option;

/* What one number of a candidate may be: within bounds and, if `count` is not 0, one of a run of
 * the space's options, which is sorted by value. */
typedef struct cld_domain {
    double low, high;
    int64_t first, count;
} cld_domain;

typedef struct cld_variable {
    cld_name name;
    cld_kind kind;
    bool is_scalar;
    int64_t size;
    int64_t offset; /* of its first number in a candidate, and of its first domain */
    int32_t older;  /* the variable before it in its bucket, counted from 1, or 0 */
} cld_variable;

enum {
    CLD_NAME_BUCKETS = 1024
};

struct cld_space {
    cld_variable *variables;
    cld_domain *domains;
    cld_option *options;
    int64_t variable_count, dimension, option_count;
    int32_t buckets[CLD_NAME_BUCKETS]; /* by a name's hash: its newest variable, from 1 */
};

cld_status cld_space_copy(cld_space **result, const cld_space *space);

/* Finds a variable that has this element, or says why there is none. */
cld_status cld_space_find(const cld_variable **variable, const cld_space *space, const char *name,
                          int64_t element);

/* Whether both admit the same candidates, in the same layout. Names may differ. */
bool cld_space_equals(const cld_space *a, const cld_space *b);

/* The name of one number for a message: "x[3]", or "x" for a scalar. */
typedef struct cld_label {
    char text[sizeof(cld_name) + 24];
} cld_label;

cld_label cld_element_label(const cld_variable *variable, int64_t element);

/* The index, within the domain's options, of the first that is not below `value`. */
int64_t cld_domain_search(const cld_space *space, const cld_domain *domain, double value);

/* Refuses a candidate outside the space. A subset may come in any order, and is put in order. */
cld_status cld_candidate_admit(double *candidate, const cld_space *space);

/* Writes "x = [1, 2, ...], y = 3", shortened to fit. */
void cld_candidate_format(char *text, size_t size, const cld_space *space, const double *candidate);

#endif
