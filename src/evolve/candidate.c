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

/* Matches each value to an item of its own, and notes that item under its position in the list. */
static cld_status claim_items(const cld_option **claimed, const double *values,
                              const cld_space *space, const cld_variable *variable) {
    const cld_domain *domain = &space->domains[variable->offset];
    const cld_option *end = space->options + domain->first + domain->count;
    for (int64_t i = 0; i < variable->size; i++) {
        const cld_option *item =
            space->options + domain->first + cld_domain_search(space, domain, values[i]);
        while (item < end && item->value == values[i] && claimed[item->position] != NULL)
            item++;
        CLD_CHECK(item < end && item->value == values[i], CLD_ERROR_ARGUMENT,
                  "%s holds %.15g too often", variable->name, values[i]);
        claimed[item->position] = item;
    }
    return CLD_OK;
}

static cld_status admit_items(double *values, const cld_space *space,
                              const cld_variable *variable) {
    const int64_t count = space->domains[variable->offset].count;
    const cld_option **claimed = cld_allocate(count, sizeof(const cld_option *));
    CLD_CHECK_ALLOCATED(claimed);
    const cld_status status = claim_items(claimed, values, space, variable);
    for (int64_t i = 0; status == CLD_OK && variable->kind == CLD_KIND_SUBSET && i < count; i++)
        if (claimed[i] != NULL)
            *values++ = claimed[i]->value;
    free(claimed);
    return status;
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
