/* The report as an object: what its front end tells it, and when it writes. */
#include "watch/page.h"

#include "runtime/error.h"
#include "runtime/file.h"
#include "runtime/util.h"

#include <inttypes.h>
#include <math.h>

static const double USUAL_INTERVAL = 1;
static const double SHARE_OF_RUN = 0.02;

enum {
    LONGEST_COPY = 4 * CLD_LONGEST_VALUE + 1 /* bytes: enough to tell that a text goes on */
};

struct cld_report {
    char *path;
    cld_wording wording;
    double interval;
    /* In seconds. */
    double written_at; /* -infinity until a page has shown a started search */
    double asked_at;   /* when cld_report_is_due() said yes, or NaN */
    double costs[2];   /* of the latest pages */
};

static void free_texts(cld_texts *texts) {
    for (int64_t i = 0; i < texts->kept; i++)
        free(texts->items[i]);
    free(texts->items);
    *texts = (cld_texts){0};
}

/* Reads only the first `most` texts. After a failure there are none. */
static cld_status set_texts(cld_texts *texts, const char *const *given, int64_t count,
                            int64_t most) {
    free_texts(texts);
    CLD_CHECK(count >= 0, CLD_ERROR_ARGUMENT, "a report cannot take %" PRId64 " texts", count);
    if (count == 0)
        return CLD_OK;
    CLD_CHECK(given != NULL, CLD_ERROR_ARGUMENT, "a report's %" PRId64 " texts are NULL", count);
    const int64_t kept = cld_min(count, most);
    char **items = cld_allocate(kept, sizeof *items);
    CLD_CHECK_ALLOCATED(items);
    *texts = (cld_texts){items, kept, count};
    for (int64_t i = 0; i < kept; i++) {
        if (given[i] != NULL && (items[i] = strndup(given[i], LONGEST_COPY)) == NULL) {
            free_texts(texts);
            return CLD_OUT_OF_MEMORY();
        }
    }
    return CLD_OK;
}

cld_status cld_report_create(cld_report **report, const char *path) {
    CLD_CLEAR_RESULT(report);
    CLD_CHECK_GIVEN(path);
    CLD_TRY(cld_file_probe(path));
    const cld_report made = {
        .path = strdup(path), .interval = USUAL_INTERVAL, .written_at = -INFINITY, .asked_at = NAN};
    *report = made.path != NULL ? cld_duplicate(&made, 1, sizeof made) : NULL;
    if (*report == NULL)
        free(made.path);
    CLD_CHECK_ALLOCATED(*report);
    return CLD_OK;
}

void cld_report_release(cld_report *report) {
    if (report == NULL)
        return;
    cld_wording *wording = &report->wording;
    cld_texts *const all[] = {&wording->title,  &wording->goals,       &wording->variables,
                              &wording->values, &wording->constraints, &wording->cities,
                              &wording->unit};
    for (size_t i = 0; i < CLD_COUNT(all); i++)
        free_texts(all[i]);
    free(report->path);
    free(report);
}

static cld_status replace_page(const char *path, cld_page *page) {
    if (page->search != NULL)
        CLD_TRY(cld_search_get_result(&page->result, page->search));
    if (page->result.rank != 0)
        return CLD_OK;
    cld_text text;
    CLD_TRY(cld_text_open(&text));
    page->out = text.out;
    cld_status status = cld_write_page(page);
    CLD_TRY(cld_text_close(&text));
    if (status == CLD_OK)
        status = cld_file_replace(path, text.data, text.length, false);
    free(text.data);
    return status;
}

static cld_status publish(cld_report *report, cld_search *search, bool is_final,
                          const char *failure) {
    const double start = fmin(report->asked_at, cld_now());
    cld_page page = {.wording = &report->wording,
                     .is_final = is_final,
                     .failure = failure,
                     .search = cld_search_history_length(search) > 0 ? search : NULL,
                     .result.size = sizeof page.result};
    const cld_status status = replace_page(report->path, &page);
    const double end = cld_now();
    report->asked_at = NAN;
    /* A final page does not refresh itself, so the next one must not wait. */
    report->written_at = page.search != NULL && !is_final ? end : -INFINITY;
    report->costs[1] = report->costs[0];
    report->costs[0] = end - start;
    return status;
}

static bool has_rested(const cld_report *report) {
    /* The lesser, so that one hiccup, such as a compilation, does not stop the page for minutes. */
    const double cost = fmin(report->costs[0], report->costs[1]);
    return report->interval == 0 ||
           cld_now() - report->written_at >= fmax(report->interval, cost / SHARE_OF_RUN);
}

bool cld_report_is_due(cld_report *report) {
    if (report == NULL || !has_rested(report))
        return false;
    report->asked_at = cld_now();
    return true;
}

cld_status cld_report_update(cld_report *report, cld_search *search) {
    return report != NULL && has_rested(report) ? publish(report, search, false, NULL) : CLD_OK;
}

cld_status cld_report_finish(cld_report *report, cld_search *search, const char *failure) {
    return report != NULL ? publish(report, search, true, failure) : CLD_OK;
}

cld_status cld_report_set_interval(cld_report *report, double seconds) {
    CLD_CHECK(seconds >= 0, CLD_ERROR_ARGUMENT, "a report's interval cannot be %g", seconds);
    if (report != NULL)
        report->interval = seconds;
    return CLD_OK;
}

cld_status cld_report_set_title(cld_report *report, const char *title) {
    return report != NULL ? set_texts(&report->wording.title, &title, 1, 1) : CLD_OK;
}

cld_status cld_report_set_goals(cld_report *report, int count, const char *const *names) {
    return report != NULL ? set_texts(&report->wording.goals, names, count, CLD_MAX_GOALS) : CLD_OK;
}

cld_status cld_report_set_best(cld_report *report, int64_t count, const char *const *names,
                               const char *const *values) {
    if (report == NULL)
        return CLD_OK;
    cld_wording *wording = &report->wording;
    free_texts(&wording->variables);
    CLD_TRY(set_texts(&wording->values, values, count, CLD_MAX_REPORT_ROWS));
    return set_texts(&wording->variables, names, count, CLD_MAX_REPORT_ROWS);
}

cld_status cld_report_set_violations(cld_report *report, int64_t count, const char *const *names,
                                     const double *amounts) {
    if (report == NULL)
        return CLD_OK;
    CLD_CHECK(count <= 0 || (names != NULL && amounts != NULL), CLD_ERROR_ARGUMENT,
              "the constraints' names or amounts are NULL");
    const char *ordered[CLD_MAX_REPORT_ROWS] = {0};
    int kept = 0;
    for (int are_met = 0; are_met < 2; are_met++) {
        for (int64_t i = 0; i < count && kept < CLD_MAX_REPORT_ROWS; i++) {
            if ((amounts[i] <= 0) == are_met) {
                ordered[kept] = names[i];
                report->wording.amounts[kept++] = amounts[i];
            }
        }
    }
    return set_texts(&report->wording.constraints, ordered, count, CLD_MAX_REPORT_ROWS);
}

cld_status cld_report_set_cities(cld_report *report, int64_t count, const char *const *names,
                                 int first_number, const char *unit) {
    if (report == NULL)
        return CLD_OK;
    report->wording.first_city = first_number;
    CLD_TRY(set_texts(&report->wording.unit, &unit, 1, 1));
    return set_texts(&report->wording.cities, names, names != NULL ? count : 0, count);
}
