/* The first goal is returned, and the second is assigned. Both are minutes. */
cld_real objective(cld_candidate c, cld_env env) {
    const int batches = env->shape.due[0];
    cld_real cleaning = 0, painting = 0, lateness = 0;
    for (int i = 0; i < batches; i++) {
        const int batch = c->order[i];
        if (i > 0)
            cleaning += env->change[c->order[i - 1] * batches + batch];
        painting += env->minutes[batch];
        lateness += fmax(cleaning + painting - env->due[batch], 0);
    }
    env->lateness = lateness;
    return cleaning;
}
