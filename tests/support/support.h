/* What the C tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "runtime/context.h"
#include "runtime/util.h"

#include <cladist/cladist.h>

#include <math.h>
#include <stdio.h>

/* The default device, open for the whole test program. */
extern cld_context *context;

int open_device(void **state);
int close_device(void **state);

/* After each test: undoes any pose, and fails if a buffer or an object is still alive. */
int check_released(void **state);

#define TEST(function) cmocka_unit_test_teardown(function, check_released)
#define RUN(tests) cmocka_run_group_tests(tests, open_device, close_device)

/* Skips the test on a device without doubles, as does any call that is refused for that reason. */
void needs_float64(void);

/* The device's default precision, a value rounded to it, and the margin that suits it. */
cld_dtype widest_float(void);
double as_real(double value);
double margin(double in_float64, double in_float32);

void expect_status(cld_status got, cld_status wanted, const char *text, const char *file, int line);
void expect_near(double got, double wanted, double tolerance, const char *file, int line);

#define OK(call) expect_status(call, CLD_OK, "", __FILE__, __LINE__)
#define FAILS(call, status, text) expect_status(call, status, text, __FILE__, __LINE__)
#define NEAR(got, wanted, tolerance) expect_near(got, wanted, tolerance, __FILE__, __LINE__)
#define SAME(got, wanted) NEAR(got, wanted, 0)

/* A count out of `trials` lies within five standard deviations of its expectation. */
#define LIKELY(count, trials, chance)                                                              \
    NEAR((double)(count), (trials) * (chance), 5 * sqrt((trials) * (chance) * (1 - (chance))))

/* Makes the engine shape its kernels for the other kind of device, until the test ends. */
void pose_as_gpu(bool is_gpu);

cld_context_stats current_stats(void);
double *doubles(int64_t count);

/* Steps, and makes the host take the generations for quick however slow the device is. */
uint64_t launches_in_one_batch(cld_search *search, int64_t generations);

/* A search with seed 1 over an objective in the default precision. Releases the space. */
cld_search *search_for(cld_space *space, const char *source, int64_t population);

/* The space of one real array `x`. */
cld_space *box(int64_t size, double low, double high);

cld_result result_of(const cld_search *search);
cld_record record_of(const cld_search *search, int64_t index);

/* A copy of the latest generation, with the values of the first goal. */
typedef struct snapshot {
    int64_t count, dimension;
    double *candidates, *values, *violations;
} snapshot;

snapshot take_snapshot(cld_search *search);
void free_snapshot(snapshot taken);

/* Both searches hold the same population, best, counters and records, bit for bit. A mean depends
 * on the order of its sum, so means are compared only if the kernels have the `same_shape`. */
void expect_same_search(cld_search *a, cld_search *b, bool same_shape);

#endif
