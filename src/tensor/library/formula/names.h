/* The names of a call's formulas. Assignments wait here, and reach the bindings if all goes well.
 */
#ifndef CLD_TENSOR_LIBRARY_FORMULA_NAMES_H
#define CLD_TENSOR_LIBRARY_FORMULA_NAMES_H

#include "tensor/library/formula/tokens.h"

#include <cladist/tensor/formula.h>

typedef struct cld_formula_names {
    struct cld_formula_name *items;
    int64_t count, capacity;
    cld_context *context; /* of the first bound tensor */
} cld_formula_names;

/* `names` starts as zeros, and needs cld_formula_finish() after a failure too. */
cld_status cld_formula_bind(cld_formula_names *names, int count, const cld_binding *bindings);
void cld_formula_finish(cld_formula_names *names, bool commits);

/* What a name holds, not retained, or NULL. */
cld_tensor *cld_formula_tensor(const cld_formula_names *names, const cld_token *name);
cld_generator *cld_formula_generator(const cld_formula_names *names, const cld_token *name);

cld_status cld_formula_assign(cld_formula_names *names, const cld_token *name, cld_tensor *value);

#endif
