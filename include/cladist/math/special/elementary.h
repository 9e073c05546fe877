/* What the special functions share: constants, polynomials, and numbers past the range of a float.
 */
#ifndef CLADIST_MATH_SPECIAL_ELEMENTARY_H
#define CLADIST_MATH_SPECIAL_ELEMENTARY_H

#include <cladist/math/portable.h>
#include <cladist/math/special/coefficients.h>

#define CLD_PI CLD_C(3.14159265358979323846)
#define CLD_LOG_2 CLD_C(0.69314718055994530942)
#define CLD_ROOT_2 CLD_C(1.41421356237309504880)
#define CLD_ROOT_2PI CLD_C(2.50662827463100050242)
#define CLD_EULER CLD_C(0.57721566490153286061)
#define CLD_INFINITY ((CLD_NUM)INFINITY)
#define CLD_NAN ((CLD_NUM)NAN)

/* The largest relative error of one rounding. */
#define CLD_ROUNDOFF CLD_BY_PRECISION(0x1p-53, 0x1p-24F)

/* Numbers from CLD_SMALL to its reciprocal keep all their digits, with room to spare. */
#define CLD_SMALL CLD_BY_PRECISION(0x1p-1000, 0x1p-120F)
#define CLD_LOG_LARGE CLD_BY_PRECISION(693, 83)

/* A term this much smaller in its logarithm changes no digit of a sum. */
#define CLD_LOG_NEGLIGIBLE CLD_BY_PRECISION(40, 19)

#define CLD_LENGTH(table) ((int)(sizeof(table) / sizeof((table)[0])))
#define CLD_MOST_POLYNOMIAL_TERMS 24
#define CLD_POLYNOMIAL_AT(x, terms) CLD_(polynomial)(x, terms, CLD_LENGTH(terms))

/* A long function with many callers, and a loop that mostly ends early. NVIDIA's compiler would
 * make many copies of each, which takes seconds. */
#ifdef __NV_CL_C_VERSION
#define CLD_APART static __attribute__((noinline))
#define CLD_ROLLED _Pragma("unroll 1")
#else
#define CLD_APART CLD_INLINE
#define CLD_ROLLED
#endif

#define CLD_SCALED CLD_(scaled)
#define CLD_LOGGED CLD_(logged)
#define CLD_TAIL CLD_(tail)

#define CLD_GENERIC "cladist/math/special/elementary.h"
#include <cladist/math/generic.h>
#elif defined(CLD_NUM)

/* `count` is a multiple of 4. Four chains of Horner's rule keep a processor's pipelines full, and
 * one chain for the first terms keeps the error near one rounding. */
CLD_HOT CLD_NUM CLD_(polynomial)(CLD_NUM x, const CLD_NUM *terms, int count) {
    CLD_NUM sum = terms[3];
    if (count > 4) {
        const CLD_NUM square = x * x, fourth = square * square;
        CLD_NUM a = terms[count - 4], b = terms[count - 3];
        CLD_NUM c = terms[count - 2], d = terms[count - 1];
        CLD_UNROLLED
        for (int i = CLD_MOST_POLYNOMIAL_TERMS - 8; i > 0; i -= 4) {
            if (i > count - 8)
                continue;
            a = CLD_MAD(a, fourth, terms[i]);
            b = CLD_MAD(b, fourth, terms[i + 1]);
            c = CLD_MAD(c, fourth, terms[i + 2]);
            d = CLD_MAD(d, fourth, terms[i + 3]);
        }
        sum = CLD_MAD(CLD_MAD(CLD_MAD(d, x, c), square, CLD_MAD(b, x, a)), x, sum);
    }
    return CLD_MAD(CLD_MAD(CLD_MAD(sum, x, terms[2]), x, terms[1]), x, terms[0]);
}

CLD_INLINE CLD_NUM CLD_(squared)(CLD_NUM x) {
    return x * x;
}

/* A choice that a processor could not predict. The host's compilers would branch on the plain form.
 */
CLD_INLINE CLD_NUM CLD_(either)(bool condition, CLD_NUM chosen, CLD_NUM otherwise) {
#ifdef __OPENCL_VERSION__
    return condition ? chosen : otherwise;
#else
    const CLD_NUM both[] = {otherwise, chosen};
    return both[condition];
#endif
}

/* NaN passes through. */
CLD_INLINE CLD_NUM CLD_(clamped)(CLD_NUM x, CLD_NUM low, CLD_NUM high) {
    return x < low ? low : x > high ? high : x;
}

