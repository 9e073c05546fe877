/* sin, cos and tan, for functions.cl. */

/* The method of Cody and Waite: x less the nearest multiple of pi / 2, whose number goes to the
 * lowest bits of `quarters`. Without fma, the parts of pi are short, so that products are exact. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_reduce_angle(CLD_V x, CLD_U *quarters) {
#if CLD_HAS_FMA
    const CLD_S parts[] = {CLD_E_TERMS(HALF_PI)};
#else
    const CLD_S parts[] = {CLD_E_TERMS(SHORT_HALF_PI)};
#endif
    const CLD_V rounded = x * CLD_E_C(M_2_PI) + CLD_E_ROUNDER, n = rounded - CLD_E_ROUNDER;
    *quarters = CLD_AS_U(rounded);
    CLD_UNROLLED
    for (int i = 0; i < CLD_E_COUNT(parts); i++)
        x = x - n * parts[i];
    return x;
}

/* The same for the angle 2 pi x, where x is small. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_reduce_turns(CLD_V x, CLD_U *quarters) {
    const CLD_V rounded = 4 * x + CLD_E_ROUNDER;
    *quarters = CLD_AS_U(rounded);
    return (4 * x - (rounded - CLD_E_ROUNDER)) * CLD_E_C(M_PI_2);
}

/* For |r| up to about pi / 4. */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_near_sin(CLD_V r) {
    const CLD_V square = r * r;
    return r * square * CLD_E_POLYNOMIAL(square, SIN_REST) + r;
}

CLD_SHORT_OVERLOAD CLD_V cld_cpu_near_cos(CLD_V r) {
    const CLD_V square = r * r;
    return square * (square * CLD_E_POLYNOMIAL(square, COS_REST) - 0.5F) + 1;
}

/* sin(r + quarters pi / 2) */
CLD_SHORT_OVERLOAD CLD_V cld_cpu_turned_sin(CLD_V r, CLD_U quarters) {
    const CLD_V value =
        cld_cpu_choose(quarters << (CLD_E_BITS - 1), cld_cpu_near_cos(r), cld_cpu_near_sin(r));
    return cld_cpu_flip(value, quarters << (CLD_E_BITS - 2));
}

/* Past this the reduction loses digits, and a lane goes to the scalar builtin. */
#undef CLD_E_FAR
#if CLD_HAS_FMA
#define CLD_E_FAR CLD_E_PICK(0x1p40, 0x1p17F)
#else
#define CLD_E_FAR CLD_E_PICK(0x1p20, 0x1p12F)
#endif

#define CLD_E_DEFINE_FAR(name, builtin)                                                            \
    static __attribute__((overloadable, noinline, cold)) CLD_V name(CLD_V x, CLD_V result) {       \
        _Pragma("nounroll") for (int lane = 0; lane < vec_step(x); lane++) {                       \
            if (x[lane] > CLD_E_FAR || x[lane] < -CLD_E_FAR)                                       \
                result[lane] = builtin(x[lane]);                                                   \
        }                                                                                          \
        return result;                                                                             \
    }
CLD_E_DEFINE_FAR(cld_cpu_far_sin, sin)
CLD_E_DEFINE_FAR(cld_cpu_far_cos, cos)
CLD_E_DEFINE_FAR(cld_cpu_far_tan, tan)

#define CLD_E_IS_FAR(size) __builtin_expect(CLD_ANY_OF((size) > CLD_E_FAR), false)

CLD_SHORT_OVERLOAD CLD_V cld_cpu_sin(CLD_V x) {
    CLD_U quarters;
    const CLD_V size = cld_cpu_size(x), r = cld_cpu_reduce_angle(size, &quarters);
    const CLD_V result = cld_cpu_flip(cld_cpu_turned_sin(r, quarters), CLD_AS_U(x));
    return CLD_E_IS_FAR(size) ? cld_cpu_far_sin(x, result) : result;
}

CLD_SHORT_OVERLOAD CLD_V cld_cpu_cos(CLD_V x) {
    CLD_U quarters;
    const CLD_V size = cld_cpu_size(x), r = cld_cpu_reduce_angle(size, &quarters);
    const CLD_V result = cld_cpu_turned_sin(r, quarters + 1);
    return CLD_E_IS_FAR(size) ? cld_cpu_far_cos(x, result) : result;
}

CLD_SHORT_OVERLOAD CLD_V cld_cpu_tan(CLD_V x) {
    CLD_U quarters;
    const CLD_V size = cld_cpu_size(x), r = cld_cpu_reduce_angle(size, &quarters);
    const CLD_V sine = cld_cpu_near_sin(r), cosine = cld_cpu_near_cos(r);
    const CLD_U is_odd = quarters << (CLD_E_BITS - 1);
    const CLD_V ratio = (is_odd ? cosine : sine) / (is_odd ? sine : cosine);
    const CLD_V result = cld_cpu_flip(ratio, is_odd ^ CLD_AS_U(x));
    return CLD_E_IS_FAR(size) ? cld_cpu_far_tan(x, result) : result;
}
