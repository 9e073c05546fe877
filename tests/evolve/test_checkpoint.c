/* Checkpoint files: what is refused, and what survives a kill or a full disk. */
#include "support/bowl.h"
#include "support/files.h"
#include "support/tours.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

enum {
    VERSION_AT = 8,
    CHECKSUM_AT = 12,
    HEAD_BYTES = 24
};

static const char *saved_bowl(void) {
    const char *path = scratch_path();
    cld_search *search = bowl_search(BOWL, 3, 30);
    OK(cld_search_step(search, 4));
    OK(cld_search_set_note(search, "a n\xc3\xb6te"));
    OK(cld_search_save(search, path));
    cld_search_release(search);
    return path;
}

static void expect_contents(const char *path, cld_image wanted) {
    cld_image found = read_file(path);
    assert_int_equal(found.size, wanted.size);
    assert_memory_equal(found.bytes, wanted.bytes, (size_t)wanted.size);
    cld_image_release(&found);
    cld_image_release(&wanted);
}

/* The search is released. It has not taken the path, so it cannot overwrite the file either. */
static void expect_refusal(cld_search *search, const char *path, const char *reason) {
    const cld_image before = read_file(path);
    FAILS(cld_search_set_checkpoint(search, path), CLD_ERROR_FILE, reason);
    assert_non_null(strstr(cld_last_error(), path));
    assert_true(search->charter.saving.path == NULL && !search->is_open);
    expect_contents(path, before);
    cld_search_release(search);
}

static void the_head_is_as_documented(void **state) {
    const char *path = saved_bowl();
    cld_image file = read_file(path);
    uint32_t words[2];
    int64_t size;
    memcpy(words, file.bytes + VERSION_AT, sizeof words);
    memcpy(&size, file.bytes + HEAD_BYTES - sizeof size, sizeof size);
    assert_memory_equal(file.bytes, "\211CLD\r\n\032\n", VERSION_AT);
    assert_true(words[0] == 1 && size == file.size - HEAD_BYTES);
    assert_int_equal(words[1], crc32(0, (const Bytef *)file.bytes + HEAD_BYTES, (uInt)size));
    assert_string_equal(file.bytes + HEAD_BYTES, "problem");
    cld_image_release(&file);

    char note[8] = "";
    size_t length;
    OK(cld_checkpoint_read_note(note, 4, &length, path));
    assert_int_equal(length, 7);
    assert_string_equal(note, "a n");
    OK(cld_checkpoint_read_note(note, sizeof note, NULL, path));
    assert_string_equal(note, "a n\xc3\xb6te");
}

static void any_changed_or_missing_byte_is_noticed(void **state) {
    cld_image file = read_file(saved_bowl());
    const char *path = scratch_path();
    for (int64_t at = 0; at < file.size; at += at < HEAD_BYTES + CLD_SECTION_NAME ? 1 : 97) {
        const bool is_version = at >= VERSION_AT && at < CHECKSUM_AT;
        file.bytes[at] ^= 4;
        write_file(path, cld_image_bytes(&file));
        expect_refusal(bowl_search(BOWL, 3, 30), path,
                       at < VERSION_AT ? "not a Cladist checkpoint"
                       : is_version    ? "use a newer Cladist"
                                       : "damaged");
        file.bytes[at] ^= 4;
        write_file(path, (cld_bytes){file.bytes, at});
        expect_refusal(bowl_search(BOWL, 3, 30), path, at == 0 ? "empty" : "damaged");
    }
    cld_image_release(&file);
    cld_search *search = bowl_search(BOWL, 3, 30);
    FAILS(cld_search_restore(search, scratch_path()), CLD_ERROR_FILE, "No such file");
    FAILS(cld_search_restore(search, "/tmp"), CLD_ERROR_FILE, "not an ordinary file");
    const char *pipe_path = scratch_path();
    assert_int_equal(mkfifo(pipe_path, S_IRWXU), 0);
    FAILS(cld_search_restore(search, pipe_path), CLD_ERROR_FILE, "not an ordinary file");
    FAILS(cld_search_save(search, path), CLD_ERROR_STATE, "scored nothing");
    cld_search_release(search);
}

