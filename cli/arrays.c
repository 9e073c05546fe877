#include "arrays.h"

#include "sheet.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

shape_text describe_shape(const array_shape *shape) {
    shape_text shown = {"one value"};
    for (int axis = 0, used = 0; axis < shape->rank; axis++)
        used += snprintf(shown.text + used, sizeof shown.text - (size_t)used, "%s%" PRId64,
                         axis == 0 ? "a list of " : " x ", shape->lengths[axis]);
    return shown;
}

// NOLINTNEXTLINE(misc-no-recursion): at most CLD_MAX_RANK deep
outcome read_nested(double *values, const node *place, const array_shape *shape, leaf_reader read,
                    const void *user) {
    if (shape->rank == 0)
        return read(values, place, user);
    if (!json_is_array(place->value))
        return refuse_type(place, describe_shape(shape).text);
    const size_t length = json_array_size(place->value);
    EXPECT(length == (size_t)shape->lengths[0], place, "expected %s, found a list of %zu",
           describe_shape(shape).text, length);
    array_shape inner = {.rank = shape->rank - 1,
                         .count = length > 0 ? shape->count / shape->lengths[0] : 0};
    memcpy(inner.lengths, shape->lengths + 1, (size_t)inner.rank * sizeof *inner.lengths);
    for (size_t i = 0; i < length; i++) {
        const node item = element(place, i);
        TRY(read_nested(values + i * (size_t)inner.count, &item, &inner, read, user));
    }
    return DONE;
}

/* What a value of the type must be, or NULL if this one is that. */
static const char *unmet_demand(double value, cld_dtype dtype) {
    const bool is_integer = value == floor(value);
    if (dtype == CLD_INT32 && !(is_integer && value >= INT32_MIN && value <= INT32_MAX))
        return "a whole number that fits 32 bits";
    if (dtype == CLD_INT64 && !(is_integer && fabs(value) < 0x1p53))
        return "a whole number less than 2^53 from zero";
    return dtype == CLD_BOOL && value != 0 && value != 1 ? "true, false, 0 or 1" : NULL;
}

outcome read_plain_number(double *value, const node *leaf, const void *dtype) {
    *value = json_is_true(leaf->value);
    if (!json_is_boolean(leaf->value))
        TRY(get_real(value, leaf));
    const char *demand = unmet_demand(*value, *(const cld_dtype *)dtype);
    return demand == NULL ? DONE : refuse_type(leaf, demand);
}

outcome read_element_type(cld_dtype *dtype, const node *object) {
    static const cld_dtype dtypes[] = {CLD_FLOAT64, CLD_INT32, CLD_INT64, CLD_BOOL};
    const node type = member(object, "type");
    int index = -1;
    TRY(get_optional_word(&index, &type, "real int long bool"));
    *dtype = index >= 0 ? dtypes[index] : *dtype;
    return DONE;
}

/* The first entries give the shape. A file holds fewer values than bytes, so lists that promise
 * more are ragged. */
static outcome read_inline(number_array *array, const node *place) {
    array_shape *shape = &array->shape;
    const int64_t most = (int64_t)strlen(place->document->text);
    shape->count = 1;
    for (const json_t *list = place->value; json_is_array(list); list = json_array_get(list, 0)) {
        EXPECT(shape->rank < CLD_MAX_RANK, place, "an array has at most %d axes", CLD_MAX_RANK);
        shape->count *= shape->lengths[shape->rank++] = (int64_t)json_array_size(list);
        EXPECT(shape->count <= most, place, "the lists differ in length");
    }
    array->values = calloc((size_t)shape->count + 1, sizeof *array->values);
    REQUIRE_MEMORY(array->values);
    return read_nested(array->values, place, shape, read_plain_number, &array->dtype);
}

