/* Jobs, with threads for ranks. tests/mpi runs real ones. */
#include "support/files.h"
#include "support/subjects.h"
#include "support/threads.h"

#include <unistd.h>

static const char *path;
static int64_t steps;

static cld_status run(cld_search *search, int rank) {
    return cld_search_run(search);
}

static cld_status step(cld_search *search, int rank) {
    return cld_search_step(search, steps);
}

static cld_status keep_checkpoint(cld_search *search, int rank) {
    return cld_search_set_checkpoint(search, rank == 0 ? path : NULL);
}

static void set_all(team *job, const char *name, int64_t value) {
    for (int rank = 0; rank < job->ranks; rank++)
        OK(cld_search_set_int(job->searches[rank], name, value));
}

static void form(team *job, int ranks, mode chosen, unsigned luck) {
    job->ranks = ranks;
    for (int rank = 0; rank < ranks; rank++)
        job->searches[rank] = subject_search(chosen);
    OK(join_team(job, luck));
    set_all(job, "migration_every", 4);
}

static cld_rank_info rank_of(const cld_search *search, int rank) {
    cld_rank_info info = {.size = sizeof info};
    OK(cld_search_get_rank(&info, search, rank));
    return info;
}

/* Every rank has the same result, and that is the best and the sum of what they found alone. */
static cld_result agreed_result(const team *job) {
    const cld_result first = result_of(job->searches[0]);
    double best[2][SUBJECT_DIMENSION] = {{0}};
    double least = INFINITY;
    int64_t evaluations = 0;
    for (int rank = 0; rank < job->ranks; rank++) {
        cld_search *search = job->searches[rank];
        const cld_result result = result_of(search);
        assert_true(result.rank == rank && result.ranks == job->ranks);
        assert_true(result.reason == first.reason && result.generations == first.generations &&
                    result.evaluations == first.evaluations && result.seed == first.seed &&
                    result.best_generation == first.best_generation);
        SAME(result.value, first.value);
        OK(cld_search_get_best(best[rank > 0], search));
        assert_memory_equal(best[0], best[rank > 0], sizeof best[0]);
        least = fmin(least, search->standing.best_value);
        evaluations += cld_search_own_result(search).evaluations;
        assert_int_equal(rank_of(job->searches[0], rank).evaluations,
                         cld_search_own_result(search).evaluations);
    }
    assert_int_equal(first.evaluations, evaluations);
    if (!cld_search_is_noisy(job->searches[0])) {
        SAME(first.value, least);
        NEAR(first.value, subject_value(job->searches[0], best[0]), 1e-12);
    }
    return first;
}

static void expect_same_teams(team *a, team *b) {
    assert_int_equal(agreed_result(a).reason, agreed_result(b).reason);
    for (int rank = 0; rank < a->ranks; rank++)
        expect_same_search(a->searches[rank], b->searches[rank], true);
    release_team(a);
    release_team(b);
}

/* One team runs in one go. The other has other delays, and is stepped, saved all the time, and
 * formed anew from its checkpoint. */
static void a_job_has_one_path_whatever_happens_on_the_way(void **state) {
    team whole;
    team broken;
    path = scratch_path();
    form(&whole, 3, BOWL, 1);
    set_all(&whole, "max_generations", 30);
    OK(together(&whole, run));
    for (int rank = 0; rank < whole.ranks; rank++)
        expect_true_values(whole.searches[rank]);

    const int64_t pieces[] = {0, 8, 3, 19};
    for (unsigned i = 0; i < CLD_COUNT(pieces); i++) {
        if (i > 0)
            release_team(&broken);
        form(&broken, 3, BOWL, 2 + i);
        set_all(&broken, "max_generations", 30);
        set_all(&broken, "checkpoint_every", 0);
        OK(together(&broken, keep_checkpoint));
        steps = pieces[i];
        OK(together(&broken, step));
    }
    assert_int_equal(agreed_result(&whole).reason, CLD_STOP_GENERATIONS);
    expect_same_teams(&whole, &broken);
}

