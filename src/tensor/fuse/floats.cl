/* Operations on vectors of the floating-point type CLD_TYPE, with NumPy's special cases. */

#define T CLD_WIDE(CLD_TYPE)
#define CLD_FUNCTION(name) CLD_INLINE T CLD_PASTE(name, CLD_TYPE)(T a, T b)
#define CLD_CROSSES(rest, b) (rest != 0 && (rest < 0) != (b < 0))

/* Some versions of PoCL give up where the quotient nears overflow. Remainders by multiples of b
 * bring it down first, exactly. */
CLD_FUNCTION(cld_fmod_) {
    const T large = ldexp((CLD_TYPE)1, sizeof(CLD_TYPE) == 8 ? 800 : 100);
    if (any(fabs(a) > fabs(b) * large))
        a = fmod(fmod(a, b * large * large), b * large);
    return fmod(a, b);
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
    return (a > b ? a : b) + log1p(exp(-gap));
}

/* An exponent is an argument, so a square is recognised here. The powers come in halves, because
 * PoCL's pow on 512 bits can return infinity in one lane for the values in the others. */
CLD_FUNCTION(cld_pow_) {
    if (all(b == 2))
        return a * a;
    const T power = sizeof(T) < 64 ? pow(a, b) : (T)(pow(a.lo, b.lo), pow(a.hi, b.hi));
    return b == 2 ? a * a : power;
}

#undef T
#undef CLD_FUNCTION
#undef CLD_CROSSES
