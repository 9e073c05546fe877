/* Nearly every draw passes its sampler's first test, which is made here in vector lanes. The bits
 * of one that fails go back to the stream, and the header's sampler takes them from the start. */
#include "dist/multivariate/blocks.h"

#include <cladist/math/draws.h>

#include <string.h>

typedef struct lane_words {
    cld_u32 of[3][CLD_LANES];
} lane_words;

static inline void take(lane_words *restrict words, cld_host_stream *stream, int count) {
    for (int i = 0; i < count; i++)
        for (int lane = 0; lane < CLD_LANES; lane += 4) {
            const cld_philox_block bits = cld_host_stream_next(&stream->rng);
            memcpy(&words->of[i][lane], bits.word, sizeof bits.word);
        }
}

static void put_back(cld_host_stream *stream, const lane_words *words, int lane, size_t count) {
    cld_u32 own[3];
    for (size_t i = 0; i < count; i++)
        own[i] = words->of[i][lane];
    cld_host_stream_put_back(stream, own, count);
}

/* A ziggurat's first test, or NaN. */
CLD_VECTORISED static void try_layers(cld_lanes *restrict x, const lane_words *restrict words,
                                      const double *layers, bool is_signed) {
    const double step = is_signed ? 0x1p-52 : 0x1p-53, start = is_signed ? -1 : 0;
    cld_lanes outer, inner;
    CLD_OVER_BLOCK (lane) {
        const double *layer = &layers[words->of[1][lane] & 0xFFU];
        outer.of[lane] = layer[0];
        inner.of[lane] = layer[1];
    }
    CLD_OVER_BLOCK (lane) {
        const double whole = words->of[0][lane] * 0x1p21 + (int)(words->of[1][lane] >> 11 | 1U);
        const double tried = (whole * step + start) * outer.of[lane];
        x->of[lane] = fabs(tried) < inner.of[lane] ? tried : NAN;
    }
}

void cld_lanes_draw_exponential(cld_lanes *x, cld_host_stream *stream) {
    lane_words words;
    take(&words, stream, 2);
    try_layers(x, &words, cld_exponential_layers, false);
    for (int lane = 0; lane < CLD_LANES; lane++)
        if (isnan(x->of[lane])) {
            put_back(stream, &words, lane, 2);
            x->of[lane] = cld_draw_exponential(&stream->rng);
        }
}

void cld_lanes_draw_normal(cld_lanes *z, cld_host_stream *stream) {
    lane_words words;
    take(&words, stream, 2);
    try_layers(z, &words, cld_normal_layers, true);
    for (int lane = 0; lane < CLD_LANES; lane++)
        if (isnan(z->of[lane])) {
            put_back(stream, &words, lane, 2);
            z->of[lane] = cld_draw_normal(&stream->rng);
        }
}

/* Replaces normal numbers by the first test of cld_draw_gamma_from_1(), or NaN. */
CLD_VECTORISED static void try_gammas(cld_lanes *restrict x, const cld_lanes *restrict shapes,
                                      const lane_words *restrict words) {
    CLD_OVER_BLOCK (lane) {
        const cld_gamma_sampler sampler = cld_gamma_sampler_make(shapes->of[lane]);
        const double centre = sampler.centre, unit = (words->of[2][lane] + 0.5) * 0x1p-32;
        const double w = sampler.slope * x->of[lane], root = 1 + w, square = w * w;
        const double tried =
            w > -0.25 ? centre * (w * (w * (3 + w) + 3)) + centre : centre * root * root * root;
        const bool passes = (1 - unit) * (root < 1 ? root : 1) > 0.75 * centre * square * square;
        x->of[lane] = passes ? tried : NAN;
    }
}

void cld_lanes_draw_gamma_from_1(cld_lanes *x, const cld_lanes *shapes, cld_host_stream *stream) {
    lane_words words;
    take(&words, stream, 3);
    try_layers(x, &words, cld_normal_layers, true);
    try_gammas(x, shapes, &words);
    for (int lane = 0; lane < CLD_LANES; lane++)
        if (isnan(x->of[lane])) {
            const cld_gamma_sampler sampler = cld_gamma_sampler_make(shapes->of[lane]);
            put_back(stream, &words, lane, 3);
            x->of[lane] = cld_draw_gamma_from_1(&sampler, &stream->rng);
        }
}
