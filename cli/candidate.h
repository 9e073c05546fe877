/* A candidate's row of numbers, to and from the names and labels of a problem file. */
#ifndef CLI_CANDIDATE_H
#define CLI_CANDIDATE_H

#include "variables.h"

/* Reads an object with a value for each variable. */
outcome read_candidate(double *row, const variable_list *variables, const node *place);

/* The same object again, or NULL if memory ran out. */
json_t *json_of_candidate(const variable_list *variables, const double *row);

/* Lines of text for a person: one for each variable, or for each entry that has a label. */
typedef struct candidate_lines {
    char **names, **values;
    size_t count;
} candidate_lines;

/* Numbers get `digits` significant digits. False if memory ran out. Free the lines either way. */
bool spell_candidate(candidate_lines *lines, const variable_list *variables, const double *row,
                     int digits);
void free_lines(candidate_lines *lines);

#endif
