/* Compiling kernels, through the context's cache of programs. */
#ifndef CLD_RUNTIME_PROGRAM_H
#define CLD_RUNTIME_PROGRAM_H

#include "runtime/context.h"

/* A kernel has one owner and is never shared, because setting arguments is not thread-safe. The
 * owner keeps the context alive. A zeroed kernel can be released. */
typedef struct cld_kernel {
    cld_context *context;
    cl_kernel handle;
    int64_t group_size;
    bool is_recycled; /* from an earlier owner, with the same group size */
    struct cld_kernel_label *label;
} cld_kernel;

/* Compiles `source`, unless the cache holds it, and takes the kernel `name` from it. Without
 * `float64`, literals are single precision and Cladist's headers hold no doubles. */
cld_status cld_kernel_create(cld_kernel *kernel, cld_context *context, const char *source,
                             bool float64, const char *name, int64_t group_size);

/* The same, with float32 division and square roots rounded correctly if the device can. */
cld_status cld_kernel_create_exact(cld_kernel *kernel, cld_context *context, const char *source,
                                   bool float64, const char *name, int64_t group_size);

/* The context keeps the latest kernels for their next owners, since drivers make them slowly. */
void cld_kernel_release(cld_kernel *kernel);

void cld_programs_empty(cld_context *context);

#endif