/* tests/fuzz/cases/checkpoint has more of these. */
static void a_matching_checksum_does_not_excuse_impossible_numbers(void **state) {
    static const struct {
        char section[CLD_SECTION_NAME];
        int word;
        int64_t value;
        const char *reason;
    } forgeries[] = {{"standing", 0, CLD_MAX_POPULATION, "too short for 1 islands of 1073741824"},
                     {"standing", 2, 1, "its islands do not suit its algorithm"},
                     {"standing", 8, INT64_MAX, "its counts are impossible"},
                     {"history", 0, -1, "its history is impossible"},
                     {"tournament_size", 1, 0, "its tournament_size, 0, is outside 1.."}};
    const char *saved = saved_bowl();
    const char *path = scratch_path();
    for (size_t i = 0; i < CLD_COUNT(forgeries); i++) {
        cld_image file = read_file(saved);
        char *name = memmem(file.bytes, (size_t)file.size, forgeries[i].section, CLD_SECTION_NAME);
        memcpy(name + CLD_SECTION_NAME + sizeof(int64_t) * (size_t)(1 + forgeries[i].word),
               &forgeries[i].value, sizeof(int64_t));
        const uint32_t sum = cld_checksum(0, file.bytes + HEAD_BYTES, file.size - HEAD_BYTES);
        memcpy(file.bytes + CHECKSUM_AT, &sum, sizeof sum);
        write_file(path, cld_image_bytes(&file));
        cld_image_release(&file);
        expect_refusal(bowl_search(BOWL, 3, 30), path, forgeries[i].reason);
    }
}

static void another_problem_is_refused_with_what_differs(void **state) {
    const char *path = saved_bowl();
    expect_refusal(bowl_search(BOWL, 4, 30), path, "the space differs");
    expect_refusal(bowl_search(FENCED, 3, 30), path, "the data differs");
    expect_refusal(bowl_search(NEGATED_BOWL, 3, 30), path, "directions differ");
    expect_refusal(search_for(box(3, -5, 6), "", 30), path, "the space differs");
    expect_refusal(search_for(box(3, -5, 5), "", 30), path, "the objective differs");
    cld_search *search = bowl_search(BOWL, 3, 30);
    OK(cld_search_set_text(search, "repair", "void repair(cld_child c, cld_env env) {}"));
    expect_refusal(search, path, "the operators differ");

    cld_tsp *cities[] = {random_cities(CLD_METRIC_EUC_2D, 20, 1),
                         random_cities(CLD_METRIC_EUC_2D, 20, 2),
                         random_cities(CLD_METRIC_EUC_2D, 21, 1)};
    expect_refusal(tour_search(cities[0], "ga", 4), path, "not a tour");
    search = tour_search(cities[0], "ga", 4);
    OK(cld_search_step(search, 1));
    OK(cld_search_save(search, path));
    cld_search_release(search);
    expect_refusal(tour_search(cities[1], "ga", 4), path, "cities or their distances differ");
    expect_refusal(tour_search(cities[2], "ga", 4), path, "number of cities differs");
    OK(cld_tsp_fix_edge(cities[0], 1, 2));
    expect_refusal(tour_search(cities[0], "ga", 4), path, "cities or their distances differ");
    for (size_t i = 0; i < CLD_COUNT(cities); i++)
        cld_tsp_release(cities[i]);
}

/* The fixture holds 6 generations of this search, and pins the checksums of a problem. */
static void comments_and_spacing_leave_an_objective_the_same(void **state) {
    cld_space *space = box(2, -1, 2);
    cld_objective *objective;
    cld_tensor *aim;
    cld_search *search;
    OK(cld_tensor_create(&aim, context, CLD_FLOAT64, 1, (int64_t[]){2}, (double[]){0.5, 1.5}));
    OK(cld_objective_create(
        &objective, context, space, CLD_FLOAT64,
        "// Added since.\r\ncld_real objective(cld_candidate c, cld_env env)\r\n"
        "{\r\n\treturn fabs(c->x[0]-env->aim[0]) /* and */\r\n"
        "\t     + fabs(c->x[1]-env->aim[1]);\r\n}"));
    OK(cld_objective_set_data(objective, "aim", aim));
    OK(cld_search_create(&search, objective, NULL));
    OK(cld_search_restore(search, unpack_fixture("checkpoint-1/source")));
    const cld_result result = result_of(search);
    assert_true(result.generations == 6 && result.seed == 77 && result.population == 16);
    assert_string_equal(result.algorithm, "pso");
    cld_search_release(search);
    cld_objective_release(objective);
    cld_tensor_release(aim);
    cld_space_release(space);
}

