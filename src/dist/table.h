/* The table of distributions, and how the host reaches each one's header. */
#ifndef CLD_DIST_TABLE_H
#define CLD_DIST_TABLE_H

#include "dist/stream.h"

#include <cladist/distribution.h>
#include <cladist/math/parts/form.h>

/* Room for any distribution's object, which starts with its placement. */
typedef union cld_any_dist {
    cld_dist_placement placement;
    double room[24];
} cld_any_dist;

/* Which of a distribution's functions compile to little code. Moments never count. */
typedef enum cld_brevity {
    CLD_SHORT_NONE,
    CLD_SHORT_DRAWS,
    CLD_SHORT_ALL
} cld_brevity;

typedef struct cld_family {
    cld_distribution about;
    cld_brevity brevity;
    size_t size, size_f32; /* of its objects */
    void (*prepare)(void *object, const double *parameters);
    int (*prepare_f32)(void *object, const double *parameters); /* gives placement.invalid */
    cld_scaled (*density)(const void *object, double x);
    cld_tail (*tail)(const void *object, double x);
    double (*quantile)(const void *object, double probability, bool is_upper);
    cld_moments (*moments)(const void *object);
    void (*draw)(const void *object, cld_host_stream *stream, int64_t count, double *draws);
} cld_family;

/* Checks that the pointer is one of the table's. */
cld_status cld_family_of(const cld_family **family, const cld_distribution *distribution);

/* The arguments that a quantity takes: the point, if it has one, and the parameters. */
cld_status cld_family_count_arguments(int *count, const cld_family *family, cld_quantity quantity);

#endif
