/* The multivariate normal distribution by blocks. Sums are taken in the header's order, and so give
 * the header's results. */
#include "dist/multivariate/blocks.h"

#include <cladist/math/multivariate_normal.h>

enum {
    /* Rows that are summed together, which hides the time of an addition and saves loads. The sums
     * of more would not fit AVX2's registers. */
    ROWS = 2
};

static inline void add_multiple(cld_lanes *restrict sum, double weight,
                                const cld_lanes *restrict x) {
    CLD_OVER_BLOCK (lane)
        sum->of[lane] += weight * x->of[lane];
}

/* Replaces x by its product with a packed lower triangle, from the last row up. */
CLD_VECTORISED static void multiply(cld_lanes *restrict x, const double *restrict triangle,
                                    int dimension) {
    int first = dimension - ROWS;
    for (; first >= 0; first -= ROWS) {
        cld_lanes sums[ROWS] = {0};
        for (int j = 0; j < first; j++) {
            CLD_UNROLLED
            for (int k = 0; k < ROWS; k++)
                add_multiple(&sums[k], triangle[CLD_TRIANGLE(first + k) + j], &x[j]);
        }
        CLD_UNROLLED
        for (int k = ROWS - 1; k >= 0; k--) {
            for (int j = first; j <= first + k; j++)
                add_multiple(&sums[k], triangle[CLD_TRIANGLE(first + k) + j], &x[j]);
            x[first + k] = sums[k];
        }
    }
    for (int i = first + ROWS - 1; i >= 0; i--) {
        cld_lanes sum = {0};
        for (int j = 0; j <= i; j++)
            add_multiple(&sum, triangle[CLD_TRIANGLE(i) + j], &x[j]);
        x[i] = sum;
    }
}

void cld_normal_block_draw(double *points, const cld_block *block, cld_host_stream *stream) {
    const double *table = block->table;
    const int dimension = cld_table_dimension(table);
    cld_lanes *z = block->room;
    for (int i = 0; i < dimension; i++)
        cld_lanes_draw_normal(&z[i], stream);
    multiply(z, table + CLD_MULTIVARIATE_NORMAL_FACTOR(dimension, 0), dimension);
    for (int lane = 0; lane < block->count; lane++)
        for (int i = 0; i < dimension; i++)
            *points++ = table[CLD_MULTIVARIATE_NORMAL_MEAN + i] + z[i].of[lane];
}

CLD_VECTORISED static void sum_squares(cld_lanes *restrict squares, const cld_block *block,
                                       const double *points) {
    const double *table = block->table;
    const int dimension = cld_table_dimension(table);
    cld_lanes *z = block->room;
    for (int i = 0; i < dimension; i++) {
        const double mean = table[CLD_MULTIVARIATE_NORMAL_MEAN + i];
        cld_lanes_read(&z[i], points, block->count, dimension, i);
        CLD_OVER_BLOCK (lane)
            z[i].of[lane] -= mean;
    }
    multiply(z, table + CLD_MULTIVARIATE_NORMAL_INVERSE(dimension, 0), dimension);
    for (int i = 0; i < dimension; i++)
        CLD_OVER_BLOCK (lane)
            squares->of[lane] += z[i].of[lane] * z[i].of[lane];
}

void cld_normal_block_logpdf(double *results, const cld_block *block, const double *points) {
    const int dimension = cld_table_dimension(block->table);
    cld_lanes squares = {0};
    sum_squares(&squares, block, points);
    for (int lane = 0; lane < block->count; lane++, points += dimension)
        results[lane] = cld_multivariate_normal_fall(block->table[CLD_MULTIVARIATE_NORMAL_PEAK],
                                                     squares.of[lane], dimension, points);
}
