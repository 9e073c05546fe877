/* Searches, from their spaces to their files, with each call failing in turn. */
#include "faults/injection.h"
#include "support/files.h"
#include "support/subjects.h"

#include <unistd.h>

enum {
    ROOM = 64 * SUBJECT_DIMENSION
};

static const char *checkpoint, *page, *table, *cities;
static double candidates[ROOM], values[ROOM], violations[ROOM];

static void note_search(cld_search *search) {
    cld_result result = {.size = sizeof result};
    TRY(cld_search_get_result(&result, search));
    NOTE(result.value);
    NOTE(result.generations);
    NOTE(result.evaluations);
    const int64_t records = cld_search_history_length(search);
    NOTE(records);
    for (int64_t i = 0; i < records; i++) {
        const cld_record record = record_of(search, i);
        NOTE(record.best);
        NOTE(record.evaluations);
    }
    memset(candidates, 0, sizeof candidates);
    TRY(cld_search_get_population(candidates, values, violations, search));
    NOTE(candidates);
    TRY(cld_search_get_best(candidates, search));
    NOTE(candidates);
}

/* The clock would otherwise decide which launches there are. */
static cld_status run_in_one_batch(cld_search *search) {
    search->generation_seconds = 1e-6;
    search->largest_batch = CLD_MAX_BATCH;
    return cld_search_run(search);
}

static void run_until(cld_search *search, int64_t generation) {
    OK(cld_search_set_int(search, "max_generations", generation));
    TRY(run_in_one_batch(search));
}

static void live_and_resume(void) {
    cld_search *search = subject_search(BOWL);
    cld_search *resumed = subject_search(BOWL);
    int64_t count;
    run_until(search, 3);
    note_search(search);
    TRY(cld_search_save(search, checkpoint));
    TRY(cld_search_restore(resumed, checkpoint));
    run_until(resumed, 3);
    run_until(resumed, tested->is_tour ? 5 : 12);
    TRY(cld_search_get_emigrants(&count, candidates, values, violations, resumed, 2));
    TRY(cld_search_add_immigrants(search, candidates, values, violations, count));
    note_search(resumed);
    cld_search_release(search);
    cld_search_release(resumed);
}

static cld_space *space_of_all_kinds(void) {
    cld_space *space;
    TRY(cld_space_create(&space));
    TRY(cld_space_add_real(space, "x", 2, 0, 1));
    TRY(cld_space_add_log_real(space, "rate", CLD_SCALAR, 1, 9));
    TRY(cld_space_add_int(space, "n", CLD_SCALAR, 0, 9));
    TRY(cld_space_add_bool(space, "on", CLD_SCALAR));
    TRY(cld_space_add_choice(space, "kind", 2, 3, NULL));
    TRY(cld_space_add_real_choice(space, "size", CLD_SCALAR, 2, (double[]){0.5, 1.5}));
    TRY(cld_space_add_permutation(space, "order", 3, (int32_t[]){1, 1, 2}));
    TRY(cld_space_add_subset(space, "team", 4, NULL, 2));
    TRY(cld_space_add_simplex(space, "mix", 2));
    TRY(cld_space_set_bounds(space, "x", 1, 0, 2));
    TRY(cld_space_set_options(space, "kind", 1, 2, (double[]){4, 5}));
    return space;
}

static void watch(cld_search *search) {
    static const char *const words[] = {"one", "two"};
    cld_report *report;
    cld_log *log;
    unlink(table);
    TRY(cld_log_create(&log, table, search));
    TRY(cld_log_finish(log, search));
    cld_log_release(log);
    TRY(cld_log_create(&log, table, search));
    TRY(cld_log_update(log, search));
    cld_log_release(log);
    TRY(cld_report_create(&report, page));
    TRY(cld_report_set_title(report, "title"));
    TRY(cld_report_set_goals(report, 1, words));
    TRY(cld_report_set_violations(report, 2, words, (double[]){0, 1}));
    TRY(cld_report_finish(report, search, NULL));
    TRY(cld_report_set_best(report, 2, words, words));
    cld_report_release(report);
}

