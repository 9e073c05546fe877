/* The charts of the history. */
#include "watch/page.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "watch/chart.h"

/* The lines of the first chart come first, from the back to the front. */
typedef enum column {
    WORST,
    MEAN,
    INFEASIBLE,
    SO_FAR,
    BEST,
    VIOLATION,
    GENERATION,
    COLUMNS
} column;

static const struct {
    const char *kind, *legend;
} lines[] = {[WORST] = {"worst", "worst"},
             [MEAN] = {"mean", "mean"},
             [INFEASIBLE] = {"infeasible", "best, infeasible"},
             [SO_FAR] = {"so-far", "best so far"},
             [BEST] = {"best", "best"}};

enum {
    X_TICKS = 6,
    Y_TICKS = 7,
    VIOLATION_TICKS = 5
};

typedef struct history {
    int64_t count;
    double *columns[COLUMNS];
} history;

static cld_status read_history(const history *past, const cld_search *search) {
    for (int64_t i = 0; i < past->count; i++) {
        cld_record record = {.size = sizeof record};
        CLD_TRY(cld_search_get_records(&record, search, i, 1));
        past->columns[WORST][i] = record.worst;
        past->columns[MEAN][i] = record.mean;
        past->columns[INFEASIBLE][i] = record.violation > 0 ? record.best : NAN;
        past->columns[BEST][i] = record.violation == 0 ? record.best : NAN;
        past->columns[VIOLATION][i] = record.violation;
        past->columns[GENERATION][i] = (double)record.generation;
    }
    return CLD_OK;
}

/* The line is left out where it would only hide the best, or show a noisy objective's luck. */
static void trace_best_so_far(const history *past, const cld_page *page) {
    const cld_result *result = &page->result;
    const bool is_own_best = result->feasible && result->ranks <= 1 && page->subject.tsp == NULL;
    double *line = past->columns[SO_FAR];
    double so_far = NAN;
    bool differs = false;
    for (int64_t i = 0; i < past->count; i++) {
        const double best = past->columns[BEST][i];
        const int64_t generation = (int64_t)past->columns[GENERATION][i];
        if (is_own_best && generation >= result->best_generation)
            so_far = result->value; /* A thinned history may have lost its record. */
        else if (generation >= page->subject.first_generation)
            so_far = page->subject.maximizes[0] ? fmax(so_far, best) : fmin(so_far, best);
        line[i] = so_far;
        differs |= !isnan(so_far) && so_far != best;
    }
    for (int64_t i = 0; (!differs || page->subject.is_noisy) && i < past->count; i++)
        line[i] = NAN;
}

static cld_range range_of(const history *past, column first, column last) {
    cld_range range = CLD_EMPTY_RANGE;
    for (column c = first; c <= last; c++)
        for (int64_t i = 0; i < past->count; i++)
            cld_range_add(&range, past->columns[c][i]);
    return range;
}

static bool has_points(const history *past, column line) {
    return isfinite(range_of(past, line, line).low);
}

static bool has_infinities(const history *past) {
    for (column line = WORST; line <= BEST; line++)
        for (int64_t i = 0; i < past->count; i++)
            if (isinf(past->columns[line][i]))
                return true;
    return false;
}

/* Returns the records in a stretch, as cld_chart_line() does. */
static int64_t write_chart(const cld_page *page, const history *past, bool of_violation) {
    const column first = of_violation ? VIOLATION : WORST;
    const column last = of_violation ? VIOLATION : BEST;
    cld_range generations = range_of(past, GENERATION, GENERATION);
    generations.high = fmax(generations.high, generations.low + 1);
    const cld_chart chart = {
        page->out, cld_linear_axis(generations, X_TICKS, 1),
        cld_fitting_axis(range_of(past, first, last), of_violation ? VIOLATION_TICKS : Y_TICKS)};
    cld_chart_open(&chart, of_violation ? "violation" : "values", "generation",
                   of_violation ? "violation of the best" : page->goal_titles[0]);
    cld_canvas_open(page->out);
    int64_t stretch = 1;
    for (column line = first; line <= last; line++)
        if (has_points(past, line))
            stretch = cld_chart_line(&chart, lines[of_violation ? INFEASIBLE : line].kind,
                                     past->columns[GENERATION], past->columns[line], past->count);
    cld_canvas_close(page->out);
    cld_chart_close(&chart);
    return stretch;
}

static void write_section(const cld_page *page, const history *past) {
    FILE *out = page->out;
    fprintf(out, "<section id=\"convergence\"%s><h2>Convergence%s</h2>\n<div class=\"legend\">",
            past->count == 1 ? " class=\"lone\"" : "", page->result.ranks > 1 ? " on rank 0" : "");
    for (int line = BEST; line >= WORST; line--)
        if (has_points(past, (column)line))
            fprintf(out, "<span class=\"%s\">%s</span>", lines[line].kind, lines[line].legend);
    fputs("</div>\n", out);

    int64_t stretch = 1;
    if (isfinite(range_of(past, WORST, BEST).low))
        stretch = write_chart(page, past, false);
    else
        fputs("<p>No generation has had a finite value.</p>\n", out);
    if (range_of(past, VIOLATION, VIOLATION).high > 0) {
        stretch = write_chart(page, past, true);
        if (has_points(past, MEAN))
            fputs("<p class=\"note\">Mean and worst cover the feasible candidates.</p>\n", out);
    }
    if (has_infinities(past))
        fputs("<p class=\"note\">Infinite values are not drawn.</p>\n", out);
    if (stretch > 1)
        fprintf(out,
                "<p class=\"note\">Showing the first, lowest, highest and last of every %d "
                "records.</p>\n",
                (int)stretch);
    cld_write_omission(out, "a history thinned to", past->count,
                       (int64_t)past->columns[GENERATION][past->count - 1] + 1, "generations");
    fputs("</section>\n", out);
}

cld_status cld_write_convergence(const cld_page *page) {
    history past = {.count = cld_search_history_length(page->search)};
    double *numbers = cld_allocate(past.count * COLUMNS, sizeof *numbers);
    CLD_CHECK_ALLOCATED(numbers);
    for (int c = 0; c < COLUMNS; c++)
        past.columns[c] = numbers + c * past.count;
    const cld_status status = read_history(&past, page->search);
    if (status == CLD_OK) {
        trace_best_so_far(&past, page);
        write_section(page, &past);
    }
    free(numbers);
    return status;
}
