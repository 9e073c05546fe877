/* log, log2, log10 and log1p, for functions.cl. */

/* For a positive normal x, the m within a factor sqrt(2) of 1 for which x = m 2^n. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_split_normal(CLD_V x, CLD_V *n) {
    const CLD_U one = CLD_AS_U((CLD_V)1), least = CLD_AS_U((CLD_V)CLD_E_C(M_SQRT1_2));
    const CLD_U biased = (CLD_AS_U(x) + (one - least)) >> CLD_E_FRACTION;
    *n = CLD_AS_V(biased | CLD_AS_U((CLD_V)CLD_E_WHOLE)) - (CLD_E_WHOLE + CLD_E_BIAS);
    return CLD_AS_V(CLD_AS_U(x) + one - (biased << CLD_E_FRACTION));
}

/* The same for subnormal numbers too. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_split(CLD_V x, CLD_V *n) {
    const CLD_U is_tiny = CLD_AS_U(x < CLD_E_PICK(DBL_MIN, FLT_MIN));
    const CLD_V m = cld_cpu_split_normal(is_tiny ? x * CLD_E_WHOLE : x, n);
    *n -= CLD_AS_V(is_tiny & CLD_AS_U((CLD_V)CLD_E_FRACTION));
    return m;
}

/* f - log(1 + f), where 1 + f is such an m. With s = f / (2 + f), the logarithm is 2 atanh(s), and
 * 2s = f - s f. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_log_lack(CLD_V f) {
    const CLD_V s = f / (f + 2), square = s * s;
    return s * (f - square * CLD_E_POLYNOMIAL(square, LOG_REST));
}

/* log(m 2^n) + small */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_join_log(CLD_V m, CLD_V n, CLD_V small) {
    const CLD_S log_2[] = {CLD_E_TERMS(SHORT_LOG_2)};
    const CLD_V f = m - 1;
    return n * log_2[0] + (f - (cld_cpu_log_lack(f) - (n * log_2[1] + small)));
}

/* `ordinary`, unless x is not positive and finite. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_log_cases(CLD_V x, CLD_V ordinary) {
    const CLD_V unless_positive = x == 0 ? (CLD_V)-INFINITY : (CLD_V)NAN;
    return x > 0 ? (x < INFINITY ? ordinary : x) : unless_positive;
}

/* For a positive normal x. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_log_ordinary(CLD_V x) {
    CLD_V n;
    const CLD_V m = cld_cpu_split_normal(x, &n);
    return cld_cpu_join_log(m, n, (CLD_V)-0.0F);
}

CLD_SHORT_OVERLOAD CLD_V cld_cpu_log(CLD_V x) {
    CLD_V n;
    const CLD_V m = cld_cpu_split(x, &n);
    return cld_cpu_log_cases(x, cld_cpu_join_log(m, n, (CLD_V)-0.0F));
}

CLD_SHORT_OVERLOAD CLD_V cld_cpu_log2(CLD_V x) {
    CLD_V n;
    const CLD_V f = cld_cpu_split(x, &n) - 1;
    return cld_cpu_log_cases(x, (f - cld_cpu_log_lack(f)) * CLD_E_C(M_LOG2E) + n);
}

CLD_SHORT_OVERLOAD CLD_V cld_cpu_log10(CLD_V x) {
    const CLD_S of_2[] = {CLD_E_TERMS(SHORT_LOG10_2)};
    CLD_V n;
    const CLD_V f = cld_cpu_split(x, &n) - 1, small = n * of_2[1];
    const CLD_V rest = (f - cld_cpu_log_lack(f)) * CLD_E_C(M_LOG10E) + small;
    return cld_cpu_log_cases(x, n * of_2[0] + rest);
}

/* What rounding took from 1 + x comes back through the derivative. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_log1p(CLD_V x) {
    CLD_V n;
    const CLD_V sum = 1 + x, m = cld_cpu_split_normal(sum, &n);
    const CLD_V result = cld_cpu_join_log(m, n, (x - (sum - 1)) / sum);
    return sum == 1 ? x : cld_cpu_log_cases(sum, result);
}
