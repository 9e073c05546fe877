/* The normal distribution with mean `mu` and standard deviation `sigma`. */
#ifndef CLPROBDIST_NORMAL_H
#define CLPROBDIST_NORMAL_H

#include <clProbDist/clProbDist.h>

typedef struct clprobdistNormal clprobdistNormal;

CLPROBDIST_API clprobdistNormal *clprobdistNormalCreate(cl_double mu, cl_double sigma,
                                                        size_t *bufSize, clprobdistStatus *err);
CLPROBDIST_API clprobdistStatus clprobdistNormalDestroy(clprobdistNormal *dist);
CLPROBDIST_API cl_double clprobdistNormalGetMu(const clprobdistNormal *dist, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalGetSigma(const clprobdistNormal *dist,
                                                  clprobdistStatus *err);

CLPROBDIST_API cl_double clprobdistNormalDensity(cl_double mu, cl_double sigma, cl_double x,
                                                 clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalCDF(cl_double mu, cl_double sigma, cl_double x,
                                             clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalComplCDF(cl_double mu, cl_double sigma, cl_double x,
                                                  clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalInverseCDF(cl_double mu, cl_double sigma, cl_double u,
                                                    clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalMean(cl_double mu, cl_double sigma, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalVariance(cl_double mu, cl_double sigma,
                                                  clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalStdDeviation(cl_double mu, cl_double sigma,
                                                      clprobdistStatus *err);

CLPROBDIST_API cl_double clprobdistNormalDensityWithObject(const clprobdistNormal *dist,
                                                           cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalCDFWithObject(const clprobdistNormal *dist, cl_double x,
                                                       clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalComplCDFWithObject(const clprobdistNormal *dist,
                                                            cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalInverseCDFWithObject(const clprobdistNormal *dist,
                                                              cl_double u, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalMeanWithObject(const clprobdistNormal *dist,
                                                        clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalVarianceWithObject(const clprobdistNormal *dist,
                                                            clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistNormalStdDeviationWithObject(const clprobdistNormal *dist,
                                                                clprobdistStatus *err);

/* With mu = 0 and sigma = 1. */
CLPROBDIST_API cl_double clprobdistStdNormalDensity(cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistStdNormalCDF(cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistStdNormalComplCDF(cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistStdNormalInverseCDF(cl_double u, clprobdistStatus *err);

#endif