static void settings_come_from_the_file_unless_they_contradict_it(void **state) {
    const char *path = scratch_path();
    cld_search *first = bowl_search(BOWL, 3, 30);
    OK(cld_search_set_int(first, "elites", 3));
    OK(cld_search_set_real(first, "mutation_rate", 0.3));
    OK(cld_search_set_int(first, "max_generations", 4));
    OK(cld_search_run(first));
    OK(cld_search_save(first, path));

    cld_objective *objective = bowl_objective(BOWL, 3);
    cld_search *second;
    OK(cld_search_create(&second, objective, "auto"));
    OK(cld_search_restore(second, path));
    OK(cld_search_set_int(first, "max_generations", 9));
    OK(cld_search_run(first));
    OK(cld_search_step(second, 5));
    expect_same_search(first, second, true);
    cld_search_release(second);

    second = bowl_search(BOWL, 3, 30);
    OK(cld_search_set_real(second, "mutation_rate", 0.9));
    OK(cld_search_restore(second, path));
    OK(cld_search_restore(first, path));
    OK(cld_search_set_real(first, "mutation_rate", 0.9));
    OK(cld_search_step(first, 5));
    OK(cld_search_step(second, 5));
    expect_same_search(first, second, true);
    cld_search_release(first);

    OK(cld_search_create(&first, objective, "de"));
    expect_refusal(first, path, "the algorithm 'ga', and this search has 'de'");
    expect_refusal(bowl_search(BOWL, 3, 31), path, "population 30, and this search has 31");
    first = bowl_search(BOWL, 3, 30);
    OK(cld_search_set_int(first, "seed", 2));
    expect_refusal(first, path, "seed 1, and this search has 2");
    first = bowl_search(BOWL, 3, 30);
    OK(cld_search_set_text(first, "selection", "rank"));
    expect_refusal(first, path, "selection 'tournament', and this search has 'rank'");

    write_file(path, (cld_bytes){"no", 2});
    FAILS(cld_search_restore(second, path), CLD_ERROR_FILE, "not a Cladist checkpoint");
    OK(cld_search_step(second, 1));
    assert_int_equal(result_of(second).generations, 10);
    cld_search_release(second);
    cld_objective_release(objective);
}

static void a_search_whose_data_has_changed_resumes_with_the_new(void **state) {
    const char *path = scratch_path();
    cld_search *first = bowl_search(BOWL, 3, 30);
    cld_objective *fenced = bowl_objective(FENCED, 3);
    OK(cld_search_set_checkpoint(first, path));
    OK(cld_search_step(first, 4));
    OK(cld_search_set_objective(first, fenced));
    expect_refusal(bowl_search(BOWL, 3, 30), path, "the data differs");
    cld_search *second = search_of(fenced, 30);
    OK(cld_search_restore(second, path));
    OK(cld_search_step(first, 6));
    OK(cld_search_step(second, 6));
    expect_same_search(first, second, true);
    cld_search_release(first);
    cld_search_release(second);
    cld_objective_release(fenced);
}

static bool note_failure(cld_search *search, const cld_result *result, void *user) {
    *(bool *)user |= result->save_error != NULL;
    return false;
}

/* A limit on the size of files fails a write half way, as a full disk does. */
static void a_full_disk_leaves_the_last_file_and_the_search_going(void **state) {
    const char *path = saved_bowl();
    const cld_image before = read_file(path);
    cld_search *search = bowl_search(BOWL, 3, 30);
    bool has_heard = false;
    OK(cld_search_set_checkpoint(search, path));
    OK(cld_search_set_real(search, "checkpoint_every", 0));
    OK(cld_search_set_callback(search, note_failure, 1, &has_heard));

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)before.size / 2, usual.rlim_max});
    const cld_status status = cld_search_step(search, 5);
    setrlimit(RLIMIT_FSIZE, &usual);
    FAILS(status, CLD_ERROR_WRITE, "cannot be written");
    assert_true(has_heard && result_of(search).generations == 9);
    expect_contents(path, before);
    char draft[128];
    snprintf(draft, sizeof draft, "%s.cladist-part", path);
    assert_int_not_equal(access(draft, F_OK), 0);

    OK(cld_search_step(search, 0));
    assert_null(result_of(search).save_error);
    FAILS(cld_search_set_checkpoint(search, "/absent/folder"), CLD_ERROR_WRITE, "/absent/folder");
    cld_search_release(search);
}

static void a_file_that_another_search_has_written_meanwhile_stays(void **state) {
    const char *path = scratch_path();
    cld_search *first = bowl_search(BOWL, 3, 30);
    cld_search *second = bowl_search(FENCED, 3, 30);
    OK(cld_search_set_checkpoint(first, path));
    OK(cld_search_set_checkpoint(second, path));
    OK(cld_search_step(first, 2));
    const cld_image before = read_file(path);
    FAILS(cld_search_step(second, 2), CLD_ERROR_WRITE, "something else has written it");
    expect_contents(path, before);
    cld_search_release(first);
    cld_search_release(second);
}

