#include "support/support.h"

#include "evolve/search.h"

cld_context *context;
static cld_device real_device;
static bool is_abandoned, has_abandoned_any;

/* LeakSanitizer asks this. A test that is skipped halfway leaves its objects behind. */
int __lsan_is_turned_off(void);  // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __lsan_is_turned_off(void) { // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
    return has_abandoned_any;
}

int open_device(void **state) {
    OK(cld_context_create(&context, NULL));
    real_device = context->device;
    print_message("on %s\n", real_device.info.name);
    return 0;
}

int close_device(void **state) {
    cld_context_release(context);
    return 0;
}

int check_released(void **state) {
    context->device = real_device;
    if (is_abandoned) {
        is_abandoned = false;
        return open_device(state);
    }
    assert_int_equal(current_stats().bytes_in_use, 0);
    assert_int_equal(context->references, 1);
    return 0;
}

void needs_float64(void) {
    if (!real_device.info.has_float64) {
        is_abandoned = has_abandoned_any = true;
        skip();
    }
}

cld_dtype widest_float(void) {
    return context->device.info.has_float64 ? CLD_FLOAT64 : CLD_FLOAT32;
}

double as_real(double value) {
    return context->device.info.has_float64 ? value : (float)value;
}

double margin(double in_float64, double in_float32) {
    return context->device.info.has_float64 ? in_float64 : in_float32;
}

void expect_status(cld_status got, cld_status wanted, const char *text, const char *file,
                   int line) {
    if (got != wanted || (got != CLD_OK && strstr(cld_last_error(), text) == NULL)) {
        if (got != CLD_OK && strstr(cld_last_error(), "cannot compute in float64") != NULL)
            needs_float64();
        print_error("wanted status %d '%s', got %d '%s'\n", wanted, text, got,
                    got == CLD_OK ? "" : cld_last_error());
        _fail(file, line);
    }
}

void expect_near(double got, double wanted, double tolerance, const char *file, int line) {
    if (got != wanted && !(fabs(got - wanted) <= tolerance) && !(isnan(got) && isnan(wanted))) {
        print_error("%.17g is not within %g of %.17g\n", got, tolerance, wanted);
        _fail(file, line);
    }
}

void pose_as_gpu(bool is_gpu) {
    context->device.info.is_gpu = is_gpu;
}

cld_context_stats current_stats(void) {
    cld_context_stats stats = {.size = sizeof stats};
    OK(cld_context_get_stats(&stats, context));
    return stats;
}

uint64_t launches_in_one_batch(cld_search *search, int64_t generations) {
    const uint64_t launches = current_stats().launches;
    search->generation_seconds = 1e-6;
    search->largest_batch = generations;
    OK(cld_search_step(search, generations));
    return current_stats().launches - launches;
}

double *doubles(int64_t count) {
    double *array = cld_allocate(count, sizeof(double));
    if (array == NULL)
        abort();
    return array;
}

cld_search *search_for(cld_space *space, const char *source, int64_t population) {
    cld_objective *objective;
    cld_search *search;
    OK(cld_objective_create(&objective, context, space, CLD_DEFAULT_FLOAT, source));
    OK(cld_search_create(&search, objective, "ga"));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", population));
    cld_objective_release(objective);
    cld_space_release(space);
    return search;
}

cld_space *box(int64_t size, double low, double high) {
    cld_space *space;
    OK(cld_space_create(&space));
    OK(cld_space_add_real(space, "x", size, low, high));
    return space;
}

cld_result result_of(const cld_search *search) {
    cld_result result = {.size = sizeof result};
    OK(cld_search_get_result(&result, search));
    return result;
}

cld_record record_of(const cld_search *search, int64_t index) {
    cld_record record = {.size = sizeof record};
    OK(cld_search_get_records(&record, search, index, 1));
    return record;
}

snapshot take_snapshot(cld_search *search) {
    const int64_t count = cld_search_latest_slots(search);
    const int64_t dimension = search->problem.layout->space->dimension;
    const int goals = search->problem.format.goals;
    const snapshot taken = {count, dimension, doubles(count * dimension), doubles(count * goals),
                            doubles(count)};
    OK(cld_search_get_population(taken.candidates, taken.values, taken.violations, search));
    for (int64_t i = 0; i < count; i++)
        taken.values[i] = taken.values[i * goals];
    return taken;
}

void free_snapshot(snapshot taken) {
    free(taken.candidates);
    free(taken.values);
    free(taken.violations);
}

static void expect_same_history(const cld_search *a, const cld_search *b, bool same_shape) {
    assert_int_equal(cld_search_history_length(a), cld_search_history_length(b));
    for (int64_t i = 0; i < cld_search_history_length(a); i++) {
        cld_record first = record_of(a, i);
        const cld_record second = record_of(b, i);
        if (!same_shape)
            first.mean = second.mean;
        assert_memory_equal(&first, &second, sizeof first);
    }
}

void expect_same_search(cld_search *a, cld_search *b, bool same_shape) {
    const snapshot first = take_snapshot(a);
    const snapshot second = take_snapshot(b);
    const size_t row = (size_t)first.dimension * sizeof(double);
    assert_int_equal(first.count, second.count);
    assert_memory_equal(first.candidates, second.candidates, (size_t)first.count * row);
    assert_memory_equal(first.values, second.values, (size_t)first.count * sizeof(double));
    OK(cld_search_get_best(first.candidates, a));
    OK(cld_search_get_best(second.candidates, b));
    assert_memory_equal(first.candidates, second.candidates, row);
    SAME(result_of(a).value, result_of(b).value);
    assert_int_equal(result_of(a).generations, result_of(b).generations);
    assert_int_equal(result_of(a).evaluations, result_of(b).evaluations);
    assert_int_equal(result_of(a).nan_count, result_of(b).nan_count);
    expect_same_history(a, b, same_shape);
    free_snapshot(first);
    free_snapshot(second);
}
