void repair(cld_child c, cld_env env) {
    c->count[1] = 0;
}
