/* The Pareto front: each pair of 2 or 3 goals as points, and more as parallel coordinates. */
#include "watch/page.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "watch/chart.h"

#include <cladist/front.h>

enum {
    MAX_PAIRED_GOALS = 3,
    MAX_DOTS = 1500, /* over all charts */
    MAX_LINES = 300,
    TICKS = 5,
    ROW_PIXELS = 72 /* between parallel axes */
};

typedef struct front {
    int goals;
    const double *values; /* of the members whose goals are all finite */
    int64_t count, shown;
    cld_range ranges[CLD_MAX_GOALS];
} front;

static front keep_finite(double *values, int64_t count, int goals) {
    front kept = {.goals = goals, .values = values};
    for (int goal = 0; goal < goals; goal++)
        kept.ranges[goal] = CLD_EMPTY_RANGE;
    for (int64_t i = 0; i < count; i++) {
        const double *member = values + i * goals;
        bool is_finite = true;
        for (int goal = 0; goal < goals; goal++)
            is_finite &= isfinite(member[goal]) != 0;
        for (int goal = 0; is_finite && goal < goals; goal++) {
            cld_range_add(&kept.ranges[goal], member[goal]);
            values[kept.count * goals + goal] = member[goal];
        }
        kept.count += is_finite;
    }
    const int pairs = goals == 2 ? 1 : 3;
    kept.shown = cld_min(kept.count, goals > MAX_PAIRED_GOALS ? MAX_LINES : MAX_DOTS / pairs);
    return kept;
}

/* Those shown are spread evenly through the front, and include its ends. */
static const double *shown_member(const front *members, int64_t index) {
    return members->values +
           index * (members->count - 1) / cld_max(members->shown - 1, 1) * members->goals;
}

static void write_pairs(const cld_page *page, const front *members) {
    fputs(members->goals > 2 ? "<div class=\"pairs\">\n" : "<div>\n", page->out);
    for (int x = 0; x < members->goals; x++) {
        for (int y = x + 1; y < members->goals; y++) {
            const cld_chart chart = {page->out, cld_linear_axis(members->ranges[x], TICKS, 0),
                                     cld_linear_axis(members->ranges[y], TICKS + 1, 0)};
            cld_chart_open(&chart, "pair", page->goal_titles[x], page->goal_titles[y]);
            for (int64_t i = 0; i < members->shown; i++)
                cld_chart_dot(&chart, shown_member(members, i)[x], shown_member(members, i)[y]);
            cld_chart_close(&chart);
        }
    }
    fputs("</div>\n", page->out);
}

/* The axes lie one below the other, so that 16 of them fit a phone. */
static void write_parallel(const cld_page *page, const front *members) {
    FILE *out = page->out;
    const int gaps = members->goals - 1;
    fprintf(out,
            "<figure class=\"chart parallel\"><div class=\"plot\" style=\"height:%dpx\">"
            "<svg role=\"img\" aria-label=\"A line through the goals of each member\">\n",
            gaps * ROW_PIXELS);
    cld_canvas_open(out);
    for (int64_t i = 0; i < members->shown; i++) {
        fputs("<path class=\"member\" d=\"", out);
        for (int goal = 0; goal <= gaps; goal++) {
            const cld_range *range = &members->ranges[goal];
            const double span = range->high / 2 - range->low / 2;
            const double above = shown_member(members, i)[goal] / 2 - range->low / 2;
            fprintf(out, "%c%.1f %.1f", goal == 0 ? 'M' : 'L',
                    CLD_CANVAS * (span > 0 ? above / span : 0.5), (double)CLD_CANVAS * goal / gaps);
        }
        fputs("\"/>\n", out);
    }
    cld_canvas_close(out);
    for (int goal = 0; goal <= gaps; goal++) {
        const int y = goal * ROW_PIXELS;
        fprintf(out,
                "<line x2=\"100%%\" y1=\"%d\" y2=\"%d\"/><text class=\"name\" y=\"%d\">%s</text>"
                "<text class=\"start\" y=\"%d\">%.6g</text>"
                "<text class=\"end\" x=\"100%%\" y=\"%d\">%.6g</text>\n",
                y, y, y - 6, page->goal_titles[goal], y + 15, members->ranges[goal].low, y + 15,
                members->ranges[goal].high);
    }
    fputs("</svg></div></figure>\n", out);
}

static void write_section(const cld_page *page, double *values, int64_t count, bool is_feasible) {
    FILE *out = page->out;
    const front members = keep_finite(values, count, page->subject.goals);
    fprintf(out, "<section id=\"front\"><h2>Pareto front%s</h2>\n<p>",
            page->result.ranks > 1 && !page->is_final ? " on rank 0" : "");
    cld_write_count(out, count);
    fprintf(out, " member%s%s</p>\n", count == 1 ? "" : "s",
            is_feasible ? "" : ", <span class=\"bad\">infeasible</span>");
    if (members.count > 0)
        (members.goals > MAX_PAIRED_GOALS ? write_parallel : write_pairs)(page, &members);
    cld_write_omission(out, "those with finite values,", members.count, count, "members");
    cld_write_omission(out, "an even sample,", members.shown, members.count, "members");
    if (page->subject.is_noisy)
        fputs("<p class=\"note\">These are the noisy scores that chose the members, so they look "
              "too good.</p>\n",
              out);
    fputs("</section>\n", out);
}

cld_status cld_write_front(const cld_page *page) {
    const int64_t room = page->result.population;
    double *values = cld_allocate(room * (page->subject.goals + 1), sizeof *values);
    CLD_CHECK_ALLOCATED(values);
    double *violations = values + room * page->subject.goals;
    int64_t count;
    const cld_status status =
        cld_search_get_front(&count, NULL, values, NULL, violations, page->search, 0);
    if (status == CLD_OK)
        write_section(page, values, count, count == 0 || violations[0] == 0);
    free(values);
    return status;
}
