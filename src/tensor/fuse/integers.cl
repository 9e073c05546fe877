/* Operations on vectors of the integer type CLD_TYPE. None of them can trap. */

#define T CLD_WIDE(CLD_TYPE)
#define CLD_FUNCTION(name) CLD_INLINE T CLD_PASTE(name, CLD_TYPE)(T a, T b)
#define CLD_BITS ((T)(8 * sizeof(CLD_TYPE)))
#define CLD_IS_SHIFT(b) (b >= (T)0 && b < CLD_BITS)

/* -1 is kept out too, since the least integer over it traps. */
#if CLD_SIGNED
#define CLD_DIVISOR(b) (b == (T)0 || b == (T)-1 ? (T)1 : b)
#else
#define CLD_DIVISOR(b) (b == (T)0 ? (T)1 : b)
#endif

CLD_FUNCTION(cld_floor_divide_) {
    const T divisor = CLD_DIVISOR(b);
    T quotient = a / divisor;
#if CLD_SIGNED
    quotient = quotient * divisor != a && (a ^ divisor) < (T)0 ? quotient - (T)1 : quotient;
    quotient = b == (T)-1 ? -a : quotient;
#endif
    return b == (T)0 ? (T)0 : quotient;
}

CLD_FUNCTION(cld_remainder_) {
    const T divisor = CLD_DIVISOR(b);
    const T rest = a % divisor;
    return rest != (T)0 && (rest ^ divisor) < (T)0 ? rest + divisor : rest;
}

CLD_FUNCTION(cld_left_shift_) {
    return CLD_IS_SHIFT(b) ? a << b : (T)0;
}

CLD_FUNCTION(cld_right_shift_) {
    return CLD_IS_SHIFT(b) ? a >> b : a < (T)0 ? (T)-1 : (T)0;
}

CLD_FUNCTION(cld_pow_) {
    /* Of a negative power only that of 1 or -1 is left, and it depends on the last bit alone. */
    T power = b < (T)0 && a != (T)1 && a != (T)-1 ? (T)0 : (T)1;
    for (b = b < (T)0 ? b & (T)1 : b; any(b != (T)0); b >>= (T)1) {
        power = (b & (T)1) != (T)0 ? power * a : power;
        a *= a;
    }
    return power;
}

#undef T
#undef CLD_FUNCTION
#undef CLD_BITS
#undef CLD_IS_SHIFT
#undef CLD_DIVISOR
