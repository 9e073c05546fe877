/* The report and the log as a C program uses them. */
#include "support/bowl.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define HEADER                                                                                     \
    "seconds,generation,evaluations,best,violation,generation_best,mean,worst,feasible,rate,seed," \
    "status\n"
#define ROW(generation, seed) "0.1," #generation ",9,1,0,1,2,3,4,5," #seed ",running\n"

enum {
    VARIABLES = 3, /* as in the other suites, whose programs then serve here too */
    POPULATION = 32
};

static char path[] = "/tmp/cladist-watch-XXXXXX";

static const char *contents(void) {
    static char text[1 << 20];
    FILE *in = fopen(path, "r");
    assert_non_null(in);
    text[fread(text, 1, sizeof text - 1, in)] = '\0';
    fclose(in);
    return text;
}

static void fill(const char *text) {
    FILE *out = fopen(path, "w");
    assert_non_null(out);
    fputs(text, out);
    fclose(out);
}

static int occurrences(const char *part) {
    int count = 0;
    for (const char *at = contents(); (at = strstr(at, part)) != NULL; at++)
        count++;
    return count;
}

static cld_search *search_by(const char *name, mode chosen, int64_t generations) {
    OK(cld_algorithm_find(&algorithm, cld_algorithms, name));
    cld_search *search = bowl_search(chosen, VARIABLES, POPULATION);
    if (generations >= 0)
        OK(cld_search_step(search, generations));
    return search;
}

static bool update_log(cld_search *search, const cld_result *result, void *log) {
    OK(cld_log_update(log, search));
    assert_int_equal(occurrences("\n"), result->generations + 2);
    return false;
}

static void a_new_search_replaces_an_old_log_row_by_row(void **state) {
    cld_search *search = search_by("de", BOWL, -1);
    cld_log *log;
    fill(HEADER ROW(0, 7) ROW(9, 7));
    OK(cld_log_create(&log, path, search));
    OK(cld_log_finish(log, search));
    assert_string_equal(contents(), HEADER ROW(0, 7) ROW(9, 7));
    OK(cld_log_set_interval(log, 0));
    OK(cld_search_set_int(search, "max_generations", 5));
    OK(cld_search_set_callback(search, update_log, 1, log));
    OK(cld_search_run(search));
    OK(cld_log_finish(log, search));
    assert_int_equal(occurrences(",1,running\n"), 5);
    assert_int_equal(occurrences(",1,generations\n"), 1);
    cld_log_release(log);
    cld_search_release(search);
}

static void a_resumed_log_loses_only_torn_and_later_rows(void **state) {
    const char *const cases[][2] = {
        {HEADER ROW(0, 1) ROW(5, 1), HEADER ROW(0, 1) ROW(5, 1)},
        {HEADER ROW(0, 1) ROW(5, 1) ROW(6, 1) ROW(50, 1) "0.2,5", HEADER ROW(0, 1) ROW(5, 1)},
        {HEADER ROW(0, 1) "0.1,3,9,1,0,1,2,3,4,5,1,run", HEADER ROW(0, 1)},
        {"seconds,gener", HEADER},
        {"", HEADER}};
    cld_search *search = search_by("de", BOWL, 5);
    for (size_t i = 0; i < CLD_COUNT(cases); i++) {
        cld_log *log;
        fill(cases[i][0]);
        OK(cld_log_create(&log, path, search));
        OK(cld_log_finish(log, search));
        cld_log_release(log);
        const size_t kept = strlen(cases[i][1]);
        assert_memory_equal(contents(), cases[i][1], kept);
        assert_string_equal(strchr(contents() + kept, '\n') - strlen("stopped"), "stopped\n");
        assert_memory_equal(strchr(contents() + kept, ','), ",5,", 3);
    }
    cld_search_release(search);
}

static void a_log_goes_on_from_a_checkpoint(void **state) {
    char checkpoint[sizeof path + 8];
    snprintf(checkpoint, sizeof checkpoint, "%s.saved", path);
    fill("");
    for (int run = 0; run < 2; run++) {
        cld_search *search = search_by("de", BOWL, -1);
        cld_log *log;
        if (run > 0)
            OK(cld_search_restore(search, checkpoint));
        OK(cld_log_create(&log, path, search));
        OK(cld_log_set_interval(log, 0));
        OK(cld_search_set_callback(search, update_log, 1, log));
        OK(cld_search_step(search, 5));
        OK(cld_search_save(search, checkpoint));
        OK(cld_search_step(search, 3)); /* lost, as if the process were killed */
        cld_log_release(log);
        cld_search_release(search);
    }
    assert_int_equal(occurrences("\n"), 1 + 14);
    unlink(checkpoint);
}

