/* What users' source sees: the candidate, `env`, constraints, faults and shared loops. */
#ifndef CLD_EVOLVE_ENV_CL
#define CLD_EVOLVE_ENV_CL

#include "evolve/stage.cl"
#include "runtime/elementary.cl"

#define CLD_DATA global const
#define CLD_SCRATCH global

#if CLD_REAL_BYTES == 8
#define CLD_REAL double
#define CLD_WHOLE long
#define CLD_REAL_MAX DBL_MAX
#define CLD_REAL_EPSILON DBL_EPSILON
#define cld_rng_uniform cld_rng_uniform_f64
#define cld_rng_normal cld_rng_normal_f64
#else
#define CLD_REAL float
#define CLD_WHOLE int
#define CLD_REAL_MAX FLT_MAX
#define CLD_REAL_EPSILON FLT_EPSILON
#define cld_rng_uniform cld_rng_uniform_f32
#define cld_rng_normal cld_rng_normal_f32
#endif

#include "evolve/quick.cl"

/* A type, or a conversion to one, with a lane for each candidate that is scored at once. */
#if CLD_LANES > 1
#define CLD_WIDE(name) CLD_PASTE(name, CLD_LANES)
#else
#define CLD_WIDE(name) name
#endif

typedef CLD_REAL cld_real;
typedef CLD_WIDE(CLD_REAL) cld_vreal;
typedef CLD_WIDE(int) cld_vint;
#define cld_to_vreal(x) CLD_WIDE(CLD_PASTE(convert_, CLD_REAL))(x)

/* Integers as wide as cld_real, which is what a condition on lanes of cld_vreal must be. */
typedef CLD_WIDE(CLD_WHOLE) cld_vwhole;
#define cld_to_vwhole(x) CLD_WIDE(CLD_PASTE(convert_, CLD_WHOLE))(x)
#if CLD_LANES > 1
#define cld_any(condition) any(condition)
#else
#define cld_any(condition) (condition)
#endif

typedef union cld_real_lanes {
    cld_vreal all;
    cld_real lane[CLD_LANES];
} cld_real_lanes;

CLD_INLINE cld_real cld_lane(cld_vreal values, uint lane) {
    cld_real_lanes lanes;
    lanes.all = values;
    return lanes.lane[lane];
}

CLD_INLINE void cld_set_lane(cld_vreal *values, uint lane, cld_real value) {
    cld_real_lanes lanes;
    lanes.all = *values;
    lanes.lane[lane] = value;
    *values = lanes.all;
}

#define CLD_DECLARE_GENES(type, name, size, declarator) type name declarator;
typedef struct cld_genes {
    CLD_VARIABLES(CLD_DECLARE_GENES)
} cld_genes;

typedef CLD_VAR const cld_genes *cld_candidate;
typedef CLD_VAR cld_genes *cld_child;
typedef global const cld_genes *cld_parent;

#if CLD_LANES > 1
#define CLD_DECLARE_WIDE_GENES(type, name, size, declarator) CLD_WIDE(type) name declarator;
typedef struct cld_wide_genes {
    CLD_VARIABLES(CLD_DECLARE_WIDE_GENES)
} cld_wide_genes;
typedef private const cld_wide_genes *cld_vcandidate;
#else
typedef cld_candidate cld_vcandidate;
#endif

#define CLD_DECLARE_ARRAY(type, name, rank, at) CLD_DATA type *name;
#define CLD_DECLARE_NUMBER(type, name, rank, at) type name;
#define CLD_DECLARE_SCRATCH(type, name, rank, at) CLD_SCRATCH type *name;
#define CLD_DECLARE_SHAPE(type, name, rank, at) long name[rank];
#define CLD_DECLARE_GOAL(name, index) cld_vreal name;
#define CLD_NOTHING(type, name, rank, at)

/* What an item hands to its group. */
typedef union cld_share {
    cld_real real;
    long whole;
} cld_share;

