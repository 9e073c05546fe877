/* The forms in which a tour is given back. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cities.h"

#include <stdio.h>

typedef struct tour_answer {
    const city_file *cities;
    int64_t *tour; /* cities from 0, starting with that one */
    cld_result result;
    cld_device_info device;
} tour_answer;

typedef outcome (*answer_writer)(FILE *out, const tour_answer *answer);

outcome write_text(FILE *out, const tour_answer *answer);
outcome write_json(FILE *out, const tour_answer *answer);
outcome write_tsplib(FILE *out, const tour_answer *answer);
outcome write_svg(FILE *out, const tour_answer *answer);

/* With its unit. */
void write_length(FILE *out, const tour_answer *answer);

#endif
