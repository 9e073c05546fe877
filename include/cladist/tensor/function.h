/* The custom elementwise node: a function in OpenCL C that fuses with the work around it. */
#ifndef CLADIST_TENSOR_FUNCTION_H
#define CLADIST_TENSOR_FUNCTION_H

#include <cladist/tensor/random.h>

#define CLD_MAX_OPERANDS 16 /* of a function, tables included */

/* A function's source and types, for cld_tensor_map(). */
typedef struct cld_function cld_function;

/* `source` defines `RESULT name(OPERANDS..., TABLES..., cld_rng *rng)`, and may include the headers
 * in <cladist/math/>. An operand is one element. A table is a whole tensor in row-major order, as a
 * `global const` pointer. A bool is a uchar. */
typedef struct cld_function_spec {
    size_t size;
    const char *source;
    const char *name;
    cld_dtype result;
    int operand_count, table_count;
    cld_dtype types[CLD_MAX_OPERANDS]; /* of the operands, and then of the tables */
    bool is_random;                    /* it takes `rng`, a stream of its own for each element */
    /* A promise from a program that writes such source: it compiles, and defines no name that
     * another source defines otherwise. It is then not compiled on trial, and can share a kernel
     * with other trusted functions. */
    bool is_trusted;
    /* It compiles to little code, so a GPU's kernel may hold a copy for each lane. */
    bool is_short;
} cld_function_spec;

/* Makes a function. Source that does not compile is CLD_ERROR_COMPILE. */
CLD_API cld_status cld_function_create(cld_function **function, cld_context *context,
                                       const cld_function_spec *spec);

/* Ends the caller's hold. Results that are not yet evaluated keep the function alive. */
CLD_API void cld_function_release(cld_function *function);

/* Applies the function to each element. `arguments` holds the operands, which broadcast, and then
 * the tables; each is cast to its type. A random function takes one draw from `generator`, which is
 * NULL otherwise. To draw more values than the operands have, broadcast one of them first. */
CLD_API cld_status cld_tensor_map(cld_tensor **result, cld_function *function, int count,
                                  cld_tensor *const *arguments, cld_generator *generator);

/* Turns what a function has found into an error: CLD_ERROR_FAULT with `messages[code - 1]`, for the
 * greatest of the integer codes, unless all are 0. It waits for the device, or during a capture
 * leaves the check to each replay. */
CLD_API cld_status cld_tensor_check(cld_tensor *codes, int count, const char *const *messages);

#endif