static void another_file_is_refused_and_kept(void **state) {
    const char *const cases[][2] = {
        {"name,x,y\nOslo,1,2\n", "does not start with a log's header"},
        {HEADER ROW(0, 1) "my notes\n", ":3: this is not a row"},
        {HEADER "0.1,0,9,1,0,1,2,3,4,5,1,running,mine\n", ":2: this is not a row"},
        {HEADER ROW(0, 2), "another search, whose seed was 2"}};
    cld_search *search = search_by("de", BOWL, 5);
    for (size_t i = 0; i < CLD_COUNT(cases); i++) {
        cld_log *log;
        fill(cases[i][0]);
        FAILS(cld_log_create(&log, path, search), CLD_ERROR_FILE, cases[i][1]);
        assert_string_equal(contents(), cases[i][0]);
    }
    cld_search_release(search);
}

/* A limit on the size of files stands for a disk that fills in the middle of a write. */
static void a_full_disk_leaves_whole_files(void **state) {
    cld_search *search = search_by("de", BOWL, 5);
    cld_log *log;
    cld_report *report;
    fill(HEADER ROW(0, 1));
    OK(cld_log_create(&log, path, search));
    OK(cld_report_create(&report, path));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof HEADER ROW(0, 1) + 10, usual.rlim_max});
    const cld_status statuses[] = {cld_log_update(log, search), cld_report_update(report, search)};
    setrlimit(RLIMIT_FSIZE, &usual);
    FAILS(statuses[0], CLD_ERROR_WRITE, "too large");
    FAILS(statuses[1], CLD_ERROR_WRITE, "too large");
    assert_string_equal(contents(), HEADER ROW(0, 1));
    OK(cld_log_update(log, search));
    assert_int_equal(occurrences(",1,running\n"), 2);
    cld_log_release(log);
    cld_report_release(report);
    cld_search_release(search);
}

static void updates_wait_for_their_interval_and_the_end_does_not(void **state) {
    cld_search *search = search_by("de", BOWL, -1);
    cld_report *report;
    OK(cld_report_create(&report, path));
    FAILS(cld_report_set_interval(report, NAN), CLD_ERROR_ARGUMENT, "interval");
    OK(cld_report_set_interval(report, 1e6));
    OK(cld_report_update(report, search));
    assert_int_equal(occurrences("<title>Starting"), 1);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(cld_report_is_due(report), i == 0);
        OK(cld_search_step(search, 3));
        OK(cld_report_update(report, search));
        assert_int_equal(occurrences("id=\"generations\">3<"), 1);
    }
    OK(cld_report_finish(report, search, NULL));
    assert_int_equal(occurrences("id=\"generations\">6<"), 1);
    assert_int_equal(occurrences("refresh"), 0);
    assert_true(cld_report_is_due(report));
    cld_report_release(report);

    cld_log *log;
    fill("");
    OK(cld_log_create(&log, path, search));
    OK(cld_log_set_interval(log, 1e6));
    for (int i = 0; i < 3; i++)
        OK(cld_log_update(log, search));
    OK(cld_log_finish(log, search));
    assert_int_equal(occurrences("\n"), 3);
    cld_log_release(log);
    cld_search_release(search);
}

static void every_kind_of_search_has_a_page_by_default(void **state) {
    cld_report *report;
    OK(cld_report_create(&report, path));
    for (int goals = 1; goals <= 2; goals++) {
        for (mode chosen = BOWL; chosen <= FAULTY; chosen++) {
            cld_search *search = search_by(goals == 1 ? "de" : "nsga2", chosen, -1);
            const cld_status status = cld_search_step(search, 300);
            OK(cld_report_finish(report, search, status == CLD_OK ? NULL : cld_last_error()));
            assert_int_equal(occurrences("<title>Failed"), chosen == ALL_NAN || chosen == FAULTY);
            assert_int_equal(occurrences("<tr><th>x</th>"), chosen != ALL_NAN);
            assert_int_equal(occurrences("id=\"constraints\""), chosen == IMPOSSIBLE);
            assert_int_equal(occurrences("id=\"front\""), goals - 1);
            assert_int_equal(occurrences("nan") + occurrences("inf%") + occurrences("infL"), 0);
            if (goals == 2 && chosen == NEGATED_BOWL)
                assert_int_equal(occurrences(">again (max)<"), 1);
            cld_search_release(search);
        }
    }
    cld_report_release(report);
}

