/* An island's normal distribution, and how one work group adapts it.
 *
 * A sample is mean + spread * (factor z), for a standard normal z. The factor's rows have length 1,
 * so `spread` holds the standard deviations, and has taken in the step size. The diagonal form has
 * no factor.
 *
 * The factor is adapted as in Beyer and Sendhoff's matrix adaptation: where CMA-ES would turn the
 * covariance A A' into A (I + D) A', A becomes A (I + D / 2). Nothing is decomposed, and rounding
 * sees only the square root of the condition number. Both paths are kept in the space of z. */
#include "evolve/algorithms/cmaes_axes.cl"

typedef CLD_PASTE(CLD_REAL, CLD_CMAES_QUAD) cld_quad;

/* Vectors are padded with zeros to whole quads. */
#define CLD_QUADS ((CLD_GENES + CLD_CMAES_QUAD - 1) / CLD_CMAES_QUAD)
#define CLD_VECTOR(vectors, index) ((vectors) + (size_t)(index)*CLD_QUADS)
#define CLD_COLUMN(model, j) CLD_VECTOR(model, CLD_MODEL_VECTORS + (j))
#define CLD_MODEL_QUADS ((size_t)CLD_QUADS * (CLD_MODEL_VECTORS + CLD_FULL * CLD_GENES))
#define CLD_NUMBERS(quads) ((global cld_real *)(quads))

/* A sample is stored as z and, in the full form, its step: factor z. */
#define CLD_NORMALS(samples, s) CLD_VECTOR(samples, (size_t)(s) * (1 + CLD_FULL))
#define CLD_STEP(samples, s) (CLD_NORMALS(samples, s) + CLD_FULL * CLD_QUADS)

/* Of a range. Beyond it the mirrors blur everything. */
#define CLD_WIDEST_SPREAD ((cld_real)1 / 3)
#define CLD_SETTLED ((cld_real)1.25F)    /* of an integer's least spread */
#define CLD_LEAST_MEAN ((cld_real)1e-8F) /* to which a spread is compared */
#define CLD_PARTIAL_SUMS (CLD_QUADS < 32 ? CLD_QUADS : 32)

/* What a sample counts for in the updates of the mean, the shape and the shape path. */
typedef struct cld_weight {
    cld_real mean, shape, path;
} cld_weight;

typedef char cld_weight_has_the_hosts_size[sizeof(cld_weight) == CLD_CMAES_WEIGHTS * CLD_REAL_BYTES
                                               ? 1
                                               : -1];

/* Over every `stride`th quad, from `first` on. */
CLD_INLINE cld_real cld_dot(global const cld_quad *a, global const cld_quad *b, uint first,
                            uint stride) {
    cld_quad sum = 0;
    for (uint q = first; q < CLD_QUADS; q += stride)
        sum = fma(a[q], b[q], sum);
    return (sum.x + sum.y) + (sum.z + sum.w);
}

/* All items call it and get the result, which does not depend on how many they are. */
CLD_INLINE cld_real cld_squared_length(global const cld_quad *vector, local cld_real *partial) {
    cld_real sum = 0;
#if CLD_GROUP > 1
    CLD_SYNC_GLOBAL();
    CLD_EACH (p, CLD_PARTIAL_SUMS)
        partial[p] = cld_dot(vector, vector, p, CLD_PARTIAL_SUMS);
    CLD_SYNC();
    for (uint p = 0; p < CLD_PARTIAL_SUMS; p++)
        sum += partial[p];
#else
    /* PoCL would share `partial` among groups, unless a barrier made it inline this function. */
    for (uint p = 0; p < CLD_PARTIAL_SUMS; p++)
        sum += cld_dot(vector, vector, p, CLD_PARTIAL_SUMS);
#endif
    return sum;
}

/* The root mean square of the spreads, each relative to its mean or, if less, to its range. */
CLD_INLINE cld_real cld_coarseness(global const cld_quad *model, global cld_quad *spare,
                                   local cld_real *partial) {
    CLD_EACH (q, CLD_QUADS)
        spare[q] = CLD_VECTOR(model, CLD_MODEL_SPREAD)[q] /
                   clamp(fabs(CLD_VECTOR(model, CLD_MODEL_MEAN)[q]), CLD_LEAST_MEAN, (cld_real)1);
    return sqrt(cld_squared_length(spare, partial) / CLD_GENES);
}

/* One quad of the product of the factor and a vector. */
CLD_INLINE cld_quad cld_apply_factor(global const cld_quad *model, global const cld_quad *vector,
                                     uint q) {
    cld_quad sum = 0;
    for (uint j = 0; j < CLD_GENES; j++) {
        const cld_quad share = CLD_NUMBERS(vector)[j];
        sum = fma(share, CLD_COLUMN(model, j)[q], sum);
    }
    return sum;
}

