/* The frame of the page, and the search's state at its top. */
#include "watch/page.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/version.h>

#include <inttypes.h>
#include <math.h>

enum {
    REFRESH_SECONDS = 2,
    LONGEST_FAILURE = 4000
};

static const char STYLE[] =
    ":root{color-scheme:light dark;--page:#f4f5f7;--card:#fff;--ink:#1b2a41;--soft:#5b6778;"
    "--rule:#e2e5ea;--blue:#1f6fb2;--green:#1a7f52;--amber:#b86e00;--red:#c2374a;"
    "--grey:#98a2b0;--mint:#9fdcbf}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#12161c;--card:#1b212a;--ink:#e3e8ef;"
    "--soft:#9aa6b6;--rule:#2f3845;--blue:#63aef0;--green:#52c793;--amber:#e8a94a;--red:#f2808f;"
    "--grey:#6c7889;--mint:#2c6e53}}\n"
    "body{max-width:920px;margin:0 auto;padding:16px;background:var(--page);color:var(--ink);"
    "font:15px/1.45 system-ui,sans-serif;font-variant-numeric:tabular-nums;"
    "overflow-wrap:anywhere}\n"
    "h1{margin:8px 0 2px;font-size:24px}h2{margin:0 0 10px;font-size:16px}p{margin:6px 0 0}\n"
    "section{margin:14px 0;padding:16px;background:var(--card);border:1px solid var(--rule);"
    "border-radius:8px}\n"
    ".note,footer,dt,thead{color:var(--soft);font-size:13px}\n"
    ".Starting,.Running{color:var(--blue)}.Stopped{color:var(--amber)}"
    ".Finished,.good{color:var(--green)}.Failed,.bad{color:var(--red)}\n"
    "pre{margin:0;white-space:pre-wrap;font-size:13px}\n"
    "dl{display:flex;flex-wrap:wrap;gap:10px 36px;margin:0 0 10px}"
    "dd{margin:0;font-size:20px;font-weight:600}\n"
    "table{width:100%;border-collapse:collapse}.wide{overflow-x:auto;overflow-wrap:normal}\n"
    "th,td{padding:5px 14px 5px 0;text-align:left;vertical-align:top;font-weight:400}"
    "tbody tr{border-top:1px solid var(--rule)}tbody th{width:30%;font-weight:600}"
    ".device{min-width:7em}#constraints th{width:60%}\n"
    ".chart{display:grid;margin:10px 0;font-size:12px;color:var(--soft)}"
    ".x-title{order:1;text-align:center}\n"
    ".plot{height:280px;margin:6px 8px 22px 0}.violation .plot{height:130px}"
    ".pairs{display:grid;grid-template-columns:repeat(auto-fit,minmax(220px,1fr));gap:0 16px}"
    ".pairs .plot{height:220px}\n"
    ".plot>svg{width:100%;height:100%}.plot svg{overflow:visible}"
    ".plot line{stroke:var(--rule)}.plot text{fill:var(--soft)}"
    ".y,.end{text-anchor:end}.x{text-anchor:middle}\n"
    ".plot circle{fill:var(--blue);fill-opacity:.7}\n"
    "path{fill:none;stroke:var(--line);stroke-width:1.5;stroke-linecap:round;"
    "stroke-linejoin:round;vector-effect:non-scaling-stroke}.lone path{stroke-width:8}\n"
    ".best{--line:var(--blue);stroke-width:2}.mean{--line:var(--amber)}.worst{--line:var(--grey)}"
    ".so-far{--line:var(--mint);stroke-width:6}.infeasible{--line:var(--red)}"
    ".member{--line:var(--blue);stroke-width:1;stroke-opacity:.3}\n"
    ".legend{display:flex;flex-wrap:wrap;gap:0 18px;font-size:13px}"
    ".legend span:before{content:'';display:inline-block;width:16px;margin:0 6px 4px 0;"
    "border-top:3px solid var(--line)}\n"
    ".parallel .plot{margin:28px 0 24px}.parallel line{stroke:var(--soft)}"
    ".parallel text{fill:var(--ink);stroke:var(--card);stroke-width:4;paint-order:stroke;"
    "stroke-linejoin:round}.parallel{overflow:hidden}.name{font-weight:600}\n"
    "#tour svg{display:block;width:100%;height:auto;max-height:760px;fill:var(--ink)}"
    "#tour polygon{stroke:var(--blue);vector-effect:non-scaling-stroke}"
    "#tour text,#order{font-size:13px}\n"
    "@media(max-width:600px){body{padding:8px}section{padding:12px}#tour text{display:none}}\n";