static outcome read_sheet(number_array *array, data_sheet *sheet, const node *request) {
    TRY(open_sheet(sheet, request));
    const table_columns *part = &sheet->part;
    array->shape = (array_shape){.rank = member(request, "column").value != NULL ? 1 : 2,
                                 .lengths = {(int64_t)part->height, (int64_t)part->width},
                                 .count = (int64_t)(part->height * part->width)};
    TRY(read_numbers(&array->values, part));
    for (size_t i = 0; i < (size_t)array->shape.count; i++) {
        const char *demand = unmet_demand(array->values[i], array->dtype);
        EXPECT(demand == NULL, request, "%s:%ld: expected %s, found %.15g", sheet->path,
               part->rows[i / part->width].line, demand, array->values[i]);
    }
    return DONE;
}

outcome read_array(number_array *array, const node *place) {
    if (!json_is_object(place->value))
        return read_inline(array, place);
    TRY(expect_keys(place, "values type " SHEET_KEYS));
    TRY(read_element_type(&array->dtype, place));
    const node values = member(place, "values");
    if (values.value != NULL) {
        TRY(expect_keys(place, "values type"));
        return read_inline(array, &values);
    }
    data_sheet sheet = {0};
    const outcome ending = read_sheet(array, &sheet, place);
    close_sheet(&sheet);
    return ending;
}

static outcome add_label(json_t *labels, json_t *places, const char *label) {
    const json_int_t place = (json_int_t)json_array_size(labels);
    REQUIRE(json_array_append_new(labels, json_string(label)) == 0 &&
                json_object_set_new(places, label, json_integer(place)) == 0,
            FAILED, "out of memory");
    return DONE;
}

/* A label stands for its row, which other columns of the file describe, so none may repeat. */
static outcome add_row_label(json_t *labels, json_t *places, const table_columns *part,
                             const char *label) {
    const char *path = part->table->path;
    const long line = part->rows[json_array_size(labels)].line;
    const json_t *earlier = json_object_get(places, label);
    REQUIRE(*label != '\0', BAD_INPUT, "%s:%ld: %s is missing", path, line,
            table_cell(part->table, part->header, part->columns[0]));
    REQUIRE(earlier == NULL, BAD_INPUT, "%s:%ld: '%s' is also on line %ld: rename one", path, line,
            label, part->rows[json_integer_value(earlier)].line);
    return add_label(labels, places, label);
}

static outcome read_label_column(json_t *labels, json_t *places, data_sheet *sheet,
                                 const node *request) {
    const node column = member(request, "column");
    const char *heading;
    TRY(expect_keys(request, "file column"));
    TRY(get_text(&heading, &column));
    TRY(open_sheet(sheet, request));
    for (size_t i = 0; i < sheet->part.height; i++) {
        char *label;
        TRY(read_name(&label, &sheet->table, &sheet->part.rows[i], sheet->columns[0]));
        const outcome added = add_row_label(labels, places, &sheet->part, label);
        free(label);
        TRY(added);
    }
    return DONE;
}

outcome read_labels(json_t **labels, json_t **places, const node *place, label_use use) {
    const size_t most = use == AS_LABELS ? CLD_MAX_DIMENSION : CLD_MAX_ITEMS;
    const char *noun = use == AS_LABELS ? "labels" : "values in a list";
    *labels = json_array();
    *places = json_object();
    if (json_is_object(place->value)) {
        data_sheet sheet = {.table = {.most_rows = most, .row_noun = noun}};
        const outcome ending = read_label_column(*labels, *places, &sheet, place);
        close_sheet(&sheet);
        return ending;
    }
    if (!json_is_array(place->value))
        return refuse_type(place, "a list of texts, or a column of a file");
    EXPECT(json_array_size(place->value) <= most, place, "this is past the limit of %zu %s", most,
           noun);
    for (size_t i = 0; i < json_array_size(place->value); i++) {
        const node item = element(place, i);
        const char *label;
        TRY(get_text(&label, &item));
        if (json_object_get(*places, label) == NULL)
            TRY(add_label(*labels, *places, label));
        else
            EXPECT(use == AS_REPEATING_ITEMS, &item, "'%s' is listed twice", label);
    }
    return DONE;
}
