/* Array code as text, so that a step in C needs no handle for each intermediate. */
#ifndef CLADIST_TENSOR_FORMULA_H
#define CLADIST_TENSOR_FORMULA_H

#include <cladist/tensor/random.h>

/* A name that formulas can use, for a tensor or for a generator. */
typedef struct cld_binding {
    const char *name;
    cld_tensor **tensor;      /* which may hold NULL until a formula assigns it */
    cld_generator *generator; /* in place of a tensor */
} cld_binding;

/* Runs assignments in Python's notation, parted by newlines or semicolons:
 *
 *     "flux = roll(u, -1, 0) - u; u = u + rate * (flux - roll(flux, 1, 0))"
 *
 * Formulas have Python's operators, the elementwise operations by name, casts by the type's name,
 * roll, shift, the reductions, uniform and normal; docs/tensors-c.md lists them. At least one
 * binding must hold a tensor.
 *
 * `=` releases and replaces the tensor of a bound name; other names last for the call. `+=` and its
 * like write in place, as in NumPy. A failure names its line and column, and replaces no tensor,
 * but the writes and draws that came before it stay. */
CLD_API cld_status cld_tensor_compute(const char *formulas, int count, const cld_binding *bindings);

#endif
