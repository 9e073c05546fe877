/* A restored search goes on as if it had never stopped, whatever its algorithm. */
#include "support/files.h"
#include "support/subjects.h"

static cld_search *restored(mode chosen, const char *path) {
    cld_search *search = subject_search(chosen);
    OK(cld_search_restore(search, path));
    return search;
}

static void ten_and_ten_in_a_new_process_are_twenty(void **state) {
    const char *path = scratch_path();
    cld_search *first = subject_search(RANDOM);
    OK(cld_search_step(first, 10));
    OK(cld_search_save(first, path));
    cld_search_release(first);
    assert_int_equal(await_child(run_again(tested->name, path, NULL)), 0);

    cld_search *broken = restored(RANDOM, path);
    cld_search *whole = subject_search(RANDOM);
    OK(cld_search_step(whole, 20));
    expect_same_search(whole, broken, true);
    cld_search_release(whole);
    cld_search_release(broken);
}

/* The child of that test. Its limit counts from the start of the whole search. */
static int go_on_to_twenty(const char *name, const char *path) {
    open_device(NULL);
    choose_subject(name);
    cld_search *search = subject_search(RANDOM);
    OK(cld_search_set_int(search, "max_generations", 20));
    OK(cld_search_set_checkpoint(search, path));
    assert_int_equal(result_of(search).generations, 10);
    OK(cld_search_run(search));
    cld_search_release(search);
    return close_device(NULL);
}

/* These pass through restarts and new epochs. A limit on evaluations leaves a generation behind
 * that was bred and dropped. */
static void any_number_of_breaks_leave_the_path_alone(void **state) {
    const int64_t stops[] = {0, 1, 2, 9, 64, 133, 134};
    for (int noisy = 0; noisy <= !tested->is_tour; noisy++) {
        const mode chosen = noisy ? NOISY : BOWL;
        const char *path = scratch_path();
        cld_search *whole = subject_search(chosen);
        OK(cld_search_step(whole, 260));
        for (size_t i = 0; i < CLD_COUNT(stops); i++) {
            cld_search *piece = subject_search(chosen);
            OK(cld_search_set_checkpoint(piece, path));
            OK(cld_search_set_int(piece, "max_evaluations",
                                  record_of(whole, stops[i]).evaluations));
            OK(cld_search_run(piece));
            assert_true(result_of(piece).generations <= stops[i]);
            cld_search_release(piece);
        }
        cld_search *last = restored(chosen, path);
        assert_true(result_of(last).generations > 100);
        OK(cld_search_step(last, 260 - result_of(last).generations));
        expect_same_search(whole, last, true);
        cld_search_release(whole);
        cld_search_release(last);
    }
}

static void a_running_search_can_be_rolled_back(void **state) {
    const char *path = scratch_path();
    cld_search *search = subject_search(BOWL);
    cld_search *whole = subject_search(BOWL);
    OK(cld_search_step(search, 5));
    OK(cld_search_save(search, path));
    OK(cld_search_step(search, 30));
    OK(cld_search_restore(search, path));
    OK(cld_search_step(search, 7));
    OK(cld_search_step(whole, 12));
    expect_same_search(whole, search, true);
    cld_search_release(whole);
    cld_search_release(search);
}

static cld_search *left_to_the_device(void) {
    cld_search *search = subject_search(BOWL);
    if (!tested->is_tour) {
        search->common.values[CLD_SET_POPULATION] = (cld_setting_value){0};
        search->common.values[CLD_SET_ISLANDS] = (cld_setting_value){.integer = 1, .real = 1};
    }
    return search;
}

/* More cores mean other tiles, and other defaults for the population and the islands. */
static void it_goes_on_alike_on_a_larger_device(void **state) {
    const char *path = scratch_path();
    cld_search *first = left_to_the_device();
    OK(cld_search_step(first, 10));
    OK(cld_search_save(first, path));
    OK(cld_search_step(first, 10));

    context->device.info.compute_units *= 16;
    cld_search *second = left_to_the_device();
    OK(cld_search_restore(second, path));
    OK(cld_search_step(second, 10));
    expect_same_search(first, second, false);
    cld_search_release(first);
    cld_search_release(second);
}

/* Each was saved after 10 generations of subject_search(BOWL), and is never made again. */
static void a_file_of_version_1_opens_whole(void **state) {
    if (!tested->is_tour)
        needs_float64(); /* in which it was saved */
    char name[64];
    snprintf(name, sizeof name, "checkpoint-1/%s", tested->name);
    cld_search *search = restored(BOWL, unpack_fixture(name));
    const cld_result saved = result_of(search);
    assert_true(saved.generations == 10 && saved.population == (tested->is_tour ? 14 : 60));
    assert_int_equal(cld_search_history_length(search), 11);
    assert_int_equal(record_of(search, 10).evaluations, saved.evaluations);
    expect_true_values(search);
    OK(cld_search_step(search, 150));
    expect_true_values(search);
    assert_true(tested->is_tour ? result_of(search).value <= saved.value
                                : result_of(search).value < saved.value / 4);
    cld_search_release(search);
}

int main(int argc, char **argv) {
    if (argc > 2)
        return go_on_to_twenty(argv[1], argv[2]);
    const struct CMUnitTest tests[] = {
        TEST(ten_and_ten_in_a_new_process_are_twenty),
        TEST(any_number_of_breaks_leave_the_path_alone), TEST(a_running_search_can_be_rolled_back),
        TEST(it_goes_on_alike_on_a_larger_device), TEST(a_file_of_version_1_opens_whole)};
    return RUN_FOR_EACH_SUBJECT(tests, argc > 1 ? argv[1] : NULL);
}
