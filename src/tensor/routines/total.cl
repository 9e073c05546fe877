/* A running sum, or product if CLD_MULTIPLIES, that hardly depends on how its terms are grouped. */
#include "tensor/routines/elements.cl"

/* A total is tidied at least this often while it is extended. */
#define CLD_TIDY_EVERY 64

#if !CLD_IS_FLOAT || CLD_WIDENS

#if CLD_WIDENS
typedef float cld_term;
typedef double cld_total;
#else
typedef ulong cld_term;
typedef ulong cld_total;
#endif

CLD_INLINE cld_total cld_no_terms(void) {
    return CLD_MULTIPLIES ? 1 : -(cld_total)0;
}

CLD_INLINE cld_total cld_extend(cld_total total, cld_total term) {
    return CLD_MULTIPLIES ? total * term : total + term;
}

#define cld_join cld_extend
#define cld_tidy(total) (total)
#define cld_value_of(total) (total)

#elif CLD_MULTIPLIES

/* With an exponent of its own, a part cannot overflow where the whole would not: 0 * 1e30 * 1e30
 * is 0 in any grouping. */
typedef cld_result cld_term;
typedef struct cld_total {
    cld_term scaled, exponent;
} cld_total;

#define CLD_PAST_ANY_EXPONENT 4096

CLD_INLINE cld_total cld_no_terms(void) {
    const cld_total total = {1, 0};
    return total;
}

CLD_INLINE cld_total cld_join(cld_total a, cld_total b) {
    cld_total total = {a.scaled * b.scaled, a.exponent + b.exponent};
    if (!isnormal(total.scaled) && a.scaled != 0 && isfinite(a.scaled) && isfinite(b.scaled)) {
        int first, second;
        total.scaled = frexp(a.scaled, &first) * frexp(b.scaled, &second);
        total.exponent += first + second;
    }
    return total;
}

CLD_INLINE cld_total cld_extend(cld_total total, cld_term term) {
    const cld_total single = {term, 0};
    return cld_join(total, single);
}

#define cld_tidy(total) (total)

CLD_INLINE cld_term cld_value_of(cld_total total) {
    if (total.exponent == 0)
        return total.scaled;
    const cld_term limit = CLD_PAST_ANY_EXPONENT;
    if (total.exponent < -limit && isfinite(total.scaled))
        return total.scaled * 0;
    return ldexp(total.scaled, (int)clamp(total.exponent, -limit, limit));
}

#else

/* `excess` gathers what rounding has added to `rounded` (Knuth's two-sum). It is NaN once the sum
 * is not finite, and then counts for nothing. */
typedef cld_result cld_term;
typedef struct cld_total {
    cld_term rounded, excess;
} cld_total;

CLD_INLINE cld_total cld_no_terms(void) {
    const cld_total total = {-0.0f, 0};
    return total;
}

CLD_INLINE cld_total cld_extend(cld_total total, cld_term term) {
    const cld_term rounded = total.rounded + term;
    const cld_term taken = rounded - total.rounded;
    const cld_term lost = (total.rounded - (rounded - taken)) + (term - taken);
    const cld_total sum = {rounded, total.excess - lost};
    return sum;
}

CLD_INLINE cld_term cld_value_of(cld_total total) {
    return total.excess == total.excess ? total.rounded - total.excess : total.rounded;
}

/* Takes the excess off before it grows enough to be rounded itself. */
CLD_INLINE cld_total cld_tidy(cld_total total) {
    const cld_term rounded = cld_value_of(total);
    const cld_total tidy = {rounded, total.excess + (rounded - total.rounded)};
    return tidy;
}

CLD_INLINE cld_total cld_join(cld_total a, cld_total b) {
    a.excess += b.excess;
    return cld_tidy(cld_extend(a, b.rounded));
}

#endif
