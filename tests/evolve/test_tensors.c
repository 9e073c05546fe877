/* Candidates and scores as tensors, against the same as doubles on the host. */
#include "support/mixed.h"
#include "tensor/dtype.h"

enum {
    ISLANDS = 3,
    PER_ISLAND = 10,
    SLOTS = ISLANDS * PER_ISLAND
};

static const struct {
    const char *name;
    int at, size;
    cld_dtype dtype;
} variables[] = {{"flag", AT_FLAG, 19, CLD_BOOL},
                 {"x", AT_X, 5, CLD_DEFAULT_FLOAT},
                 {"n", AT_N, 3, CLD_INT32},
                 {"big", AT_BIG, CLD_SCALAR, CLD_INT64},
                 {"gauge", AT_GAUGE, CLD_SCALAR, CLD_DEFAULT_FLOAT},
                 {"team", AT_TEAM, 3, CLD_INT32}};

/* The tensor holds `size` columns of the host's table, from `first` on. It is released. */
static void expect_columns(cld_tensor *tensor, const double *first, int64_t rows, int64_t size,
                           int64_t width) {
    assert_int_equal(cld_tensor_rank(tensor), size == CLD_SCALAR ? 1 : 2);
    assert_int_equal(cld_tensor_shape(tensor)[0], rows);
    const int64_t columns = cld_max(size, 1);
    assert_int_equal(cld_tensor_count(tensor), rows * columns);
    const cld_dtype dtype = cld_tensor_dtype(tensor);
    void *elements = doubles(rows * columns);
    OK(cld_tensor_read(elements, (size_t)(rows * columns) * cld_dtype_size(dtype), tensor));
    for (int64_t i = 0; i < rows * columns; i++) {
        const double wanted = first[i / columns * width + i % columns];
        SAME(cld_dtype_load(dtype, elements, i), dtype == CLD_FLOAT32 ? (float)wanted : wanted);
    }
    free(elements);
    cld_tensor_release(tensor);
}

/* Checks both forms of the batch. The second goal is maximised, and NaN for some. */
static int score_batch(double *values, double *violations, const cld_candidates *batch,
                       int64_t count, void *user) {
    double *rows = doubles(count * MIXED_DIMENSION);
    OK(cld_candidates_read(rows, batch));
    for (size_t v = 0; v < CLD_COUNT(variables); v++) {
        cld_tensor *tensor;
        OK(cld_candidates_get_variable(&tensor, batch, variables[v].name));
        expect_columns(tensor, rows + variables[v].at, count, variables[v].size, MIXED_DIMENSION);
    }
    const int goals = *(const int *)user;
    for (int64_t i = 0; i < count; i++) {
        const double *row = rows + i * MIXED_DIMENSION;
        values[i * goals] = mixed_value(&violations[i], row);
        if (goals > 1)
            values[i * goals + 1] = row[AT_FLAG] != 0 ? NAN : row[AT_X];
    }
    free(rows);
    return 0;
}

static int score_rows(double *values, double *violations, const double *rows, int64_t count,
                      void *user) {
    for (int64_t i = 0; i < count; i++)
        values[i] = mixed_value(&violations[i], rows + i * MIXED_DIMENSION);
    return 0;
}

/* With `goals` the search scores batches, and otherwise rows. */
static cld_search *host_search(int *goals) {
    cld_space *space = mixed_space();
    cld_objective *objective;
    cld_search *search;
    if (goals != NULL)
        OK(cld_objective_create_batch(&objective, context, space, CLD_DEFAULT_FLOAT, score_batch,
                                      goals));
    else
        OK(cld_objective_create_host(&objective, context, space, CLD_DEFAULT_FLOAT, score_rows,
                                     NULL));
    const bool is_front = goals != NULL && *goals > 1;
    if (is_front)
        OK(cld_objective_add_goal(objective, "second", CLD_MAXIMIZE));
    OK(cld_search_create(&search, objective, is_front ? "nsga2" : "ga"));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", is_front ? SLOTS : PER_ISLAND));
    OK(cld_search_set_int(search, "islands", is_front ? 1 : ISLANDS));
    cld_objective_release(objective);
    cld_space_release(space);
    return search;
}

static void batches_on_islands_with_elites_give_the_same_search_as_rows(void **state) {
    cld_search *by_batch = host_search(&(int){1});
    cld_search *by_rows = host_search(NULL);
    OK(cld_search_step(by_batch, 4));
    OK(cld_search_step(by_rows, 4));
    assert_true(result_of(by_batch).evaluations < (int64_t)5 * SLOTS);
    expect_same_search(by_batch, by_rows, true);
    cld_search_release(by_batch);
    cld_search_release(by_rows);
}

static void the_population_is_a_snapshot_that_stays_on_the_device(void **state) {
    cld_search *search = host_search(NULL);
    cld_tensor *tensors[CLD_COUNT(variables)];
    cld_tensor *values;
    cld_tensor *violations;
    FAILS(cld_search_get_variable(&values, search, "x"), CLD_ERROR_STATE, "scored nothing");
    FAILS(cld_search_get_scores(&values, &violations, search), CLD_ERROR_STATE, "scored nothing");
    OK(cld_search_step(search, 3));
    FAILS(cld_search_get_variable(&values, search, "y"), CLD_ERROR_ARGUMENT, "no variable 'y'");
    OK(cld_search_get_scores(NULL, NULL, search));

    const uint64_t reads = current_stats().reads;
    for (size_t v = 0; v < CLD_COUNT(variables); v++)
        OK(cld_search_get_variable(&tensors[v], search, variables[v].name));
    OK(cld_search_get_scores(&values, &violations, search));
    assert_int_equal(current_stats().reads, reads);
    const snapshot then = take_snapshot(search);
    OK(cld_search_step(search, 2));
    cld_search_release(search);

    for (size_t v = 0; v < CLD_COUNT(variables); v++) {
        const cld_dtype dtype = variables[v].dtype;
        assert_int_equal(cld_tensor_dtype(tensors[v]),
                         dtype == CLD_DEFAULT_FLOAT ? widest_float() : dtype);
        expect_columns(tensors[v], then.candidates + variables[v].at, SLOTS, variables[v].size,
                       MIXED_DIMENSION);
    }
    expect_columns(values, then.values, SLOTS, CLD_SCALAR, 1);
    expect_columns(violations, then.violations, SLOTS, CLD_SCALAR, 1);
    free_snapshot(then);
}

static void several_goals_keep_their_signs_and_their_nans(void **state) {
    cld_search *search = host_search(&(int){2});
    double wanted[SLOTS][2];
    double shortfalls[SLOTS];
    cld_tensor *values;
    cld_tensor *violations;
    OK(cld_search_step(search, 0));
    assert_in_range(result_of(search).nan_count, 1, SLOTS - 1);
    OK(cld_search_get_population(NULL, *wanted, shortfalls, search));
    OK(cld_search_get_scores(&values, &violations, search));
    expect_columns(values, *wanted, SLOTS, 2, 2);
    expect_columns(violations, shortfalls, SLOTS, CLD_SCALAR, 1);
    cld_search_release(search);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(batches_on_islands_with_elites_give_the_same_search_as_rows),
        TEST(the_population_is_a_snapshot_that_stays_on_the_device),
        TEST(several_goals_keep_their_signs_and_their_nans)};
    return RUN(tests);
}
