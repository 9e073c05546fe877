/* Checking and printing candidates as the host holds them. */
#include "evolve/space.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>
#include <stdio.h>

/* Lets through weights that were rounded to single precision or typed with six digits. */
static const double SIMPLEX_TOLERANCE = 1e-5;

enum {
    PRINTED_ELEMENTS = 8
};

int64_t cld_domain_search(const cld_space *space, const cld_domain *domain, double value) {
    int64_t low = 0;
    for (int64_t high = domain->count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (space->options[domain->first + middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static cld_status check_number(const cld_space *space, const cld_variable *variable,
                               int64_t element, double value) {
    const cld_domain *domain = &space->domains[variable->offset + element];
    if (domain->count > 0) {
        const int64_t index = cld_domain_search(space, domain, value);
        CLD_CHECK(index < domain->count && space->options[domain->first + index].value == value,
                  CLD_ERROR_ARGUMENT, "%s = %.15g is not among its listed values",
                  cld_element_label(variable, element).text, value);
        return CLD_OK;
    }
    CLD_CHECK(value >= domain->low && value <= domain->high, CLD_ERROR_ARGUMENT,
              "%s = %.15g is outside %.15g..%.15g", cld_element_label(variable, element).text,
              value, domain->low, domain->high);
    const bool whole = variable->kind == CLD_KIND_INT || variable->kind == CLD_KIND_BOOL;
    CLD_CHECK(!whole || value == floor(value), CLD_ERROR_ARGUMENT,
              "%s = %.15g is not a whole number", cld_element_label(variable, element).text, value);
    return CLD_OK;
}

/* Counts each value under the first of the sorted items that equal it. */
static cld_status count_items(int64_t *counts, const double *values, const cld_space *space,
                              const cld_variable *variable) {
    const cld_domain *domain = &space->domains[variable->offset];
    for (int64_t i = 0; i < variable->size; i++) {
        const int64_t first = cld_domain_search(space, domain, values[i]);
        const int64_t copy = first + counts[first]++;
        CLD_CHECK(copy < domain->count && space->options[domain->first + copy].value == values[i],
                  CLD_ERROR_ARGUMENT, "%s holds %.15g too often", variable->name, values[i]);
    }
    return CLD_OK;
}

static int compare_positions(const void *left, const void *right) {
    return (int)(((const cld_option *)left)->position - ((const cld_option *)right)->position);
}

static cld_status sort_subset(double *values, const cld_space *space,
                              const cld_variable *variable) {
    const cld_domain *domain = &space->domains[variable->offset];
    cld_option *chosen = cld_allocate(variable->size, sizeof *chosen);
    CLD_CHECK_ALLOCATED(chosen);
    for (int64_t i = 0; i < variable->size; i++)
        chosen[i] = space->options[domain->first + cld_domain_search(space, domain, values[i])];
    qsort(chosen, (size_t)variable->size, sizeof *chosen, compare_positions);
    for (int64_t i = 0; i < variable->size; i++)
        values[i] = chosen[i].value;
    free(chosen);
    return CLD_OK;
}

static cld_status admit_items(double *values, const cld_space *space,
                              const cld_variable *variable) {
    int64_t *counts = cld_allocate(space->domains[variable->offset].count, sizeof *counts);
    CLD_CHECK_ALLOCATED(counts);
    const cld_status status = count_items(counts, values, space, variable);
    free(counts);
    CLD_TRY(status);
    return variable->kind == CLD_KIND_SUBSET ? sort_subset(values, space, variable) : CLD_OK;
}

cld_status cld_candidate_admit(double *candidate, const cld_space *space) {
    for (int64_t v = 0; v < space->variable_count; v++) {
        const cld_variable *variable = &space->variables[v];
        double *values = candidate + variable->offset;
        double sum = 0;
        for (int64_t i = 0; i < variable->size; i++) {
            CLD_TRY(check_number(space, variable, i, values[i]));
            sum += values[i];
        }
        CLD_CHECK(variable->kind != CLD_KIND_SIMPLEX || fabs(sum - 1) <= SIMPLEX_TOLERANCE,
                  CLD_ERROR_ARGUMENT, "the weights of %s sum to %.15g, not 1", variable->name, sum);
        if (variable->kind == CLD_KIND_PERMUTATION || variable->kind == CLD_KIND_SUBSET)
            CLD_TRY(admit_items(values, space, variable));
    }
    return CLD_OK;
}

void cld_candidate_format(char *text, size_t size, const cld_space *space,
                          const double *candidate) {
    size_t used = 0;
    for (int64_t v = 0; v < space->variable_count && used < size; v++) {
        const cld_variable *variable = &space->variables[v];
        const int64_t shown = cld_min(variable->size, PRINTED_ELEMENTS);
        const char *end = variable->is_scalar ? "" : shown < variable->size ? ", ...]" : "]";
        used += (size_t)snprintf(text + used, size - used, "%s%s = %s", v > 0 ? ", " : "",
                                 variable->name, variable->is_scalar ? "" : "[");
        for (int64_t i = 0; i < shown && used < size; i++)
            used += (size_t)snprintf(text + used, size - used, "%.9g%s",
                                     candidate[variable->offset + i], i + 1 < shown ? ", " : end);
    }
}
