/* A problem file, which docs/problem-files.md describes. */
#ifndef CLI_PROBLEM_H
#define CLI_PROBLEM_H

#include "options.h"
#include "variables.h"

#define PROBLEM_VERSION 1 /* the newest that this release reads */

/* Start it zeroed. */
typedef struct problem_file {
    json_document document;
    node root;
    char *title;
    variable_list variables;
    char *source;
    cld_dtype dtype;
    cld_scoring scoring;
    bool is_noisy; /* if the file says */
    int goals;
    const char *goal_names[CLD_MAX_GOALS];
    cld_direction directions[CLD_MAX_GOALS];
    number_array data[CLD_MAX_DATA];
    double *starts;
    int64_t start_count;
    const char *algorithm;
    json_t *operators; /* their sources, by the names of their settings */
    option_value options[FILE_OPTIONS];
} problem_file;

/* Reads the file and all that it names, with no device. */
outcome read_problem(problem_file *problem, const char *path);
void free_problem(problem_file *problem);

/* Makes its search, with the file's settings. An `algorithm` overrides the file's. */
outcome create_problem_search(cld_search **search, const problem_file *problem,
                              cld_context *context, const char *algorithm);

#endif
