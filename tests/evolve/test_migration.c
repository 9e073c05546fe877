/* Emigrants and immigrants, with every algorithm. */
#include "support/files.h"
#include "support/subjects.h"

enum {
    MOST = 4
};

typedef struct party {
    int64_t count;
    double candidates[MOST * SUBJECT_DIMENSION], values[MOST * 2], violations[MOST];
} party;

static party emigrants_of(cld_search *search) {
    party leaving;
    OK(cld_search_get_emigrants(&leaving.count, leaving.candidates, leaving.values,
                                leaving.violations, search, MOST));
    return leaving;
}

static cld_status admit(cld_search *search, const party *coming) {
    return cld_search_add_immigrants(search, coming->candidates, coming->values, coming->violations,
                                     coming->count);
}

static cld_search *after(int64_t generations, int64_t seed) {
    cld_search *search = subject_search(BOWL);
    OK(cld_search_set_int(search, "seed", seed));
    OK(cld_search_step(search, generations));
    return search;
}

static void emigrants_are_the_best_and_leave_the_search_as_it_was(void **state) {
    cld_search *search = after(3, 1);
    const party leaving = emigrants_of(search);
    const snapshot latest = take_snapshot(search);
    /* The front of one goal taken twice has one member. */
    assert_int_equal(leaving.count, goal_count() > 1 ? 1 : MOST);
    SAME(leaving.values[0], result_of(search).value);
    for (int64_t i = 0; i < leaving.count; i++) {
        NEAR(leaving.values[i * goal_count()],
             subject_value(search, leaving.candidates + i * latest.dimension), 1e-12);
        for (int64_t slot = 0; i > 0 && slot < latest.count; slot++)
            assert_false(latest.values[slot] > leaving.values[i - 1] &&
                         latest.values[slot] < leaving.values[i]);
        assert_true(i == 0 || leaving.values[i] > leaving.values[i - 1]);
    }
    free_snapshot(latest);

    cld_search *untouched = after(20, 1);
    OK(cld_search_step(search, 17));
    expect_same_search(search, untouched, true);
    cld_search_release(search);
    cld_search_release(untouched);
}

static void better_immigrants_are_kept_and_bred_from(void **state) {
    cld_search *ahead = after(40, 2);
    const party coming = emigrants_of(ahead);
    for (int64_t start = 0; start <= 2; start++) {
        cld_search *search = after(start, 1);
        const cld_result before = result_of(search);
        assert_true(coming.values[0] < before.value);
        OK(admit(search, &coming));
        assert_int_equal(result_of(search).evaluations, before.evaluations);
        if (goal_count() == 1)
            SAME(result_of(search).value, coming.values[0]);
        for (int generation = 0; generation < 12; generation++) {
            expect_true_values(search);
            OK(cld_search_step(search, 1));
        }
        assert_true(result_of(search).value <= coming.values[0]);
        /* CMA-ES keeps them for a later run, and chains may climb away. */
        if (algorithm != &cld_cmaes_algorithm && algorithm != &cld_anneal_algorithm)
            assert_true(record_of(search, start + 1).best <= coming.values[0]);
        cld_search_release(search);
    }
    cld_search_release(ahead);
}

static void its_own_and_worse_ones_change_nothing(void **state) {
    cld_search *search = after(0, 2);
    party worse = emigrants_of(search);
    cld_search_release(search);
    search = after(tested->is_tour ? 8 : 60, 1);
    cld_search *untouched = after(tested->is_tour ? 20 : 72, 1);
    party own = emigrants_of(search);
    own.count = 1;
    /* A front's islands take immigrants in turn, and another may well gain by this one. */
    if (goal_count() == 1)
        OK(admit(search, &own));
    for (int i = 0; i < MOST; i++)
        worse.violations[i] = 1;
    if (!tested->is_tour)
        OK(admit(search, &worse));
    OK(cld_search_add_immigrants(search, NULL, NULL, NULL, 0));
    OK(cld_search_step(search, 12));
    expect_same_search(search, untouched, true);
    cld_search_release(search);
    cld_search_release(untouched);
}

static void immigrants_are_part_of_a_checkpoint(void **state) {
    const char *path = scratch_path();
    cld_search *ahead = after(40, 2);
    cld_search *first = after(2, 1);
    cld_search *second = subject_search(BOWL);
    const party coming = emigrants_of(ahead);
    OK(admit(first, &coming));
    OK(cld_search_save(first, path));
    OK(cld_search_restore(second, path));
    OK(cld_search_step(first, 100));
    OK(cld_search_step(second, 100));
    expect_same_search(first, second, true);
    cld_search_release(ahead);
    cld_search_release(first);
    cld_search_release(second);
}

static void what_is_wrong_is_refused_whole(void **state) {
    cld_search *ahead = after(40, 2);
    cld_search *search = subject_search(BOWL);
    party coming = emigrants_of(ahead);
    FAILS(admit(search, &coming), CLD_ERROR_STATE, "scored nothing");
    OK(cld_search_step(search, 0));
    const double before = result_of(search).value;
    coming.count = 2;
    coming.violations[1] = -1;
    FAILS(admit(search, &coming), CLD_ERROR_ARGUMENT, "immigrant 1 has the violation -1");
    coming.violations[1] = 0;
    coming.candidates[tested->is_tour ? SUBJECT_DIMENSION : 3] = 1000;
    FAILS(admit(search, &coming), CLD_ERROR_ARGUMENT, "immigrant 1: ");
    FAILS(cld_search_get_emigrants(&coming.count, NULL, NULL, NULL, search, CLD_MAX_MIGRANTS + 1),
          CLD_ERROR_LIMIT, "at most");
    SAME(result_of(search).value, before);

    /* A tour is measured, whatever its value is said to be. */
    coming.count = 1;
    coming.values[0] = NAN;
    OK(admit(search, &coming));
    SAME(result_of(search).value, tested->is_tour ? result_of(ahead).value : before);
    cld_search_release(ahead);
    cld_search_release(search);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(emigrants_are_the_best_and_leave_the_search_as_it_was),
        TEST(better_immigrants_are_kept_and_bred_from), TEST(its_own_and_worse_ones_change_nothing),
        TEST(immigrants_are_part_of_a_checkpoint), TEST(what_is_wrong_is_refused_whole)};
    return RUN_FOR_EACH_SUBJECT(tests, argc > 1 ? argv[1] : NULL);
}
