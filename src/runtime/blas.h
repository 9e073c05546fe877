/* Products of float matrices by CLBlast on a GPU, and by CBLAS on a CPU. Either may be absent. */
#ifndef CLD_RUNTIME_BLAS_H
#define CLD_RUNTIME_BLAS_H

#include "runtime/buffer.h"

/* Dense matrices, one after another from the start of a buffer. */
typedef struct cld_operand {
    bool is_transposed; /* stored by columns */
    bool is_shared;     /* one matrix serves every product */
} cld_operand;

/* `count` products of a, `rows` by `depth`, and b, `depth` by `columns`. None of these is 0. */
typedef struct cld_product {
    int64_t count, rows, columns, depth;
    cld_operand a, b;
    bool float64;
} cld_product;

/* Whether there is a library that takes these sizes and would beat a fused reduction. It is loaded
 * by the first product that it suits. */
bool cld_blas_suits(const cld_context *context, const cld_product *product);

/* Fills c, by rows, with a product that suits. CBLAS waits for the device first. */
cld_status cld_blas_multiply(cld_context *context, const cld_product *product, cld_buffer *c,
                             const cld_buffer *a, const cld_buffer *b);

/* Comes before a context ends, because CLBlast's cache of programs would keep it alive. */
void cld_blas_forget(cld_context *context);

#endif
