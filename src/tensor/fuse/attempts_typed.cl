/* The attempts of attempts.cl in the type CLD_S. They take a distribution's parameters. */

#define CLD_V CLD_WIDE(CLD_S)
#define CLD_OF_TYPE(name) CLD_PASTE(name, CLD_S)

CLD_SHORT_OVERLOAD CLD_V cld_attempt_placed(CLD_V z, CLD_V loc, CLD_V scale) {
    const CLD_V valid_loc = (fabs(loc) < INFINITY) & (scale > 0) & (scale < INFINITY) ? loc : NAN;
    return valid_loc + scale * z;
}

CLD_SHORT_OVERLOAD CLD_V cld_attempt_standard_gamma(CLD_V a, CLD_STREAMS) {
    uint8 word[4], next[4];
    cld_blocks(word, seed, draw, position, 0);
    const CLD_V centre = a < 1 ? a + 2 / (CLD_S)3 : a - 1 / (CLD_S)3;
    const CLD_V w = 1 / (CLD_S)3 / sqrt(centre) * CLD_OF_TYPE(cld_trial_normal_)(word);
    const CLD_V root = 1 + w, square = w * w;
    const CLD_V room = (1 - CLD_OF_TYPE(cld_trial_unit_)(word)) * (root < 1 ? root : 1);
    CLD_V z = w > -0.25F ? centre * (w * (w * (3 + w) + 3)) + centre : centre * root * root * root;
    z = room > 0.75F * centre * square * square ? z : NAN;
    if (CLD_ANY_OF(CLD_CONVERT(int, a <= 1))) {
        cld_blocks(next, seed, draw, position, 1);
        z = a < 1 ? z * exp(-CLD_OF_TYPE(cld_later_exponential_)(word, next) / a) : z;
        z = a == 1 ? CLD_OF_TYPE(cld_first_exponential_)(word) : z;
        z = a > 0 ? z : NAN;
    }
    return z;
}

CLD_SHORT_OVERLOAD CLD_V cld_gamma_attempt(CLD_V a, CLD_V loc, CLD_V scale, CLD_STREAMS) {
    return cld_attempt_placed(cld_attempt_standard_gamma(a, seed, draw, position), loc, scale);
}

CLD_SHORT_OVERLOAD CLD_V cld_chi2_attempt(CLD_V df, CLD_V loc, CLD_V scale, CLD_STREAMS) {
    const CLD_V z = cld_attempt_standard_gamma(df / 2, seed, draw, position);
    return cld_attempt_placed(2 * z, loc, scale);
}

CLD_SHORT_OVERLOAD CLD_V cld_expon_attempt(CLD_V loc, CLD_V scale, CLD_STREAMS) {
    uint8 word[4];
    cld_blocks(word, seed, draw, position, 0);
    return cld_attempt_placed(CLD_OF_TYPE(cld_first_exponential_)(word), loc, scale);
}

#undef CLD_V
#undef CLD_OF_TYPE
