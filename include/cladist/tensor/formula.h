/* Array code as text, so that a step in C needs no handle for each intermediate. */
#ifndef CLADIST_TENSOR_FORMULA_H
#define CLADIST_TENSOR_FORMULA_H

#include <cladist/tensor/random.h>

typedef struct cld_binding {
    const char *name;
    cld_tensor **tensor;      /* which may hold NULL until a formula assigns it */
    cld_generator *generator; /* in place of a tensor */
} cld_binding;

/* Runs assignments in Python's notation, parted by newlines or semicolons:
 *
 *     "flux = roll(u, -1, 0) - u; u = u + rate * (flux - roll(flux, 1, 0))"
 *
 * A bound name that is assigned has its tensor released and replaced; other names last for the call.
 * A failure names its line and column, and changes no binding. */
CLD_API cld_status cld_tensor_compute(const char *formulas, int count,
                                      const cld_binding *bindings);

#endif
