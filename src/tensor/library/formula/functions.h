/* The functions that a formula can call. */
#ifndef CLD_TENSOR_LIBRARY_FORMULA_FUNCTIONS_H
#define CLD_TENSOR_LIBRARY_FORMULA_FUNCTIONS_H

#include "tensor/library/formula/tokens.h"
#include "tensor/scope.h"

#include <cladist/tensor/random.h>

enum {
    CLD_FORMULA_PARAMETERS = 4
};

/* A parameter named "rng" takes a generator, "amount" and "axis" an integer, "border" a string or a
 * tensor, and any other a tensor. */
typedef struct cld_formula_argument {
    bool is_given;
    cld_tensor *tensor;
    cld_generator *generator;
    int64_t integer;
    cld_token string;
} cld_formula_argument;

typedef struct cld_formula_function {
    const char *name;
    cld_status (*apply)(cld_tensor **result, int variant, const cld_formula_argument *arguments);
    int variant;
    int required;
    const char *parameters[CLD_FORMULA_PARAMETERS + 1]; /* ended by NULL */
} cld_formula_function;

cld_status cld_formula_find(cld_formula_function *function, const cld_token *name);

#endif
