/* Python's arithmetic, where C's differs. A program gets the paragraphs that it names. */

static inline bool py_sum_fits(long a, long b) {
    const long sum = (long)((ulong)a + (ulong)b);
    return ((a ^ sum) & (b ^ sum)) >= 0;
}

static inline bool py_difference_fits(long a, long b) {
    return ((a ^ b) & (a ^ (long)((ulong)a - (ulong)b))) >= 0;
}

static inline bool py_product_fits(long a, long b) {
    return (a == (int)a && b == (int)b) || mul_hi(a, b) == (long)((ulong)a * (ulong)b) >> 63;
}

static inline bool py_power_fits(long base, long exponent) {
    long power = 1;
    for (; exponent > 0 && (base < -1 || base > 1); exponent--) {
        if (!py_product_fits(power, base))
            return false;
        power *= base;
    }
    return true;
}

static inline long py_power(long base, long exponent) {
    ulong power = 1;
    for (ulong square = base; exponent > 0; exponent >>= 1, square *= square)
        power *= exponent & 1 ? square : 1;
    return (long)power;
}

static inline cld_real py_modulo(cld_real a, cld_real b) {
    const cld_real rest = fmod(a, b);
    if (rest == 0)
        return copysign(rest, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

/* floor(a / b) would be one too high where the division rounds up to a whole number. */
static inline cld_real py_floor_divide(cld_real a, cld_real b) {
    if (b == 0)
        return a / b;
    const cld_real rest = fmod(a, b);
    const cld_real whole = rint((a - rest) / b) - (rest != 0 && (rest < 0) != (b < 0));
    return whole == 0 ? copysign(whole, a / b) : whole;
}

/* The exact error of the scaling decides what only looks like a tie. */
static inline cld_real py_round(cld_real x, cld_real digits) {
    cld_real unit = 1;
    for (int i = 0; i < fabs(digits) && isfinite(unit); i++)
        unit *= 10;
    const cld_real scaled = digits < 0 ? x / unit : x * unit;
    if (!(fabs(scaled) < 2 / CLD_REAL_EPSILON))
        return x;
    const cld_real error = digits < 0 ? fma(-scaled, unit, x) : fma(x, unit, -scaled);
    cld_real whole = rint(scaled);
    if (2 * fabs(scaled - whole) == 1 && error != 0)
        whole = error > 0 ? ceil(scaled) : floor(scaled);
    return whole == 0 ? whole : digits < 0 ? whole * unit : whole / unit;
}

/* A negative weight measures the gap on either side, from which the host takes a scale. */
static inline void py_require(cld_env env, cld_vreal is_met, cld_vreal gap, cld_real weight) {
    const cld_vreal size = fabs(gap * weight);
    const cld_vreal violation = size < FLT_MIN ? (cld_vreal)FLT_MIN : size;
    if (weight != 0)
        cld_require_le(env, weight < 0 ? size : is_met != 0 ? (cld_vreal)0 : violation, 0);
}

static inline cld_vreal py_norm_logpdf(cld_vreal x, cld_vreal loc, cld_vreal scale) {
    const cld_vreal z = (x - loc) / scale, peak = (cld_real)-0.91893853320467274 - log(scale);
    const cld_vwhole is_valid = fabs(loc) < INFINITY && scale > 0 && scale < INFINITY;
    return is_valid ? peak - z * (z / 2) : (cld_vreal)NAN;
}
