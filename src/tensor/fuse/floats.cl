/* Operations on vectors of the floating-point type CLD_TYPE, with NumPy's special cases. */

#define T CLD_WIDE(CLD_TYPE)
#define CLD_FUNCTION(name) CLD_INLINE T CLD_PASTE(name, CLD_TYPE)(T a, T b)
#define CLD_CROSSES(rest, b) (rest != 0 && (rest < 0) != (b < 0))

/* PoCL's fmod can hang or give up on a large quotient. This is long division, 20 bits a turn: the
 * rounded digit is at most one too large, and fma gives what is left exactly. */
CLD_FUNCTION(cld_fmod_) {
#if CLD_GROUP > 1
    return fmod(a, b);
#else
    const T base = 1 << 20;
    const T valid = fabs(a) < INFINITY && fabs(b) > 0 ? (T)1 : (T)NAN;
    const T divisor = fabs(b);
    T rest = fabs(a) * valid;
    while (any(rest >= divisor)) {
        T part = divisor;
        while (any(part * base <= rest))
            part = part * base <= rest ? part * base : part;
        const T left = fma(-trunc(rest / part), part, rest);
        rest = rest >= divisor ? (left < 0 ? left + part : left) : rest;
    }
    return copysign(rest, a);
#endif
}

CLD_FUNCTION(cld_remainder_) {
    const T rest = CLD_PASTE(cld_fmod_, CLD_TYPE)(a, b);
    return rest == 0 ? copysign((T)0, b) : CLD_CROSSES(rest, b) ? rest + b : rest;
}

/* From the exact remainder, since a / b may round up to a whole number. */
CLD_FUNCTION(cld_floor_divide_) {
    const T rest = CLD_PASTE(cld_fmod_, CLD_TYPE)(a, b);
    const T quotient = (a - rest) / b - (CLD_CROSSES(rest, b) ? (T)1 : (T)0);
    const T below = floor(quotient);
    const T nearest = 2 * (quotient - below) > 1 ? below + 1 : below;
    return b == 0 ? a / b : quotient == 0 ? copysign((T)0, a / b) : nearest;
}

CLD_FUNCTION(cld_logaddexp_) {
    const T gap = a == b ? (T)0 : fabs(a - b);
    const T ratio = exp(-gap);
    return (a > b ? a : b) + log1p(ratio);
}

/* An exponent is an argument, so a square is recognised here. */
CLD_FUNCTION(cld_pow_) {
#if CLD_OWN_ELEMENTARY
    return pow(a, b);
#else
    if (all(b == 2))
        return a * a;
    return b == 2 ? a * a : CLD_PAIR_IN_HALVES(T, pow, a, b);
#endif
}

#undef T
#undef CLD_FUNCTION
#undef CLD_CROSSES
