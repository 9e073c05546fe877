/* Works out which moves suit a space, and where each can start. */
#include "evolve/operators/walk.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

/* In the order of their enum. */
const char *const cld_move_choices[] = {"auto", "swap", "inversion", "insertion", "change", NULL};

enum {
    FAR_KINDS = 1 << CLD_MOVE_SWAP | 1 << CLD_MOVE_INVERT | 1 << CLD_MOVE_INSERT,
    NEAR_MOVES_FROM = 4 * CLD_LEAST_REACH, /* items */
    COARSE_VALUES = 1 << CLD_COARSE_OCTAVES
};

static bool is_discrete(const cld_variable *variable) {
    return variable->kind >= CLD_KIND_INT && variable->kind <= CLD_KIND_REAL_CHOICE;
}

/* How many values one number can take. A real has more than a move tells apart. */
static double value_count(const cld_variable *variable, const cld_domain *domain) {
    if (domain->count > 0)
        return (double)domain->count;
    if (is_discrete(variable))
        return domain->high - domain->low + 1;
    return domain->high > domain->low ? INFINITY : 1;
}

/* 1 << kind for each kind of move that can start at a variable's element. */
static unsigned kinds_at(const cld_space *space, const cld_variable *variable, int64_t element,
                         cld_move_choice choice) {
    const cld_domain *domain = &space->domains[variable->offset + element];
    if (variable->kind == CLD_KIND_SUBSET)
        return variable->size < domain->count ? 1U << CLD_MOVE_REPLACE : 0;
    if (variable->kind >= CLD_KIND_PERMUTATION && variable->size == 1)
        return 0;
    if (variable->kind == CLD_KIND_PERMUTATION) {
        const unsigned far = choice == CLD_ALL_MOVES || choice == CLD_ONLY_CHANGES
                                 ? FAR_KINDS
                                 : 1U << (CLD_MOVE_SWAP + choice - CLD_ONLY_SWAPS);
        return variable->size < NEAR_MOVES_FROM ? far : far | far << CLD_PERMUTATION_MOVES;
    }
    const double values = value_count(variable, domain);
    if (values == 1)
        return 0;
    const bool is_ordered = domain->count == 0;
    return 1U << CLD_MOVE_CHANGE |
           (unsigned)(is_discrete(variable) && choice != CLD_ONLY_CHANGES) << CLD_MOVE_TRADE |
           (unsigned)(is_ordered && values > COARSE_VALUES) << CLD_MOVE_NUDGE;
}

/* Adds each site to the menu's counts and shares, and to its run of `sites` unless that is NULL. */
static void list_sites(cld_menu *menu, cld_site *sites, const cld_layout *layout,
                       cld_move_choice choice) {
    const cld_space *space = layout->space;
    cld_u32 compounds = 0;
    for (int64_t v = 0; v < space->variable_count; v++) {
        const cld_variable *variable = &space->variables[v];
        const cld_u32 compound = variable->kind >= CLD_KIND_PERMUTATION ? compounds++ : CLD_NO_SLOT;
        for (int64_t i = 0; i < variable->size; i++) {
            const unsigned kinds = kinds_at(space, variable, i, choice);
            for (int kind = 0; kind < CLD_MOVE_KINDS; kind++) {
                if ((kinds >> kind & 1) == 0)
                    continue;
                if (sites != NULL)
                    sites[menu->first[kind] + menu->count[kind]] =
                        (cld_site){(cld_u32)(layout->members[v].gene + i), compound};
                menu->count[kind]++;
                menu->shares[kind] += 1.0F / (float)__builtin_popcount(kinds);
            }
        }
    }
}

static double count_neighbors(const cld_space *space, const cld_menu *menu) {
    const double traders = menu->count[CLD_MOVE_TRADE];
    double count = traders * traders / 4;
    for (int64_t v = 0; v < space->variable_count; v++) {
        const cld_variable *variable = &space->variables[v];
        const cld_domain *domains = space->domains + variable->offset;
        for (int64_t i = 0; i < variable->size; i++) {
            const double values = value_count(variable, &domains[i]);
            if (variable->kind == CLD_KIND_PERMUTATION)
                count += (values - 1) / 2;
            else if (variable->kind == CLD_KIND_SUBSET)
                count += values - (double)variable->size;
            else
                count += (domains[i].count > 0 ? values : fmin(values, COARSE_VALUES)) - 1;
        }
    }
    return fmax(count, 1);
}

cld_menu_plan cld_menu_make(const cld_layout *layout, cld_move_choice choice) {
    cld_menu_plan plan = {0};
    cld_menu *menu = &plan.menu;
    list_sites(menu, NULL, layout, choice);
    float total = 0;
    for (int kind = 0; kind < CLD_MOVE_KINDS; kind++) {
        menu->first[kind] = (cld_u32)plan.site_count;
        plan.site_count += menu->count[kind];
        total += menu->shares[kind];
    }
    for (int kind = 0; total > 0 && kind < CLD_MOVE_KINDS; kind++)
        menu->shares[kind] /= total;
    plan.neighbors = count_neighbors(layout->space, menu);
    return plan;
}

cld_status cld_menu_upload(cld_buffer **buffer, const cld_layout *layout, cld_move_choice choice,
                           cld_context *context) {
    const cld_menu_plan plan = cld_menu_make(layout, choice);
    const int64_t bytes = (int64_t)sizeof(cld_menu) + plan.site_count * (int64_t)sizeof(cld_site);
    cld_menu *menu = cld_allocate(bytes, 1);
    CLD_CHECK_ALLOCATED(menu);
    memcpy(menu->first, plan.menu.first, sizeof menu->first);
    list_sites(menu, (cld_site *)(menu + 1), layout, choice);
    *menu = plan.menu;
    const cld_status status = cld_buffer_create(buffer, context, bytes, menu);
    free(menu);
    return status;
}

cld_status cld_menu_find_variable(int64_t *variable, const cld_layout *layout,
                                  cld_move_choice choice, bool is_for_delta) {
    const cld_space *space = layout->space;
    const bool changes = choice == CLD_ONLY_CHANGES;
    int64_t fitting = 0;
    int64_t permutations = 0;
    for (int64_t v = 0; v < space->variable_count; v++) {
        const bool is_permutation = space->variables[v].kind == CLD_KIND_PERMUTATION;
        permutations += is_permutation;
        if (changes ? is_discrete(&space->variables[v]) : is_permutation) {
            *variable = v;
            fitting++;
        }
    }
    const char *what = changes ? "variable of integers, booleans or choices" : "permutation";
    CLD_CHECK(fitting > 0, CLD_ERROR_ARGUMENT, "moves '%s' needs a %s, and the space has none",
              cld_move_choices[choice], what);
    CLD_CHECK(!is_for_delta || fitting == 1, CLD_ERROR_ARGUMENT,
              "delta serves one %s, and the space has several", what);
    CLD_CHECK(!is_for_delta || !changes || permutations == 0, CLD_ERROR_ARGUMENT,
              "in a space with a permutation, delta serves that: set moves to swap, inversion or "
              "insertion");
    return CLD_OK;
}
