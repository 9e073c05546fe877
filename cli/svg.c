/* Draws a tour. */
#include "output.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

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

static void write_escaped(FILE *out, const char *text) {
    for (; *text != '\0'; text++) {
        if (*text == '<' || *text == '>' || *text == '&')
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
}

/* The squared distance of two cities that the first `axes` coordinates leave unexplained. */
static double leftover(const cld_tsp *tsp, const point *points, int axes, int64_t a, int64_t b) {
    double there = 0;
    double back = 0;
    cld_tsp_distance(&there, tsp, a, b);
    cld_tsp_distance(&back, tsp, b, a);
    const double explained = axes > 0 ? points[a].at[0] - points[b].at[0] : 0;
    return fmax(pow(fmin(there, back), 2) - pow(explained, 2), 0);
}

static int64_t farthest(const city_file *cities, const point *points, int axes, int64_t from) {
    int64_t best = from;
    for (int64_t city = 0; city < cities->info.cities; city++)
        if (leftover(cities->tsp, points, axes, from, city) >
            leftover(cities->tsp, points, axes, from, best))
            best = city;
    return best;
}

/* Places cities that have only distances, by Faloutsos and Lin's FastMap: each axis joins two far
 * cities, and the law of cosines projects the rest onto it. */
static void estimate_positions(point *points, const city_file *cities) {
    for (int axis = 0; axis < 2; axis++) {
        const int64_t a = farthest(cities, points, axis, 0);
        const int64_t b = farthest(cities, points, axis, a);
        const double base = leftover(cities->tsp, points, axis, a, b);
        for (int64_t city = 0; base > 0 && city < cities->info.cities; city++)
            points[city].at[axis] = (base + leftover(cities->tsp, points, axis, a, city) -
                                     leftover(cities->tsp, points, axis, b, city)) /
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
    for (int64_t city = 0; city < count; city++)
        points[city] = (point){{MARGIN + (points[city].at[0] - low.at[0]) / span * MAP_SIZE,
                                MARGIN + (high.at[1] - points[city].at[1]) / span * MAP_SIZE}};
    return (point){{fmax(width / span * MAP_SIZE, LEAST_WIDTH) + 2 * MARGIN,
                    height / span * MAP_SIZE + 2 * MARGIN}};
}

static void write_name(FILE *out, const city_file *cities, int64_t city) {
    if (cities->names != NULL)
        write_escaped(out, cities->names[city]);
    else
        fprintf(out, "%" PRId64, city + 1);
}

static void write_cities(FILE *out, const city_file *cities, const point *points, double stroke) {
    const int64_t count = cities->info.cities;
    for (int64_t city = 0; count <= MAX_DOTTED && city < count; city++) {
        const double *at = points[city].at;
        fprintf(out, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.2f\" fill=\"%s\"><title>", at[0], at[1],
                (city == 0 ? 2.6 : 1.6) * stroke, city == 0 ? "#d1495b" : "#1b2a41");
        write_name(out, cities, city);
        fputs("</title></circle>\n", out);
        if (count <= MAX_LABELLED) {
            fprintf(out, "<text x=\"%.2f\" y=\"%.2f\" font-size=\"11\" text-anchor=\"middle\">",
                    at[0], at[1] - 7);
            write_name(out, cities, city);
            fputs("</text>\n", out);
        }
    }
}

outcome write_svg(FILE *out, const tour_answer *answer) {
    const city_file *cities = answer->cities;
    const int64_t count = cities->info.cities;
    point *points = calloc((size_t)count, sizeof *points);
    REQUIRE_MEMORY(points);
    for (int64_t city = 0; cities->info.has_positions && city < count; city++)
        cld_tsp_position(points[city].at, cities->tsp, city);
    if (!cities->info.has_positions)
        estimate_positions(points, cities);
    const point size = fit_to_page(points, count);
    const double stroke = fmin(2, 40 / sqrt((double)count));

    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"0 0 %.0f %.0f\" font-family=\"sans-serif\" fill=\"#1b2a41\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
            "<text x=\"12\" y=\"22\" font-size=\"15\">",
            size.at[0], size.at[1], size.at[0], size.at[1]);
    write_escaped(out, cities->title);
    fprintf(out, ": %" PRId64 " cities, length ", count);
    write_length(out, answer);
    fprintf(out,
            "%s</text>\n<polygon fill=\"none\" stroke=\"#2a7ab0\" stroke-width=\"%.2f\" "
            "stroke-linejoin=\"round\" points=\"",
            cities->info.has_positions ? "" : " (positions estimated)", stroke);
    for (int64_t i = 0; i < count; i++)
        fprintf(out, "%.2f,%.2f\n", points[answer->tour[i]].at[0], points[answer->tour[i]].at[1]);
    fputs("\"/>\n", out);
    write_cities(out, cities, points, stroke);
    fputs("</svg>\n", out);
    free(points);
    return DONE;
}
