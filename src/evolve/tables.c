/* Describes a space to the kernels: its sizes and names as source text, and its bounds, options
 * and items as tables, so that new values of those compile nothing. */
#include "evolve/layout.h"

#include "evolve/abi.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>

enum {
    TABLE_ALIGNMENT = 32, /* of four doubles */
    SUBSET_LISTS = 3
};

/* The byte at which each table starts. The lower bounds start at 0. */
typedef struct table_plan {
    int64_t high, discretes, compounds, options, items, end;
    int64_t compound_count;
    int64_t most_items; /* in a permutation */
} table_plan;

static bool is_compound(const cld_variable *variable) {
    return variable->kind >= CLD_KIND_PERMUTATION;
}

static table_plan plan_tables(const cld_layout *layout) {
    const cld_space *space = layout->space;
    table_plan plan = {0};
    int64_t items = 0;
    bool has_choices = false;
    for (int64_t v = 0; v < space->variable_count; v++) {
        const cld_variable *variable = &space->variables[v];
        const int64_t count = space->domains[variable->offset].count;
        has_choices |= count > 0 && !is_compound(variable);
        if (is_compound(variable)) {
            plan.compound_count++;
            items += variable->kind == CLD_KIND_SUBSET ? SUBSET_LISTS * count : count;
        }
        if (variable->kind == CLD_KIND_PERMUTATION)
            plan.most_items = cld_max(plan.most_items, count);
    }
    const int64_t reals = layout->first_gene[CLD_SEGMENT_WIDE];
    const int64_t discretes = layout->first_gene[CLD_SEGMENT_ITEM] - reals;
    plan.high = cld_round_up(reals * (int64_t)cld_dtype_size(layout->real), TABLE_ALIGNMENT);
    plan.discretes = 2 * plan.high;
    plan.compounds = plan.discretes + discretes * (int64_t)sizeof(cld_discrete);
    plan.items = plan.compounds + plan.compound_count * (int64_t)sizeof(cld_compound);
    plan.options = cld_round_up(plan.items + items * (int64_t)sizeof(int32_t), sizeof(int64_t));
    plan.end = plan.options + (has_choices ? space->option_count * (int64_t)sizeof(int64_t) : 0);
    return plan;
}

static void fill_bounds(char *tables, const table_plan *plan, const cld_layout *layout,
                        int64_t gene, const cld_domain *domain) {
    double low;
    double high;
    cld_layout_bounds(&low, &high, layout, domain);
    cld_dtype_store(layout->real, tables, gene, low);
    cld_dtype_store(layout->real, tables + plan->high, gene, high);
}

/* An option is stored as the bits of its gene, read as an integer. */
static void fill_options(int64_t *options, const cld_space *space, const cld_domain *domain,
                         cld_dtype dtype) {
    for (int64_t i = domain->first; i < domain->first + domain->count; i++) {
        union {
            float f32;
            double f64;
            int32_t i32;
            int64_t i64;
        } gene;
        if (dtype == CLD_FLOAT64)
            gene.f64 = space->options[i].value;
        else if (dtype == CLD_FLOAT32)
            gene.f32 = (float)space->options[i].value;
        else
            gene.i32 = (int32_t)space->options[i].value;
        options[i] = dtype == CLD_FLOAT64 ? gene.i64 : gene.i32;
    }
}

static void fill_discretes(char *tables, const table_plan *plan, const cld_layout *layout,
                           int64_t v) {
    const cld_space *space = layout->space;
    const cld_member *member = &layout->members[v];
    const cld_domain *domains = space->domains + space->variables[v].offset;
    cld_discrete *discretes = (cld_discrete *)(tables + plan->discretes) + member->gene -
                              layout->first_gene[CLD_SEGMENT_WIDE];
    for (int64_t i = 0; i < space->variables[v].size; i++) {
        const cld_domain *domain = &domains[i];
        const int64_t low = domain->count > 0 ? 0 : (int64_t)domain->low;
        discretes[i] = domain->count > 0
                           ? (cld_discrete){domain->first, domain->count, true}
                           : (cld_discrete){low, (int64_t)domain->high - low + 1, false};
        if (i == 0 || domain->first != domains[i - 1].first)
            fill_options((int64_t *)(tables + plan->options), space, domain, member->dtype);
    }
}

