#include "watch/tour.h"

#include "runtime/error.h"
#include "tsp/problem.h"
#include "watch/markup.h"

#include <inttypes.h>
#include <math.h>

/* In pixels. */
static const double MAP_SIZE = 900;
static const double LEAST_WIDTH = 500;
static const double MARGIN = 50;

enum {
    MAX_LABELLED = 60, /* cities; beyond that a name shows when its dot is pointed at */
    MAX_DOTTED = 10000
};

typedef struct point {
    double at[2];
} point;

/* The squared distance of two cities that the first `axes` coordinates leave unexplained. */
static double leftover(const cld_tsp *tsp, const point *points, int axes, int64_t a, int64_t b) {
    const double nearer = fmin(cld_tsp_between(tsp, a, b), cld_tsp_between(tsp, b, a));
    const double explained = axes > 0 ? points[a].at[0] - points[b].at[0] : 0;
    return fmax(pow(nearer, 2) - pow(explained, 2), 0);
}

static int64_t farthest(const cld_tsp *tsp, const point *points, int axes, int64_t from) {
    int64_t best = from;
    for (int64_t city = 0; city < tsp->cities; city++)
        if (leftover(tsp, points, axes, from, city) > leftover(tsp, points, axes, from, best))
            best = city;
    return best;
}

/* Places cities that have only distances, by Faloutsos and Lin's FastMap: each axis joins two far
 * cities, and the law of cosines projects the rest onto it. */
static void estimate_positions(point *points, const cld_tsp *tsp) {
    for (int axis = 0; axis < 2; axis++) {
        const int64_t a = farthest(tsp, points, axis, 0);
        const int64_t b = farthest(tsp, points, axis, a);
        const double base = leftover(tsp, points, axis, a, b);
        for (int64_t city = 0; base > 0 && city < tsp->cities; city++)
            points[city].at[axis] = (base + leftover(tsp, points, axis, a, city) -
                                     leftover(tsp, points, axis, b, city)) /
                                    (2 * sqrt(base));
    }
}

/* Turns positions into pixels, and gives the picture's size. */
static point fit_to_page(point *points, int64_t count) {
    point low = points[0];
    point high = low;
    for (int64_t city = 0; city < count; city++) {
        for (int axis = 0; axis < 2; axis++) {
            low.at[axis] = fmin(low.at[axis], points[city].at[axis]);
            high.at[axis] = fmax(high.at[axis], points[city].at[axis]);
        }
    }
    const double width = high.at[0] - low.at[0];
    const double height = high.at[1] - low.at[1];
    const double span = width > 0 || height > 0 ? fmax(width, height) : 1;
    const double spare = fmax(LEAST_WIDTH - width / span * MAP_SIZE, 0);
    for (int64_t city = 0; city < count; city++)
        points[city] =
            (point){{MARGIN + spare / 2 + (points[city].at[0] - low.at[0]) / span * MAP_SIZE,
                     MARGIN + (high.at[1] - points[city].at[1]) / span * MAP_SIZE}};
    return (point){
        {width / span * MAP_SIZE + spare + 2 * MARGIN, height / span * MAP_SIZE + 2 * MARGIN}};
}

void cld_write_city(FILE *out, const cld_city_labels *labels, int64_t city) {
    const char *name = labels->names != NULL ? labels->names[city] : NULL;
    if (name != NULL && *name != '\0')
        cld_write_text(out, name, CLD_LONGEST_NAME);
    else
        fprintf(out, "%" PRId64, city + labels->first_number);
}

static void write_caption(FILE *out, const cld_tour_picture *picture) {
    const cld_tsp *tsp = picture->tsp;
    double length = 0;
    for (int64_t i = 0; i < tsp->cities; i++)
        length += cld_tsp_between(tsp, picture->tour[i], picture->tour[(i + 1) % tsp->cities]);
    fputs("<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
          "<text x=\"12\" y=\"22\" font-size=\"15\">",
          out);
    if (picture->title != NULL) {
        cld_write_text(out, picture->title, CLD_LONGEST_NAME);
        fputs(": ", out);
    }
    fprintf(out, "%" PRId64 " cities, length ", tsp->cities);
    cld_write_number(out, length);
    if (picture->labels.unit != NULL)
        cld_write_text(out, picture->labels.unit, CLD_LONGEST_NAME);
    fprintf(out, "%s</text>\n", tsp->positions != NULL ? "" : " (positions estimated)");
}

