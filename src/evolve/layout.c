#include "evolve/layout.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum {
    VECTOR_BYTES = 16,
    /* Rows of this size are padded for vector loads, which costs them less than a quarter. */
    PADDED_FROM_BYTES = 64,
    READ_CHUNK_BYTES = 1 << 24
};

static bool fits_int32(const cld_space *space, const cld_variable *variable) {
    const cld_domain *domains = space->domains + variable->offset;
    for (int64_t i = 0; i < variable->size; i++)
        if (domains[i].low < INT32_MIN || domains[i].high > INT32_MAX)
            return false;
    return true;
}

static cld_member classify(const cld_space *space, const cld_variable *variable, cld_dtype real) {
    switch (variable->kind) {
    case CLD_KIND_REAL:
    case CLD_KIND_SIMPLEX:
        return (cld_member){.segment = CLD_SEGMENT_REAL, .dtype = real};
    case CLD_KIND_LOG_REAL:
        return (cld_member){.segment = CLD_SEGMENT_LOG, .dtype = real};
    case CLD_KIND_REAL_CHOICE:
        return (cld_member){.segment = real == CLD_FLOAT64 ? CLD_SEGMENT_WIDE : CLD_SEGMENT_WORD,
                            .dtype = real};
    case CLD_KIND_INT:
    case CLD_KIND_CHOICE:
        return fits_int32(space, variable)
                   ? (cld_member){.segment = CLD_SEGMENT_WORD, .dtype = CLD_INT32}
                   : (cld_member){.segment = CLD_SEGMENT_WIDE, .dtype = CLD_INT64};
    case CLD_KIND_BOOL:
        return (cld_member){.segment = CLD_SEGMENT_BYTE, .dtype = CLD_BOOL};
    default:
        return (cld_member){.segment = CLD_SEGMENT_ITEM, .dtype = CLD_INT32};
    }
}

static cld_status check_float32(const cld_space *space, const cld_variable *variable) {
    for (int64_t i = 0; i < variable->size; i++) {
        const cld_domain *domain = &space->domains[variable->offset + i];
        const double least = variable->kind == CLD_KIND_LOG_REAL ? FLT_MIN : -FLT_MAX;
        CLD_CHECK(domain->low >= least && domain->high <= FLT_MAX &&
                      domain->high - domain->low <= FLT_MAX,
                  CLD_ERROR_ARGUMENT, "'%s' spans %g..%g, which float32 cannot hold",
                  cld_element_label(variable, i).text, domain->low, domain->high);
    }
    return CLD_OK;
}

/* Follows C's rules for a struct, so that the struct in the kernels has the same offsets. */
static void place_members(cld_layout *layout) {
    const cld_space *space = layout->space;
    int64_t gene = 0;
    int64_t byte = 0;
    layout->alignment = sizeof(int32_t);
    for (cld_segment segment = 0; segment < CLD_SEGMENTS; segment++) {
        layout->first_gene[segment] = gene;
        for (int64_t v = 0; v < space->variable_count; v++) {
            cld_member *member = &layout->members[v];
            if (member->segment != segment)
                continue;
            const int64_t size = (int64_t)cld_dtype_size(member->dtype);
            member->gene = gene;
            member->byte = cld_round_up(byte, size);
            if (gene == layout->first_gene[segment])
                layout->first_byte[segment] = member->byte;
            gene += space->variables[v].size;
            byte = member->byte + space->variables[v].size * size;
            layout->alignment = cld_max(layout->alignment, size);
        }
    }
    layout->first_gene[CLD_SEGMENTS] = gene;
    if (byte >= PADDED_FROM_BYTES || byte % VECTOR_BYTES == 0)
        layout->alignment = VECTOR_BYTES;
    layout->row_bytes = cld_round_up(byte, layout->alignment);
}

cld_status cld_layout_create(cld_layout *layout, const cld_space *space, cld_dtype real) {
    *layout = (cld_layout){.space = space, .real = real};
    CLD_CHECK(space->variable_count > 0, CLD_ERROR_ARGUMENT, "the space has no variables");
    layout->members = cld_allocate(space->variable_count, sizeof(cld_member));
    CLD_CHECK_ALLOCATED(layout->members);
    for (int64_t v = 0; v < space->variable_count; v++) {
        layout->members[v] = classify(space, &space->variables[v], real);
        if (layout->members[v].dtype == CLD_FLOAT32)
            CLD_TRY(check_float32(space, &space->variables[v]));
    }
    place_members(layout);
    return CLD_OK;
}

void cld_layout_release(cld_layout *layout) {
    free(layout->members);
    layout->members = NULL;
}

