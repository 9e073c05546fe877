/* The forms in which a tour is given back. */
#ifndef CLI_TOUR_OUTPUT_H
#define CLI_TOUR_OUTPUT_H

#include "cities.h"
#include "session.h"

/* Prints a tour, of cities from 0, and writes the files that the options ask for. */
outcome give_tour(const session *s, const city_file *cities, const int64_t *tour);

#endif
