/* The price of a day's servings, which must keep each nutrient within its range. */
cld_real objective(cld_candidate c, cld_env env) {
    const int foods = env->shape.content[0];
    const int nutrients = env->shape.content[1];
    for (int n = 0; n < nutrients; n++) {
        cld_real amount = 0;
        for (int f = 0; f < foods; f++)
            amount += c->servings[f] * env->content[f * nutrients + n];
        /* As shares, so that a gram and a milligram weigh alike. */
        cld_require_ge(env, amount / env->least[n], 1);
        cld_require_le(env, amount / env->most[n], 1);
    }
    cld_real cost = 0;
    for (int f = 0; f < foods; f++)
        cost += c->servings[f] * env->price[f];
    return cost;
}
