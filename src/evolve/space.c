#include "evolve/space.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* From here on, doubles skip whole numbers. */
static const double WHOLE_LIMIT = 0x1p53;

/* Over all lists of a space; it keeps the device's table within 32-bit offsets. */
static const int64_t MAX_OPTIONS = INT64_C(1) << 24;

cld_status cld_space_create(cld_space **space) {
    CLD_CLEAR_RESULT(space);
    *space = cld_allocate(1, sizeof **space);
    CLD_CHECK_ALLOCATED(*space);
    return CLD_OK;
}

void cld_space_release(cld_space *space) {
    if (space == NULL)
        return;
    free(space->variables);
    free(space->domains);
    free(space->options);
    free(space);
}

cld_status cld_space_copy(cld_space **result, const cld_space *space) {
    cld_space *copy = cld_duplicate(space, 1, sizeof *space);
    CLD_CHECK_ALLOCATED(copy);
    copy->variables = cld_duplicate(space->variables, space->variable_count, sizeof(cld_variable));
    copy->domains = cld_duplicate(space->domains, space->dimension, sizeof(cld_domain));
    copy->options = cld_duplicate(space->options, space->option_count, sizeof(cld_option));
    if (copy->variables == NULL || copy->domains == NULL || copy->options == NULL) {
        cld_space_release(copy);
        return CLD_OUT_OF_MEMORY();
    }
    *result = copy;
    return CLD_OK;
}

cld_label cld_element_label(const cld_variable *variable, int64_t element) {
    cld_label label;
    if (variable->is_scalar)
        snprintf(label.text, sizeof label.text, "%s", variable->name);
    else
        snprintf(label.text, sizeof label.text, "%s[%" PRId64 "]", variable->name, element);
    return label;
}

static size_t bucket_of(const char *name) {
    return cld_hash_bytes(0, name, strlen(name)) % CLD_NAME_BUCKETS;
}

static const cld_variable *look_up(const cld_space *space, const char *name) {
    for (int32_t i = space->buckets[bucket_of(name)]; i > 0; i = space->variables[i - 1].older)
        if (strcmp(space->variables[i - 1].name, name) == 0)
            return &space->variables[i - 1];
    return NULL;
}

bool cld_space_equals(const cld_space *a, const cld_space *b) {
    bool same = a->variable_count == b->variable_count && a->option_count == b->option_count;
    for (int64_t v = 0; same && v < a->variable_count; v++)
        same = a->variables[v].kind == b->variables[v].kind &&
               a->variables[v].size == b->variables[v].size;
    for (int64_t i = 0; same && i < a->dimension; i++) {
        const cld_domain *x = &a->domains[i];
        const cld_domain *y = &b->domains[i];
        same =
            x->low == y->low && x->high == y->high && x->first == y->first && x->count == y->count;
    }
    for (int64_t i = 0; same && i < a->option_count; i++)
        same = a->options[i].value == b->options[i].value &&
               a->options[i].position == b->options[i].position;
    return same;
}

cld_status cld_space_find(const cld_variable **variable, const cld_space *space, const char *name,
                          int64_t element) {
    CLD_CHECK(space != NULL && name != NULL, CLD_ERROR_ARGUMENT, "the space or the name is NULL");
    *variable = look_up(space, name);
    CLD_CHECK(*variable != NULL, CLD_ERROR_ARGUMENT, "the space has no variable '%s'", name);
    CLD_CHECK(element >= 0 && element < (*variable)->size, CLD_ERROR_ARGUMENT,
              "'%s' has no element %" PRId64 ": its size is %" PRId64, name, element,
              (*variable)->size);
    return CLD_OK;
}

static cld_status make_bounds(cld_domain *domain, cld_kind kind, const char *label, double low,
                              double high) {
    CLD_CHECK(isfinite(high - low), CLD_ERROR_ARGUMENT,
              "'%s' has the bounds %g and %g, which are not a finite distance apart", label, low,
              high);
    CLD_CHECK(low <= high, CLD_ERROR_ARGUMENT,
              "'%s' has reversed bounds: the lower, %.15g, is above the upper, %.15g", label, low,
              high);
    CLD_CHECK(kind != CLD_KIND_LOG_REAL || low > 0, CLD_ERROR_ARGUMENT,
              "'%s' is log-scaled, so its lower bound must be above 0, not %g", label, low);
    if (kind == CLD_KIND_INT) {
        CLD_CHECK(low == floor(low) && high == floor(high), CLD_ERROR_ARGUMENT,
                  "'%s' is an integer, but its bounds are %.15g and %.15g", label, low, high);
        CLD_CHECK(low > -WHOLE_LIMIT && high < WHOLE_LIMIT, CLD_ERROR_LIMIT,
                  "'%s' has a bound 2^53 or more from zero", label);
    }
    *domain = (cld_domain){.low = low, .high = high};
    return CLD_OK;
}

