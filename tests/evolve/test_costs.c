/* What a generation and a repeated search ask of the device, for every algorithm. The counts do not
 * depend on the clock. */
#include "evolve/algorithms/nsga.h"
#include "evolve/search.h"
#include "support/subjects.h"

enum {
    GENERATIONS = 24,
    POOL = 60 /* an island's parents and children */
};

/* The most launches of one generation, without the one by which the host looks at it. A GPU cuts a
 * pool of several goals into more tiles. */
static const struct {
    const char *name;
    uint64_t on_cpu, on_gpu;
} budgets[] = {{"ga", 1, 1},       {"de", 1, 1},     {"cmaes", 2, 2},   {"pso", 1, 1},
               {"anneal", 2, 2},   {"nsga2", 9, 12}, {"nsga3", 10, 13}, {"tour-eax", 3, 3},
               {"tour-aco", 2, 2}, {"tour-ga", 1, 1}};

/* Narrow groups cut the pool into two tiles. Each of three sorts then merges once more, and the
 * steps that one group ran together are launched one by one. */
static uint64_t for_a_second_tile(void) {
    if (goal_count() == 1 || context->device.max_group_size >= POOL)
        return 0;
    const uint64_t ranking = context->device.info.is_gpu;
    const uint64_t niches = strcmp(tested->name, "nsga3") == 0 ? 1 + CLD_NICHE_KEYS : 0;
    return 3 + ranking + niches + (CLD_THINNING_STEPS - 1);
}

static uint64_t budget(void) {
    for (size_t i = 0; i < CLD_COUNT(budgets); i++)
        if (strcmp(budgets[i].name, tested->name) == 0)
            return (context->device.info.is_gpu ? budgets[i].on_gpu : budgets[i].on_cpu) +
                   for_a_second_tile();
    fail_msg("%s has no budget of launches", tested->name);
    return 0;
}

/* On a slow machine a launch would be cut into pieces. */
static bool note_look(cld_search *search, const cld_result *result, void *looks) {
    for (int i = 0; i < CLD_MAX_PACES; i++)
        search->paces[i].groups = INT64_MAX;
    ++*(uint64_t *)looks;
    return false;
}

static void expect_within_budget(int64_t callback_every) {
    cld_search *search = subject_search(BOWL);
    uint64_t looks = 0;
    OK(cld_search_set_callback(search, note_look, callback_every, &looks));
    OK(cld_search_step(search, 0));
    const cld_context_stats before = current_stats();
    looks = 1; /* to see where it stands */
    OK(cld_search_step(search, GENERATIONS));
    const cld_context_stats after = current_stats();
    assert_int_equal(result_of(search).generations, GENERATIONS);
    assert_int_equal(after.reads - before.reads, looks);
    assert_in_range(after.launches - before.launches - looks, 1, GENERATIONS * budget());
    assert_int_equal(after.compilations, before.compilations);
    assert_int_equal(after.allocations, before.allocations);
    cld_search_release(search);
}

static void a_watched_generation_keeps_to_its_launches_and_one_read(void **state) {
    expect_within_budget(1);
}

static void a_batch_of_generations_is_read_once(void **state) {
    expect_within_budget(0);
}

static void a_second_search_builds_and_allocates_nothing(void **state) {
    cld_context_stats before = {0};
    for (int64_t seed = 1; seed <= 2; seed++) {
        before = current_stats();
        cld_search *search = subject_search(BOWL);
        OK(cld_search_set_int(search, "seed", seed));
        OK(cld_search_step(search, 0));
        assert_true(seed == 1 || search->review.is_recycled);
        cld_search_release(search);
    }
    const cld_context_stats after = current_stats();
    assert_int_equal(after.compilations, before.compilations);
    assert_int_equal(after.allocations, before.allocations);
    assert_int_equal(after.bytes_in_use, before.bytes_in_use);
    assert_int_equal(after.reads - before.reads, 2); /* before and after the start */
}

static void a_history_is_read_in_one_call(void **state) {
    cld_search *search = subject_search(BOWL);
    OK(cld_search_step(search, 3));
    cld_record records[3] = {{.size = sizeof *records}};
    OK(cld_search_get_records(records, search, 1, 3));
    for (int64_t i = 0; i < 3; i++) {
        const cld_record wanted = record_of(search, 1 + i);
        assert_memory_equal(&records[i], &wanted, sizeof wanted);
    }
    FAILS(cld_search_get_records(records, search, 2, 3), CLD_ERROR_ARGUMENT, "outside 0..3");
    FAILS(cld_search_get_records(records, search, 0, -1), CLD_ERROR_ARGUMENT, "-1 records");
    cld_search_release(search);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(a_watched_generation_keeps_to_its_launches_and_one_read),
        TEST(a_batch_of_generations_is_read_once),
        TEST(a_second_search_builds_and_allocates_nothing),
        TEST(a_history_is_read_in_one_call),
    };
    return RUN_FOR_EACH_SUBJECT(tests, argc > 1 ? argv[1] : NULL);
}
