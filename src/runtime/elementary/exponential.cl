/* exp, exp2, expm1 and tanh, for functions.cl. */

/* Past this, exp is 0 or infinite. */
#define CLD_E_EXP_LIMIT CLD_E_PICK(750, 105)

/* Rounds x log2(e) to n, and returns x - n times the leading part of log 2, which is exact. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_reduce_power(CLD_V x, CLD_V *n, CLD_V *correction) {
    const CLD_S log_2[] = {CLD_E_TERMS(SHORT_LOG_2)};
    *n = (x * CLD_E_C(M_LOG2E) + CLD_E_ROUNDER) - CLD_E_ROUNDER;
    *correction = *n * -log_2[1];
    return x - *n * log_2[0];
}

/* exp(r) - 1 for |r| up to about log(2) / 2. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_near_expm1(CLD_V r) {
    return r * r * CLD_E_POLYNOMIAL(r, EXP_REST) + r;
}

/* 2^n, for a normal result. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_two_to(CLD_V n) {
    return CLD_AS_V(CLD_AS_U(n + (CLD_E_ROUNDER + CLD_E_BIAS)) << CLD_E_FRACTION);
}

/* x 2^n in two steps, of which only the last can round. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_scale(CLD_V x, CLD_V n) {
    const CLD_U both = CLD_AS_U(n + (CLD_E_ROUNDER + 2 * CLD_E_BIAS)), first = both >> 1;
    return x * CLD_AS_V(first << CLD_E_FRACTION) * CLD_AS_V((both - first) << CLD_E_FRACTION);
}

CLD_SHORT_OVERLOAD CLD_V cld_cpu_exp(CLD_V x) {
    CLD_V n, correction;
    x = cld_cpu_reduce_power(cld_cpu_clamp(x, -CLD_E_EXP_LIMIT, CLD_E_EXP_LIMIT), &n, &correction);
    return cld_cpu_scale(cld_cpu_near_expm1(x + correction) + 1, n);
}

CLD_SHORT_OVERLOAD CLD_V cld_cpu_exp2(CLD_V x) {
    x = cld_cpu_clamp(x, -1.5F * CLD_E_EXP_LIMIT, 1.5F * CLD_E_EXP_LIMIT);
    const CLD_V n = (x + CLD_E_ROUNDER) - CLD_E_ROUNDER;
    return cld_cpu_scale(cld_cpu_near_expm1((x - n) * CLD_E_C(M_LN2)) + 1, n);
}

/* Half the result comes first, since 2^n may overflow where the result does not. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_expm1(CLD_V x) {
    CLD_V n, correction;
    const CLD_V within = cld_cpu_clamp(x, -40, CLD_E_PICK(710, 89));
    const CLD_V r = cld_cpu_reduce_power(within, &n, &correction);
    const CLD_V power = cld_cpu_two_to(n - 1);
    const CLD_V result = 2 * (power * cld_cpu_near_expm1(r + correction) + (power - 0.5F));
    return cld_cpu_size(x) < 0x1p-60F ? x : result;
}

/* e / (e + 2), where e = expm1(2 |x|). */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_tanh(CLD_V x) {
    CLD_V n, correction;
    const CLD_V size = cld_cpu_size(x), twice = 2 * (size > 20 ? (CLD_V)20 : size);
    const CLD_V r = cld_cpu_reduce_power(twice, &n, &correction);
    const CLD_V power = cld_cpu_two_to(n);
    const CLD_V e = power * cld_cpu_near_expm1(r + correction) + (power - 1);
    return cld_cpu_flip(e / (e + 2), CLD_AS_U(x));
}
