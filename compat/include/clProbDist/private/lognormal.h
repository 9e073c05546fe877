/* The lognormal distribution's definitions, for the host and for kernels. */
#include <clProbDist/private/checks.h>
#include <cladist/math/lognorm.h>

#define CLPROBDIST_TYPE clprobdistLognormal
#define CLPROBDIST_CORE(name) cld_lognorm_##name
#define CLPROBDIST_MEMORY CLPROBDIST_LOGNORMAL_OBJ_MEM
#define CLPROBDIST_PARAMETERS cl_double mu, cl_double sigma
#define CLPROBDIST_ARGUMENTS mu, sigma
#define CLPROBDIST_CONVERTED sigma, 0, exp(mu)

struct clprobdistLognormal {
    cl_double mu, sigma;
    cld_lognorm_dist prepared;
};

CLD_INLINE clprobdistStatus clprobdistLognormal_check(cl_double mu, cl_double sigma) {
    /* Cladist takes the median, exp(mu). */
    CLPROBDIST_REQUIRE(fabs(mu) <= 708, "the lognormal's mu", "in [-708, 708]", mu);
    CLPROBDIST_REQUIRE_POSITIVE("the lognormal's sigma", sigma);
    return CLPROBDIST_SUCCESS;
}

CLD_INLINE clprobdistLognormal clprobdistLognormal_make(cl_double mu, cl_double sigma) {
    const clprobdistLognormal dist = {mu, sigma, cld_lognorm_prepare(CLPROBDIST_CONVERTED)};
    return dist;
}

#include <clProbDist/private/functions.h>

CLPROBDIST_FUNCTION cl_double clprobdistLognormalGetMu(
    CLPROBDIST_SPACE(CLPROBDIST_LOGNORMAL_OBJ_MEM) const clprobdistLognormal *dist,
    clprobdistStatus *err) {
    return CLPROBDIST_GET(dist, mu, err);
}

CLPROBDIST_FUNCTION cl_double clprobdistLognormalGetSigma(
    CLPROBDIST_SPACE(CLPROBDIST_LOGNORMAL_OBJ_MEM) const clprobdistLognormal *dist,
    clprobdistStatus *err) {
    return CLPROBDIST_GET(dist, sigma, err);
}
