/* The exponential distribution's definitions, for the host and for kernels. */
#include <clProbDist/private/checks.h>
#include <cladist/math/expon.h>

#define CLPROBDIST_TYPE clprobdistExponential
#define CLPROBDIST_CORE(name) cld_expon_##name
#define CLPROBDIST_MEMORY CLPROBDIST_EXPONENTIAL_OBJ_MEM
#define CLPROBDIST_PARAMETERS cl_double lambda
#define CLPROBDIST_ARGUMENTS lambda
#define CLPROBDIST_CONVERTED 0, 1 / lambda

struct clprobdistExponential {
    cl_double lambda;
    cld_expon_dist prepared;
};

CLD_INLINE clprobdistStatus clprobdistExponential_check(cl_double lambda) {
    CLPROBDIST_REQUIRE_RATE("the exponential's lambda", lambda);
    return CLPROBDIST_SUCCESS;
}

CLD_INLINE clprobdistExponential clprobdistExponential_make(cl_double lambda) {
    const clprobdistExponential dist = {lambda, cld_expon_prepare(CLPROBDIST_CONVERTED)};
    return dist;
}

#include <clProbDist/private/functions.h>

CLPROBDIST_FUNCTION cl_double clprobdistExponentialGetLambda(
    CLPROBDIST_SPACE(CLPROBDIST_EXPONENTIAL_OBJ_MEM) const clprobdistExponential *dist,
    clprobdistStatus *err) {
    return CLPROBDIST_GET(dist, lambda, err);
}

#if !defined(__OPENCL_VERSION__) || CLPROBDIST_EXPONENTIAL_OBJ_MEM != CLPROBDIST_MEM_TYPE_CONSTANT
CLPROBDIST_FUNCTION clprobdistStatus clprobdistExponentialSetLambda(
    CLPROBDIST_SPACE(CLPROBDIST_EXPONENTIAL_OBJ_MEM) clprobdistExponential *dist,
    cl_double lambda) {
    clprobdistStatus status;
    if (clprobdist_passes(CLPROBDIST_CHECK_GIVEN(dist), &status) &&
        clprobdist_passes(clprobdistExponential_check(lambda), &status))
        *dist = clprobdistExponential_make(lambda);
    return status;
}
#endif
