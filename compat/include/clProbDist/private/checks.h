/* The checks that the distributions share. */
#ifndef CLPROBDIST_PRIVATE_CHECKS_H
#define CLPROBDIST_PRIVATE_CHECKS_H

#include <cladist/math/portable.h>

#define CLPROBDIST_REQUIRE(condition, name, rule, value)                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return CLPROBDIST_REFUSE(name, rule, value);                                           \
    } while (0)

#define CLPROBDIST_REQUIRE_POSITIVE(name, value)                                                   \
    CLPROBDIST_REQUIRE((value) > 0 && (value) <= DBL_MAX, name, "above 0 and finite", value)

/* Cladist takes the scale, which must be finite too. */
#define CLPROBDIST_REQUIRE_RATE(name, value)                                                       \
    CLPROBDIST_REQUIRE((value) >= DBL_MIN && (value) <= DBL_MAX, name, "above 0 and finite", value)

/* Passes a status on to the caller, and tells whether it is success. */
CLD_INLINE bool clprobdist_passes(clprobdistStatus status, clprobdistStatus *err) {
    if (err)
        *err = status;
    return status == CLPROBDIST_SUCCESS;
}

CLD_INLINE clprobdistStatus clprobdist_check_probability(cl_double u) {
    CLPROBDIST_REQUIRE(u >= 0 && u <= 1, "the probability u", "in [0, 1]", u);
    return CLPROBDIST_SUCCESS;
}

/* A parameter of an object, or NaN if there is none. */
#define CLPROBDIST_GET(dist, field, err)                                                           \
    (clprobdist_passes(CLPROBDIST_CHECK_GIVEN(dist), err) ? (dist)->field : NAN)

#endif
