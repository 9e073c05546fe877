/* Compiles for the host the definitions that kernels include. */
#include "error.h"

#include <clProbDist/exponential.h>
#include <clProbDist/gamma.h>
#include <clProbDist/lognormal.h>
#include <clProbDist/normal.h>
#include <clProbDist/poisson.h>

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

/* The host's side of the macros in clProbDist.clh. */
#define CLPROBDIST_FUNCTION
#define CLPROBDIST_SPACE(memory)
#define CLPROBDIST_REFUSE(name, rule, value)                                                       \
    CLPROBDIST_FAIL(CLPROBDIST_INVALID_VALUE, "%s must be %s, not %.16g", name, rule, value)
#define CLPROBDIST_CHECK_GIVEN(dist)                                                               \
    ((dist) != NULL ? CLPROBDIST_SUCCESS                                                           \
                    : CLPROBDIST_FAIL(CLPROBDIST_INVALID_VALUE, "%s: dist is NULL", __func__))

#include <clProbDist/private/exponential.h>
#include <clProbDist/private/gamma.h>
#include <clProbDist/private/lognormal.h>
#include <clProbDist/private/normal.h>
#include <clProbDist/private/poisson.h>
