/* The Poisson distribution's definitions, for the host and for kernels. */
#include <clProbDist/private/checks.h>
#include <cladist/math/poisson.h>

#define CLPROBDIST_TYPE clprobdistPoisson
#define CLPROBDIST_CORE(name) cld_poisson_##name
#define CLPROBDIST_MEMORY CLPROBDIST_POISSON_OBJ_MEM
#define CLPROBDIST_PARAMETERS cl_double lambda
#define CLPROBDIST_ARGUMENTS lambda
#define CLPROBDIST_CONVERTED lambda, 0
#define CLPROBDIST_DISCRETE

struct clprobdistPoisson {
    cl_double lambda;
    cld_poisson_dist prepared;
};

CLD_INLINE clprobdistStatus clprobdistPoisson_check(cl_double lambda) {
    CLPROBDIST_REQUIRE(lambda >= 0 && lambda <= DBL_MAX, "the Poisson's lambda",
                       "at least 0 and finite", lambda);
    return CLPROBDIST_SUCCESS;
}

CLD_INLINE clprobdistPoisson clprobdistPoisson_make(cl_double lambda) {
    const clprobdistPoisson dist = {lambda, cld_poisson_prepare(CLPROBDIST_CONVERTED)};
    return dist;
}

#include <clProbDist/private/functions.h>

CLPROBDIST_FUNCTION cl_double clprobdistPoissonGetLambda(
    CLPROBDIST_SPACE(CLPROBDIST_POISSON_OBJ_MEM) const clprobdistPoisson *dist,
    clprobdistStatus *err) {
    return CLPROBDIST_GET(dist, lambda, err);
}
