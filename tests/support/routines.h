/* Checks of the routines against plain C, on seeded data. A long double holds any element. */
#ifndef TESTS_ROUTINES_H
#define TESTS_ROUTINES_H

#include "support/arrays.h"

#include "tensor/routines/scatter.h"

#define EACH_DTYPE(dtype) for (cld_dtype dtype = CLD_BOOL; (dtype) <= widest_float(); (dtype)++)

typedef enum sample_kind {
    WILD,  /* any bits, with repeats, extremes, both zeros and NaN */
    SMALL, /* integers from -3 to 3, whose sums are exact in any order */
    UNIT   /* floats between 0 and 1 */
} sample_kind;

/* A stored tensor, held until the test ends. */
cld_tensor *seeded(sample_kind kind, cld_dtype dtype, int rank, const int64_t *shape);

/* int64 from `low` to `high`. */
cld_tensor *seeded_positions(int64_t count, int64_t low, int64_t high);

/* The elements, which last until the test ends. */
long double *elements_of(cld_tensor *tensor);

#define ROUTINE_TEST(function) cmocka_unit_test_teardown(function, release_samples)
int release_samples(void **state);

void check_cumulate(cld_reduction reduction, cld_tensor *x, int axis);
void check_nonzero(cld_tensor *x);
void check_scatter(cld_tensor *x, cld_tensor *positions, cld_tensor *values, bool adds);
void check_sort(cld_tensor *x, int axis, bool descending);
void check_searchsorted(cld_tensor *unsorted, cld_tensor *values);
void check_unique(cld_tensor *x);
void check_histogram(cld_tensor *x, cld_tensor *edges, cld_tensor *weights);

#endif
