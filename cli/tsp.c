/* cladist tsp */
#include "options.h"
#include "output.h"
#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the command holds until it ends. */
typedef struct tsp_job {
    command_line options;
    city_file cities;
    cld_context *context;
    cld_search *search;
    double *best;
    tour_answer answer;
} tsp_job;

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* Finds out before the search that an output cannot be written, and leaves no trace of asking. */
static outcome check_output(const char *path, const char *input, const char *other) {
    if (path == NULL)
        return DONE;
    REQUIRE(!is_same_file(path, input), BAD_INPUT, "%s is the input: choose another output", path);
    const int created = open(path, O_WRONLY | O_CREAT | O_EXCL, DEFFILEMODE);
    struct stat status;
    REQUIRE(created >= 0 || (errno == EEXIST && access(path, W_OK) == 0), BAD_INPUT, "%s: %s", path,
            strerror(errno));
    REQUIRE(stat(path, &status) != 0 || !S_ISDIR(status.st_mode), BAD_INPUT, "%s is a folder",
            path);
    const bool is_shared = other != NULL && is_same_file(path, other);
    if (created >= 0) {
        close(created);
        unlink(path);
    }
    REQUIRE(!is_shared, BAD_INPUT, "--tour and --plot both name %s", path);
    return DONE;
}

static outcome save(const char *path, answer_writer writer, const tour_answer *answer) {
    if (path == NULL)
        return DONE;
    FILE *out = fopen(path, "w");
    REQUIRE(out != NULL, FAILED, "%s: %s", path, strerror(errno));
    const outcome written = writer(out, answer);
    const bool failed = ferror(out) != 0;
    REQUIRE(fclose(out) == 0 && !failed, FAILED, "%s: %s", path, strerror(errno));
    return written;
}

static outcome collect_answer(tsp_job *job) {
    const int64_t count = job->cities.info.cities;
    tour_answer *answer = &job->answer;
    *answer = (tour_answer){.cities = &job->cities,
                            .tour = calloc((size_t)count, sizeof *answer->tour),
                            .result.size = sizeof answer->result,
                            .device.size = sizeof answer->device};
    job->best = calloc((size_t)count, sizeof *job->best);
    REQUIRE_MEMORY(answer->tour);
    REQUIRE_MEMORY(job->best);
    TRY(library(cld_search_get_result(&answer->result, job->search)));
    TRY(library(cld_context_describe(&answer->device, job->context)));
    TRY(library(cld_search_get_best(job->best, job->search)));
    int64_t start = 0;
    while (job->best[start] != 0)
        start++;
    for (int64_t i = 0; i < count; i++)
        answer->tour[i] = (int64_t)job->best[(start + i) % count];
    return DONE;
}

static outcome solve(tsp_job *job) {
    const command_line *options = &job->options;
    TRY(watch_for_interrupts());
    TRY(read_cities(&job->cities, options->file));
    TRY(check_output(options->tour, options->file, options->plot));
    TRY(check_output(options->plot, options->file, options->tour));
    TRY(library(cld_context_create(&job->context, options->device)));
    TRY(library(
        cld_tsp_search_create(&job->search, job->context, job->cities.tsp, options->algorithm)));
    TRY(apply_options(job->search, options));
    TRY(run_watched(job->search));
    TRY(collect_answer(job));

    /* Each output is tried even if another fails, so that the tour is not lost. */
    const outcome tour_saved = save(options->tour, write_tsplib, &job->answer);
    const outcome plot_saved = save(options->plot, write_svg, &job->answer);
    TRY((options->json ? write_json : write_text)(stdout, &job->answer));
    TRY(tour_saved);
    TRY(plot_saved);
    return job->answer.result.reason == CLD_STOP_INTERRUPTED ? INTERRUPTED : DONE;
}

outcome tsp_command(int argc, char **argv) {
    tsp_job job = {0};
    TRY(parse_options(&job.options, argc, argv));
    if (job.options.help)
        return print_help();
    const outcome ending = solve(&job);
    free(job.answer.tour);
    free(job.best);
    cld_search_release(job.search);
    cld_context_release(job.context);
    free_cities(&job.cities);
    return ending;
}
