/* Threads that share a context. With sanitizers, this also runs under ThreadSanitizer. */
#include "support/bowl.h"

enum {
    THREADS = 4,
    ROUNDS = 20,
    LENGTH = 256
};

/* cmocka can only fail a test on its own thread. */
#define NEED(condition)                                                                            \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return #condition;                                                                     \
    } while (0)
#define NEED_OK(call) NEED((call) == CLD_OK)

typedef struct worker {
    pthread_t thread;
    int number;
    const char *(*work)(struct worker *own);
    const char *complaint;
    cld_search *search;
} worker;

static worker workers[THREADS];
static cld_tensor *common;

static void *start(void *user) {
    worker *own = user;
    own->complaint = own->work(own);
    return NULL;
}

static void side_by_side(const char *(*work)(worker *own)) {
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        workers[i].work = work;
        assert_int_equal(pthread_create(&workers[i].thread, NULL, start, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < THREADS; i++)
        if (workers[i].complaint != NULL)
            fail_msg("thread %d: %s", i, workers[i].complaint);
}

static const char *search_and_look(worker *own) {
    cld_context_stats stats = {.size = sizeof stats};
    for (int round = 0; round < ROUNDS; round++) {
        cld_tensor *genes;
        NEED_OK(cld_search_step(own->search, 2));
        NEED_OK(cld_search_get_variable(&genes, own->search, "x"));
        cld_tensor_release(genes);
        NEED_OK(cld_context_get_stats(&stats, context));
    }
    NEED(*cld_last_error() == '\0');
    return NULL;
}

static void searches_share_programs_but_not_errors(void **state) {
    cld_search *alone = bowl_search(BOWL, 3, 30);
    for (int i = 0; i < THREADS; i++)
        workers[i].search = bowl_search(BOWL, 3, 30);
    FAILS(cld_search_run(NULL), CLD_ERROR_ARGUMENT, "NULL");
    side_by_side(search_and_look);
    const uint64_t compilations = current_stats().compilations;
    assert_in_range(compilations, 1, THREADS - 1);
    OK(cld_search_step(alone, (int64_t)2 * ROUNDS));
    for (int i = 0; i < THREADS; i++) {
        expect_same_search(workers[i].search, alone, true);
        cld_search_release(workers[i].search);
    }
    cld_search_release(alone);
}

static const char *run_or_interrupt(worker *own) {
    if (own->number == 0)
        NEED_OK(cld_search_run(workers[0].search));
    else
        cld_search_interrupt(workers[0].search);
    return NULL;
}

static void any_thread_can_interrupt(void **state) {
    workers[0].search = bowl_search(BOWL, 3, 30);
    OK(cld_search_set_int(workers[0].search, "max_generations", INT32_MAX));
    side_by_side(run_or_interrupt);
    assert_int_equal(result_of(workers[0].search).reason, CLD_STOP_INTERRUPTED);
    cld_search_release(workers[0].search);
}

static cld_status add_one(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    outputs[0] = cld_tensor_retain(inputs[0]);
    return cld_tensor_compute("x = x + 1", 1, &(cld_binding){"x", outputs, NULL});
}

/* Each thread counts in its own row of the common tensor, while the others read all of it. */
static const char *count_in_a_row(worker *own) {
    cld_tensor *row;
    cld_capture *capture;
    NEED_OK(cld_tensor_select(&row, common, 0, own->number));
    NEED_OK(cld_capture_create(&capture, context, add_one, NULL, 1, &row, 1));
    for (int round = 0; round < ROUNDS; round++) {
        cld_tensor *next;
        cld_tensor *sums;
        float found[THREADS];
        NEED_OK(cld_capture_replay(&next, capture, &row));
        NEED_OK(cld_tensor_assign(row, next));
        NEED_OK(cld_tensor_reduce(&sums, CLD_REDUCE_SUM, common, 1, (int[]){1}, false));
        NEED_OK(cld_tensor_read(found, sizeof found, sums));
        NEED(found[own->number] == (float)(LENGTH * (round + 1)));
        cld_tensor_release(sums);
        cld_tensor_release(next);
    }
    cld_capture_release(capture);
    cld_tensor_release(row);
    return NULL;
}

static void one_tensor_serves_all_threads(void **state) {
    OK(cld_tensor_create(&common, context, CLD_FLOAT32, 2, (int64_t[]){THREADS, LENGTH}, NULL));
    side_by_side(count_in_a_row);
    cld_tensor_release(common);
}

/* These set up what the process keeps: the list of devices, a BLAS and the headers' folder. */
static const char *use_for_the_first_time(worker *own) {
    static const double one = 1;
    const cld_distribution *normal;
    const char *option;
    cld_context *mine;
    cld_tensor *ones;
    cld_tensor *product;
    float corner;
    double chance;
    NEED_OK(cld_context_create(&mine, NULL));
    cld_context_release(mine);
    cld_build_option(&option);
    NEED_OK(cld_distribution_find(&normal, "norm"));
    NEED_OK(cld_distribution_compute(&chance, normal, CLD_CDF, CLD_FLOAT64, 1,
                                     (cld_column[]){{&one, 0}, {&one, 0}, {&one, 0}}));
    NEED(chance == 0.5);
    NEED_OK(cld_tensor_full(&ones, context, CLD_FLOAT32, 2, (int64_t[]){16, 16}, &(float){1}));
    NEED_OK(cld_tensor_matmul(&product, ones, ones));
    NEED_OK(cld_tensor_get(&corner, product, (int64_t[]){0, 0}));
    NEED(corner == 16);
    cld_tensor_release(product);
    cld_tensor_release(ones);
    return NULL;
}

static void first_uses_may_coincide(void **state) {
    side_by_side(use_for_the_first_time);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(searches_share_programs_but_not_errors), TEST(any_thread_can_interrupt),
        TEST(first_uses_may_coincide), TEST(one_tensor_serves_all_threads)};
    algorithm = cld_algorithms[0];
    return RUN(tests);
}
