/* Small tensors written out item by item, and checks of their elements. */
#ifndef TESTS_ARRAYS_H
#define TESTS_ARRAYS_H

#include "support/tensors.h"

#define INTS(...) ((const int[]){__VA_ARGS__})

/* These give a count and an array, as two arguments. */
#define AXES(...) (int)CLD_COUNT(INTS(__VA_ARGS__)), INTS(__VA_ARGS__)
#define DIMS(...) (int)CLD_COUNT(LIST(__VA_ARGS__)), LIST(__VA_ARGS__)
#define ITEMS(...)                                                                                 \
    (int64_t) CLD_COUNT(((const double[]){__VA_ARGS__})), ((const double[]){__VA_ARGS__})

/* Where a call that must fail puts its result. */
extern cld_tensor *unmade;

/* Stored tensors: of the items, and of int32 that count up from 0. */
cld_tensor *array_of(cld_dtype dtype, int rank, const int64_t *shape, int64_t count,
                     const double *items);
cld_tensor *counting(int rank, const int64_t *shape);

/* HOLDS(tensor, dtype, DIMS(...), ITEMS(...)) */
#define HOLDS(...) expect_array(__VA_ARGS__, __FILE__, __LINE__)
void expect_array(cld_tensor *tensor, cld_dtype dtype, int rank, const int64_t *shape,
                  int64_t count, const double *items, const char *file, int line);

#endif
