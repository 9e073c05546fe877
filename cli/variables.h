/* The variables of a problem file. */
#ifndef CLI_VARIABLES_H
#define CLI_VARIABLES_H

#include "arrays.h"

typedef struct variable {
    const char *name;
    int64_t offset; /* in a candidate's row */
    array_shape shape;
    cld_dtype dtype; /* of its values: CLD_FLOAT64, CLD_INT32, CLD_INT64 or CLD_BOOL */
    bool is_order;
    /* Where the values stand for texts: those in a list, and an object that maps them back. */
    json_t *texts, *places;
    json_t *labels; /* of the entries along the first axis, or NULL */
} variable;

/* Start it zeroed. */
typedef struct variable_list {
    cld_space *space;
    variable *items;
    size_t count;
} variable_list;

outcome read_variables(variable_list *variables, const node *place);
void free_variables(variable_list *variables);

#endif
