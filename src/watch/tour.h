/* The picture of a tour. */
#ifndef CLD_WATCH_TOUR_H
#define CLD_WATCH_TOUR_H

#include <cladist/report.h>

typedef struct cld_city_labels {
    const char *const *names; /* or NULL */
    int first_number;
    const char *unit; /* or NULL */
} cld_city_labels;

typedef struct cld_tour_picture {
    const cld_tsp *tsp;
    const int64_t *tour;
    cld_city_labels labels;
    bool has_caption;
    const char *title; /* or NULL */
    bool has_dots;
    int64_t stride; /* The line joins one city in so many. */
} cld_tour_picture;

/* Writes an svg element. Its colours are attributes, which a page's styles override. */
cld_status cld_write_tour(FILE *out, const cld_tour_picture *picture);

void cld_write_city(FILE *out, const cld_city_labels *labels, int64_t city);

#endif
