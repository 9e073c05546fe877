cld_real objective(cld_candidate c, cld_env env) {
    cld_real score = c->width + c->rate + (c->huge - env->far) + c->open[0] - c->open[1];
    for (int i = 0; i < 6; i++)
        score += (i + 1) * c->grid[i];
    for (int i = 0; i < 3; i++)
        env->work[i] = env->used[i] * c->count[i] * env->sizes[2 * i];
    score += env->work[0] + env->work[1] + env->work[2] + env->bonus * env->worth[c->metal];
    score += c->gauge[0] - c->gauge[1] + c->teeth[0] * c->teeth[1] + c->primes[0];
    score += env->links[3 * c->route[0] + c->route[1]] + c->shifts[0] + c->mix[1];
    return score + env->sizes[2 * c->team[1]] + env->worth[env->pick[0]];
}
