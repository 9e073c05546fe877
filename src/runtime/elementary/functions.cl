/* The functions in the precision CLD_E_BITS: CLD_V is a vector of CLD_S, and CLD_U its bits. */

#if CLD_E_BITS == 64
#define CLD_S double
#define CLD_V double4
#define CLD_U ulong4
#define CLD_E_PICK(wide, narrow) (wide)
#define CLD_E_TERMS(name) CLD_##name##_TERMS_64
#else
#define CLD_S float
#define CLD_V float8
#define CLD_U uint8
#define CLD_E_PICK(wide, narrow) (narrow)
#define CLD_E_TERMS(name) CLD_##name##_TERMS_32
#endif

#define CLD_E_C(name) CLD_E_PICK(name, name##_F)
#define CLD_AS_V(bits) __builtin_astype(bits, CLD_V)
#define CLD_AS_U(x) __builtin_astype(x, CLD_U)
#define CLD_E_FRACTION CLD_E_PICK(52, 23)
#define CLD_E_BIAS CLD_E_PICK(1023, 127)
#define CLD_E_SIGN CLD_E_PICK(1UL << 63, 1U << 31)

/* From here on, all numbers are whole. A sum with CLD_E_ROUNDER is therefore rounded to a whole
 * number, which its lowest bits then hold. */
#define CLD_E_WHOLE CLD_E_PICK(0x1p52, 0x1p23F)
#define CLD_E_ROUNDER (1.5F * CLD_E_WHOLE)

#define CLD_E_COUNT(terms) ((int)(sizeof(terms) / sizeof(CLD_S)))
#define CLD_E_POLYNOMIAL(x, name)                                                                  \
    ({                                                                                             \
        const CLD_S terms[] = {CLD_E_TERMS(name)};                                                 \
        cld_cpu_polynomial(x, terms, CLD_E_COUNT(terms));                                          \
    })

/* Horner's rule in x^2 over pairs of terms, which halves the chain that a CPU waits for. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_polynomial(CLD_V x, const CLD_S *terms, int count) {
    const CLD_V square = x * x;
    CLD_V sum = count % 2 ? (CLD_V)terms[count - 1] : x * terms[count - 1] + terms[count - 2];
    CLD_UNROLLED
    for (int i = (count - 1) / 2 * 2 - 2; i >= 0; i -= 2) {
        const CLD_V pair = x * terms[i + 1] + terms[i];
        sum = sum * square + pair;
    }
    return sum;
}

CLD_SHORT_OVERLOAD CLD_V cld_cpu_size(CLD_V x) {
    return CLD_AS_V(CLD_AS_U(x) & ~CLD_E_SIGN);
}

/* -x where the highest bit of `signs` is set. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_flip(CLD_V x, CLD_U signs) {
    return CLD_AS_V(CLD_AS_U(x) ^ (signs & CLD_E_SIGN));
}

/* `a` where the highest bit is set. The compiler spends five instructions on the plain form. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_choose(CLD_U highest, CLD_V a, CLD_V b) {
#ifdef __AVX__
    return CLD_E_PICK(__builtin_ia32_blendvpd256, __builtin_ia32_blendvps256)(b, a,
                                                                              CLD_AS_V(highest));
#else
    return highest ? a : b;
#endif
}

/* NaN passes through. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_clamp(CLD_V x, CLD_S low, CLD_S high) {
    x = x < low ? (CLD_V)low : x;
    return x > high ? (CLD_V)high : x;
}

#include "runtime/elementary/circular.cl"
#include "runtime/elementary/exponential.cl"
#include "runtime/elementary/logarithm.cl"
#include "runtime/elementary/power.cl"

#undef CLD_S
#undef CLD_V
#undef CLD_U
#undef CLD_E_PICK
#undef CLD_E_TERMS
