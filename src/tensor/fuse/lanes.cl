/* What a fused kernel's lines are made of. Every value is a vector of CLD_LANES elements that are
 * neighbours along the inner axis. A bool is a uchar, 0 or 1. */
#include "runtime/elementary.cl"
#include "tensor/fuse/abi.h"

#define CLD_WIDE(name) CLD_PASTE(name, CLD_LANES)
#define CLD_LANE(type, vector, lane) (((const private type *)&(vector))[lane])

#if CLD_LANES == 4
#define CLD_EACH_LANE(X, a, b, c) X(a, b, c, s0), X(a, b, c, s1), X(a, b, c, s2), X(a, b, c, s3)
#define CLD_COUNTING (0, 1, 2, 3)
#else
#define CLD_EACH_LANE(X, a, b, c)                                                                  \
    X(a, b, c, s0), X(a, b, c, s1), X(a, b, c, s2), X(a, b, c, s3), X(a, b, c, s4),                \
        X(a, b, c, s5), X(a, b, c, s6), X(a, b, c, s7)
#define CLD_COUNTING (0, 1, 2, 3, 4, 5, 6, 7)
#endif

/* PoCL's own conversions go lane by lane. */
#if CLD_GROUP == 1 && defined(__clang__)
#define CLD_CONVERT(type, x) __builtin_convertvector(x, CLD_WIDE(type))
#else
#define CLD_CONVERT(type, x) CLD_WIDE(CLD_PASTE(convert_, type))(x)
#endif
#define CLD_SATURATE(type, x)                                                                      \
    CLD_PASTE(CLD_WIDE(CLD_PASTE(convert_, type)), _sat)((x) == (x) ? (x) : 0)

#define CLD_FLAG(mask) (CLD_CONVERT(uchar, mask) & (uchar)1)
#define CLD_CHOOSE(mask, flag, a, b) (-CLD_CONVERT(mask, flag) ? (a) : (b))

/* A builtin in halves where its vector has 512 bits. PoCL's code for those can hang, or give one
 * lane a wrong result for the values in the others. */
#define CLD_IN_HALVES(type, f, x) (sizeof(type) < 64 ? f(x) : (type)(f((x).lo), f((x).hi)))
#define CLD_PAIR_IN_HALVES(type, f, x, y)                                                          \
    (sizeof(type) < 64 ? f(x, y) : (type)(f((x).lo, (y).lo), f((x).hi, (y).hi)))

/* These serve scalars too. The last two pass NaN on. */
#define CLD_SUM(a, b) ((a) + (b))
#define CLD_PROD(a, b) ((a) * (b))
#define CLD_MIN(a, b) (((a) < (b)) | ((a) != (a)) ? (a) : (b))
#define CLD_MAX(a, b) (((a) > (b)) | ((a) != (a)) ? (a) : (b))

typedef CLD_INDEX cld_index;
typedef CLD_PASTE(u, CLD_INDEX) cld_natural;
typedef CLD_WIDE(CLD_INDEX) cld_indices;

/* An index `n` is a vector, and comes with its first lane and what is known of the others. Where
 * they run on from the first, as they do but at borders, the vector is never computed. */
enum {
    CLD_ALL_SAME,
    CLD_MAY_RUN,
    CLD_SCATTERED
};

#define CLD_DEFINE_INDEX(n, spread, first, each, runs)                                             \
    enum {                                                                                         \
        n##_spread = spread                                                                        \
    };                                                                                             \
    const cld_index n##_first = first;                                                             \
    const cld_indices n = n##_spread == CLD_ALL_SAME ? (cld_indices)n##_first : (each);            \
    const bool n##_runs = n##_spread == CLD_MAY_RUN && (runs)

#define CLD_SAME(n, value) CLD_DEFINE_INDEX(n, CLD_ALL_SAME, value, (cld_indices)0, false)

/* Lanes past the end repeat the last element. */
#define CLD_INNER(n, first, length)                                                                \
    CLD_DEFINE_INDEX(n, CLD_MAY_RUN, first,                                                        \
                     CLD_CLAMPED((first) + (cld_indices)CLD_COUNTING, (cld_indices)(length)),      \
                     (first) + CLD_LANES <= (length))

#define CLD_TERM(n, sum, atom, step, is_unit)                                                      \
    CLD_DEFINE_INDEX(n,                                                                            \
                     atom##_spread == CLD_ALL_SAME               ? sum##_spread                    \
                     : sum##_spread == CLD_ALL_SAME && (is_unit) ? atom##_spread                   \
                                                                 : CLD_SCATTERED,                  \
                     sum##_first + atom##_first * (step), sum + atom * (step),                     \
                     sum##_runs | atom##_runs)

#define CLD_WRAPPED(x, length) ((x) < 0 ? (x) + (length) : (x) >= (length) ? (x) - (length) : (x))
#define CLD_WRAP(n, x, length)                                                                     \
    CLD_DEFINE_INDEX(n, x##_spread, CLD_WRAPPED(x##_first, length), CLD_WRAPPED(x, length),        \
                     x##_runs &(n##_first + CLD_LANES <= (length)))

#define CLD_CLAMPED(x, length) ((x) >= (length) ? (length)-1 : (x))
#define CLD_CLAMP(n, x, length)                                                                    \
    CLD_DEFINE_INDEX(n, x##_spread, x##_first < 0 ? 0 : CLD_CLAMPED(x##_first, length),            \
                     x < 0 ? 0 : CLD_CLAMPED(x, (cld_indices)(length)),                            \
                     x##_runs & (x##_first >= 0) & (x##_first + CLD_LANES <= (length)))

/* Unsigned, which is quicker. */
#define CLD_DIVIDE(n, x, operator, divisor)                                                        \
    CLD_DEFINE_INDEX(n, x##_spread == CLD_ALL_SAME ? CLD_ALL_SAME : CLD_SCATTERED,                 \
                     (cld_natural)x##_first operator(cld_natural)(divisor),                        \
                     CLD_CONVERT(CLD_INDEX, CLD_CONVERT(CLD_PASTE(u, CLD_INDEX), x) operator(      \
                                                cld_natural)(divisor)),                            \
                     false)

#define CLD_LOOKUP(n, value, length)                                                               \
    CLD_DEFINE_INDEX(                                                                              \
        n, CLD_SCATTERED, 0,                                                                       \
        CLD_CONVERT(CLD_INDEX, value < 0 ? 0 : CLD_CLAMPED(value, (CLD_WIDE(long))(length))),      \
        false)

#include "tensor/fuse/access.cl"

/* For the frames. CLD_BUFFERS lists a kernel's inputs and results. */
#define CLD_DECLARE_BUFFER(type, name) , global type *restrict name
#define CLD_RECEIVE_BUFFER(type, name) , global type *name
#define CLD_PASS_BUFFER(type, name) , name
#define CLD_PARAMETERS const private cld_parameters *p CLD_BUFFERS(CLD_RECEIVE_BUFFER)
#define CLD_ARGUMENTS p CLD_BUFFERS(CLD_PASS_BUFFER)
#define CLD_MERGED static inline __attribute__((always_inline)) void

#define CLD_FUSED_KERNEL(name)                                                                     \
    CLD_KERNEL name(uint first_group,                                                              \
                    const cld_parameters parameters CLD_BUFFERS(CLD_DECLARE_BUFFER),               \
                    global ulong *restrict partials)
#define CLD_GROUP_NUMBER ((cld_index)(first_group + get_group_id(0)))
