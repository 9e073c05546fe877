/* A tour problem as the user's file gives it. */
#ifndef CLI_CITIES_H
#define CLI_CITIES_H

#include "command.h"

typedef struct city_file {
    cld_tsp *tsp;
    cld_tsp_info info;
    char *title;
    char **names; /* or NULL; like the title, valid UTF-8 with no control characters */
    size_t name_count;
    const char *unit; /* to print after a length */
} city_file;

/* Reads CSV if the name ends in .csv or .tsv, and TSPLIB otherwise. Start `cities` zeroed. */
outcome read_cities(city_file *cities, const char *path);
void free_cities(city_file *cities);

#endif
