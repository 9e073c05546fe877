#include "run_output.h"

#include "candidate.h"
#include "summary.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    KEY_WIDTH = 7, /* so that short names line up with the summary */
    GAP = 2
};

int digits_for(const cld_result *result) {
    return result->dtype == CLD_FLOAT32 ? 7 : 10;
}

static const double *candidate_at(const problem_file *problem, const problem_answer *answer,
                                  int64_t index) {
    return answer->candidates + index * cld_space_dimension(problem->variables.space);
}

static bool has_errors(const problem_file *problem, const problem_answer *answer) {
    for (int64_t i = 0; i < answer->count * problem->goals; i++)
        if (problem->goals == 1 ? !isnan(answer->errors[i]) : answer->errors[i] > 0)
            return true;
    return false;
}

/* All members of a front are feasible, or else none. */
static double violation_of(const problem_answer *answer) {
    return answer->count > 0 ? answer->violations[0] : NAN;
}

static json_t *json_of_goals(const problem_file *problem, const double *values) {
    json_t *row = json_array();
    for (int goal = 0; goal < problem->goals; goal++)
        append(&row, json_of_number(values[goal]));
    return row;
}

static json_t *json_of_front(const problem_file *problem, const problem_answer *answer) {
    json_t *goals = json_array();
    json_t *x = json_array();
    json_t *values = json_array();
    json_t *errors = json_array();
    for (int goal = 0; goal < problem->goals; goal++)
        append(&goals, json_string(problem->goal_names[goal]));
    for (int64_t i = 0; i < answer->count; i++) {
        append(&x, json_of_candidate(&problem->variables, candidate_at(problem, answer, i)));
        append(&values, json_of_goals(problem, answer->values + i * problem->goals));
        append(&errors, json_of_goals(problem, answer->errors + i * problem->goals));
    }
    return json_pack("{so so so so}", "goals", goals, "x", x, "fun", values, "stderr", errors);
}

static outcome print_as_json(const session *s, const problem_file *problem,
                             const problem_answer *answer) {
    json_t *own = problem->goals > 1
                      ? json_of_front(problem, answer)
                      : json_pack("{so so so}", "x",
                                  json_of_candidate(&problem->variables, answer->candidates), "fun",
                                  json_of_number(answer->values[0]), "stderr",
                                  json_of_number(answer->errors[0]));
    if (!has_errors(problem, answer))
        json_object_del(own, "stderr");
    const double violation = violation_of(answer);
    if (json_object_update_new(own, json_pack("{sb so sI ss}", "feasible", violation == 0,
                                              "violation", json_of_number(violation), "nan_count",
                                              (json_int_t)s->result.nan_count, "precision",
                                              cld_dtype_name(s->result.dtype))) != 0) {
        json_decref(own);
        own = NULL;
    }
    return print_json(s, own);
}

/* Prints rows of texts in columns, and releases them. */
static outcome print_table(json_t *rows, int least_width) {
    const size_t columns = json_array_size(json_array_get(rows, 0));
    int *widths = rows != NULL ? calloc(columns + 1, sizeof *widths) : NULL;
    for (int pass = 0; widths != NULL && pass < 2; pass++) {
        for (size_t i = 0; i < json_array_size(rows) * columns; i++) {
            const size_t column = i % columns;
            const char *text =
                json_string_value(json_array_get(json_array_get(rows, i / columns), column));
            const int width = text_width(text);
            if (pass == 0)
                widths[column] = (int)fmax(fmax(widths[column], width), least_width);
            else if (column + 1 < columns)
                printf("%s%*s", text, widths[column] - width + GAP, "");
            else
                puts(text);
        }
    }
    json_decref(rows);
    REQUIRE_MEMORY(widths);
    free(widths);
    return DONE;
}

static json_t *text_of_value(const session *s, double value, double error) {
    return error > 0 ? json_sprintf("%.6g +/- %.2g", value, error)
                     : json_sprintf("%.*g", digits_for(&s->result), value);
}

static json_t *text_of_goal(const problem_file *problem, int goal) {
    char *name = printable_copy(problem->goal_names[goal]);
    json_t *text = json_string(name);
    free(name);
    return text;
}

/* With the shapes of its arrays, which show at a glance whether the files were read as meant. */
static void print_problem(const problem_file *problem) {
    printf("\nproblem  %s\n", problem->title);
    const node data = member(&problem->root, "data");
    const number_array *array = problem->data;
    EACH_KEY(name, &data) {
        printf("%s%s", array == problem->data ? "data     " : ", ", name);
        for (int axis = 0; axis < array->shape.rank; axis++)
            printf("[%" PRId64 "]", array->shape.lengths[axis]);
        array++;
    }
    if (array > problem->data)
        putchar('\n');
}

static outcome print_best(const session *s, const problem_file *problem,
                          const problem_answer *answer) {
    candidate_lines lines;
    const int digits = digits_for(&s->result);
    const bool is_spelt = spell_candidate(&lines, &problem->variables, answer->candidates, digits);
    json_t *rows = is_spelt ? json_array() : NULL;
    for (size_t i = 0; is_spelt && i < lines.count; i++)
        append(&rows, json_pack("[ss]", lines.names[i], lines.values[i]));
    free_lines(&lines);
    TRY(print_table(rows, KEY_WIDTH));
    print_problem(problem);
    return print_table(json_pack("[[oo]]", text_of_goal(problem, 0),
                                 text_of_value(s, answer->values[0], answer->errors[0])),
                       KEY_WIDTH);
}

/* A member's goals and variables, or with `is_heading` their names. */
static json_t *front_row(const session *s, const problem_file *problem,
                         const problem_answer *answer, int64_t index, bool is_heading) {
    candidate_lines lines;
    const bool is_spelt = spell_candidate(
        &lines, &problem->variables, candidate_at(problem, answer, index), digits_for(&s->result));
    json_t *row = is_spelt ? json_array() : NULL;
    for (int goal = 0; goal < problem->goals; goal++) {
        const int64_t at = index * problem->goals + goal;
        append(&row, is_heading ? text_of_goal(problem, goal)
                                : text_of_value(s, answer->values[at], answer->errors[at]));
    }
    for (size_t i = 0; is_spelt && i < lines.count; i++)
        append(&row, json_string(is_heading ? lines.names[i] : lines.values[i]));
    free_lines(&lines);
    return row;
}

static outcome print_front(const session *s, const problem_file *problem,
                           const problem_answer *answer) {
    json_t *rows = json_array();
    if (answer->count > 0)
        append(&rows, front_row(s, problem, answer, 0, true));
    for (int64_t i = 0; i < answer->count; i++)
        append(&rows, front_row(s, problem, answer, i, false));
    TRY(print_table(rows, 0));
    print_problem(problem);
    printf("front    %" PRId64 " candidate%s\n", answer->count, answer->count == 1 ? "" : "s");
    return DONE;
}

outcome print_answer(const session *s, const problem_file *problem, const problem_answer *answer) {
    if (s->options.values[OPTION_JSON].given)
        return print_as_json(s, problem, answer);
    TRY((problem->goals > 1 ? print_front : print_best)(s, problem, answer));
    if (violation_of(answer) == 0)
        puts("feasible yes");
    else
        printf("feasible no: the constraints are missed by %.6g\n", violation_of(answer));
    if (s->result.nan_count > 0)
        printf("NaN      from %" PRId64 " evaluations\n", s->result.nan_count);
    return print_summary(s);
}
