/* Written by scripts/coefficients.py. A polynomial's terms rise in degree. */
#ifndef CLD_RUNTIME_ELEMENTARY_TERMS_CL
#define CLD_RUNTIME_ELEMENTARY_TERMS_CL

/* (sin(r) - r) / r^3 in r^2, to a little past pi / 4 */
#define CLD_SIN_REST_TERMS_64                                                                      \
    -0.16666666666666663, 0.008333333333330684, -0.00019841269836362113, 2.755731589908745e-06,    \
        -2.5051089888500053e-08, 1.591513837397633e-10
#define CLD_SIN_REST_TERMS_32 -0.16666664F, 0.008332723F, -0.00019582524F

/* (cos(r) - 1 + r^2 / 2) / r^4 in r^2, likewise */
#define CLD_COS_REST_TERMS_64                                                                      \
    0.041666666666666664, -0.001388888888888723, 2.480158729851767e-05, -2.755731714444461e-07,    \
        2.0876120020701785e-09, -1.1380761312687717e-11
#define CLD_COS_REST_TERMS_32 0.041666664F, -0.0013888278F, 2.4542564e-05F

/* (exp(r) - 1 - r) / r^2, to a little past log(2) / 2 */
#define CLD_EXP_REST_TERMS_64                                                                      \
    0.5, 0.1666666666666667, 0.04166666666666667, 0.0083333333333259, 0.0013888888888883581,       \
        0.00019841269875637497, 2.4801587326131077e-05, 2.755725436822675e-06,                     \
        2.755727290616548e-07, 2.510564479145537e-08, 2.091499245327924e-09
#define CLD_EXP_REST_TERMS_32                                                                      \
    0.5F, 0.16666667F, 0.041666463F, 0.0083333105F, 0.0013934011F, 0.00019891391F

/* (2 atanh(s) - 2s) / s^3 in s^2, for |s| <= 3 - sqrt(8) */
#define CLD_LOG_REST_TERMS_64                                                                      \
    0.666666666666667, 0.3999999999989819, 0.28571428626570206, 0.2222221103781659,                \
        0.18182896183483085, 0.15331487235865734, 0.14619343453512615
#define CLD_LOG_REST_TERMS_32 0.66666687F, 0.39988732F, 0.29582158F

/* The same after one more term */
#define CLD_LONG_LOG_REST_TERMS_64                                                                 \
    0.4, 0.2857142857142938, 0.2222222222164882, 0.1818181833699257, 0.15384594791762352,          \
        0.13334813971292003, 0.11705988156500907, 0.11725771221811145
#define CLD_LONG_LOG_REST_TERMS_32 0.4F, 0.2857153F, 0.2220469F, 0.1912243F

/* pi / 2, as a sum whose first part has 53 or 24 bits */
#define CLD_HALF_PI_TERMS_64 1.5707963267948966, 6.123233995736766e-17, -1.4973849048591698e-33
#define CLD_HALF_PI_TERMS_32 1.5707964F, -4.371139e-08F, -1.7151245e-15F

/* pi / 2, as a sum whose first part has 33 or 12 bits */
#define CLD_SHORT_HALF_PI_TERMS_64                                                                 \
    1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21, 8.4784276603689e-32
#define CLD_SHORT_HALF_PI_TERMS_32                                                                 \
    1.5708008F, -4.4535846e-06F, -8.706138e-10F, 6.2228e-14F, 5.721189e-18F

/* log 2, as a sum whose first part has 42 or 16 bits */
#define CLD_SHORT_LOG_2_TERMS_64 0.6931471805598903, 5.497923018708371e-14
#define CLD_SHORT_LOG_2_TERMS_32 0.69314575F, 1.4286068e-06F

/* log10(2), as a sum whose first part has 42 or 16 bits */
#define CLD_SHORT_LOG10_2_TERMS_64 0.30102999566395283, 2.8363394551044964e-14
#define CLD_SHORT_LOG10_2_TERMS_32 0.30103302F, -3.0243555e-06F

/* 2 / 3, as a sum whose first part has 53 or 24 bits */
#define CLD_TWO_THIRDS_TERMS_64 0.6666666666666666, 3.700743415417188e-17
#define CLD_TWO_THIRDS_TERMS_32 0.6666667F, -1.9868216e-08F

#endif