static int compare_options(const void *left, const void *right) {
    const cld_option *a = left;
    const cld_option *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

/* Stores a list, which comes as `values`, as `items`, or as neither for 0..count-1. */
static cld_status make_list(cld_domain *domain, cld_space *space, cld_kind kind, const char *label,
                            int64_t count, const double *values, const int32_t *items) {
    CLD_CHECK(count >= 1, CLD_ERROR_ARGUMENT, "'%s' has nothing to choose from", label);
    CLD_CHECK(count <= CLD_MAX_ITEMS, CLD_ERROR_LIMIT,
              "'%s' lists %" PRId64 " values, and the limit is %d", label, count, CLD_MAX_ITEMS);
    CLD_CHECK(space->option_count + count <= MAX_OPTIONS, CLD_ERROR_LIMIT,
              "with '%s' the space lists more than %" PRId64 " values in all", label, MAX_OPTIONS);
    cld_option *all = realloc(space->options, (size_t)(space->option_count + count) * sizeof *all);
    CLD_CHECK_ALLOCATED(all);
    space->options = all;

    cld_option *list = all + space->option_count;
    for (int64_t i = 0; i < count; i++) {
        const double value = values != NULL ? values[i] : (double)(items != NULL ? items[i] : i);
        CLD_CHECK(isfinite(value), CLD_ERROR_ARGUMENT, "'%s' has the option %g", label, value);
        CLD_CHECK(kind == CLD_KIND_REAL_CHOICE ||
                      (value == floor(value) && value >= INT32_MIN && value <= INT32_MAX),
                  CLD_ERROR_ARGUMENT,
                  "'%s' has the option %.15g, which is no int: use a real choice", label, value);
        list[i] = (cld_option){value, i};
    }
    qsort(list, (size_t)count, sizeof *list, compare_options);
    for (int64_t i = 1; i < count && kind != CLD_KIND_PERMUTATION; i++)
        CLD_CHECK(list[i].value != list[i - 1].value, CLD_ERROR_ARGUMENT, "'%s' lists %.15g twice",
                  label, list[i].value);
    *domain = (cld_domain){list[0].value, list[count - 1].value, space->option_count, count};
    space->option_count += count;
    return CLD_OK;
}

static cld_status declare(cld_variable *variable, const cld_space *space, const char *name,
                          cld_kind kind, int64_t size) {
    CLD_CHECK(space != NULL, CLD_ERROR_ARGUMENT, "the space is NULL");
    const bool is_scalar = size == CLD_SCALAR && kind < CLD_KIND_PERMUTATION;
    *variable = (cld_variable){.kind = kind,
                               .is_scalar = is_scalar,
                               .size = is_scalar ? 1 : size,
                               .offset = space->dimension};
    CLD_TRY(cld_name_set(variable->name, name, "variable"));
    CLD_CHECK(look_up(space, name) == NULL, CLD_ERROR_ARGUMENT,
              "the space already has a variable '%s'", name);
    CLD_CHECK(variable->size >= 1, CLD_ERROR_ARGUMENT,
              "'%s' has the size %" PRId64 ", and needs at least 1", name, size);
    CLD_CHECK(variable->size <= CLD_MAX_DIMENSION - space->dimension, CLD_ERROR_LIMIT,
              "with '%s' of size %" PRId64 " a candidate passes the limit of %d numbers", name,
              variable->size, CLD_MAX_DIMENSION);
    CLD_CHECK(space->variable_count < CLD_MAX_VARIABLES, CLD_ERROR_LIMIT,
              "with '%s' the space passes the limit of %d names: use arrays", name,
              CLD_MAX_VARIABLES);
    return CLD_OK;
}

static cld_status append(cld_space *space, const cld_variable *variable, cld_domain domain) {
    cld_variable *variables =
        realloc(space->variables, (size_t)(space->variable_count + 1) * sizeof *variables);
    CLD_CHECK_ALLOCATED(variables);
    space->variables = variables;
    cld_domain *domains =
        realloc(space->domains, (size_t)(space->dimension + variable->size) * sizeof *domains);
    CLD_CHECK_ALLOCATED(domains);
    space->domains = domains;

    int32_t *bucket = &space->buckets[bucket_of(variable->name)];
    variables[space->variable_count] = *variable;
    variables[space->variable_count].older = *bucket;
    *bucket = (int32_t)++space->variable_count;
    for (int64_t i = 0; i < variable->size; i++)
        domains[space->dimension++] = domain;
    return CLD_OK;
}

static cld_status add_bounded(cld_space *space, const char *name, cld_kind kind, int64_t size,
                              double low, double high) {
    cld_variable variable;
    cld_domain domain;
    CLD_TRY(declare(&variable, space, name, kind, size));
    CLD_TRY(make_bounds(&domain, kind, name, low, high));
    return append(space, &variable, domain);
}

static cld_status add_listed(cld_space *space, const char *name, cld_kind kind, int64_t size,
                             int64_t count, const double *values, const int32_t *items) {
    cld_variable variable;
    cld_domain domain;
    CLD_TRY(declare(&variable, space, name, kind, size));
    CLD_CHECK(kind != CLD_KIND_SUBSET || size <= count, CLD_ERROR_ARGUMENT,
              "'%s' chooses %" PRId64 " out of only %" PRId64 " items", name, size, count);
    CLD_TRY(make_list(&domain, space, kind, name, count, values, items));
    return append(space, &variable, domain);
}

cld_status cld_space_add_real(cld_space *space, const char *name, int64_t size, double low,
                              double high) {
    return add_bounded(space, name, CLD_KIND_REAL, size, low, high);
}

cld_status cld_space_add_log_real(cld_space *space, const char *name, int64_t size, double low,
                                  double high) {
    return add_bounded(space, name, CLD_KIND_LOG_REAL, size, low, high);
}

cld_status cld_space_add_int(cld_space *space, const char *name, int64_t size, int64_t low,
                             int64_t high) {
    return add_bounded(space, name, CLD_KIND_INT, size, (double)low, (double)high);
}

cld_status cld_space_add_bool(cld_space *space, const char *name, int64_t size) {
    return add_bounded(space, name, CLD_KIND_BOOL, size, 0, 1);
}

cld_status cld_space_add_simplex(cld_space *space, const char *name, int64_t size) {
    return add_bounded(space, name, CLD_KIND_SIMPLEX, size, 0, 1);
}

cld_status cld_space_add_choice(cld_space *space, const char *name, int64_t size, int64_t count,
                                const double *options) {
    return add_listed(space, name, CLD_KIND_CHOICE, size, count, options, NULL);
}

cld_status cld_space_add_real_choice(cld_space *space, const char *name, int64_t size,
                                     int64_t count, const double *options) {
    return add_listed(space, name, CLD_KIND_REAL_CHOICE, size, count, options, NULL);
}

cld_status cld_space_add_permutation(cld_space *space, const char *name, int64_t count,
                                     const int32_t *items) {
    return add_listed(space, name, CLD_KIND_PERMUTATION, count, count, NULL, items);
}

cld_status cld_space_add_subset(cld_space *space, const char *name, int64_t count,
                                const int32_t *items, int64_t chosen) {
    return add_listed(space, name, CLD_KIND_SUBSET, chosen, count, NULL, items);
}

cld_status cld_space_set_bounds(cld_space *space, const char *name, int64_t element, double low,
                                double high) {
    const cld_variable *variable;
    CLD_TRY(cld_space_find(&variable, space, name, element));
    CLD_CHECK(variable->kind <= CLD_KIND_INT, CLD_ERROR_ARGUMENT,
              "'%s' is neither real nor integer, so it has no bounds to set", name);
    return make_bounds(&space->domains[variable->offset + element], variable->kind,
                       cld_element_label(variable, element).text, low, high);
}

cld_status cld_space_set_options(cld_space *space, const char *name, int64_t element, int64_t count,
                                 const double *options) {
    const cld_variable *variable;
    CLD_TRY(cld_space_find(&variable, space, name, element));
    CLD_CHECK(variable->kind == CLD_KIND_CHOICE || variable->kind == CLD_KIND_REAL_CHOICE,
              CLD_ERROR_ARGUMENT, "'%s' is not a choice, so it has no options to set", name);
    return make_list(&space->domains[variable->offset + element], space, variable->kind,
                     cld_element_label(variable, element).text, count, options, NULL);
}

int64_t cld_space_dimension(const cld_space *space) {
    return space != NULL ? space->dimension : 0;
}

cld_status cld_space_get_offset(int64_t *offset, const cld_space *space, const char *name) {
    CLD_CHECK_GIVEN(offset);
    const cld_variable *variable;
    CLD_TRY(cld_space_find(&variable, space, name, 0));
    *offset = variable->offset;
    return CLD_OK;
}