/* A product in which 0 times infinity is 0. */
CLD_INLINE CLD_NUM CLD_(times)(CLD_NUM weight, CLD_NUM x) {
    return weight == 0 ? 0 : weight * x;
}

/* What rounding left out of `sum`, which is a + b (Knuth). */
CLD_INLINE CLD_NUM CLD_(sum_error)(CLD_NUM a, CLD_NUM b, CLD_NUM sum) {
    const CLD_NUM from_b = sum - a;
    return (a - (sum - from_b)) + (b - from_b);
}

/* a b - c d, without cancellation (Kahan). */
CLD_INLINE CLD_NUM CLD_(cross)(CLD_NUM a, CLD_NUM b, CLD_NUM c, CLD_NUM d) {
    const CLD_NUM product = c * d;
    return fma(a, b, -product) - fma(c, d, -product);
}

CLD_INLINE bool CLD_(is_in_range)(CLD_NUM x) {
    return x > CLD_SMALL && x < 1 / CLD_SMALL;
}

/* The logarithm of a number in range. NVIDIA's own spends half its time on the others. */
CLD_INLINE CLD_NUM CLD_(log_ordinary)(CLD_NUM x) {
#if defined(__NV_CL_C_VERSION) && CLD_BY_PRECISION(1, 0)
    CLD_FOLDED_TABLE double terms[] = {CLD_TERMS(NEAR_ATANH)};
    const int2 words = as_int2(x);
    const int power = (words.hi - 0x3fe6a09e) >> 20; /* leaves a part within sqrt(2) of 1 */
    const double part = as_double((int2)(words.lo, words.hi - power * (1 << 20))), sum = part + 1;
    double inverse;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(sum));
    const double lack = fma(-sum, inverse, 1.0), rough = (part - 1) * inverse;
    const double v = fma(rough, fma(lack, lack, lack), rough), square = v * v;
    return fma((double)power, CLD_LOG_2, v * fma(square, CLD_POLYNOMIAL_AT(square, terms), 2.0));
#else
    return log(x);
#endif
}

/* log p, where p + q = 1 and the smaller of them is exact. */
CLD_INLINE CLD_NUM CLD_(log_share)(CLD_NUM p, CLD_NUM q) {
    return p <= q ? log(p) : log1p(-q);
}

/* (exp(c x) - 1) / c, and its limit at c = 0. */
CLD_INLINE CLD_NUM CLD_(expm1_over)(CLD_NUM c, CLD_NUM x) {
    const CLD_NUM power = CLD_(times)(c, x);
    if (power > CLD_LOG_LARGE)
        return copysign(exp(power - log(fabs(c))), c);
    return fabs(power) < CLD_ROUNDOFF ? x : expm1(power) / c;
}

/* A positive number with its logarithm, which holds where the number has left the range. */
typedef struct CLD_LOGGED {
    CLD_NUM value, logarithm;
} CLD_LOGGED;

CLD_INLINE CLD_LOGGED CLD_(logged_make)(CLD_NUM value, CLD_NUM logarithm) {
    const CLD_LOGGED x = {value, logarithm};
    return x;
}

CLD_INLINE CLD_LOGGED CLD_(logged_of)(CLD_NUM value) {
    return CLD_(logged_make)(value, log(value));
}

CLD_INLINE CLD_LOGGED CLD_(logged_exp)(CLD_NUM logarithm) {
    return CLD_(logged_make)(exp(logarithm), logarithm);
}

CLD_INLINE CLD_LOGGED CLD_(logged_inverse)(CLD_LOGGED x) {
    return CLD_(logged_make)(CLD_(is_in_range)(x.value) ? 1 / x.value : exp(-x.logarithm),
                             -x.logarithm);
}

/* factor exp(exponent). Its logarithm outlives underflow, and its value needs no logarithm. */
typedef struct CLD_SCALED {
    CLD_NUM factor, exponent;
} CLD_SCALED;

CLD_INLINE CLD_SCALED CLD_(scaled_make)(CLD_NUM factor, CLD_NUM exponent) {
    const CLD_SCALED x = {factor, exponent};
    return x;
}

CLD_INLINE CLD_SCALED CLD_(scaled_times)(CLD_SCALED x, CLD_NUM factor) {
    return CLD_(scaled_make)(x.factor * factor, x.exponent);
}

CLD_INLINE CLD_SCALED CLD_(scaled_over)(CLD_SCALED x, CLD_NUM divisor) {
    const CLD_NUM factor = x.factor / divisor;
    return CLD_(is_in_range)(factor) ? CLD_(scaled_make)(factor, x.exponent)
                                     : CLD_(scaled_make)(x.factor, x.exponent - log(divisor));
}

