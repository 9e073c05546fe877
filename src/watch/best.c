/* The best candidate, as a table or a tour, and the constraints that it misses. */
#include "watch/page.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_ELEMENTS = 64, /* of an array */
    MAX_DOTTED_CITIES = 2000,
    MAX_JOINED_CITIES = 20000
};

static void open_row(FILE *out, const char *name) {
    fputs("<tr><th>", out);
    cld_write_text(out, name != NULL ? name : "", CLD_LONGEST_NAME);
    fputs("</th><td>", out);
}

static void write_variable(FILE *out, const cld_variable *variable, const double *candidate) {
    for (int64_t i = 0; i < cld_min(variable->size, MAX_ELEMENTS); i++) {
        fputs(i > 0 ? ", " : "", out);
        cld_write_number(out, candidate[variable->offset + i]);
    }
    if (variable->size > MAX_ELEMENTS) {
        fputs(", … (", out);
        cld_write_count(out, variable->size);
        fputs(" in all)", out);
    }
}

static void write_table(const cld_page *page, const double *candidate) {
    FILE *out = page->out;
    const cld_wording *wording = page->wording;
    const cld_space *space = page->subject.space;
    const bool is_worded = wording->variables.count > 0;
    const int64_t count = is_worded ? wording->variables.count : space->variable_count;
    fputs("<section id=\"best\"><h2>Best candidate", out);
    if (page->subject.goals > 1)
        fprintf(out, " in %s", page->goal_titles[0]);
    fputs("</h2>\n<table>\n", out);
    for (int64_t i = 0; i < cld_min(count, CLD_MAX_REPORT_ROWS); i++) {
        open_row(out, is_worded ? cld_text_at(&wording->variables, i) : space->variables[i].name);
        const char *value = cld_text_at(&wording->values, i);
        if (!is_worded)
            write_variable(out, &space->variables[i], candidate);
        else if (value != NULL)
            cld_write_text(out, value, CLD_LONGEST_VALUE);
        fputs("</td></tr>\n", out);
    }
    fputs("</table>\n", out);
    cld_write_omission(out, "the first", CLD_MAX_REPORT_ROWS, count, "variables");
    fputs("</section>\n", out);
}

static cld_status write_map(const cld_page *page, const int64_t *tour, const cld_tsp_info *info) {
    FILE *out = page->out;
    const cld_wording *wording = page->wording;
    const cld_tour_picture picture = {
        .tsp = page->subject.tsp,
        .tour = tour,
        .labels = {.names = (const char *const *)wording->cities.items,
                   .first_number = wording->first_city},
        .has_dots = info->cities <= MAX_DOTTED_CITIES,
        .stride = cld_divide_up(info->cities, MAX_JOINED_CITIES)};
    fputs("<section id=\"tour\"><h2>Best tour of ", out);
    cld_write_count(out, info->cities);
    fputs(" cities</h2>\n", out);
    CLD_TRY(cld_write_tour(out, &picture));
    if (!info->has_positions)
        fputs("<p class=\"note\">The positions are estimated from the distances.</p>\n", out);
    cld_write_omission(out, "a line through an even sample,",
                       cld_divide_up(info->cities, picture.stride), info->cities, "cities");
    fputs("<p id=\"order\">", out);
    for (int64_t i = 0; i < cld_min(info->cities, CLD_MAX_REPORT_ROWS); i++) {
        fputs(i > 0 ? "&nbsp;› <bdi>" : "<bdi>", out);
        cld_write_city(out, &picture.labels, tour[i]);
        fputs("</bdi>", out);
    }
    fputs("</p>\n", out);
    cld_write_omission(out, "the first", CLD_MAX_REPORT_ROWS, info->cities, "stops");
    fputs("</section>\n", out);
    return CLD_OK;
}

static cld_status write_tour(const cld_page *page, const double *candidate) {
    cld_tsp_info info = {.size = sizeof info};
    CLD_TRY(cld_tsp_describe(&info, page->subject.tsp));
    const int64_t named = page->wording->cities.count;
    CLD_CHECK(named == 0 || named == info.cities, CLD_ERROR_ARGUMENT,
              "the report has names for %" PRId64 " cities, but the tour has %" PRId64, named,
              info.cities);
    int64_t *tour = cld_allocate(info.cities, sizeof *tour);
    CLD_CHECK_ALLOCATED(tour);
    int64_t start = 0;
    while (candidate[start] != 0)
        start++;
    for (int64_t i = 0; i < info.cities; i++)
        tour[i] = (int64_t)candidate[(start + i) % info.cities];
    const cld_status status = write_map(page, tour, &info);
    free(tour);
    return status;
}

cld_status cld_write_best(const cld_page *page) {
    double *candidate = cld_allocate(page->subject.space->dimension, sizeof *candidate);
    CLD_CHECK_ALLOCATED(candidate);
    cld_status status = cld_search_get_best(candidate, page->search);
    if (status == CLD_OK && page->subject.tsp != NULL)
        status = write_tour(page, candidate);
    else if (status == CLD_OK)
        write_table(page, candidate);
    free(candidate);
    return status;
}

void cld_write_constraints(const cld_page *page) {
    FILE *out = page->out;
    const cld_texts *names = &page->wording->constraints;
    if (names->count == 0 && page->result.feasible)
        return;
    fputs("<section id=\"constraints\"><h2>Constraints</h2>\n<table>\n", out);
    for (int64_t i = 0; i < names->kept; i++) {
        const double amount = page->wording->amounts[i];
        open_row(out, cld_text_at(names, i));
        if (amount <= 0) {
            fputs("<span class=\"good\">met", out);
        } else if (isnan(amount)) {
            fputs("<span>unknown", out);
        } else {
            fprintf(out, "<span class=\"bad\">missed by %.6g", amount);
        }
        fputs("</span></td></tr>\n", out);
    }
    fputs("</table>\n", out);
    cld_write_omission(out, "the missed ones first, and only", names->kept, names->count,
                       "constraints");
    if (!page->result.feasible)
        fprintf(out, "<p>The best candidate is the least violating. Its violation is %.6g.</p>\n",
                page->result.violation);
    fputs("</section>\n", out);
}
