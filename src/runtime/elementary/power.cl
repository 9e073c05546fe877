/* pow, for functions.cl. The exponent magnifies the logarithm's error, so that is carried in two
 * numbers. The result is within one unit, and powers such as 10^3 are exact. */

/* What rounding left out of `product`, which is a b. Without fma, by Dekker's halves. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_product_error(CLD_V a, CLD_V b, CLD_V product) {
#if CLD_HAS_FMA
    return a * b - product;
#else
    const CLD_U leading = CLD_E_PICK(~0UL << 27, ~0U << 12);
    const CLD_V a1 = CLD_AS_V(CLD_AS_U(a) & leading), a2 = a - a1;
    const CLD_V b1 = CLD_AS_V(CLD_AS_U(b) & leading), b2 = b - b1;
    return a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2;
#endif
}

/* log x as the result plus `low`, from 2s + s^3 (2/3 + s^2 P(s^2)), where s = (m - 1) / (m + 1). */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_long_log(CLD_V x, CLD_V *low) {
    const CLD_S log_2[] = {CLD_E_TERMS(SHORT_LOG_2)}, two_thirds[] = {CLD_E_TERMS(TWO_THIRDS)};
    CLD_V n;
    const CLD_V m = cld_cpu_split(x, &n), above = m - 1, below = m + 1, inverse = 1 / below;
    const CLD_V s = above * inverse, back = s * below;
    const CLD_V left = above - back - cld_cpu_product_error(s, below, back);
    const CLD_V s_low = (left - s * (m - (below - 1))) * inverse;

    const CLD_V square = s * s, cube = square * s;
    const CLD_V cube_low =
        cld_cpu_product_error(s, s, square) * s + cld_cpu_product_error(square, s, cube);
    const CLD_V rest = square * CLD_E_POLYNOMIAL(square, LONG_LOG_REST);
    const CLD_V factor = two_thirds[0] + rest;
    const CLD_V factor_low = two_thirds[0] - factor + rest + two_thirds[1];
    const CLD_V tail = cube * factor;
    const CLD_V tail_low =
        cube * factor_low + (cube_low * factor + cld_cpu_product_error(cube, factor, tail));

    const CLD_V whole = n * log_2[0], twice = s + s, head = whole + twice, sum = head + tail;
    const CLD_V small = (s_low + s_low) * (square * square + square + 1) + tail_low;
    *low = n * log_2[1] + ((whole - head + twice) + (head - sum + tail) + small);
    return cld_cpu_log_cases(x, sum);
}

/* exp(x + low) */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_long_exp(CLD_V x, CLD_V low) {
    CLD_V n, correction;
    low = cld_cpu_size(x) < CLD_E_EXP_LIMIT ? low : (CLD_V)0;
    x = cld_cpu_reduce_power(cld_cpu_clamp(x, -CLD_E_EXP_LIMIT, CLD_E_EXP_LIMIT), &n, &correction);
    low += correction;
    const CLD_V r = x + low, r_low = x - r + low;
    const CLD_V rest = r * r * CLD_E_POLYNOMIAL(r, EXP_REST) + r_low, head = 1 + r;
    return cld_cpu_scale(head + (1 - head + r + rest), n);
}

CLD_OVERLOAD CLD_V cld_cpu_any_pow(CLD_V x, CLD_V y) {
    CLD_V low;
    const CLD_V size = cld_cpu_size(x), high = cld_cpu_long_log(size, &low), power = y * high;
    CLD_V result = cld_cpu_long_exp(power, y * low + cld_cpu_product_error(y, high, power));
    result = (y == 0) | (size == 1) ? (CLD_V)1 : result;

    const CLD_V count = cld_cpu_size(y), shift = count < CLD_E_WHOLE ? (CLD_V)CLD_E_WHOLE : 0;
    const CLD_V rounded = count + shift;
    const CLD_U is_whole = CLD_AS_U(rounded - shift == count);
    const CLD_U is_odd =
        CLD_AS_U(rounded) << (CLD_E_BITS - 1) & is_whole & CLD_AS_U(count < 2 * CLD_E_WHOLE);
    const CLD_U has_no_root = CLD_AS_U((x < 0) & (size < INFINITY)) & ~is_whole;
    return has_no_root ? (CLD_V)NAN : cld_cpu_flip(result, is_odd & CLD_AS_U(x));
}

/* Most powers are squares, and a constant exponent leaves only the product. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_pow(CLD_V x, CLD_V y) {
    if (!CLD_ANY_OF(y != 2))
        return x * x;
    return y == 2 ? x * x : cld_cpu_any_pow(x, y);
}
