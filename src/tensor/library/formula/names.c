#include "tensor/library/formula/names.h"

#include "runtime/error.h"
#include "runtime/util.h"

/* They are found by a linear search. */
enum {
    MAX_NAMES = 4096
};

typedef struct cld_formula_name {
    cld_token name;
    cld_binding binding; /* zeros for a name that lasts for the call */
    cld_tensor *assigned;
} entry;

static entry *find(const cld_formula_names *names, const cld_token *name) {
    for (int64_t i = 0; i < names->count; i++) {
        const cld_token *known = &names->items[i].name;
        if (known->length == name->length &&
            memcmp(known->text, name->text, (size_t)name->length) == 0)
            return &names->items[i];
    }
    return NULL;
}

static cld_status add(cld_formula_names *names, entry added) {
    CLD_CHECK(names->count < MAX_NAMES, CLD_ERROR_LIMIT, "there are more than %d names", MAX_NAMES);
    if (!cld_make_room(&names->items, &names->capacity, names->count, sizeof added))
        return CLD_OUT_OF_MEMORY();
    names->items[names->count++] = added;
    return CLD_OK;
}

cld_status cld_formula_bind(cld_formula_names *names, int count, const cld_binding *bindings) {
    for (int i = 0; i < count; i++) {
        const cld_binding binding = bindings[i];
        CLD_CHECK(binding.name != NULL && (binding.tensor == NULL) != (binding.generator == NULL),
                  CLD_ERROR_ARGUMENT, "binding %d needs a name, and a tensor or a generator", i);
        const cld_token name = {.text = binding.name,
                                .length = (int)strnlen(binding.name, INT32_MAX)};
        CLD_CHECK(find(names, &name) == NULL, CLD_ERROR_ARGUMENT, "'%s' is bound twice",
                  binding.name);
        CLD_TRY(add(names, (entry){.name = name, .binding = binding}));
        if (names->context == NULL && binding.tensor != NULL && *binding.tensor != NULL)
            names->context = cld_tensor_context(*binding.tensor);
    }
    CLD_CHECK(names->context != NULL, CLD_ERROR_ARGUMENT,
              "no binding holds a tensor, so the formulas have no device");
    return CLD_OK;
}

void cld_formula_finish(cld_formula_names *names, bool commits) {
    for (int64_t i = 0; i < names->count; i++) {
        const entry *item = &names->items[i];
        if (commits && item->binding.tensor != NULL && item->assigned != NULL) {
            cld_tensor_release(*item->binding.tensor);
            *item->binding.tensor = item->assigned;
        } else {
            cld_tensor_release(item->assigned);
        }
    }
    free(names->items);
}

cld_tensor *cld_formula_tensor(const cld_formula_names *names, const cld_token *name) {
    const entry *item = find(names, name);
    if (item == NULL)
        return NULL;
    return item->assigned == NULL && item->binding.tensor != NULL ? *item->binding.tensor
                                                                  : item->assigned;
}

cld_generator *cld_formula_generator(const cld_formula_names *names, const cld_token *name) {
    const entry *item = find(names, name);
    return item != NULL ? item->binding.generator : NULL;
}

cld_status cld_formula_assign(cld_formula_names *names, const cld_token *name, cld_tensor *value) {
    entry *item = find(names, name);
    if (item == NULL) {
        CLD_TRY(add(names, (entry){.name = *name}));
        item = &names->items[names->count - 1];
    }
    CLD_CHECK(item->binding.generator == NULL, CLD_ERROR_ARGUMENT,
              "'%.*s' is a generator, and cannot be assigned", name->length, name->text);
    cld_tensor *replaced = item->assigned;
    item->assigned = cld_tensor_retain(value);
    cld_tensor_release(replaced);
    return CLD_OK;
}