void cld_layout_bounds(double *low, double *high, const cld_layout *layout,
                       const cld_domain *domain) {
    *low = domain->low;
    *high = domain->high;
    if (layout->real == CLD_FLOAT64)
        return;
    const float nearest_low = (float)domain->low;
    const float nearest_high = (float)domain->high;
    *low = nearest_low < domain->low ? nextafterf(nearest_low, INFINITY) : nearest_low;
    *high = nearest_high > domain->high ? nextafterf(nearest_high, -INFINITY) : nearest_high;
    if (*low > *high) /* No float lies between them. */
        *low = *high = nearest_low;
}

static void pack_row(char *row, const cld_layout *layout, const double *candidate) {
    const cld_space *space = layout->space;
    for (int64_t v = 0; v < space->variable_count; v++) {
        const cld_variable *variable = &space->variables[v];
        const cld_member *member = &layout->members[v];
        for (int64_t i = 0; i < variable->size; i++) {
            const cld_domain *domain = &space->domains[variable->offset + i];
            double value = candidate[variable->offset + i];
            if (member->segment <= CLD_SEGMENT_LOG) {
                double low;
                double high;
                cld_layout_bounds(&low, &high, layout, domain);
                value = fmin(fmax(value, low), high);
            } else if (variable->kind == CLD_KIND_REAL_CHOICE) {
                /* The device compares options bit by bit, and -0 equals 0 only as a number. */
                value =
                    space->options[domain->first + cld_domain_search(space, domain, value)].value;
            }
            cld_dtype_store(member->dtype, row + member->byte, i, value);
        }
    }
}

cld_status cld_layout_pack(void **rows, const cld_layout *layout, const double *candidates,
                           int64_t count, const char *what) {
    const int64_t dimension = layout->space->dimension;
    char *packed = cld_allocate(count, (size_t)layout->row_bytes);
    double *candidate = cld_allocate(dimension, sizeof(double));
    cld_status status = packed != NULL && candidate != NULL ? CLD_OK : CLD_OUT_OF_MEMORY();
    for (int64_t i = 0; status == CLD_OK && i < count; i++) {
        memcpy(candidate, candidates + i * dimension, (size_t)dimension * sizeof(double));
        status = cld_candidate_admit(candidate, layout->space);
        if (status == CLD_OK)
            pack_row(packed + i * layout->row_bytes, layout, candidate);
        else
            cld_set_error("%s %" PRId64 ": %s", what, i, cld_last_error());
    }
    free(candidate);
    if (status == CLD_OK)
        *rows = packed;
    else
        free(packed);
    return status;
}

/* Undoes float32's rounding where it would put a value outside the user's own domain. */
static double restore(const cld_space *space, const cld_domain *domain, double value) {
    if (domain->count == 0)
        return fmin(fmax(value, domain->low), domain->high);
    const cld_option *options = space->options + domain->first;
    const int64_t above = cld_domain_search(space, domain, value);
    const bool is_above = above < domain->count && (float)options[above].value == (float)value;
    return options[is_above ? above : cld_max(above - 1, 0)].value;
}

void cld_layout_unpack(double *candidate, const cld_layout *layout, const char *row) {
    const cld_space *space = layout->space;
    for (int64_t v = 0; v < space->variable_count; v++) {
        const cld_member *member = &layout->members[v];
        for (int64_t i = 0; i < space->variables[v].size; i++) {
            const int64_t at = space->variables[v].offset + i;
            const double value = cld_dtype_load(member->dtype, row + member->byte, i);
            candidate[at] =
                member->dtype == CLD_FLOAT32 ? restore(space, &space->domains[at], value) : value;
        }
    }
}

cld_status cld_layout_read(double *candidates, const cld_layout *layout, const cld_buffer *rows,
                           int64_t first, int64_t count) {
    const int64_t bytes = layout->row_bytes;
    const int64_t chunk = cld_min(count, cld_divide_up(READ_CHUNK_BYTES, bytes));
    char *packed = cld_allocate(chunk, (size_t)bytes);
    CLD_CHECK_ALLOCATED(packed);
    cld_status status = CLD_OK;
    for (int64_t done = 0; status == CLD_OK && done < count; done += chunk) {
        const int64_t now = cld_min(chunk, count - done);
        status = cld_buffer_read(packed, rows, (first + done) * bytes, now * bytes);
        for (int64_t i = 0; status == CLD_OK && i < now; i++)
            cld_layout_unpack(candidates + (done + i) * layout->space->dimension, layout,
                              packed + i * bytes);
    }
    free(packed);
    return status;
}
