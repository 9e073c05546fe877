/* The normal distribution's definitions, for the host and for kernels. */
#include <clProbDist/private/checks.h>
#include <cladist/math/norm.h>

#define CLPROBDIST_TYPE clprobdistNormal
#define CLPROBDIST_CORE(name) cld_norm_##name
#define CLPROBDIST_MEMORY CLPROBDIST_NORMAL_OBJ_MEM
#define CLPROBDIST_PARAMETERS cl_double mu, cl_double sigma
#define CLPROBDIST_ARGUMENTS mu, sigma
#define CLPROBDIST_CONVERTED mu, sigma

struct clprobdistNormal {
    cl_double mu, sigma;
    cld_norm_dist prepared;
};

CLD_INLINE clprobdistStatus clprobdistNormal_check(cl_double mu, cl_double sigma) {
    CLPROBDIST_REQUIRE(fabs(mu) <= DBL_MAX, "the normal's mu", "finite", mu);
    CLPROBDIST_REQUIRE_POSITIVE("the normal's sigma", sigma);
    return CLPROBDIST_SUCCESS;
}

CLD_INLINE clprobdistNormal clprobdistNormal_make(cl_double mu, cl_double sigma) {
    const clprobdistNormal dist = {mu, sigma, cld_norm_prepare(CLPROBDIST_CONVERTED)};
    return dist;
}

#include <clProbDist/private/functions.h>

CLPROBDIST_FUNCTION cl_double clprobdistNormalGetMu(CLPROBDIST_SPACE(CLPROBDIST_NORMAL_OBJ_MEM)
                                                        const clprobdistNormal *dist,
                                                    clprobdistStatus *err) {
    return CLPROBDIST_GET(dist, mu, err);
}

CLPROBDIST_FUNCTION cl_double clprobdistNormalGetSigma(CLPROBDIST_SPACE(CLPROBDIST_NORMAL_OBJ_MEM)
                                                           const clprobdistNormal *dist,
                                                       clprobdistStatus *err) {
    return CLPROBDIST_GET(dist, sigma, err);
}

CLPROBDIST_FUNCTION cl_double clprobdistStdNormalDensity(cl_double x, clprobdistStatus *err) {
    return clprobdistNormalDensity(0, 1, x, err);
}

CLPROBDIST_FUNCTION cl_double clprobdistStdNormalCDF(cl_double x, clprobdistStatus *err) {
    return clprobdistNormalCDF(0, 1, x, err);
}

CLPROBDIST_FUNCTION cl_double clprobdistStdNormalComplCDF(cl_double x, clprobdistStatus *err) {
    return clprobdistNormalComplCDF(0, 1, x, err);
}

CLPROBDIST_FUNCTION cl_double clprobdistStdNormalInverseCDF(cl_double u, clprobdistStatus *err) {
    return clprobdistNormalInverseCDF(0, 1, u, err);
}