static void noisy_search_with_data(void) {
    static const double start[] = {0, 0, 1, 0, 0, 0, 4, 0.5, 1, 1, 2, 0, 1, 0.5, 0.5};
    cld_space *space = space_of_all_kinds();
    cld_objective *objective;
    cld_search *search;
    cld_tensor *tensors[3];
    TRY(cld_objective_create(
        &objective, context, space, CLD_FLOAT32,
        "cld_real objective(cld_candidate c, cld_env env) {\n"
        "    return env->room[0] = env->w[1] * c->x[0] + cld_normal(env);\n}"));
    TRY(cld_tensor_create(tensors, context, CLD_FLOAT32, 1, (int64_t[]){2}, (float[]){1, 2}));
    TRY(cld_objective_set_data(objective, "w", tensors[0]));
    TRY(cld_objective_add_scratch(objective, "room", CLD_FLOAT32, 1));
    TRY(cld_objective_evaluate(values, violations, objective, start, 1, 7));
    NOTE(values[0]);
    TRY(cld_search_create(&search, objective, "ga"));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", 16));
    TRY(cld_search_set_text(search, "repair", "void repair(cld_child c, cld_env env) {}"));
    TRY(cld_search_set_start(search, start, 1));
    TRY(cld_search_set_note(search, "note"));
    unlink(checkpoint);
    TRY(cld_search_set_checkpoint(search, checkpoint));
    run_until(search, 2);
    note_search(search);
    cld_tensor_release(tensors[0]);
    TRY(cld_search_get_variable(tensors, search, "order"));
    TRY(cld_search_get_scores(tensors + 1, tensors + 2, search));
    for (int i = 0; i < 3; i++)
        NOTE_TENSOR(tensors[i]);
    watch(search);
    TRY(cld_search_set_objective(search, objective));
    cld_search_release(search);
    cld_objective_release(objective);
    cld_space_release(space);
}

static int score(double *goals, double *amounts, const double *rows, int64_t count, void *user) {
    for (int64_t i = 0; i < count; i++) {
        goals[2 * i] = rows[i];
        goals[2 * i + 1] = 1 - rows[i];
    }
    return 0;
}

static void front_from_the_host(void) {
    cld_space *space = box(1, 0, 1);
    cld_objective *objective;
    cld_search *search;
    int64_t count;
    double volume;
    TRY(cld_objective_create_host(&objective, context, space, CLD_FLOAT32, score, NULL));
    TRY(cld_objective_add_goal(objective, "second", CLD_MINIMIZE));
    TRY(cld_search_create(&search, objective, NULL));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", 16));
    run_until(search, 2);
    TRY(cld_search_get_front(&count, candidates, values, NULL, violations, search, 0));
    TRY(cld_hypervolume(&volume, values, count / 2, 4, (double[]){2, 2, 2, 2}, NULL));
    NOTE(volume);
    watch(search);
    cld_search_release(search);
    cld_objective_release(objective);
    cld_space_release(space);
}

static void tours(void) {
    static const char text[] = "NAME: five\nTYPE: TSP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
                               "EDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n"
                               "1 2 3 4 5 6 7 8 9 10\nFIXED_EDGES_SECTION\n1 2\n-1\nEOF\n";
    cld_tsp *tsp;
    cld_search *search;
    TRY(cld_tsp_from_matrix(&tsp, 2, (double[]){0, 1, 2, 0}));
    TRY(cld_tsp_fix_edge(tsp, 0, 1));
    cld_tsp_release(tsp);
    TRY(cld_tsp_from_coordinates(&tsp, CLD_METRIC_EARTH, 2, (double[]){0, 1, 2, 0}));
    cld_tsp_release(tsp);
    write_file(cities, (cld_bytes){text, sizeof text - 1});
    TRY(cld_tsp_read(&tsp, cities));
    TRY(cld_tsp_search_create(&search, context, tsp, "eax"));
    OK(cld_search_set_int(search, "seed", 1));
    run_until(search, 0);
    watch(search);
    cld_search_release(search);
    cld_tsp_release(tsp);
}

static bool send_nothing(void *user, int to, const void *bytes, int64_t length) {
    return false;
}

static bool receive_nothing(void *user, int *from, const void **bytes, int64_t *length) {
    *from = -1;
    return true;
}

static bool is_idle(void *user) {
    return true;
}

static void job_of_one_rank(void) {
    const cld_network network = {sizeof network,  0,       1,   NULL, send_nothing,
                                 receive_nothing, is_idle, NULL};
    choose_subject("de");
    cld_search *search = subject_search(BOWL);
    TRY(cld_search_join(search, &network));
    run_until(search, 3);
    TRY(cld_search_save(search, checkpoint));
    TRY(cld_search_restore(search, checkpoint));
    note_search(search);
    cld_search_release(search);
}

int main(int count, char **arguments) {
    const struct CMUnitTest each[] = {SCENARIO(live_and_resume)};
    const struct CMUnitTest tests[] = {SCENARIO(noisy_search_with_data),
                                       SCENARIO(front_from_the_host), SCENARIO(tours),
                                       SCENARIO(job_of_one_rank)};
    checkpoint = scratch_path();
    page = scratch_path();
    table = scratch_path();
    cities = scratch_path();
    return RUN_FOR_EACH_SUBJECT(each, count > 1 ? arguments[1] : NULL) + RUN(tests);
}
