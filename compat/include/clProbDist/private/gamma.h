/* The gamma distribution's definitions, for the host and for kernels. */
#include <clProbDist/private/checks.h>
#include <cladist/math/gamma.h>

#define CLPROBDIST_TYPE clprobdistGamma
#define CLPROBDIST_CORE(name) cld_gamma_##name
#define CLPROBDIST_MEMORY CLPROBDIST_GAMMA_OBJ_MEM
#define CLPROBDIST_PARAMETERS cl_double alpha, cl_double lambda, int decprec
#define CLPROBDIST_ARGUMENTS alpha, lambda, decprec
#define CLPROBDIST_CONVERTED alpha, 0, 1 / lambda

struct clprobdistGamma {
    cl_double alpha, lambda;
    cld_gamma_dist prepared;
};

CLD_INLINE clprobdistStatus clprobdistGamma_check(cl_double alpha, cl_double lambda, int decprec) {
    (void)decprec;
    CLPROBDIST_REQUIRE_POSITIVE("the gamma's alpha", alpha);
    CLPROBDIST_REQUIRE_RATE("the gamma's lambda", lambda);
    return CLPROBDIST_SUCCESS;
}

CLD_INLINE clprobdistGamma clprobdistGamma_make(cl_double alpha, cl_double lambda, int decprec) {
    (void)decprec;
    const clprobdistGamma dist = {alpha, lambda, cld_gamma_prepare(CLPROBDIST_CONVERTED)};
    return dist;
}

#include <clProbDist/private/functions.h>

CLPROBDIST_FUNCTION cl_double clprobdistGammaGetAlpha(CLPROBDIST_SPACE(CLPROBDIST_GAMMA_OBJ_MEM)
                                                          const clprobdistGamma *dist,
                                                      clprobdistStatus *err) {
    return CLPROBDIST_GET(dist, alpha, err);
}

CLPROBDIST_FUNCTION cl_double clprobdistGammaGetLambda(CLPROBDIST_SPACE(CLPROBDIST_GAMMA_OBJ_MEM)
                                                           const clprobdistGamma *dist,
                                                       clprobdistStatus *err) {
    return CLPROBDIST_GET(dist, lambda, err);
}

CLPROBDIST_FUNCTION cl_double clprobdistGammaCDF_1(cl_double alpha, int decprec, cl_double x,
                                                   clprobdistStatus *err) {
    return clprobdistGammaCDF(alpha, 1, decprec, x, err);
}

CLPROBDIST_FUNCTION cl_double clprobdistGammaComplCDF_1(cl_double alpha, int decprec, cl_double x,
                                                        clprobdistStatus *err) {
    return clprobdistGammaComplCDF(alpha, 1, decprec, x, err);
}

CLPROBDIST_FUNCTION cl_double clprobdistGammaInverseCDF_1(cl_double alpha, int decprec, cl_double u,
                                                          clprobdistStatus *err) {
    return clprobdistGammaInverseCDF(alpha, 1, decprec, u, err);
}
