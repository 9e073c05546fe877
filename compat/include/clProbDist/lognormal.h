/* The lognormal distribution, whose logarithm has mean `mu` and standard deviation `sigma`. */
#ifndef CLPROBDIST_LOGNORMAL_H
#define CLPROBDIST_LOGNORMAL_H

#include <clProbDist/clProbDist.h>

typedef struct clprobdistLognormal clprobdistLognormal;

CLPROBDIST_API clprobdistLognormal *
clprobdistLognormalCreate(cl_double mu, cl_double sigma, size_t *bufSize, clprobdistStatus *err);
CLPROBDIST_API clprobdistStatus clprobdistLognormalDestroy(clprobdistLognormal *dist);
CLPROBDIST_API cl_double clprobdistLognormalGetMu(const clprobdistLognormal *dist,
                                                  clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalGetSigma(const clprobdistLognormal *dist,
                                                     clprobdistStatus *err);

CLPROBDIST_API cl_double clprobdistLognormalDensity(cl_double mu, cl_double sigma, cl_double x,
                                                    clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalCDF(cl_double mu, cl_double sigma, cl_double x,
                                                clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalComplCDF(cl_double mu, cl_double sigma, cl_double x,
                                                     clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalInverseCDF(cl_double mu, cl_double sigma, cl_double u,
                                                       clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalMean(cl_double mu, cl_double sigma,
                                                 clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalVariance(cl_double mu, cl_double sigma,
                                                     clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalStdDeviation(cl_double mu, cl_double sigma,
                                                         clprobdistStatus *err);

CLPROBDIST_API cl_double clprobdistLognormalDensityWithObject(const clprobdistLognormal *dist,
                                                              cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalCDFWithObject(const clprobdistLognormal *dist,
                                                          cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalComplCDFWithObject(const clprobdistLognormal *dist,
                                                               cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalInverseCDFWithObject(const clprobdistLognormal *dist,
                                                                 cl_double u,
                                                                 clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalMeanWithObject(const clprobdistLognormal *dist,
                                                           clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalVarianceWithObject(const clprobdistLognormal *dist,
                                                               clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistLognormalStdDeviationWithObject(const clprobdistLognormal *dist,
                                                                   clprobdistStatus *err);

#endif