/* Starts a model at a row or, with none, at a random point. Its padding stays as it is, zero. */
CLD_INLINE void cld_begin_model(global cld_quad *model, global const uchar *row, float sigma,
                                const cld_rng *rng, cld_axes axes, cld_tables tables) {
    CLD_EACH (gene, CLD_GENES) {
        const cld_axis axis = axes[gene];
        const cld_real range = axis.high - axis.low;
        const cld_real share = cld_unit_f32(cld_rng_block(rng, gene).word[0]);
        CLD_NUMBERS(CLD_VECTOR(model, CLD_MODEL_MEAN))
        [gene] =
            row != 0 ? cld_read_position(row, gene, axes, tables) : fma(share, range, axis.low);
        CLD_NUMBERS(CLD_VECTOR(model, CLD_MODEL_SPREAD))
        [gene] = fmax(sigma * range, axis.least_spread);
        CLD_NUMBERS(CLD_VECTOR(model, CLD_MODEL_SIZE_PATH))[gene] = 0;
        CLD_NUMBERS(CLD_VECTOR(model, CLD_MODEL_SHAPE_PATH))[gene] = 0;
        for (uint j = 0; j < CLD_FULL * CLD_GENES; j++)
            CLD_NUMBERS(CLD_COLUMN(model, j))[gene] = j == gene;
    }
}

/* The better half attracts. The worse half shrinks the shape along its steps, as if those had the
 * usual length, which bounds the harm that one can do (Jastrebski and Arnold's active update). */
CLD_INLINE cld_weight cld_weigh(uint rank, uint count, global const cld_quad *normals,
                                const cld_cmaes_rates *rates) {
    const cld_real raw = log((cld_real)(count + 1) / (cld_real)(2 * (rank + 1)));
    cld_weight weight = {fmax(raw, (cld_real)0) * rates->positive_scale};
    weight.shape = rates->rank_many * (raw >= 0 ? weight.mean
                                                : raw * rates->negative_scale * CLD_GENES /
                                                      cld_dot(normals, normals, 0, 1));
    return weight;
}

/* Adds a round's mean z to a path, such that without selection the path is standard normal. */
CLD_INLINE cld_quad cld_extend_path(cld_quad path, cld_quad pull, cld_real rate, cld_real mass) {
    return (1 - rate) * path + sqrt(rate * (2 - rate) * mass) * pull;
}

/* Moves the mean and the paths. Returns the factor by which the step size changes. */
CLD_INLINE cld_real cld_follow_round(global cld_quad *model, global const cld_quad *old,
                                     global const cld_quad *samples,
                                     global const cld_weight *weights, uint count, uint round,
                                     const cld_cmaes_rates *rates, local cld_real *partial) {
    global cld_quad *size_path = CLD_VECTOR(model, CLD_MODEL_SIZE_PATH);
    global cld_quad *shape_path = CLD_VECTOR(model, CLD_MODEL_SHAPE_PATH);
    CLD_EACH (q, CLD_QUADS) {
        cld_quad pull = 0;
        cld_quad step = 0;
        for (uint s = 0; s < count; s++) {
            pull = fma((cld_quad)weights[s].mean, CLD_NORMALS(samples, s)[q], pull);
            step = fma((cld_quad)weights[s].mean, CLD_STEP(samples, s)[q], step);
        }
        CLD_VECTOR(model, CLD_MODEL_MEAN)
        [q] = fma(CLD_VECTOR(old, CLD_MODEL_SPREAD)[q], step, CLD_VECTOR(old, CLD_MODEL_MEAN)[q]);
        size_path[q] = cld_extend_path(CLD_VECTOR(old, CLD_MODEL_SIZE_PATH)[q], pull,
                                       rates->size_path, rates->mass);
        shape_path[q] = pull;
    }
    const cld_real n = CLD_GENES;
    const cld_real squared = cld_squared_length(size_path, partial);
    /* While the step size is far too small, the shape must not stretch to make up for it. */
    const cld_real filled = 1 - exp(2 * (cld_real)round * log(1 - (cld_real)rates->size_path));
    const bool is_hurrying = squared > filled * n * (2 + 4 / (n + 1));
    CLD_EACH (q, CLD_QUADS)
        shape_path[q] = cld_extend_path(CLD_VECTOR(old, CLD_MODEL_SHAPE_PATH)[q], shape_path[q],
                                        rates->shape_path, is_hurrying ? 0 : rates->mass);
    const cld_real expected = sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    return exp(fmin(rates->size_change * (sqrt(squared) / expected - 1), (cld_real)1));
}

/* cld_adapt_shape() leaves in the place of the spread how much each coordinate has grown. It also
 * restates the shape path for the new shape. Without that the path would go on stretching the shape
 * along a direction that it has stretched already. */
#if CLD_FULL

