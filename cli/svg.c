/* Draws a tour. */
#include "output.h"

outcome write_svg(FILE *out, const tour_answer *answer) {
    const city_file *cities = answer->cities;
    return library(cld_tsp_draw(out, cities->tsp, answer->tour, cities->title,
                                (const char *const *)cities->names, 1, cities->unit));
}
