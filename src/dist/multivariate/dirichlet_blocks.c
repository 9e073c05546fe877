/* The Dirichlet distribution by blocks. The density has the header's terms, without branches or
 * calls. A point at or past an edge turns NaN on the way, and is left to the header. */
#include "dist/multivariate/blocks.h"

#include <cladist/math/dirichlet.h>

#include <string.h>

/* Well within CLD_DIRICHLET_SLACK, whose edge the header decides. */
#define SURELY_WHOLE 5e-6

/* A compiler vectorises a loop only if all its calls are inlined. */
#define IN_LANES __attribute__((always_inline)) static inline

/* As cld_long_sum_plus(), but the errors wait in `low`, so that the next term need not. */
IN_LANES void add(double *high, double *low, double term) {
    const double sum = *high + term;
    *low += cld_sum_error(*high, term, sum);
    *high = sum;
}

/* The header takes logarithms if `largest` is below 1. From 1/8 on, doubles need none: all variates
 * underflow less than once in 2^125 draws. */
static double largest_of(const double *table) {
    const double largest = table[CLD_DIRICHLET_LARGEST];
    return largest >= 0.125 && largest < 1 ? 1 : largest;
}

/* The lanes run along the coordinates, so that one long point wastes none. */
static void draw_variates(double *variates, const cld_block *block, cld_host_stream *stream) {
    const double *table = block->table, largest = largest_of(table);
    const int dimension = cld_table_dimension(table), count = block->count * dimension;
    const bool is_uniform =
        table[CLD_DIRICHLET_LARGEST] == 1 && table[CLD_DIRICHLET_SUM] == dimension;
    for (int first = 0, i = 0; first < count; first += CLD_LANES) {
        cld_lanes alpha, factors;
        for (int lane = 0; lane < CLD_LANES; lane++, i = i + 1 < dimension ? i + 1 : 0)
            alpha.of[lane] = table[CLD_DIRICHLET_ALPHA + i];
        if (is_uniform)
            cld_lanes_draw_exponential(&factors, stream);
        else
            cld_lanes_draw_gamma_from_1(&factors, &alpha, stream);
        for (int lane = 0; lane < CLD_LANES && first + lane < count; lane++) {
            const cld_gamma_parts parts = {
                factors.of[lane],
                alpha.of[lane] < 1 && !is_uniform ? cld_draw_exponential(&stream->rng) : 0};
            variates[first + lane] = cld_dirichlet_variate_of(parts, alpha.of[lane], largest);
        }
    }
}

void cld_dirichlet_block_draw(double *points, const cld_block *block, cld_host_stream *stream) {
    const int dimension = cld_table_dimension(block->table);
    const double largest = largest_of(block->table);
    draw_variates(points, block, stream);
    double *x = points;
    for (int lane = 0; lane < block->count; lane++, x += dimension) {
        /* Ordinary variates are weights as they are. */
        if (largest < 1 || largest > 0x1p900) {
            const double top = cld_dirichlet_top(x, dimension);
            for (int i = 0; i < dimension; i++)
                x[i] = cld_dirichlet_weight(x[i], top, largest);
        }
        cld_long_sum total = {0, 0};
        for (int i = 0; i < dimension; i++)
            add(&total.high, &total.low, x[i]);
        for (int i = 0; i < dimension; i++)
            x[i] /= total.high + total.low;
    }
}

/* Splits a positive, normal x into 2^exponent and what is returned, from sqrt(1/2) to sqrt(2). */
IN_LANES double reduced(double *exponent, double x) {
    const uint64_t one = 0x3FF0000000000000, root_half = 0x3FE6A09E667F3BCD;
    const uint64_t two_to_52 = 0x4330000000000000;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint64_t biased = (bits + (one - root_half)) >> 52, as_double = two_to_52 | biased;
    memcpy(exponent, &as_double, sizeof *exponent);
    *exponent -= 0x1p52 + 1023;
    bits += one - (biased << 52);
    memcpy(&x, &bits, sizeof x);
    return x;
}

IN_LANES double upper_half(double x) {
    const double spread = x * (0x1p27 + 1);
    return spread - (spread - x);
}

/* What rounding left out of `product`, which is a b (Dekker). */
IN_LANES double product_error(double a, double b, double product) {
    const double a_high = upper_half(a), a_low = a - a_high;
    const double b_high = upper_half(b), b_low = b - b_high;
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
}

/* The term of cld_dirichlet_add(). One series gives the deviance, and the logarithm of a ratio r as
 * 2 atanh((r - 1) / (r + 1)). */
IN_LANES double term_of(double x, double scale, double alpha) {
    static const double terms[] = {CLD_ATANH_TERMS_64};
    const double scaled = x * scale, ratio = scaled / alpha;
    const double gap = scaled - alpha + product_error(x, scale, scaled);
    const bool is_near = fabs(gap) < (alpha > CLD_STIRLING_FROM ? alpha / 2 : 0);
    double exponent;
    const double rest = reduced(&exponent, ratio);
    const double v = (is_near ? gap / 2 : rest - 1) / (is_near ? alpha + gap / 2 : rest + 1);
    const double beyond = 2 * v * v * cld_polynomial(v * v, terms, CLD_LENGTH(terms));
    const double logarithm = 2 * v + v * beyond;
    const double term = is_near ? -v * (gap - alpha * beyond) - logarithm
                                : (alpha - 1) * (exponent * M_LN2 + logarithm) - gap;
    const double least = scaled < ratio ? scaled : ratio;
    return ((least > 0x1p-900) & (ratio < 0x1p900)) ? term : NAN;
}

CLD_VECTORISED static void sum_terms(double *restrict sums, const cld_block *block,
                                     const double *points) {
    const double *table = block->table;
    const int dimension = cld_table_dimension(table);
    cld_lanes x, scale, high = {0}, low = {0};
    for (int i = 0; i < dimension; i++) {
        cld_lanes_read(&x, points, block->count, dimension, i);
        CLD_OVER_BLOCK (lane)
            add(&high.of[lane], &low.of[lane], x.of[lane]);
    }
    CLD_OVER_BLOCK (lane) {
        const double whole = high.of[lane] + low.of[lane];
        scale.of[lane] = table[CLD_DIRICHLET_SUM] / (fabs(whole - 1) < SURELY_WHOLE ? whole : NAN);
        high.of[lane] = table[CLD_DIRICHLET_AT_MEAN];
        low.of[lane] = 0;
    }
    for (int i = 0; i < dimension; i++) {
        const double alpha = table[CLD_DIRICHLET_ALPHA + i];
        cld_lanes_read(&x, points, block->count, dimension, i);
        CLD_OVER_BLOCK (lane)
            add(&high.of[lane], &low.of[lane], term_of(x.of[lane], scale.of[lane], alpha));
    }
    for (int lane = 0; lane < block->count; lane++)
        sums[lane] = high.of[lane] + low.of[lane];
}

void cld_dirichlet_block_logpdf(double *results, const cld_block *block, const double *points) {
    double sums[CLD_LANES];
    sum_terms(sums, block, points);
    for (int lane = 0; lane < block->count; lane++, points += cld_table_dimension(block->table))
        results[lane] =
            isfinite(sums[lane]) ? sums[lane] : cld_dirichlet_dist_logpdf(block->table, points);
}
