#include "variables.h"

#include "number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A variable while it is read. */
typedef struct draft {
    variable *variable;
    cld_space *space;
    const node *place;
    number_array low, high, list;
    int32_t *items;
} draft;

static int64_t size_for_space(const variable *v) {
    return v->shape.rank == 0 ? CLD_SCALAR : v->shape.count;
}

static outcome add_axis(array_shape *shape, const node *place) {
    int64_t length;
    TRY(get_whole(&length, place));
    EXPECT(length >= 1, place, "a size is at least 1, not %" PRId64, length);
    EXPECT(length <= CLD_MAX_DIMENSION && length * shape->count <= CLD_MAX_DIMENSION, place,
           "a candidate has at most %d numbers", CLD_MAX_DIMENSION);
    EXPECT(shape->rank < CLD_MAX_RANK, place, "an array has at most %d axes", CLD_MAX_RANK);
    shape->count *= shape->lengths[shape->rank++] = length;
    return DONE;
}

static array_shape list_shape(size_t length) {
    return (array_shape){.rank = 1, .lengths = {(int64_t)length}, .count = (int64_t)length};
}

/* The shape is the "size", or else the one that is `implied`, or else that of the "labels". */
static outcome read_shape(draft *d, array_shape implied) {
    variable *v = d->variable;
    const node size = member(d->place, "size");
    const node labels = member(d->place, "labels");
    v->shape = size.value != NULL ? (array_shape){.count = 1} : implied;
    if (size.value != NULL && !json_is_array(size.value))
        TRY(add_axis(&v->shape, &size));
    for (size_t axis = 0; axis < json_array_size(size.value); axis++) {
        const node length = element(&size, axis);
        TRY(add_axis(&v->shape, &length));
    }
    if (labels.value == NULL)
        return DONE;
    json_t *places;
    const outcome ending = read_labels(&v->labels, &places, &labels, AS_LABELS);
    json_decref(places);
    TRY(ending);
    const size_t count = json_array_size(v->labels);
    if (v->shape.rank == 0)
        v->shape = list_shape(count);
    EXPECT(count == (size_t)v->shape.lengths[0], &labels,
           "there are %zu labels, but the variable is %s", count, describe_shape(&v->shape).text);
    return DONE;
}

/* As in NumPy, bounds may leave out leading axes. */
static outcome check_bound(const array_shape *bound, const array_shape *shape, const node *place) {
    const int missing = shape->rank - bound->rank;
    EXPECT(missing >= 0 && memcmp(bound->lengths, shape->lengths + missing,
                                  (size_t)bound->rank * sizeof *bound->lengths) == 0,
           place, "this is %s, but the variable is %s", describe_shape(bound).text,
           describe_shape(shape).text);
    EXPECT(bound->count > 0, place, "the list is empty");
    return DONE;
}

static outcome add_bounded(draft *d) {
    variable *v = d->variable;
    const node low = member(d->place, "low");
    const node high = member(d->place, "high");
    const node log = member(d->place, "log");
    bool is_log = false;
    d->low.dtype = d->high.dtype = v->dtype;
    TRY(get_optional_flag(&is_log, &log));
    TRY(read_array(&d->low, &low));
    TRY(read_array(&d->high, &high));
    TRY(read_shape(d, d->low.shape.rank >= d->high.shape.rank ? d->low.shape : d->high.shape));
    TRY(check_bound(&d->low.shape, &v->shape, &low));
    TRY(check_bound(&d->high.shape, &v->shape, &high));

    /* Any valid bounds serve until each element has its own. */
    const int64_t size = size_for_space(v);
    TRY(library_at(d->place, v->dtype == CLD_INT64
                                 ? cld_space_add_int(d->space, v->name, size, 1, 1)
                             : is_log ? cld_space_add_log_real(d->space, v->name, size, 1, 1)
                                      : cld_space_add_real(d->space, v->name, size, 1, 1)));
    for (int64_t i = 0; i < v->shape.count; i++)
        TRY(library_at(d->place, cld_space_set_bounds(d->space, v->name, i,
                                                      d->low.values[i % d->low.shape.count],
                                                      d->high.values[i % d->high.shape.count])));
    return DONE;
}