/* Describes a compound variable, and adds its items to the table after the `used` ones. */
static cld_compound fill_compound(int32_t *table, int64_t *used, const cld_layout *layout,
                                  int64_t v) {
    const cld_variable *variable = &layout->space->variables[v];
    const cld_domain *domain = &layout->space->domains[variable->offset];
    const int64_t count = domain->count;
    const bool is_subset = variable->kind == CLD_KIND_SUBSET;
    cld_compound compound = {.kind = is_subset ? CLD_SUBSET : CLD_PERMUTATION,
                             .first = (cld_u32)layout->members[v].gene,
                             .size = (cld_u32)variable->size,
                             .count = (cld_u32)count,
                             .items = (cld_u32)*used,
                             .is_plain = true};
    if (variable->kind == CLD_KIND_SIMPLEX)
        compound.kind = CLD_SIMPLEX;
    int32_t *items = table + *used;
    for (int64_t i = 0; i < count; i++) {
        const cld_option *item = &layout->space->options[domain->first + i];
        items[i] = (int32_t)item->value;
        compound.is_plain &= item->value == (double)i && item->position == i;
        if (is_subset) {
            items[count + i] = (int32_t)item->position;
            items[2 * count + item->position] = items[i];
        }
    }
    *used += is_subset ? SUBSET_LISTS * count : count;
    return compound;
}

cld_status cld_layout_upload_tables(cld_buffer **buffer, const cld_layout *layout,
                                    cld_context *context) {
    const cld_space *space = layout->space;
    const table_plan plan = plan_tables(layout);
    char *tables = cld_allocate(plan.end, 1);
    CLD_CHECK_ALLOCATED(tables);
    cld_compound *compound = (cld_compound *)(tables + plan.compounds);
    int64_t used_items = 0;
    for (int64_t v = 0; v < space->variable_count; v++) {
        const cld_variable *variable = &space->variables[v];
        const cld_member *member = &layout->members[v];
        for (int64_t i = 0; member->segment <= CLD_SEGMENT_LOG && i < variable->size; i++)
            fill_bounds(tables, &plan, layout, member->gene + i,
                        &space->domains[variable->offset + i]);
        if (is_compound(variable))
            *compound++ = fill_compound((int32_t *)(tables + plan.items), &used_items, layout, v);
        else if (member->segment > CLD_SEGMENT_LOG)
            fill_discretes(tables, &plan, layout, v);
    }
    const cld_status status = cld_buffer_create(buffer, context, plan.end, tables);
    free(tables);
    return status;
}

/* Lists the variables in the order of their genes, as X(type, name, size, declarator). */
static void write_variables(cld_text *text, const cld_layout *layout) {
    fputs("#define CLD_VARIABLES(CLD_X)", text->out);
    for (cld_segment segment = 0; segment < CLD_SEGMENTS; segment++) {
        for (int64_t v = 0; v < layout->space->variable_count; v++) {
            const cld_variable *variable = &layout->space->variables[v];
            if (layout->members[v].segment != segment)
                continue;
            fprintf(text->out, " \\\n    CLD_X(%s, %s, %" PRId64 ", ",
                    cld_dtype_device_name(layout->members[v].dtype), variable->name,
                    variable->size);
            if (!variable->is_scalar)
                fprintf(text->out, "[%" PRId64 "]", variable->size);
            fputc(')', text->out);
        }
    }
    fputc('\n', text->out);
}

void cld_layout_write_source(cld_text *text, const cld_layout *layout) {
    static const char *const segments[CLD_SEGMENTS] = {"REAL", "LOG",  "WIDE",
                                                       "WORD", "BYTE", "ITEM"};
    for (int s = 0; s < CLD_SEGMENTS; s++) {
        fprintf(text->out, "#define CLD_%s_FIRST %" PRId64 "U\n", segments[s],
                layout->first_gene[s]);
        fprintf(text->out, "#define CLD_%s_COUNT %" PRId64 "U\n", segments[s],
                layout->first_gene[s + 1] - layout->first_gene[s]);
        fprintf(text->out, "#define CLD_%s_AT %" PRId64 "\n", segments[s], layout->first_byte[s]);
    }
    const table_plan plan = plan_tables(layout);
    cld_text_define(text, "CLD_GENES", layout->first_gene[CLD_SEGMENTS]);
    cld_text_define(text, "CLD_REAL_BYTES", (int64_t)cld_dtype_size(layout->real));
    cld_text_define(text, "CLD_COMPOUNDS", plan.compound_count);
    cld_text_define(text, "CLD_MOST_ITEMS", plan.most_items);
    cld_text_define(text, "CLD_HIGH_TABLE", plan.high);
    cld_text_define(text, "CLD_DISCRETE_TABLE", plan.discretes);
    cld_text_define(text, "CLD_COMPOUND_TABLE", plan.compounds);
    cld_text_define(text, "CLD_ITEM_TABLE", plan.items);
    cld_text_define(text, "CLD_OPTION_TABLE", plan.options);
    write_variables(text, layout);
}