CLD_INLINE CLD_NUM CLD_(scaled_log)(CLD_SCALED x) {
    return x.factor == 1 ? x.exponent : x.exponent + log(x.factor);
}

CLD_INLINE CLD_NUM CLD_(scaled_value)(CLD_SCALED x) {
    if (x.exponent == 0)
        return x.factor;
    return fabs(x.exponent) < CLD_LOG_LARGE ? x.factor * exp(x.exponent) : exp(CLD_(scaled_log)(x));
}

CLD_INLINE CLD_NUM CLD_(scaled_ratio)(CLD_SCALED a, CLD_SCALED b) {
    return CLD_(scaled_value)(
        CLD_(scaled_over)(CLD_(scaled_make)(a.factor, a.exponent - b.exponent), b.factor));
}

/* One side of a distribution at a point. Its mass is at most about 0.9, so that both sides and
 * their logarithms follow from it accurately. */
typedef struct CLD_TAIL {
    CLD_SCALED mass;
    int is_upper;
} CLD_TAIL;

CLD_INLINE CLD_TAIL CLD_(tail_make)(CLD_SCALED mass, bool is_upper) {
    const CLD_TAIL tail = {mass, is_upper};
    return tail;
}

CLD_INLINE CLD_TAIL CLD_(tail_plain)(CLD_NUM mass, bool is_upper) {
    return CLD_(tail_make)(CLD_(scaled_make)(mass, 0), is_upper);
}

CLD_INLINE CLD_TAIL CLD_(tail_mirrored)(CLD_TAIL tail) {
    return CLD_(tail_make)(tail.mass, !tail.is_upper);
}

CLD_INLINE CLD_NUM CLD_(tail_value)(CLD_TAIL tail, bool is_upper) {
    const CLD_NUM mass = CLD_(scaled_value)(tail.mass);
    return tail.is_upper == (int)is_upper ? mass : 1 - mass;
}

CLD_INLINE CLD_NUM CLD_(tail_log)(CLD_TAIL tail, bool is_upper) {
    return tail.is_upper == (int)is_upper ? CLD_(scaled_log)(tail.mass)
                                          : log1p(0 - CLD_(scaled_value)(tail.mass));
}

/* The tail whose upper side is exp(-hazard). */
CLD_INLINE CLD_TAIL CLD_(tail_of_hazard)(CLD_LOGGED hazard) {
    if (hazard.value > CLD_C(0.25))
        return CLD_(tail_make)(CLD_(scaled_make)(1, -hazard.value), true);
    return hazard.value > CLD_SMALL
               ? CLD_(tail_plain)(-expm1(-hazard.value), false)
               : CLD_(tail_make)(CLD_(scaled_make)(1, hazard.logarithm), false);
}

/* The tail whose lower side has these log odds, and the reverse. */
CLD_INLINE CLD_TAIL CLD_(tail_of_logit)(CLD_NUM logit) {
    const CLD_NUM odds = exp(-fabs(logit));
    return CLD_(tail_make)(odds > CLD_SMALL ? CLD_(scaled_make)(odds / (1 + odds), 0)
                                            : CLD_(scaled_make)(1, -fabs(logit)),
                           logit > 0);
}

CLD_INLINE CLD_NUM CLD_(logit_of)(CLD_NUM p, CLD_NUM q) {
    const CLD_NUM small = fmin(p, q);
    return copysign(small < CLD_C(0.25) ? log(small / (1 - small)) : log1p((1 - 2 * small) / small),
                    p - q);
}

/* x log(x / mean) + mean - x, given gap = mean - x. With it the logarithm of a gamma, beta, Poisson
 * or binomial term has no large parts that cancel. Loader, "Fast and accurate computation of
 * binomial probabilities", 2000. */
CLD_APART CLD_NUM CLD_(deviance)(CLD_NUM x, CLD_NUM mean, CLD_NUM gap) {
    CLD_FOLDED_TABLE CLD_NUM terms[] = {CLD_TERMS(ATANH)};
    const CLD_NUM v = gap / 2 / (x + gap / 2);
    if (fabs(v) <= CLD_C(0.5))
        return v * (gap - x * v * v * 2 * CLD_POLYNOMIAL_AT(v * v, terms));
    if (x == 0 || isinf(mean))
        return mean;
    const CLD_NUM ratio = x / mean;
    return x * (CLD_(is_in_range)(ratio) ? log(ratio) : log(x) - log(mean)) + gap;
}

#endif
