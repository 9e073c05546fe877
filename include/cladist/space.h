/* The named variables that make up a candidate.
 *
 * On the host a candidate is a row of cld_space_dimension() doubles: the variables in the order
 * they were added, arrays element by element. In an objective it is a struct with the variables'
 * names as members, so a name must be a C identifier that OpenCL C does not reserve. */
#ifndef CLADIST_SPACE_H
#define CLADIST_SPACE_H

#include <cladist/status.h>

#include <stdint.h>

#define CLD_MAX_VARIABLES 16384   /* names in a space */
#define CLD_MAX_DIMENSION 1048576 /* numbers in a candidate */
#define CLD_MAX_ITEMS 262144      /* items of a permutation or subset; options of a choice */
#define CLD_MAX_NAME 63           /* characters in a name */

/* The `size` of a variable that is one number. Any other size, 1 too, makes an array. */
#define CLD_SCALAR (-1)

/* The variables of a problem, with their bounds. It needs no device. */
typedef struct cld_space cld_space;

/* Makes a space without variables. The calls below add them, each under a new name. */
CLD_API cld_status cld_space_create(cld_space **space);

/* Frees the space. An objective has a copy of its own. */
CLD_API void cld_space_release(cld_space *space);

/* A cld_real from low to high. Bounds are finite and included, and may be equal. */
CLD_API cld_status cld_space_add_real(cld_space *space, const char *name, int64_t size, double low,
                                      double high);

/* A positive cld_real that is drawn and varied on a logarithmic scale. */
CLD_API cld_status cld_space_add_log_real(cld_space *space, const char *name, int64_t size,
                                          double low, double high);

/* A whole number from low to high, both included and less than 2^53 from zero. The member is an
 * int if all its bounds fit one, else a long. */
CLD_API cld_status cld_space_add_int(cld_space *space, const char *name, int64_t size, int64_t low,
                                     int64_t high);

/* A uchar that is 0 or 1. */
CLD_API cld_status cld_space_add_bool(cld_space *space, const char *name, int64_t size);

/* An int that is one of `count` distinct options, which have no order. NULL means 0..count-1. */
CLD_API cld_status cld_space_add_choice(cld_space *space, const char *name, int64_t size,
                                        int64_t count, const double *options);

/* A cld_real that is one of `count` distinct options. */
CLD_API cld_status cld_space_add_real_choice(cld_space *space, const char *name, int64_t size,
                                             int64_t count, const double *options);

/* An int array that holds the `count` items in some order. They may repeat; NULL means
 * 0..count-1. */
CLD_API cld_status cld_space_add_permutation(cld_space *space, const char *name, int64_t count,
                                             const int32_t *items);

/* An int array of `chosen` out of `count` distinct items, in the items' order. NULL means
 * 0..count-1. */
CLD_API cld_status cld_space_add_subset(cld_space *space, const char *name, int64_t count,
                                        const int32_t *items, int64_t chosen);

/* A cld_real array of `size` weights that are not negative and sum to 1. */
CLD_API cld_status cld_space_add_simplex(cld_space *space, const char *name, int64_t size);

/* Gives one element of a real, log-scaled or integer variable bounds of its own. */
CLD_API cld_status cld_space_set_bounds(cld_space *space, const char *name, int64_t element,
                                        double low, double high);

/* Gives one element of a choice options of its own. */
CLD_API cld_status cld_space_set_options(cld_space *space, const char *name, int64_t element,
                                         int64_t count, const double *options);

/* The numbers in one candidate. */
CLD_API int64_t cld_space_dimension(const cld_space *space);

/* Finds where a variable starts in a candidate's row of doubles. */
CLD_API cld_status cld_space_get_offset(int64_t *offset, const cld_space *space, const char *name);

#endif
