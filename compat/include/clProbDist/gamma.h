/* The gamma distribution with shape `alpha` and rate `lambda`. Results have full precision,
 * whatever number of digits `decprec` asks for. */
#ifndef CLPROBDIST_GAMMA_H
#define CLPROBDIST_GAMMA_H

#include <clProbDist/clProbDist.h>

typedef struct clprobdistGamma clprobdistGamma;

CLPROBDIST_API clprobdistGamma *clprobdistGammaCreate(cl_double alpha, cl_double lambda,
                                                      int decprec, size_t *bufSize,
                                                      clprobdistStatus *err);
CLPROBDIST_API clprobdistStatus clprobdistGammaDestroy(clprobdistGamma *dist);
CLPROBDIST_API cl_double clprobdistGammaGetAlpha(const clprobdistGamma *dist,
                                                 clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaGetLambda(const clprobdistGamma *dist,
                                                  clprobdistStatus *err);

CLPROBDIST_API cl_double clprobdistGammaDensity(cl_double alpha, cl_double lambda, int decprec,
                                                cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaCDF(cl_double alpha, cl_double lambda, int decprec,
                                            cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaComplCDF(cl_double alpha, cl_double lambda, int decprec,
                                                 cl_double x, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaInverseCDF(cl_double alpha, cl_double lambda, int decprec,
                                                   cl_double u, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaMean(cl_double alpha, cl_double lambda, int decprec,
                                             clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaVariance(cl_double alpha, cl_double lambda, int decprec,
                                                 clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaStdDeviation(cl_double alpha, cl_double lambda, int decprec,
                                                     clprobdistStatus *err);

CLPROBDIST_API cl_double clprobdistGammaDensityWithObject(const clprobdistGamma *dist, cl_double x,
                                                          clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaCDFWithObject(const clprobdistGamma *dist, cl_double x,
                                                      clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaComplCDFWithObject(const clprobdistGamma *dist, cl_double x,
                                                           clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaInverseCDFWithObject(const clprobdistGamma *dist,
                                                             cl_double u, clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaMeanWithObject(const clprobdistGamma *dist,
                                                       clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaVarianceWithObject(const clprobdistGamma *dist,
                                                           clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaStdDeviationWithObject(const clprobdistGamma *dist,
                                                               clprobdistStatus *err);

/* With lambda = 1. */
CLPROBDIST_API cl_double clprobdistGammaCDF_1(cl_double alpha, int decprec, cl_double x,
                                              clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaComplCDF_1(cl_double alpha, int decprec, cl_double x,
                                                   clprobdistStatus *err);
CLPROBDIST_API cl_double clprobdistGammaInverseCDF_1(cl_double alpha, int decprec, cl_double u,
                                                     clprobdistStatus *err);

#endif