/* The public calls, with their own ring, are an oracle for the job's. */
static void migrants_go_where_the_topology_says(void **state) {
    enum {
        RANKS = 3,
        COUNT = 2
    };
    for (int all = 0; all <= 1; all++) {
        team job;
        team apart;
        form(&job, RANKS, BOWL, 1);
        form(&apart, RANKS, BOWL, 2);
        set_all(&job, "migrants", COUNT);
        set_all(&apart, "migrants", 0);
        OK(cld_search_set_text(job.searches[0], "topology", all ? "all" : "ring"));
        steps = 7;
        OK(together(&job, step));
        steps = 4;
        OK(together(&apart, step));
        assert_true(rank_of(apart.searches[0], 0).evaluations > 0);
        assert_true(record_of(apart.searches[0], 0).mean != record_of(apart.searches[1], 0).mean);

        const int64_t dimension = job.searches[0]->problem.layout->space->dimension;
        double candidates[RANKS][RANKS * COUNT * SUBJECT_DIMENSION];
        double values[RANKS][RANKS * COUNT * 2];
        int64_t counts[RANKS] = {0};
        for (int to = 0; to < RANKS; to++) {
            for (int from = 0; from < RANKS; from++) {
                if (all ? from == to : (from + 1) % RANKS != to)
                    continue;
                int64_t count;
                OK(cld_search_get_emigrants(&count, candidates[to] + counts[to] * dimension,
                                            values[to] + counts[to] * goal_count(), NULL,
                                            apart.searches[from], COUNT));
                counts[to] += count;
            }
        }
        steps = 2; /* Their journey takes half an interval. */
        OK(together(&apart, step));
        for (int to = 0; to < RANKS; to++)
            OK(cld_search_add_immigrants(apart.searches[to], candidates[to], values[to], NULL,
                                         counts[to]));
        steps = 1;
        OK(together(&apart, step));
        expect_same_teams(&job, &apart);
    }
}

static void a_job_resumes_on_any_number_of_ranks(void **state) {
    const int sizes[] = {3, 5, 2, 1, 2};
    cld_result saved = {0};
    path = scratch_path();
    steps = 6;
    for (unsigned i = 0; i < CLD_COUNT(sizes); i++) {
        team job;
        form(&job, sizes[i], BOWL, i);
        OK(together(&job, keep_checkpoint));
        if (i > 0) {
            const cld_result found = agreed_result(&job);
            assert_true(found.generations == saved.generations &&
                        found.evaluations == saved.evaluations);
            if (goal_count() == 1)
                SAME(found.value, saved.value);
        }
        OK(together(&job, step));
        assert_true(i == 0 || agreed_result(&job).value <= saved.value);
        saved = agreed_result(&job);
        assert_int_equal(saved.generations, steps * (i + 1));
        if (i == 1) /* Rank 3 began as a copy of rank 0. */
            assert_true(record_of(job.searches[0], 7).mean != record_of(job.searches[3], 7).mean ||
                        tested->is_tour);
        release_team(&job);
    }
}

static void each_limit_ends_all_ranks_alike(void **state) {
    const char *const limits[] = {"max_evaluations", "patience", "target", "max_generations"};
    const cld_reason reasons[] = {CLD_STOP_EVALUATIONS, CLD_STOP_STAGNATION, CLD_STOP_TARGET,
                                  CLD_STOP_GENERATIONS};
    const double values[] = {5000, 7, 1e-4, 23};
    for (size_t i = 0; i < CLD_COUNT(limits); i++) {
        team jobs[3]; /* the last asynchronous */
        for (unsigned j = 0; j < CLD_COUNT(jobs); j++) {
            form(&jobs[j], 3, BOWL, j);
            set_all(&jobs[j], "asynchronous", j == 2);
            set_all(&jobs[j], "checkpoint_every", 0);
            for (int rank = 0; reasons[i] == CLD_STOP_TARGET && rank < 3; rank++)
                OK(cld_search_set_real(jobs[j].searches[rank], "target", values[i]));
            if (reasons[i] != CLD_STOP_TARGET)
                set_all(&jobs[j], limits[i], (int64_t)values[i]);
            path = scratch_path();
            if (j > 0)
                OK(together(&jobs[j], keep_checkpoint));
            OK(together(&jobs[j], run));
            const cld_result result = agreed_result(&jobs[j]);
            assert_int_equal(result.reason, reasons[i]);
            assert_true(i != 0 || (result.evaluations <= 5000 && result.evaluations > 4800));
            assert_true(i != 1 || j == 2 || result.generations - result.best_generation == 7);
            assert_true(i != 2 || result.value <= values[i]);
            assert_true(i != 3 || result.generations == 23);
        }
        release_team(&jobs[2]);
        expect_same_teams(&jobs[0], &jobs[1]);
    }
}

static void the_end_does_not_depend_on_steps(void **state) {
    for (int by_target = 0; by_target <= 1; by_target++) {
        team jobs[2];
        for (unsigned j = 0; j < 2; j++) {
            form(&jobs[j], 3, BOWL, j);
            set_all(&jobs[j], "migration_every", 10);
            for (int rank = 0; by_target && rank < 3; rank++)
                OK(cld_search_set_real(jobs[j].searches[rank], "target", 1e-3));
        }
        OK(together(&jobs[0], run));
        steps = by_target ? 1 : agreed_result(&jobs[0]).generations - 1;
        do
            OK(together(&jobs[1], step));
        while (by_target && agreed_result(&jobs[1]).reason == CLD_RUNNING);
        OK(together(&jobs[1], run));
        expect_same_teams(&jobs[0], &jobs[1]);
    }
}