static void long_tables_and_texts_are_cut(void **state) {
    enum {
        COUNT = CLD_MAX_REPORT_ROWS + 50
    };
    static char endless[100000];
    memset(endless, 'w', sizeof endless - 1);
    const char *texts[COUNT];
    double amounts[COUNT] = {[COUNT - 1] = 2.5};
    for (int i = 0; i < COUNT; i++)
        texts[i] = i < COUNT - 1 ? endless : "last";
    cld_search *search = search_by("de", BOWL, 0);
    cld_report *report;
    OK(cld_report_create(&report, path));
    OK(cld_report_set_best(report, COUNT, texts, texts));
    OK(cld_report_set_violations(report, COUNT, texts, amounts));
    FAILS(cld_report_set_goals(report, 1, NULL), CLD_ERROR_ARGUMENT, "NULL");
    OK(cld_report_finish(report, search, NULL));
    assert_in_range(strlen(contents()), 1, 400000);
    assert_int_equal(occurrences("w…"), 3 * CLD_MAX_REPORT_ROWS - 1);
    assert_int_equal(occurrences("200 of 250"), 2);
    assert_int_equal(occurrences("<table>\n<tr><th>last</th><td><span class=\"bad\">missed by 2.5"),
                     1);
    cld_report_release(report);
    cld_search_release(search);
}

static void a_tour_is_drawn_with_its_names(void **state) {
    const char *const names[] = {"<a>", NULL, "\xFF", ""};
    cld_tsp *tsp;
    OK(cld_tsp_from_coordinates(&tsp, CLD_METRIC_PLANE, 4, (double[]){0, 0, 3, 0, 3, 4, 0, 4}));
    FILE *out = fopen(path, "w");
    FAILS(cld_tsp_draw(out, tsp, (int64_t[]){0, 1, 1, 2}, NULL, NULL, 0, NULL), CLD_ERROR_ARGUMENT,
          "city 1 comes twice");
    OK(cld_tsp_draw(out, tsp, (int64_t[]){0, 2, 1, 3}, "A&B", names, 1, " km"));
    fclose(out);
    assert_int_equal(occurrences(">A&#38;B: 4 cities, length 18 km<"), 1);

    cld_search *search;
    cld_report *report;
    OK(cld_tsp_search_create(&search, context, tsp, NULL));
    OK(cld_search_step(search, 0));
    OK(cld_report_create(&report, path));
    OK(cld_report_set_cities(report, 3, names, 1, NULL));
    FAILS(cld_report_finish(report, search, NULL), CLD_ERROR_ARGUMENT, "names for 3 cities");
    OK(cld_report_set_cities(report, 4, names, 1, " km"));
    OK(cld_report_finish(report, search, NULL));
    assert_int_equal(occurrences(">14 km<"), 1);
    const char *const titles[] = {"<title>&#60;a&#62;<", "<title>2<", u8"<title>\uFFFD<",
                                  "<title>4<"};
    for (size_t i = 0; i < CLD_COUNT(titles); i++)
        assert_int_equal(occurrences(titles[i]), 1);
    cld_report_release(report);
    cld_search_release(search);
    cld_tsp_release(tsp);
}

static void other_ranks_can_pass_null(void **state) {
    assert_false(cld_report_is_due(NULL));
    OK(cld_report_set_title(NULL, "title"));
    OK(cld_report_update(NULL, NULL));
    OK(cld_report_finish(NULL, NULL, NULL));
    OK(cld_log_update(NULL, NULL));
    OK(cld_log_finish(NULL, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_new_search_replaces_an_old_log_row_by_row),
                                       TEST(a_resumed_log_loses_only_torn_and_later_rows),
                                       TEST(a_log_goes_on_from_a_checkpoint),
                                       TEST(another_file_is_refused_and_kept),
                                       TEST(a_full_disk_leaves_whole_files),
                                       TEST(updates_wait_for_their_interval_and_the_end_does_not),
                                       TEST(every_kind_of_search_has_a_page_by_default),
                                       TEST(long_tables_and_texts_are_cut),
                                       TEST(a_tour_is_drawn_with_its_names),
                                       TEST(other_ranks_can_pass_null)};
    close(mkstemp(path));
    const int failures = RUN(tests);
    unlink(path);
    return failures;
}
