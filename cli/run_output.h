/* The forms in which the answer to a problem file is given back. */
#ifndef CLI_RUN_OUTPUT_H
#define CLI_RUN_OUTPUT_H

#include "problem.h"
#include "session.h"

/* The best candidate, or the members of a front. */
typedef struct problem_answer {
    int64_t count;
    double *candidates;
    double *values, *errors; /* for each goal of each; the errors are NaN or 0 without noise */
    double *violations;
} problem_answer;

outcome print_answer(const session *s, const problem_file *problem, const problem_answer *answer);

/* The significant digits with which to show a search's numbers. */
int digits_for(const cld_result *result);

#endif
