/* One self-contained HTML page that shows a search while it runs. See docs/watching.md.
 *
 * Make a report, update it from the search's callback, and finish it after the run. In a job only
 * rank 0 makes one: the others can pass NULL, with which every later call does nothing.
 *
 * Texts are UTF-8, and are shown as they are, never as markup. A very long one is shortened. */
#ifndef CLADIST_REPORT_H
#define CLADIST_REPORT_H

#include <cladist/tsp.h>

#include <stdio.h>

#define CLD_MAX_REPORT_ROWS 200 /* of a table; the page says how many more there are */

/* One page, with the texts that were set for it. */
typedef struct cld_report cld_report;

/* Makes a report, and writes nothing yet. A path that cannot be written is CLD_ERROR_WRITE. */
CLD_API cld_status cld_report_create(cld_report **report, const char *path);

/* Frees the report, and leaves the page as it was last written. */
CLD_API void cld_report_release(cld_report *report);

/* Rewrites the page, in one step, if that is due. The page then refreshes itself. Before the search
 * has started, and then it may be NULL, the page says so. After CLD_ERROR_WRITE the old page is
 * whole, and updates can go on. */
CLD_API cld_status cld_report_update(cld_report *report, cld_search *search);

/* Always writes the page, which no longer refreshes itself. `failure` says why the search failed,
 * and may be cld_last_error(); otherwise it is NULL. If the search goes on, so can the updates. */
CLD_API cld_status cld_report_finish(cld_report *report, cld_search *search, const char *failure);

/* Whether an update would write now: ask before costly work for the setters below. The time from a
 * true answer to that update counts as the page's cost, which is kept to 2% of the run. */
CLD_API bool cld_report_is_due(cld_report *report);

/* The calls below are optional. What they set stays until it is set again. */

/* The least seconds between pages, 1 by default. With 0 every update writes, whatever it costs. */
CLD_API cld_status cld_report_set_interval(cld_report *report, double seconds);

/* Heads the page. By default the title is "Cladist search". */
CLD_API cld_status cld_report_set_title(cld_report *report, const char *title);

/* Names the first `count` goals. One that is NULL or empty keeps its default. */
CLD_API cld_status cld_report_set_goals(cld_report *report, int count, const char *const *names);

/* Shows the best candidate as these rows. With a `count` of 0 the report reads it from the search,
 * and shows numbers under the space's names. With several goals it is the best in the first, as
 * cld_search_get_best() gives it. Only the first CLD_MAX_REPORT_ROWS of each array are read. */
CLD_API cld_status cld_report_set_best(cld_report *report, int64_t count, const char *const *names,
                                       const char *const *values);

/* Says by how much the best candidate misses each constraint; 0 means that it is met. Without
 * these the page shows only their sum. */
CLD_API cld_status cld_report_set_violations(cld_report *report, int64_t count,
                                             const char *const *names, const double *amounts);

/* For a tour search: a name for each of its `count` cities, and the text that follows a length,
 * such as " km". Either may be NULL. A city without a name is shown as its number, counted from
 * `first_number`, which is 0 by default. */
CLD_API cld_status cld_report_set_cities(cld_report *report, int64_t count,
                                         const char *const *names, int first_number,
                                         const char *unit);

/* Draws a tour, which holds each city once, as an SVG document. The last three are as above, and
 * `title` may be NULL. Where only distances are known, the cities' positions are estimated. The
 * caller checks the stream for errors. */
CLD_API cld_status cld_tsp_draw(FILE *out, const cld_tsp *tsp, const int64_t *tour,
                                const char *title, const char *const *names, int first_number,
                                const char *unit);

#endif