static void write_dots(FILE *out, const cld_tour_picture *picture, const point *points,
                       double stroke) {
    const int64_t count = picture->tsp->cities;
    for (int64_t city = 0; city < count; city++) {
        const double *at = points[city].at;
        fprintf(out, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.2f\"%s><title>", at[0], at[1],
                (city == 0 ? 2.6 : 1.6) * stroke, city == 0 ? " fill=\"#d1495b\"" : "");
        cld_write_city(out, &picture->labels, city);
        fputs("</title></circle>\n", out);
        if (count <= MAX_LABELLED) {
            fprintf(out, "<text x=\"%.2f\" y=\"%.2f\" font-size=\"11\" text-anchor=\"middle\">",
                    at[0], at[1] - 7);
            cld_write_city(out, &picture->labels, city);
            fputs("</text>\n", out);
        }
    }
}

cld_status cld_write_tour(FILE *out, const cld_tour_picture *picture) {
    const cld_tsp *tsp = picture->tsp;
    point *points = tsp->positions != NULL
                        ? cld_duplicate(tsp->positions, tsp->cities, sizeof *points)
                        : cld_allocate(tsp->cities, sizeof *points);
    CLD_CHECK_ALLOCATED(points);
    if (tsp->positions == NULL)
        estimate_positions(points, tsp);
    const point size = fit_to_page(points, tsp->cities);
    const double stroke = fmin(2, 40 / sqrt((double)tsp->cities / (double)picture->stride));

    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"0 0 %.0f %.0f\" font-family=\"sans-serif\" fill=\"#1b2a41\">\n",
            size.at[0], size.at[1], size.at[0], size.at[1]);
    if (picture->has_caption)
        write_caption(out, picture);
    fprintf(out,
            "<polygon fill=\"none\" stroke=\"#2a7ab0\" stroke-width=\"%.2f\" "
            "stroke-linejoin=\"round\" points=\"",
            stroke);
    for (int64_t i = 0; i < tsp->cities; i += picture->stride) {
        const double *at = points[picture->tour[i]].at;
        fprintf(out, "%.2f,%.2f\n", at[0], at[1]);
    }
    fputs("\"/>\n", out);
    if (picture->has_dots)
        write_dots(out, picture, points, stroke);
    fputs("</svg>\n", out);
    free(points);
    return CLD_OK;
}

static cld_status check_tour(const int64_t *tour, int64_t cities) {
    bool *is_seen = cld_allocate(cities, sizeof *is_seen);
    CLD_CHECK_ALLOCATED(is_seen);
    int64_t i = 0;
    while (i < cities && tour[i] >= 0 && tour[i] < cities && !is_seen[tour[i]])
        is_seen[tour[i++]] = true;
    free(is_seen);
    CLD_CHECK(i == cities, CLD_ERROR_ARGUMENT,
              "the tour's city %" PRId64 " comes twice, or is outside 0..%" PRId64, tour[i],
              cities - 1);
    return CLD_OK;
}

cld_status cld_tsp_draw(FILE *out, const cld_tsp *tsp, const int64_t *tour, const char *title,
                        const char *const *names, int first_number, const char *unit) {
    CLD_CHECK_GIVEN(out);
    CLD_CHECK_GIVEN(tsp);
    CLD_CHECK_GIVEN(tour);
    CLD_TRY(check_tour(tour, tsp->cities));
    const cld_tour_picture picture = {.tsp = tsp,
                                      .tour = tour,
                                      .labels = {names, first_number, unit},
                                      .has_caption = true,
                                      .title = title,
                                      .has_dots = tsp->cities <= MAX_DOTTED,
                                      .stride = 1};
    locale_t callers;
    CLD_TRY(cld_enter_c_locale(&callers));
    const cld_status status = cld_write_tour(out, &picture);
    cld_leave_c_locale(callers);
    return status;
}
