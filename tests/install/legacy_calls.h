/* Every call of clProbDist that both the host and a kernel have, in the order that
 * test_clprobdist.py expects. The includer has a, b, x and u, the five objects, and RECORD. */

#define BY_OBJECT(name, density, dist, x)                                                          \
    RECORD(clprobdist##name##density##WithObject(dist, x, err));                                   \
    RECORD(clprobdist##name##CDFWithObject(dist, x, err));                                         \
    RECORD(clprobdist##name##ComplCDFWithObject(dist, x, err));                                    \
    RECORD(clprobdist##name##InverseCDFWithObject(dist, u, err));                                  \
    RECORD(clprobdist##name##MeanWithObject(dist, err));                                           \
    RECORD(clprobdist##name##VarianceWithObject(dist, err));                                       \
    RECORD(clprobdist##name##StdDeviationWithObject(dist, err))

#define BY_PARAMETERS(name, density, parameters, x)                                                \
    RECORD(clprobdist##name##density(parameters, x, err));                                         \
    RECORD(clprobdist##name##CDF(parameters, x, err));                                             \
    RECORD(clprobdist##name##ComplCDF(parameters, x, err));                                        \
    RECORD(clprobdist##name##InverseCDF(parameters, u, err));                                      \
    RECORD(clprobdist##name##Mean(parameters, err));                                               \
    RECORD(clprobdist##name##Variance(parameters, err));                                           \
    RECORD(clprobdist##name##StdDeviation(parameters, err))

#define A_AND_B a, b
#define A_B_AND_DIGITS a, b, 15

BY_PARAMETERS(Normal, Density, A_AND_B, x);
BY_PARAMETERS(Lognormal, Density, A_AND_B, x);
BY_PARAMETERS(Exponential, Density, b, x);
BY_PARAMETERS(Gamma, Density, A_B_AND_DIGITS, x);
BY_PARAMETERS(Poisson, Prob, a, (cl_int)x);

BY_OBJECT(Normal, Density, normal, x);
BY_OBJECT(Lognormal, Density, lognormal, x);
BY_OBJECT(Exponential, Density, exponential, x);
BY_OBJECT(Gamma, Density, gamma, x);
BY_OBJECT(Poisson, Prob, poisson, (cl_int)x);

RECORD(clprobdistStdNormalDensity(x, err));
RECORD(clprobdistStdNormalCDF(x, err));
RECORD(clprobdistStdNormalComplCDF(x, err));
RECORD(clprobdistStdNormalInverseCDF(u, err));
RECORD(clprobdistGammaCDF_1(a, 15, x, err));
RECORD(clprobdistGammaComplCDF_1(a, 15, x, err));
RECORD(clprobdistGammaInverseCDF_1(a, 15, u, err));

RECORD(clprobdistNormalGetMu(normal, err));
RECORD(clprobdistNormalGetSigma(normal, err));
RECORD(clprobdistLognormalGetMu(lognormal, err));
RECORD(clprobdistLognormalGetSigma(lognormal, err));
RECORD(clprobdistExponentialGetLambda(exponential, err));
RECORD(clprobdistGammaGetAlpha(gamma, err));
RECORD(clprobdistGammaGetLambda(gamma, err));
RECORD(clprobdistPoissonGetLambda(poisson, err));

RECORD(clprobdistExponentialSetLambda(exponential, b));
RECORD(clprobdistExponentialGetLambda(exponential, err));
RECORD(clprobdistExponentialCDFWithObject(exponential, x, NULL));
RECORD(clprobdistNormalInverseCDF(a, b, u, NULL));