static outcome add_bool(draft *d) {
    const variable *v = d->variable;
    TRY(read_shape(d, (array_shape){.count = 1}));
    return library_at(d->place, cld_space_add_bool(d->space, v->name, size_for_space(v)));
}

static outcome add_simplex(draft *d) {
    const variable *v = d->variable;
    const node size = member(d->place, "size");
    TRY(read_shape(d, (array_shape){.count = 1}));
    if (v->shape.rank == 0)
        return refuse_type(&size, "the number of weights");
    return library_at(d->place, cld_space_add_simplex(d->space, v->name, v->shape.count));
}

/* Reads what there is to choose from into `list`: numbers, or texts that stand for 0, 1 and so on.
 */
static outcome read_list(draft *d, const node *place, label_use use) {
    variable *v = d->variable;
    const bool is_list = json_is_array(place->value);
    if (!is_list && !json_is_object(place->value))
        return refuse_type(place, "a list of numbers or of texts, or a column of a file");
    free(d->list.values);
    d->list = (number_array){.dtype = v->dtype};
    if (is_list && !json_is_string(json_array_get(place->value, 0))) {
        d->list.shape = list_shape(json_array_size(place->value));
        d->list.values = calloc((size_t)d->list.shape.count + 1, sizeof *d->list.values);
        REQUIRE_MEMORY(d->list.values);
        return read_nested(d->list.values, place, &d->list.shape, read_plain_number, &v->dtype);
    }
    TRY(read_labels(&v->texts, &v->places, place, use));
    const size_t count = json_array_size(is_list ? place->value : v->texts);
    d->list.shape = list_shape(count);
    d->list.values = calloc(count, sizeof *d->list.values);
    REQUIRE_MEMORY(d->list.values);
    for (size_t i = 0; i < count; i++) {
        const json_t *text = json_array_get(is_list ? place->value : v->texts, i);
        d->list.values[i] = json_number_value(json_object_get(v->places, json_string_value(text)));
    }
    return DONE;
}

static bool lists_real(const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_real(json_array_get(list, i)))
            return true;
    return false;
}

static outcome declare_choice(const draft *d, const node *place, int64_t count,
                              const double *values) {
    const variable *v = d->variable;
    return library_at(place,
                      (v->dtype == CLD_INT32 ? cld_space_add_choice : cld_space_add_real_choice)(
                          d->space, v->name, size_for_space(v), count, values));
}

/* Each element has a list of numbers of its own. */
static outcome add_separate_choices(draft *d, const node *lists) {
    variable *v = d->variable;
    const size_t count = json_array_size(lists->value);
    for (size_t i = 0; i < count; i++)
        v->dtype = lists_real(json_array_get(lists->value, i)) ? CLD_FLOAT64 : v->dtype;
    TRY(read_shape(d, list_shape(count)));
    EXPECT(count == (size_t)v->shape.count, lists, "there are %zu lists, but the variable is %s",
           count, describe_shape(&v->shape).text);
    TRY(declare_choice(d, d->place, 1, NULL));
    for (size_t i = 0; i < count; i++) {
        const node list = element(lists, i);
        if (!json_is_number(json_array_get(list.value, 0)))
            return refuse_type(&list, "a list of one number or more");
        TRY(read_list(d, &list, AS_ITEMS));
        TRY(library_at(&list, cld_space_set_options(d->space, v->name, (int64_t)i,
                                                    d->list.shape.count, d->list.values)));
    }
    return DONE;
}

static outcome add_choice(draft *d) {
    const node values = member(d->place, "values");
    const json_t *first = json_array_get(values.value, 0);
    if (json_is_array(first))
        return add_separate_choices(d, &values);
    if (json_is_number(first) && lists_real(values.value))
        d->variable->dtype = CLD_FLOAT64;
    TRY(read_list(d, &values, AS_ITEMS));
    const char *text = json_string_value(json_array_get(d->variable->texts, 0));
    if (json_is_object(values.value) && is_number(text))
        remark("%s: the source sees '%s' as its row, 0; to use such numbers, give the column as "
               "data too",
               d->variable->name, text);
    TRY(read_shape(d, (array_shape){.count = 1}));
    return declare_choice(d, d->place, d->list.shape.count, d->list.values);
}

