/* sin, cos and tan on vectors. */
#ifndef CLD_RUNTIME_PERIODIC_CL
#define CLD_RUNTIME_PERIODIC_CL

/* If one float32 lane is 2^23 or more, PoCL reduces all by its method for large arguments, which is
 * wrong for small ones. So the two kinds go through the builtin apart. */
#define CLD_DEFINE_PERIODIC(type, name, builtin)                                                   \
    CLD_INLINE type name(type x) {                                                                 \
        if (CLD_GROUP > 1 || sizeof x.s0 > sizeof(float))                                          \
            return builtin(x);                                                                     \
        const type small = builtin(fabs(x) >= 0x1p23F ? (type)0 : x);                              \
        return any(fabs(x) >= 0x1p23F) ? (fabs(x) >= 0x1p23F ? builtin(x) : small) : small;        \
    }

#endif
