/* A problem with every kind of variable, written once for the device and once for the host. */
#ifndef TESTS_MIXED_H
#define TESTS_MIXED_H

#include "evolve/objective.h"
#include "support/support.h"

/* Where each variable starts in a candidate. */
enum {
    AT_FLAG = 0,
    AT_X = 19,
    AT_ORDER = 24,
    AT_RATE = 30,
    AT_N = 31,
    AT_BIG = 34,
    AT_PICK = 35,
    AT_GAUGE = 37,
    AT_OPS = 38,
    AT_TEAM = 44,
    AT_FEW = 47,
    AT_W = 49,
    MIXED_DIMENSION = 53
};

cld_space *mixed_space(void);

/* Reports a fault for any candidate outside the space, and serves every kind of scoring. */
extern const char mixed_source[];

double mixed_value(double *violation, const double *candidate);

/* Fails the test if the candidate lies outside the space. */
void expect_in_mixed_space(const double *candidate);

/* With seed 1, and not started. */
cld_search *mixed_search(cld_dtype dtype, cld_scoring scoring, cld_placement placement,
                         int64_t population);

/* Every candidate lies in the space and has the score that the host computes for it. */
void expect_mixed_population(cld_search *search);

#endif
