/* The Poisson distribution with mean `lambda`. ComplCDF is P[X >= x], and a quantile is at most
 * INT_MAX. */
#ifndef CLPROBDIST_POISSON_H
#define CLPROBDIST_POISSON_H

#include <clProbDist/clProbDist.h>

typedef struct clprobdistPoisson clprobdistPoisson;

CLPROBDIST_API clprobdistPoisson *clprobdistPoissonCreate(cl_double lambda, size_t *bufSize,
                                                          clprobdistStatus *err);
CLPROBDIST_API clprobdistStatus clprobdistPoissonDestroy(clprobdistPoisson *dist);
CLPROBDIST_API cl_double clprobdistPoissonGetLambda(const clprobdistPoisson *dist,
                                                    clprobdistStatus *err);

CLPROBDIST_API cl_double clprobdistPoissonProb(cl_double lambda, cl_int x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistPoissonCDF(cl_double lambda, cl_int x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistPoissonComplCDF(cl_double lambda, cl_int x,
                                                   clprobdistStatus *err);
CLPROBDIST_API cl_int clprobdistPoissonInverseCDF(cl_double lambda, cl_double u,
                                                  clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistPoissonMean(cl_double lambda, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistPoissonVariance(cl_double lambda, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistPoissonStdDeviation(cl_double lambda, clprobdistStatus *err);

CLPROBDIST_API cl_double clprobdistPoissonProbWithObject(const clprobdistPoisson *dist, cl_int x,
                                                         clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistPoissonCDFWithObject(const clprobdistPoisson *dist, cl_int x,
                                                        clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistPoissonComplCDFWithObject(const clprobdistPoisson *dist,
                                                             cl_int x, clprobdistStatus *err);
CLPROBDIST_API cl_int clprobdistPoissonInverseCDFWithObject(const clprobdistPoisson *dist,
                                                            cl_double u, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistPoissonMeanWithObject(const clprobdistPoisson *dist,
                                                         clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistPoissonVarianceWithObject(const clprobdistPoisson *dist,
                                                             clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistPoissonStdDeviationWithObject(const clprobdistPoisson *dist,
                                                                 clprobdistStatus *err);

#endif