static bool stop_at_five(cld_search *search, const cld_result *result, void *user) {
    if (user != NULL && cld_search_generation(search) == 5)
        cld_search_interrupt(search);
    return user == NULL && cld_search_generation(search) == 5;
}

static bool dawdle(cld_search *search, const cld_result *result, void *user) {
    usleep(20000);
    return false;
}

/* No exchange is due, and no limit near, so only a call can bring the others. */
static void one_rank_can_stop_all(void **state) {
    for (int i = 0; i < 6; i++) {
        const cld_reason reasons[] = {CLD_STOP_CALLBACK, CLD_STOP_INTERRUPTED, CLD_STOP_TIME};
        team job;
        form(&job, 3, BOWL, (unsigned)i);
        set_all(&job, "asynchronous", i / 3);
        set_all(&job, "migration_every", 1000000000);
        set_all(&job, "patience", 1000000000);
        if (i % 3 == 2)
            OK(cld_search_set_real(job.searches[1], "max_time", 0.05));
        else
            OK(cld_search_set_callback(job.searches[2], stop_at_five, 1, i % 3 ? &job : NULL));
        OK(together(&job, run));
        assert_int_equal(agreed_result(&job).reason, reasons[i % 3]);
        release_team(&job);
    }
}

static void a_slow_rank_holds_back_no_other_in_the_asynchronous_mode(void **state) {
    team job;
    form(&job, 2, BOWL, 1);
    set_all(&job, "asynchronous", 1);
    set_all(&job, "max_generations", 600);
    OK(cld_search_set_callback(job.searches[0], dawdle, 1, NULL));
    OK(together(&job, run));
    assert_int_equal(agreed_result(&job).generations, 600);
    assert_true(rank_of(job.searches[1], 0).generations < 600);
    /* It has had the fast one's migrants. */
    assert_true(rank_of(job.searches[1], 0).generations < 5 ||
                rank_of(job.searches[1], 0).value < 1e-3);
    release_team(&job);
}

static void a_noisy_job_agrees_on_its_best(void **state) {
    team jobs[2];
    for (unsigned j = 0; j < 2; j++) {
        form(&jobs[j], 3, NOISY, j);
        set_all(&jobs[j], "patience", 12);
        OK(together(&jobs[j], run));
    }
    assert_true(agreed_result(&jobs[0]).standard_error > 0);
    expect_same_teams(&jobs[0], &jobs[1]);
}

static cld_objective *replacement;

static cld_status replace_objective(cld_search *search, int rank) {
    return cld_search_set_objective(search, replacement);
}

static void a_failure_on_one_rank_reaches_all(void **state) {
    team job = {.ranks = 2, .searches = {bowl_search(BOWL, 3, 30), bowl_search(FENCED, 3, 30)}};
    FAILS(join_team(&job, 1), CLD_ERROR_ARGUMENT, "rank 1: its search cannot join");
    release_team(&job);

    form(&job, 3, BOWL, 1);
    OK(cld_search_set_int(job.searches[2], "elites", 30));
    FAILS(together(&job, run), CLD_ERROR_ARGUMENT, "rank 2: 30 elites");
    OK(cld_search_set_int(job.searches[2], "elites", 1));
    path = scratch_path();
    write_file(path, (cld_bytes){"other", 5});
    FAILS(together(&job, keep_checkpoint), CLD_ERROR_FILE, "not a Cladist checkpoint");
    steps = 1;
    OK(together(&job, step));

    replacement = bowl_objective(FAULTY, 3);
    OK(together(&job, replace_objective));
    cld_objective_release(replacement);
    FAILS(together(&job, run), CLD_ERROR_FAULT, "fault 2");
    for (int rank = 0; rank < job.ranks; rank++)
        assert_int_equal(result_of(job.searches[rank]).reason, CLD_STOP_FAULT);
    release_team(&job);
}

int main(int argc, char **argv) {
    const struct CMUnitTest for_each[] = {TEST(a_job_has_one_path_whatever_happens_on_the_way),
                                          TEST(migrants_go_where_the_topology_says),
                                          TEST(a_job_resumes_on_any_number_of_ranks)};
    const struct CMUnitTest for_one[] = {
        TEST(each_limit_ends_all_ranks_alike),
        TEST(the_end_does_not_depend_on_steps),
        TEST(one_rank_can_stop_all),
        TEST(a_slow_rank_holds_back_no_other_in_the_asynchronous_mode),
        TEST(a_noisy_job_agrees_on_its_best),
        TEST(a_failure_on_one_rank_reaches_all)};
    return RUN_FOR_EACH_SUBJECT(for_each, argc > 1 ? argv[1] : NULL) +
           RUN_FOR_EACH_SUBJECT(for_one, "ga");
}
