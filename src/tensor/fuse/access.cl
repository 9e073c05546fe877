/* Loads and stores of a vector, at an index of lanes.cl. */

#define CLD_GATHER_LANE(from, index, unused, lane) from[index.lane]
#define CLD_SCATTER_LANE(to, index, value, lane) to[index.lane] = value.lane
#define CLD_GATHER(type, from, index)                                                              \
    (CLD_WIDE(type))(CLD_EACH_LANE(CLD_GATHER_LANE, from, index, 0))

#if CLD_GROUP == 1 && defined(__clang__)

/* A run breaks only at a border. Written out at every load, that case and vload would take PoCL
 * longer to compile than all the rest. */
#define CLD_DEFINE_ACCESS(type)                                                                    \
    typedef CLD_WIDE(type) __attribute__((aligned(1))) cld_unaligned_##type;                       \
    static __attribute__((noinline, cold)) CLD_WIDE(type)                                          \
        cld_gather_##type(const global type *from, cld_indices index) {                            \
        return CLD_GATHER(type, from, index);                                                      \
    }
CLD_DEFINE_ACCESS(char)
CLD_DEFINE_ACCESS(uchar)
CLD_DEFINE_ACCESS(short)
CLD_DEFINE_ACCESS(ushort)
CLD_DEFINE_ACCESS(int)
CLD_DEFINE_ACCESS(uint)
CLD_DEFINE_ACCESS(long)
CLD_DEFINE_ACCESS(ulong)
CLD_DEFINE_ACCESS(float)
#if CLD_HAS_FLOAT64
CLD_DEFINE_ACCESS(double)
#endif

#define CLD_LOAD_BROKEN(type, from, index) cld_gather_##type(from, index)
#define CLD_LOAD_RUN(type, from, first) *(const global cld_unaligned_##type *)(from + first)
#define CLD_STORE_RUN(type, to, first, value) *(global cld_unaligned_##type *)(to + first) = value

#else

/* A GPU moves a vector in one access only if it is aligned. */
#define CLD_LOAD_BROKEN CLD_GATHER
#define CLD_LOAD_RUN(type, from, first)                                                            \
    first % CLD_LANES == 0 ? *(const global CLD_WIDE(type) *)(from + first)                        \
                           : CLD_WIDE(vload)(0, from + first)
#define CLD_STORE_RUN(type, to, first, value)                                                      \
    if (first % CLD_LANES == 0)                                                                    \
        *(global CLD_WIDE(type) *)(to + first) = value;                                            \
    else                                                                                           \
        CLD_WIDE(vstore)(value, 0, to + first)

#endif

#define CLD_LOAD(n, type, from, index)                                                             \
    CLD_WIDE(type) n;                                                                              \
    if (index##_spread == CLD_ALL_SAME)                                                            \
        n = from[index##_first];                                                                   \
    else if (index##_spread == CLD_SCATTERED)                                                      \
        n = CLD_GATHER(type, from, index);                                                         \
    else if (!index##_runs)                                                                        \
        n = CLD_LOAD_BROKEN(type, from, index);                                                    \
    else                                                                                           \
        n = CLD_LOAD_RUN(type, from, index##_first)

#define CLD_STORE(type, to, index, value)                                                          \
    if (index##_spread != CLD_MAY_RUN || !index##_runs)                                            \
        CLD_EACH_LANE(CLD_SCATTER_LANE, to, index, value);                                         \
    else                                                                                           \
        CLD_STORE_RUN(type, to, index##_first, value)