typedef struct cld_environment {
    CLD_DATA_LIST(CLD_DECLARE_ARRAY, CLD_DECLARE_NUMBER)
    CLD_SCRATCH_LIST(CLD_DECLARE_SCRATCH)
    CLD_GOAL_LIST(CLD_DECLARE_GOAL)
    struct {
        CLD_DATA_LIST(CLD_DECLARE_SHAPE, CLD_NOTHING)
        CLD_SCRATCH_LIST(CLD_DECLARE_SHAPE)
        long cld_never_empty;
    } shape;
    cld_rng rng[CLD_LANES];

    cld_vreal cld_violation;
    cld_vreal cld_fault;
    global const long *cld_shapes;
    global uchar *cld_scratch;
    /* The items that score this candidate together, and this one's place among them. */
    uint cld_items, cld_item;
    /* Outside a shared loop all of them meet the same constraints, and only one counts them. */
    bool cld_counts;
    local cld_share *cld_pad;
    cld_rng cld_outer_rng[CLD_LANES];
    ulong cld_loop_seed[CLD_LANES];
} cld_environment;

typedef cld_environment *cld_env;

CLD_INLINE void cld_violate(cld_env env, cld_vreal amount) {
    if (env->cld_counts)
        env->cld_violation += amount;
}

CLD_INLINE void cld_require_le(cld_env env, cld_vreal a, cld_vreal b) {
    cld_violate(env, a <= b ? (cld_vreal)0 : a - b);
}

CLD_INLINE void cld_require_ge(cld_env env, cld_vreal a, cld_vreal b) {
    cld_require_le(env, b, a);
}

CLD_INLINE void cld_require_eq(cld_env env, cld_vreal a, cld_vreal b, cld_vreal tolerance) {
    cld_require_le(env, fabs(a - b), tolerance);
}

/* 1 in each lane where the condition is false. `!` gives 1 in a scalar, and -1 in a vector of the
 * operand's own size. */
#define CLD_IS_FALSE(condition) cld_as_flags(!(condition))

#define CLD_FLAGS CLD_INLINE __attribute__((overloadable)) cld_vreal cld_as_flags
CLD_FLAGS(int flag) {
    return flag;
}
#if CLD_LANES > 1
CLD_FLAGS(CLD_WIDE(char) flags) {
    return cld_to_vreal(-flags);
}
CLD_FLAGS(CLD_WIDE(short) flags) {
    return cld_to_vreal(-flags);
}
CLD_FLAGS(CLD_WIDE(int) flags) {
    return cld_to_vreal(-flags);
}
CLD_FLAGS(CLD_WIDE(long) flags) {
    return cld_to_vreal(-flags);
}
#endif

#define cld_require(env, condition) cld_violate(env, CLD_IS_FALSE(condition))

CLD_INLINE void cld_note_fault(cld_env env, cld_vreal is_fine, int code) {
    const cld_vreal noted = (1 - is_fine) * (cld_real)clamp(code, 1, CLD_MAX_USER_FAULT);
    env->cld_fault = env->cld_fault == 0 ? noted : env->cld_fault;
}

#define cld_fault_if(env, condition, code) cld_note_fault(env, CLD_IS_FALSE(condition), code)
#define cld_has_fault(env) ((env)->cld_fault != 0)

/* The candidate's stream. Among lanes, one stream would give every candidate the same draw. */
#if CLD_LANES > 1
cld_rng *cld_rng_of(cld_env env)
    __attribute__((unavailable("each lane has its own stream: loop over cld_rng_of_lane(env, k)")));
#else
#define cld_rng_of(env) ((env)->rng)
#endif
#define cld_rng_of_lane(env, lane) (&(env)->rng[lane])

CLD_INLINE cld_vreal cld_uniform(cld_env env) {
    cld_real_lanes draws;
    for (uint lane = 0; lane < CLD_LANES; lane++)
        draws.lane[lane] = cld_rng_uniform(&env->rng[lane]);
    return draws.all;
}

