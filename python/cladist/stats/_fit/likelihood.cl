/* The log likelihood of a sample, in the coordinates that model.py describes. `Model.place` is the
 * same change of coordinates on the host.
 *
 * Defined before this: SHAPES, their count; DIST(part), a name from the distribution's header;
 * STANDARD(shapes), its object with loc 0 and scale 1; LOG_DENSITY; and the flags IS_PERIODIC and
 * HAS_FREE_ENDS. */

enum {
    PIVOT = SHAPES,
    EXCESS,
    COORDINATES
};

static cld_real coordinate(cld_candidate c, cld_env env, int i) {
    const long gene = env->gene[i];
    if (gene < 0)
        return env->origin[i];
    const cld_real value =
        clamp(env->origin[i] + env->unit[i] * sinh(c->genes[gene]), env->low[i], env->high[i]);
    return env->is_whole[i] ? rint(value) : value;
}

cld_real objective(cld_candidate c, cld_env env) {
    cld_real v[COORDINATES];
    for (int i = 0; i < COORDINATES; i++)
        v[i] = coordinate(c, env, i);
    DIST(dist) standard = STANDARD(v);
    const cld_real low = IS_PERIODIC ? -INFINITY : DIST(dist_support_low)(&standard);
    const cld_real high = IS_PERIODIC ? INFINITY : DIST(dist_support_high)(&standard);

    const cld_real pivot = v[PIVOT], anchor = env->anchor;
    const cld_real below = env->cover[0] - pivot, above = env->cover[1] - pivot;
    cld_real least = env->narrowest;
    if (env->is_scale_free && low < anchor)
        least = fmax(least, below / (low - anchor));
    if (env->is_scale_free && high > anchor)
        least = fmax(least, above / (high - anchor));
    const cld_real scale = least + v[EXCESS];
    const cld_real first = anchor + below / scale, last = anchor + above / scale;
    cld_require_le(env, low, first);
    cld_require_le(env, last, high);
#if HAS_FREE_ENDS
    v[0] = env->is_end[0] ? first : v[0];
    v[1] = env->is_end[1] ? last : v[1];
    standard = STANDARD(v);
#endif

    cld_real sum = 0;
    CLD_PARALLEL_FOR (env, i, env->shape.values[0])
        sum += env->weights[i] * LOG_DENSITY(&standard, anchor + (env->values[i] - pivot) / scale);
    sum = cld_group_sum(env, sum) - env->count * log(scale);
    /* A pole on a data point is no estimate. */
    return sum < INFINITY ? sum : -INFINITY;
}
