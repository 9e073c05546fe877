/* The numbers and labels that a problem file lists, or takes from a CSV file. */
#ifndef CLI_ARRAYS_H
#define CLI_ARRAYS_H

#include "fields.h"

typedef struct array_shape {
    int rank;
    int64_t lengths[CLD_MAX_RANK];
    int64_t count;
} array_shape;

/* Such as "a list of 3" or "a list of 2 x 3". */
typedef struct shape_text {
    char text[CLD_MAX_RANK * 24];
} shape_text;

shape_text describe_shape(const array_shape *shape);

/* Reads one innermost value of nested lists. */
typedef outcome (*leaf_reader)(double *value, const node *leaf, const void *user);

/* Reads nested lists, which must have this shape, in row-major order. */
outcome read_nested(double *values, const node *place, const array_shape *shape, leaf_reader read,
                    const void *user);

/* A number, or true or false. `dtype` points at the type that it must fit. */
outcome read_plain_number(double *value, const node *leaf, const void *dtype);

/* Leaves `dtype` as it is if the key "type" is missing. "real" is CLD_FLOAT64. */
outcome read_element_type(cld_dtype *dtype, const node *object);

typedef struct number_array {
    array_shape shape;
    cld_dtype dtype; /* which all values fit */
    double *values;
} number_array;

/* Reads a number, nested lists, or an object with "values" or a "file". Start the array with its
 * default dtype alone. The caller frees the values, also on failure. */
outcome read_array(number_array *array, const node *place);

typedef enum label_use {
    AS_LABELS, /* of a variable's entries */
    AS_ITEMS,
    AS_REPEATING_ITEMS /* which only a list can give */
} label_use;

/* Reads a list of texts, or a column of a file. `labels` has each once. `places` maps each label to
 * its place there. The caller releases both. */
outcome read_labels(json_t **labels, json_t **places, const node *place, label_use use);

#endif