/* A count leaves `items` NULL, which the library takes for 0, 1 and so on. */
static outcome read_items(int64_t *count, draft *d, label_use use) {
    const node items = member(d->place, "items");
    if (json_is_number(items.value)) {
        TRY(get_whole(count, &items));
        EXPECT(*count >= 1, &items, "there is at least 1 item, not %" PRId64, *count);
        return DONE;
    }
    TRY(read_list(d, &items, use));
    *count = d->list.shape.count;
    d->items = calloc((size_t)*count + 1, sizeof *d->items);
    REQUIRE_MEMORY(d->items);
    for (int64_t i = 0; i < *count; i++)
        d->items[i] = (int32_t)d->list.values[i];
    return DONE;
}

static outcome add_permutation(draft *d) {
    variable *v = d->variable;
    int64_t count;
    TRY(read_items(&count, d, AS_REPEATING_ITEMS));
    v->shape = list_shape((size_t)count);
    v->is_order = true;
    return library_at(d->place, cld_space_add_permutation(d->space, v->name, count, d->items));
}

static outcome add_subset(draft *d) {
    variable *v = d->variable;
    const node size = member(d->place, "size");
    int64_t count;
    TRY(read_items(&count, d, AS_ITEMS));
    v->shape.count = 1;
    TRY(add_axis(&v->shape, &size));
    return library_at(d->place,
                      cld_space_add_subset(d->space, v->name, count, d->items, v->shape.count));
}

#define TYPE_NAMES "real int bool choice permutation subset simplex"

/* In the order of TYPE_NAMES. */
static const struct {
    const char *keys;
    cld_dtype dtype;
    outcome (*add)(draft *d);
} types[] = {
    {"type low high log size labels", CLD_FLOAT64, add_bounded},
    {"type low high size labels", CLD_INT64, add_bounded},
    {"type size labels", CLD_BOOL, add_bool},
    {"type values size labels", CLD_INT32, add_choice},
    {"type items", CLD_INT32, add_permutation},
    {"type items size", CLD_INT32, add_subset},
    {"type size labels", CLD_FLOAT64, add_simplex},
};

static outcome read_variable(variable *v, cld_space *space, const node *place) {
    const node type = member(place, "type");
    if (type.value == NULL) {
        TRY(expect_keys(place, "type low high log values items size labels"));
        return refuse_type(&type, "one of: " TYPE_NAMES);
    }
    int index;
    TRY(get_optional_word(&index, &type, TYPE_NAMES));
    TRY(expect_keys(place, types[index].keys));
    *v = (variable){
        .name = place->key, .offset = cld_space_dimension(space), .dtype = types[index].dtype};
    draft d = {.variable = v, .space = space, .place = place};
    const outcome ending = types[index].add(&d);
    free(d.low.values);
    free(d.high.values);
    free(d.list.values);
    free(d.items);
    return ending;
}

outcome read_variables(variable_list *variables, const node *place) {
    TRY(expect_object(place));
    EXPECT(json_object_size(place->value) > 0, place, "a problem needs at least one variable");
    EXPECT(json_object_size(place->value) <= CLD_MAX_VARIABLES, place,
           "a problem has at most %d named variables: use arrays", CLD_MAX_VARIABLES);
    variables->items = calloc(json_object_size(place->value), sizeof *variables->items);
    REQUIRE_MEMORY(variables->items);
    TRY(library(cld_space_create(&variables->space)));
    EACH_KEY(name, place) {
        const node entry = member(place, name);
        TRY(read_variable(&variables->items[variables->count++], variables->space, &entry));
    }
    return DONE;
}

void free_variables(variable_list *variables) {
    for (size_t i = 0; i < variables->count; i++) {
        json_decref(variables->items[i].texts);
        json_decref(variables->items[i].places);
        json_decref(variables->items[i].labels);
    }
    free(variables->items);
    cld_space_release(variables->space);
}
