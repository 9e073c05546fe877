/* The choices and rates of crossover and mutation, shared by the host and the kernels. */
#ifndef CLD_EVOLVE_OPERATORS_VARIATION_H
#define CLD_EVOLVE_OPERATORS_VARIATION_H

/* A program fixes one of each, as CLD_REAL_CROSSOVER, CLD_DISCRETE_CROSSOVER, CLD_REAL_MUTATION and
 * CLD_PERMUTATION_MUTATION. */
enum {
    CLD_SBX,
    CLD_BLEND
};
enum {
    CLD_UNIFORM,
    CLD_SEGMENT
};
enum {
    CLD_POLYNOMIAL,
    CLD_GAUSSIAN
};
enum {
    CLD_SWAP,
    CLD_INVERSION,
    CLD_INSERTION,
    CLD_MIXED
};

typedef struct cld_variation {
    float crossover_shape; /* 1 / (index + 1) for SBX; alpha for blend */
    float mutation_shape;  /* 1 / (index + 1) for polynomial; the scale for Gaussian */
    float mutation_gap;    /* 1 / log2(1 - rate) */
    float crossover_rate;
    float mutation_rate; /* for the user's mutation, a child's chance */
} cld_variation;

#endif