static const char *const endings[] = {
    [CLD_RUNNING] = "its program took it no further",
    [CLD_STOP_GENERATIONS] = "it reached the limit on generations",
    [CLD_STOP_EVALUATIONS] = "it reached the limit on evaluations",
    [CLD_STOP_TIME] = "it reached the limit on time",
    [CLD_STOP_TARGET] = "it reached the target",
    [CLD_STOP_STAGNATION] = "it no longer improved",
    [CLD_STOP_CALLBACK] = "its callback asked it to stop",
    [CLD_STOP_INTERRUPTED] = "it was interrupted",
    [CLD_STOP_FAULT] = "the objective or an operator had a fault"};

/* Also the class that colours it. */
static const char *state_of(const cld_page *page) {
    const cld_reason reason = page->result.reason;
    if (!page->is_final)
        return page->search != NULL ? "Running" : "Starting";
    if (page->failure != NULL || reason == CLD_STOP_FAULT)
        return "Failed";
    return reason == CLD_RUNNING || reason == CLD_STOP_INTERRUPTED ? "Stopped" : "Finished";
}

static void write_title(const cld_page *page) {
    const char *title = cld_text_at(&page->wording->title, 0);
    cld_write_text(page->out, title != NULL ? title : "Cladist search", CLD_LONGEST_NAME);
}

static void write_head(const cld_page *page) {
    FILE *out = page->out;
    fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
          out);
    if (!page->is_final)
        fprintf(out, "<meta http-equiv=\"refresh\" content=\"%d\">\n", REFRESH_SECONDS);
    fprintf(out, "<title>%s: ", state_of(page));
    write_title(page);
    fprintf(out, "</title>\n<style>\n%s</style></head>\n", STYLE);
}

static void write_status(const cld_page *page) {
    FILE *out = page->out;
    const cld_reason reason = page->result.reason;
    fputs("<header><h1>", out);
    write_title(page);
    fprintf(out, "</h1>\n<p id=\"status\" data-reason=\"%s\"><b class=\"%s\">%s</b>",
            cld_reason_name(page->is_final ? reason : CLD_RUNNING), state_of(page), state_of(page));
    if (!page->is_final && page->search == NULL)
        fputs(": compiling, and scoring the first candidates", out);
    else if (page->is_final && page->failure == NULL && (size_t)reason < CLD_COUNT(endings))
        fprintf(out, ": %s", endings[reason]);
    fputs("</p></header>\n", out);

    const char *trouble = page->failure != NULL ? page->failure : page->result.save_error;
    if (trouble != NULL) {
        fprintf(out, "<section id=\"failure\"><h2 class=\"bad\">%s</h2><pre>",
                page->failure != NULL ? "Error" : "The latest checkpoint failed");
        cld_write_text(out, trouble, LONGEST_FAILURE);
        fputs("</pre></section>\n", out);
    }
}

static void write_duration(FILE *out, double seconds) {
    const int64_t whole = llround(seconds);
    if (whole < 60)
        fprintf(out, seconds < 10 ? "%.2f s" : "%.1f s", seconds);
    else if (whole < 3600)
        fprintf(out, "%" PRId64 " min %" PRId64 " s", whole / 60, whole % 60);
    else
        fprintf(out, "%" PRId64 " h %" PRId64 " min", whole / 3600, whole / 60 % 60);
}

