/* The exponential distribution with rate `lambda`. */
#ifndef CLPROBDIST_EXPONENTIAL_H
#define CLPROBDIST_EXPONENTIAL_H

#include <clProbDist/clProbDist.h>

typedef struct clprobdistExponential clprobdistExponential;

CLPROBDIST_API clprobdistExponential *clprobdistExponentialCreate(cl_double lambda, size_t *bufSize,
                                                                  clprobdistStatus *err);
CLPROBDIST_API clprobdistStatus clprobdistExponentialDestroy(clprobdistExponential *dist);
CLPROBDIST_API cl_double clprobdistExponentialGetLambda(const clprobdistExponential *dist,
                                                        clprobdistStatus *err);

/* Leaves the object as it was if it fails. */
CLPROBDIST_API clprobdistStatus clprobdistExponentialSetLambda(clprobdistExponential *dist,
                                                               cl_double lambda);

CLPROBDIST_API cl_double clprobdistExponentialDensity(cl_double lambda, cl_double x,
                                                      clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialCDF(cl_double lambda, cl_double x,
                                                  clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialComplCDF(cl_double lambda, cl_double x,
                                                       clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialInverseCDF(cl_double lambda, cl_double u,
                                                         clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialMean(cl_double lambda, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialVariance(cl_double lambda, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialStdDeviation(cl_double lambda, clprobdistStatus *err);

CLPROBDIST_API cl_double clprobdistExponentialDensityWithObject(const clprobdistExponential *dist,
                                                                cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialCDFWithObject(const clprobdistExponential *dist,
                                                            cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialComplCDFWithObject(const clprobdistExponential *dist,
                                                                 cl_double x,
                                                                 clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialInverseCDFWithObject(
    const clprobdistExponential *dist, cl_double u, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialMeanWithObject(const clprobdistExponential *dist,
                                                             clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialVarianceWithObject(const clprobdistExponential *dist,
                                                                 clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistExponentialStdDeviationWithObject(
    const clprobdistExponential *dist, clprobdistStatus *err);

#endif