CLD_INLINE void cld_adapt_shape(global cld_quad *model, global const cld_quad *old,
                                global const cld_quad *samples, global cld_weight *weights,
                                uint count, const cld_cmaes_rates *rates, local cld_real *partial) {
    global cld_quad *path = CLD_VECTOR(model, CLD_MODEL_SHAPE_PATH);
    global cld_quad *growth = CLD_VECTOR(model, CLD_MODEL_SPREAD);
    global cld_quad *path_step = growth; /* until that is known */
    const cld_real rank_one = rates->rank_one;
    const cld_real decay = rates->decay;
    const cld_real own_stretch = rank_one * cld_squared_length(path, partial) - decay;
    CLD_EACH (q, CLD_QUADS)
        path_step[q] = rank_one * cld_apply_factor(old, path, q);
    CLD_EACH (s, count)
        weights[s].path = weights[s].shape * cld_dot(path, CLD_NORMALS(samples, s), 0, 1);
    CLD_SYNC_GLOBAL();

    CLD_EACH (at, CLD_GENES * CLD_QUADS) {
        const uint j = at / CLD_QUADS;
        const uint q = at % CLD_QUADS;
        const cld_quad before = CLD_COLUMN(old, j)[q];
        cld_quad change = CLD_NUMBERS(path)[j] * path_step[q] - decay * before;
        for (uint s = 0; s < count; s++) {
            const cld_quad share = weights[s].shape * CLD_NUMBERS(CLD_NORMALS(samples, s))[j];
            change = fma(share, CLD_STEP(samples, s)[q], change);
        }
        CLD_COLUMN(model, j)[q] = before + change / 2;
    }
    CLD_SYNC_GLOBAL();

    CLD_EACH (q, CLD_QUADS) {
        cld_quad stretch = own_stretch * path[q];
        for (uint s = 0; s < count; s++)
            stretch = fma((cld_quad)weights[s].path, CLD_NORMALS(samples, s)[q], stretch);
        path[q] -= stretch / 2;

        cld_quad squares = FLT_MIN; /* for the padding */
        for (uint j = 0; j < CLD_GENES; j++)
            squares = fma(CLD_COLUMN(model, j)[q], CLD_COLUMN(model, j)[q], squares);
        growth[q] = sqrt(squares);
        const cld_quad shrink = 1 / growth[q];
        for (uint j = 0; j < CLD_GENES; j++)
            CLD_COLUMN(model, j)[q] *= shrink;
    }
}

#else

CLD_INLINE void cld_adapt_shape(global cld_quad *model, global const cld_quad *old,
                                global const cld_quad *samples, global cld_weight *weights,
                                uint count, const cld_cmaes_rates *rates, local cld_real *partial) {
    global cld_quad *path = CLD_VECTOR(model, CLD_MODEL_SHAPE_PATH);
    CLD_EACH (q, CLD_QUADS) {
        cld_quad change = (cld_real)rates->rank_one * path[q] * path[q] - (cld_real)rates->decay;
        for (uint s = 0; s < count; s++) {
            const cld_quad normals = CLD_NORMALS(samples, s)[q];
            change = fma(weights[s].shape * normals, normals, change);
        }
        const cld_quad growth = exp(change / 2);
        CLD_VECTOR(model, CLD_MODEL_SPREAD)[q] = growth;
        path[q] /= growth;
    }
}

#endif

/* Turns a gene's growth, which lies in the place of its spread, into that spread. */
CLD_INLINE void cld_finish_gene(global cld_quad *model, global const cld_quad *old, uint gene,
                                cld_real resize, cld_real best_step, cld_axis axis) {
    global cld_real *mean = CLD_NUMBERS(CLD_VECTOR(model, CLD_MODEL_MEAN)) + gene;
    global cld_real *spread = CLD_NUMBERS(CLD_VECTOR(model, CLD_MODEL_SPREAD)) + gene;
    const cld_real old_mean = CLD_NUMBERS(CLD_VECTOR(old, CLD_MODEL_MEAN))[gene];
    const cld_real old_spread = CLD_NUMBERS(CLD_VECTOR(old, CLD_MODEL_SPREAD))[gene];
    const cld_real widest = CLD_WIDEST_SPREAD * (axis.high - axis.low);
    const cld_real size =
        fmax(fmin(fabs(old_spread) * *spread * resize, widest), axis.least_spread);
    /* A settled integer takes the best sample's value. A weighted mean would drift to the edge
     * between two values, and the changes there would drown the other genes' signal. */
    if (size < CLD_SETTLED * axis.least_spread)
        *mean = rint(fma(old_spread, best_step, old_mean));
    /* A mean that has passed a mirror is folded back, and its axis then points the other way. */
    cld_real turn;
    *mean = cld_axis_fold(axis, *mean, &turn);
    *spread = copysign(size, old_spread * turn);
}

/* Writes the model that follows `old`, from the weighed samples of its round number `round`. */
CLD_INLINE void cld_adapt_model(global cld_quad *model, global const cld_quad *old,
                                global const cld_quad *samples, global cld_weight *weights,
                                uint count, uint best, uint round, const cld_cmaes_rates *rates,
                                cld_axes axes, local cld_real *partial) {
    const cld_real resize =
        cld_follow_round(model, old, samples, weights, count, round, rates, partial);
    cld_adapt_shape(model, old, samples, weights, count, rates, partial);
    CLD_SYNC_GLOBAL();
    CLD_EACH (gene, CLD_QUADS * CLD_CMAES_QUAD) {
        if (gene < CLD_GENES)
            cld_finish_gene(model, old, gene, resize, CLD_NUMBERS(CLD_STEP(samples, best))[gene],
                            axes[gene]);
        else
            CLD_NUMBERS(CLD_VECTOR(model, CLD_MODEL_SPREAD))[gene] = 0;
    }
}