static void a_link_is_followed_and_a_given_interval_kept(void **state) {
    const char *link = scratch_path();
    const char *path = scratch_path();
    assert_int_equal(symlink(strrchr(path, '/') + 1, link), 0);
    cld_search *first = bowl_search(BOWL, 3, 30);
    cld_search *second = bowl_search(BOWL, 3, 30);
    OK(cld_search_set_checkpoint(first, link));
    OK(cld_search_set_real(first, "checkpoint_every", 1000));
    OK(cld_search_set_int(first, "max_generations", 3));
    for (int step = 0; step <= 3; step++) {
        OK(cld_search_step(first, step > 0));
        OK(cld_search_restore(second, path));
        assert_int_equal(result_of(second).generations, step == 3 ? 3 : 0);
    }
    cld_search_release(first);
    cld_search_release(second);
}

/* The child of the next test. It spends most of its time in saving. */
static int save_for_ever(const char *path) {
    open_device(NULL);
    cld_search *search = bowl_search(BOWL, 3, 20000);
    OK(cld_search_set_checkpoint(search, path));
    while (cld_search_step(search, 1) == CLD_OK)
        continue;
    return EXIT_FAILURE;
}

static ino_t inode_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

static void a_kill_at_any_moment_leaves_a_good_file(void **state) {
    const char *path = scratch_path();
    cld_search *whole = bowl_search(BOWL, 3, 20000);
    cld_search *left = bowl_search(BOWL, 3, 20000);
    for (useconds_t delay = 0; delay < 12000; delay += 2300) {
        const ino_t old = inode_of(path);
        const int child = run_again(path, NULL);
        while (inode_of(path) == old && waitpid(child, NULL, WNOHANG) == 0)
            usleep(100);
        usleep(delay);
        kill(child, SIGKILL);
        assert_true(WIFSIGNALED(await_child(child)));
        OK(cld_search_restore(left, path));
    }
    assert_true(result_of(left).generations >= 5);
    OK(cld_search_step(whole, result_of(left).generations));
    expect_same_search(whole, left, true);
    cld_search_release(whole);
    cld_search_release(left);
}

static bool interrupt_at_three(cld_search *search, const cld_result *result, void *user) {
    if (result->generations == 3)
        cld_search_interrupt(search);
    return false;
}

static void an_interruption_is_saved_and_a_fault_is_not(void **state) {
    const char *path = scratch_path();
    cld_search *first = bowl_search(FAULTY, 3, 30);
    cld_search *second = bowl_search(FAULTY, 3, 30);
    OK(cld_search_set_checkpoint(first, path));
    OK(cld_search_set_callback(first, interrupt_at_three, 1, NULL));
    OK(cld_search_run(first));
    assert_int_equal(result_of(first).reason, CLD_STOP_INTERRUPTED);
    OK(cld_search_restore(second, path));
    expect_same_search(first, second, true);

    FAILS(cld_search_step(first, 5000), CLD_ERROR_FAULT, "fault 2");
    OK(cld_search_restore(second, path));
    OK(cld_search_step(second, 0));
    cld_search_release(first);
    cld_search_release(second);
}

int main(int argc, char **argv) {
    algorithm = &cld_ga_algorithm;
    if (argc > 1)
        return save_for_ever(argv[1]);
    const struct CMUnitTest tests[] = {TEST(the_head_is_as_documented),
                                       TEST(any_changed_or_missing_byte_is_noticed),
                                       TEST(a_matching_checksum_does_not_excuse_impossible_numbers),
                                       TEST(another_problem_is_refused_with_what_differs),
                                       TEST(comments_and_spacing_leave_an_objective_the_same),
                                       TEST(settings_come_from_the_file_unless_they_contradict_it),
                                       TEST(a_search_whose_data_has_changed_resumes_with_the_new),
                                       TEST(a_full_disk_leaves_the_last_file_and_the_search_going),
                                       TEST(a_file_that_another_search_has_written_meanwhile_stays),
                                       TEST(a_link_is_followed_and_a_given_interval_kept),
                                       TEST(a_kill_at_any_moment_leaves_a_good_file),
                                       TEST(an_interruption_is_saved_and_a_fault_is_not)};
    return RUN(tests);
}