CLD_INLINE cld_vreal cld_normal(cld_env env) {
    cld_real_lanes draws;
    for (uint lane = 0; lane < CLD_LANES; lane++)
        draws.lane[lane] = cld_rng_normal(&env->rng[lane]);
    return draws.all;
}

/* Each turn of a shared loop has a stream of its own, so that draws do not depend on which item
 * takes the turn. */
CLD_INLINE long cld_enter_loop(cld_env env) {
    for (uint lane = 0; lane < CLD_LANES; lane++) {
        env->cld_loop_seed[lane] = cld_rng_u64(&env->rng[lane]);
        env->cld_outer_rng[lane] = env->rng[lane];
    }
    return env->cld_item;
}

CLD_INLINE bool cld_take_turn(cld_env env, long turn, long count) {
    const bool inside = turn < count;
    for (uint lane = 0; lane < CLD_LANES; lane++) {
        if (inside)
            env->rng[lane] = cld_rng_start(env->cld_loop_seed[lane], turn, turn >> 32, 0);
        else
            env->rng[lane] = env->cld_outer_rng[lane];
    }
    env->cld_counts = inside || env->cld_item == 0;
    return inside;
}

#define CLD_PARALLEL_FOR(env, i, count)                                                            \
    for (long i = cld_enter_loop(env); cld_take_turn(env, i, count); i += (env)->cld_items)

#if CLD_BY_GROUP

CLD_INLINE void cld_group_sync(cld_env env) {
    CLD_SYNC_GLOBAL();
}

#define CLD_FOLDERS (CLD_GROUP < 16 ? CLD_GROUP : 16)

CLD_INLINE cld_share cld_fold(cld_share a, cld_share b, bool whole, bool largest) {
    if (whole)
        a.whole = largest ? max(a.whole, b.whole) : a.whole + b.whole;
    else if (largest)
        a.real = a.real > b.real || isnan(a.real) ? a.real : b.real;
    else
        a.real += b.real;
    return a;
}

CLD_INLINE cld_share cld_fold_shares(cld_env env, cld_share mine, bool whole, bool largest) {
    local cld_share *pad = env->cld_pad;
    pad[CLD_ITEM] = mine;
    CLD_SYNC();
    if (CLD_ITEM < CLD_FOLDERS) {
        for (uint i = CLD_ITEM + CLD_FOLDERS; i < CLD_GROUP; i += CLD_FOLDERS)
            mine = cld_fold(mine, pad[i], whole, largest);
        pad[CLD_ITEM] = mine;
    }
    CLD_SYNC();
    cld_share all = pad[0];
    for (uint i = 1; i < CLD_FOLDERS; i++)
        all = cld_fold(all, pad[i], whole, largest);
    CLD_SYNC();
    return all;
}

CLD_INLINE cld_real cld_group_fold(cld_env env, cld_real mine, bool largest) {
    const cld_share share = {.real = mine};
    return cld_fold_shares(env, share, false, largest).real;
}

CLD_INLINE long cld_group_fold_long(cld_env env, long mine, bool largest) {
    const cld_share share = {.whole = mine};
    return cld_fold_shares(env, share, true, largest).whole;
}

#else

CLD_INLINE void cld_group_sync(cld_env env) {
}

CLD_INLINE cld_vreal cld_group_fold(cld_env env, cld_vreal mine, bool largest) {
    return mine;
}

CLD_INLINE long cld_group_fold_long(cld_env env, long mine, bool largest) {
    return mine;
}

#endif

#define cld_group_sum(env, x) cld_group_fold(env, x, false)
#define cld_group_max(env, x) cld_group_fold(env, x, true)
#define cld_group_min(env, x) (-cld_group_fold(env, -(x), true))
#define cld_group_sum_long(env, x) cld_group_fold_long(env, x, false)
#define cld_group_max_long(env, x) cld_group_fold_long(env, x, true)
#define cld_group_min_long(env, x) (~cld_group_fold_long(env, ~(long)(x), true))
#define cld_group_item(env) ((int)(env)->cld_item)

#endif
