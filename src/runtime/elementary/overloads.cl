/* Gives each function all the overloads of its builtin, so that calls resolve as they would to
 * that, and then the builtin's name. A short vector is repeated, and a long one is halved. */

/* The parameters of a function, and a call of `f` with the same text around each. */
#define CLD_E_ONE(type) (type x)
#define CLD_E_TWO(type) (type x, type y)
#define CLD_E_ONE_CALL(f, before, after) f(before x after)
#define CLD_E_TWO_CALL(f, before, after) f(before x after, before y after)

#define CLD_E_HALVED(type, f, takes)                                                               \
    CLD_SHORT_OVERLOAD type f takes(type) {                                                        \
        return (type)(takes##_CALL(f, , .lo), takes##_CALL(f, , .hi));                             \
    }
#define CLD_E_REPEATED(type, f, takes, spread, kept)                                               \
    CLD_SHORT_OVERLOAD type f takes(type) {                                                        \
        return takes##_CALL(f, , .spread).kept;                                                    \
    }
/* Scalars are left to the compiler to inline, unless the program says otherwise. */
#ifndef CLD_SCALAR_ATTRIBUTES
#define CLD_SCALAR_ATTRIBUTES
#endif
#define CLD_E_SCALAR(type, f, takes, wide)                                                         \
    CLD_OVERLOAD CLD_SCALAR_ATTRIBUTES type f takes(type) {                                        \
        return takes##_CALL(f, (wide), ).s0;                                                       \
    }
#define CLD_E_BUILTIN(type, f, takes, builtin)                                                     \
    CLD_OVERLOAD type f takes(type) {                                                              \
        return takes##_CALL(builtin, , );                                                          \
    }

#define CLD_E_FLOATS(f, takes)                                                                     \
    CLD_E_SCALAR(float, f, takes, float8)                                                          \
    CLD_E_REPEATED(float2, f, takes, s01010101, s01)                                               \
    CLD_E_REPEATED(float3, f, takes, s01201201, s012)                                              \
    CLD_E_REPEATED(float4, f, takes, s01230123, lo)                                                \
    CLD_E_HALVED(float16, f, takes)

#if CLD_HAS_FLOAT64
#define CLD_E_DOUBLES(f, takes, builtin)                                                           \
    CLD_E_SCALAR(double, f, takes, double4)                                                        \
    CLD_E_REPEATED(double2, f, takes, s0101, lo)                                                   \
    CLD_E_REPEATED(double3, f, takes, s0120, s012)                                                 \
    CLD_E_HALVED(double8, f, takes)                                                                \
    CLD_E_HALVED(double16, f, takes)
#elif defined(cl_khr_fp64)
/* A program in float32 has no literals for the terms, but a user's code in it may hold doubles. */
#define CLD_E_DOUBLES(f, takes, builtin)                                                           \
    CLD_E_BUILTIN(double, f, takes, builtin)                                                       \
    CLD_E_BUILTIN(double2, f, takes, builtin)                                                      \
    CLD_E_BUILTIN(double3, f, takes, builtin)                                                      \
    CLD_E_BUILTIN(double4, f, takes, builtin)                                                      \
    CLD_E_HALVED(double8, f, takes)                                                                \
    CLD_E_HALVED(double16, f, takes)
#else
#define CLD_E_DOUBLES(f, takes, builtin)
#endif

#define CLD_E_OVERLOADS(name, takes)                                                               \
    CLD_E_FLOATS(cld_cpu_##name, takes)                                                            \
    CLD_E_DOUBLES(cld_cpu_##name, takes, name)

CLD_E_OVERLOADS(cos, CLD_E_ONE)
CLD_E_OVERLOADS(exp, CLD_E_ONE)
CLD_E_OVERLOADS(exp2, CLD_E_ONE)
CLD_E_OVERLOADS(expm1, CLD_E_ONE)
CLD_E_OVERLOADS(log, CLD_E_ONE)
CLD_E_OVERLOADS(log10, CLD_E_ONE)
CLD_E_OVERLOADS(log1p, CLD_E_ONE)
CLD_E_OVERLOADS(log2, CLD_E_ONE)
CLD_E_OVERLOADS(sin, CLD_E_ONE)
CLD_E_OVERLOADS(tan, CLD_E_ONE)
CLD_E_OVERLOADS(tanh, CLD_E_ONE)
CLD_E_OVERLOADS(pow, CLD_E_TWO)

/* float32 cannot hold every exponent, and leaves the others to the builtin. */
#define CLD_E_POWN(type, lanes)                                                                    \
    CLD_SHORT_OVERLOAD type##lanes cld_cpu_pown(type##lanes x, int##lanes n) {                     \
        const type##lanes power = cld_cpu_pow(x, convert_##type##lanes(n));                        \
        const int##lanes is_long = abs(n) > (sizeof(type) == 4 ? 1U << 24 : UINT_MAX);             \
        return any(is_long ? -1 : 0) ? (convert_##type##lanes(is_long) != 0 ? pown(x, n) : power)  \
                                     : power;                                                      \
    }
// clang-format off
#define CLD_E_POWNS(type) \
    CLD_E_POWN(type, ) CLD_E_POWN(type, 2) CLD_E_POWN(type, 3) \
    CLD_E_POWN(type, 4) CLD_E_POWN(type, 8) CLD_E_POWN(type, 16)
// clang-format on
CLD_E_POWNS(float)
#ifdef cl_khr_fp64
CLD_E_POWNS(double)
#endif

#undef cos
#define cos cld_cpu_cos
#undef exp
#define exp cld_cpu_exp
#undef exp2
#define exp2 cld_cpu_exp2
#undef expm1
#define expm1 cld_cpu_expm1
#undef log
#define log cld_cpu_log
#undef log10
#define log10 cld_cpu_log10
#undef log1p
#define log1p cld_cpu_log1p
#undef log2
#define log2 cld_cpu_log2
#undef pow
#define pow cld_cpu_pow
#undef pown
#define pown cld_cpu_pown
#undef sin
#define sin cld_cpu_sin
#undef tan
#define tan cld_cpu_tan
#undef tanh
#define tanh cld_cpu_tanh
