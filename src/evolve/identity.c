#include "evolve/identity.h"

#include "evolve/search.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/checkpoint.h>

#include <ctype.h>
#include <zlib.h>

enum {
    CHUNK_BYTES = 1 << 24
};

uint32_t cld_checksum(uint32_t sum, const void *bytes, int64_t size) {
    return size > 0 ? (uint32_t)crc32_z(sum, bytes, (size_t)size) : sum;
}

static uint32_t add_text(uint32_t sum, const char *text) {
    return cld_checksum(sum, text, (int64_t)strlen(text) + 1);
}

static uint32_t add_number(uint32_t sum, double number) {
    number += 0.0; /* -0 is 0 */
    return cld_checksum(sum, &number, sizeof number);
}

/* Comments, spacing and line endings leave an objective the same. */
static uint32_t add_source(uint32_t sum, const char *at) {
    while (*at != '\0') {
        const size_t comment = cld_comment_length(at);
        if (comment == 0 && !isspace((unsigned char)*at))
            sum = cld_checksum(sum, at, 1);
        at += comment > 0 ? comment : 1;
    }
    return sum;
}

static uint32_t sum_space(const cld_space *space) {
    uint32_t sum = 0;
    for (int64_t v = 0; v < space->variable_count; v++)
        sum =
            add_number(add_number(sum, space->variables[v].kind), (double)space->variables[v].size);
    for (int64_t i = 0; i < space->dimension; i++) {
        const cld_domain *domain = &space->domains[i];
        sum = add_number(add_number(add_number(sum, domain->low), domain->high),
                         (double)domain->count);
    }
    for (int64_t i = 0; i < space->option_count; i++)
        sum = add_number(add_number(sum, space->options[i].value),
                         (double)space->options[i].position);
    return sum;
}

static cld_status sum_data(uint32_t *sum, const cld_data *data) {
    *sum = add_text(add_text(0, data->name), cld_dtype_name(data->dtype));
    int64_t bytes = (int64_t)cld_dtype_size(data->dtype);
    for (int axis = 0; axis < data->rank; axis++) {
        *sum = add_number(*sum, (double)data->shape[axis]);
        bytes *= data->shape[axis];
    }
    char *chunk = cld_allocate(cld_min(bytes, CHUNK_BYTES), 1);
    CLD_CHECK_ALLOCATED(chunk);
    cld_status status = CLD_OK;
    for (int64_t at = 0; status == CLD_OK && at < bytes; at += CHUNK_BYTES) {
        const int64_t size = cld_min(bytes - at, CHUNK_BYTES);
        status = cld_buffer_read(chunk, data->buffer, at, size);
        *sum = cld_checksum(*sum, chunk, size);
    }
    free(chunk);
    return status;
}

static cld_status identify_objective(cld_identity *identity, const cld_objective *objective) {
    /* The source finds variables and goals by their names. */
    if (objective->source != NULL) {
        identity->objective = add_source(0, objective->source);
        for (int64_t v = 0; v < objective->space->variable_count; v++)
            identity->objective =
                add_text(identity->objective, objective->space->variables[v].name);
        for (int g = 0; g < objective->goal_count; g++)
            identity->objective = add_text(identity->objective, objective->goals[g].name);
    }
    /* Added up, so that their order does not matter. */
    for (int i = 0; i < objective->data_count; i++) {
        uint32_t sum;
        CLD_TRY(sum_data(&sum, &objective->data[i]));
        identity->data += sum;
    }
    return CLD_OK;
}

static uint32_t sum_operators(const cld_settings *settings) {
    uint32_t sum = 0;
    for (int i = 0; i < settings->count; i++)
        if (settings->values[i].text != NULL)
            sum += add_source(add_text(0, settings->table[i].name), settings->values[i].text);
    return sum;
}

cld_status cld_search_identify(cld_search *search) {
    const cld_problem *problem = &search->problem;
    const cld_charter *charter = &search->charter;
    if (search->identity.goals == 0) {
        cld_identity identity = {.space = sum_space(problem->layout->space),
                                 .goals = (uint32_t)problem->format.goals};
        for (int g = 0; g < problem->format.goals; g++)
            identity.maximized |= (uint32_t)(problem->format.units[g] < 0) << g;
        if (problem->objective != NULL) {
            identity.bits = (uint32_t)(CHAR_BIT * cld_dtype_size(problem->layout->real));
            identity.is_noisy = problem->objective->noisy;
        }
        if (charter->has_identity) {
            identity.objective = charter->code_sum;
            identity.data = charter->data_sum;
        } else if (problem->objective != NULL) {
            CLD_TRY(identify_objective(&identity, problem->objective));
        } else {
            identity.data = problem->checksum(problem->data);
        }
        search->identity = identity;
    }
    /* These are settings, and may have changed. */
    if (!charter->has_identity)
        search->identity.operators = sum_operators(&search->specific);
    return CLD_OK;
}

cld_status cld_identity_compare(const cld_identity *ours, const cld_identity *theirs,
                                cld_status status) {
    const bool is_tour = ours->bits == 0;
    CLD_CHECK(is_tour == (theirs->bits == 0), status, "it belongs to another problem, which is %s",
              is_tour ? "not a tour" : "a tour");
    CLD_CHECK(ours->space == theirs->space, status, "it belongs to another problem: %s",
              is_tour ? "the number of cities differs"
                      : "the space differs, in its variables or their bounds");
    CLD_CHECK(ours->bits == theirs->bits, status, "it computes in float%u, and this one in float%u",
              theirs->bits, ours->bits);
    CLD_CHECK(ours->goals == theirs->goals && ours->maximized == theirs->maximized, status,
              "it belongs to another problem: the objective's goals or their directions differ");
    CLD_CHECK(ours->objective == theirs->objective && ours->is_noisy == theirs->is_noisy, status,
              "it belongs to another problem: the objective differs");
    CLD_CHECK(ours->operators == theirs->operators, status,
              "it belongs to another problem: the operators differ");
    CLD_CHECK(ours->data == theirs->data, status, "it belongs to another problem: the %s",
              is_tour ? "cities or their distances differ" : "data differs");
    return CLD_OK;
}

cld_status cld_search_set_identity(cld_search *search, const char *code, const char *data) {
    CLD_CHECK_GIVEN(search);
    CLD_CHECK_GIVEN(code);
    CLD_CHECK_GIVEN(data);
    search->charter.has_identity = true;
    search->charter.code_sum = add_text(0, code);
    search->charter.data_sum = add_text(0, data);
    search->identity = (cld_identity){0};
    return CLD_OK;
}
