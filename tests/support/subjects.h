/* A search for each algorithm there is, those for tours too, on a problem whose values the host can
 * check. */
#ifndef TESTS_SUBJECTS_H
#define TESTS_SUBJECTS_H

#include "support/bowl.h"

#define SUBJECT_DIMENSION 150 /* at most */

typedef struct subject {
    const char *name, *algorithm;
    bool is_tour;
} subject;

/* The one under test. */
extern const subject *tested;

/* Also sets `algorithm`. */
void choose_subject(const char *name);

#define RUN_FOR_EACH_SUBJECT(tests, name) run_for_each_subject(tests, CLD_COUNT(tests), name)
int run_for_each_subject(const struct CMUnitTest *tests, size_t count, const char *name);

/* With two small islands and seed 1, and not started. A tour has no mode. */
cld_search *subject_search(mode chosen);

/* In the mode BOWL. */
double subject_value(const cld_search *search, const double *candidate);

/* The best and every member of the latest generation have the values that the host computes. */
void expect_true_values(cld_search *search);

#endif
