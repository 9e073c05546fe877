#include "candidate.h"

#include "summary.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static outcome read_label(double *value, const node *leaf, const void *user) {
    const variable *v = user;
    nearest_name nearest = {0};
    TRY(get_text(&nearest.wanted, leaf));
    const json_t *place = json_object_get(v->places, nearest.wanted);
    for (size_t i = 0; place == NULL && i < json_array_size(v->texts); i++)
        consider(&nearest, json_string_value(json_array_get(v->texts, i)));
    EXPECT(place != NULL, leaf, "unknown value '%s'; the nearest valid one is '%s'", nearest.wanted,
           nearest.name);
    *value = json_number_value(place);
    return DONE;
}

static outcome check_name(const variable_list *variables, const node *entry) {
    nearest_name nearest = {.wanted = entry->key};
    int64_t offset;
    if (cld_space_get_offset(&offset, variables->space, entry->key) == CLD_OK)
        return DONE;
    for (size_t i = 0; i < variables->count; i++)
        consider(&nearest, variables->items[i].name);
    complain_at(entry, "unknown variable '%s'; the nearest valid one is '%s'", entry->key,
                nearest.name);
    return BAD_INPUT;
}

outcome read_candidate(double *row, const variable_list *variables, const node *place) {
    TRY(expect_object(place));
    EACH_KEY(name, place) {
        const node entry = member(place, name);
        if (strcmp(name, "comment") != 0)
            TRY(check_name(variables, &entry));
    }
    for (const variable *v = variables->items; v < variables->items + variables->count; v++) {
        const node entry = member(place, v->name);
        TRY(v->texts != NULL
                ? read_nested(row + v->offset, &entry, &v->shape, read_label, v)
                : read_nested(row + v->offset, &entry, &v->shape, read_plain_number, &v->dtype));
    }
    return DONE;
}

/* The part of a variable that starts at `*values`, from an axis on. */
// NOLINTNEXTLINE(misc-no-recursion): at most CLD_MAX_RANK deep
static json_t *take_part(const variable *v, const double **values, int axis) {
    if (axis < v->shape.rank) {
        json_t *list = json_array();
        for (int64_t i = 0; i < v->shape.lengths[axis]; i++)
            append(&list, take_part(v, values, axis + 1));
        return list;
    }
    const double value = *(*values)++;
    if (v->texts != NULL)
        return json_incref(json_array_get(v->texts, (size_t)value));
    if (v->dtype == CLD_BOOL)
        return json_boolean(value != 0);
    return v->dtype == CLD_FLOAT64 ? json_of_number(value) : json_integer((json_int_t)value);
}

json_t *json_of_candidate(const variable_list *variables, const double *row) {
    json_t *object = json_object();
    for (const variable *v = variables->items; v < variables->items + variables->count; v++) {
        if (json_object_set_new(object, v->name, take_part(v, &row, 0)) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static void write_part(FILE *out, const variable *v, const double **values, int axis, int digits) {
    if (axis < v->shape.rank) {
        const bool is_nested = axis + 1 < v->shape.rank;
        for (int64_t i = 0; i < v->shape.lengths[axis]; i++) {
            fputs(i == 0 ? "" : v->is_order && v->texts != NULL ? " > " : ", ", out);
            fputs(is_nested ? "[" : "", out);
            write_part(out, v, values, axis + 1, digits);
            fputs(is_nested ? "]" : "", out);
        }
        return;
    }
    const double value = *(*values)++;
    if (v->texts != NULL)
        fputs(json_string_value(json_array_get(v->texts, (size_t)value)), out);
    else if (v->dtype == CLD_BOOL)
        fputs(value != 0 ? "true" : "false", out);
    else
        fprintf(out, v->dtype == CLD_FLOAT64 ? "%.*g" : "%.*f",
                v->dtype == CLD_FLOAT64 ? digits : 0, value);
}

static bool add_line(candidate_lines *lines, const variable *v, const char *label,
                     const double **values, int digits) {
    char **name = &lines->names[lines->count];
    char **text = &lines->values[lines->count++];
    if (asprintf(name, label != NULL ? "%s[%s]" : "%s%s", v->name, label != NULL ? label : "") < 0)
        *name = NULL;
    size_t length;
    FILE *out = open_memstream(text, &length);
    if (out != NULL)
        write_part(out, v, values, label != NULL, digits);
    if (out == NULL || fclose(out) != 0 || *name == NULL || *text == NULL)
        return false;
    blank_controls(*name, "");
    blank_controls(*text, "");
    return true;
}

static size_t line_count(const variable *v) {
    return v->labels != NULL ? json_array_size(v->labels) : 1;
}

bool spell_candidate(candidate_lines *lines, const variable_list *variables, const double *row,
                     int digits) {
    size_t count = 0;
    for (size_t i = 0; i < variables->count; i++)
        count += line_count(&variables->items[i]);
    *lines = (candidate_lines){.names = calloc(count + 1, sizeof *lines->names),
                               .values = calloc(count + 1, sizeof *lines->values)};
    bool is_spelt = lines->names != NULL && lines->values != NULL;
    for (const variable *v = variables->items; v < variables->items + variables->count; v++)
        for (size_t i = 0; is_spelt && i < line_count(v); i++)
            is_spelt =
                add_line(lines, v, json_string_value(json_array_get(v->labels, i)), &row, digits);
    return is_spelt;
}

void free_lines(candidate_lines *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        free(lines->names[i]);
        free(lines->values[i]);
    }
    free(lines->names);
    free(lines->values);
}
