/* The part of an answer that is the same for every search. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "session.h"

#include <jansson.h>

/* Why and when it stopped, the algorithm, the devices and the seed. */
outcome print_summary(const session *s);

/* Prints those and the keys of `own` as one JSON object. It takes over `own`, which is NULL if
 * memory ran out. */
outcome print_json(const session *s, json_t *own);

/* Adds an item to an array, which takes it over. Where memory runs out the array becomes NULL, and
 * so does whatever is then made of it. */
void append(json_t **array, json_t *item);

/* JSON has no NaN or infinity, so these become null, "Infinity" and "-Infinity". */
json_t *json_of_number(double value);

#endif