static void write_summary(const cld_page *page) {
    FILE *out = page->out;
    const cld_result *result = &page->result;
    const char *unit = cld_text_at(&page->wording->unit, 0);
    fprintf(out, "<section id=\"summary\"><dl><div><dt>Best %s</dt><dd id=\"value\">",
            page->goal_titles[0]);
    cld_write_number(out, result->value);
    if (isfinite(result->standard_error))
        fprintf(out, " ± %.2g", result->standard_error);
    if (unit != NULL)
        cld_write_text(out, unit, CLD_LONGEST_NAME);
    if (result->violation > 0)
        fputs(" <span class=\"bad\">infeasible</span>", out);
    fputs("</dd></div>\n<div><dt>Generations</dt><dd id=\"generations\">", out);
    cld_write_count(out, result->generations);
    fputs("</dd></div>\n<div><dt>Evaluations</dt><dd id=\"evaluations\">", out);
    cld_write_count(out, result->evaluations);
    fputs("</dd></div>\n<div><dt>Time</dt><dd>", out);
    write_duration(out, result->seconds);
    fprintf(out, "</dd></div></dl>\n<p class=\"note\">Algorithm %s, seed %" PRId64 ".",
            result->algorithm, result->seed);
    if (!isnan(result->value)) {
        fputs(" The best dates from generation ", out);
        cld_write_count(out, result->best_generation);
        fputc('.', out);
    }
    if (result->nan_count > 0) {
        fputs(" Evaluations that gave NaN: ", out);
        cld_write_count(out, result->nan_count);
        fputc('.', out);
    }
    fputs("</p></section>\n", out);
}

/* The time shows a reader when a killed search has left its page running. */
static void write_footer(const cld_page *page) {
    char now[64] = "";
    struct tm local;
    if (localtime_r(&(time_t){time(NULL)}, &local) != NULL)
        strftime(now, sizeof now, "%F at %T %z", &local);
    fprintf(page->out, "<footer>Written by Cladist %s on %s.%s</footer>\n", cld_version(), now,
            page->is_final ? "" : " This page refreshes itself.");
}

static cld_status make_goal_title(cld_page *page, int goal) {
    const cld_subject *subject = &page->subject;
    const char *name = cld_text_at(&page->wording->goals, goal);
    name = name != NULL ? name : subject->goal_names[goal];
    cld_text title;
    CLD_TRY(cld_text_open(&title));
    if (name != NULL && *name != '\0')
        cld_write_text(title.out, name, CLD_LONGEST_NAME);
    else if (subject->goals > 1)
        fprintf(title.out, "goal %d", goal + 1);
    else
        fputs(subject->tsp != NULL ? "length" : "value", title.out);
    if (subject->tsp == NULL)
        fputs(subject->maximizes[goal] ? " (max)" : " (min)", title.out);
    CLD_TRY(cld_text_close(&title));
    page->goal_titles[goal] = title.data;
    return CLD_OK;
}

static cld_status write_sections(cld_page *page) {
    page->subject = cld_subject_of(page->search);
    for (int goal = 0; goal < page->subject.goals; goal++)
        CLD_TRY(make_goal_title(page, goal));
    write_summary(page);
    if (page->subject.goals > 1)
        CLD_TRY(cld_write_front(page));
    CLD_TRY(cld_write_convergence(page));
    if (!isnan(page->result.value)) {
        CLD_TRY(cld_write_best(page));
        cld_write_constraints(page);
    }
    return cld_write_ranks(page);
}

cld_status cld_write_page(cld_page *page) {
    locale_t callers;
    CLD_TRY(cld_enter_c_locale(&callers));
    write_head(page);
    fputs("<body>\n", page->out);
    write_status(page);
    const cld_status status = page->search != NULL ? write_sections(page) : CLD_OK;
    write_footer(page);
    fputs("</body></html>\n", page->out);
    for (int goal = 0; goal < CLD_MAX_GOALS; goal++)
        free(page->goal_titles[goal]);
    cld_leave_c_locale(callers);
    return status;
}

void cld_write_omission(FILE *out, const char *which, int64_t shown, int64_t count,
                        const char *things) {
    if (shown >= count)
        return;
    fprintf(out, "<p class=\"note\">Showing %s ", which);
    cld_write_count(out, shown);
    fputs(" of ", out);
    cld_write_count(out, count);
    fprintf(out, " %s.</p>\n", things);
}
