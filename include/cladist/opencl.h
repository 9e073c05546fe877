/* Sharing a context and memory with the caller's own OpenCL code. */
#ifndef CLADIST_OPENCL_H
#define CLADIST_OPENCL_H

#include <cladist/context.h>
#include <cladist/tensor.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

/* Makes a context that works on the caller's queue, and so in its cl_context and on its device.
 * Both handles are retained. An out-of-order queue is CLD_ERROR_ARGUMENT. */
CLD_API cld_status cld_context_adopt(cld_context **context, cl_command_queue queue);

/* The context's queue, valid while the context lives. */
CLD_API cl_command_queue cld_context_queue(const cld_context *context);

/* Makes a row-major tensor over the start of `memory`, which is retained. It must belong to the
 * context's cl_context, be CL_MEM_READ_WRITE, and be large enough. */
CLD_API cld_status cld_tensor_wrap(cld_tensor **tensor, cld_context *context, cl_mem memory,
                                   cld_dtype dtype, int rank, const int64_t *shape);

/* Gives the buffer behind a tensor, valid while the tensor or a view of it lives. The elements lie
 * at cld_tensor_offset() and cld_tensor_strides() within it. */
CLD_API cld_status cld_tensor_expose(cl_mem *memory, cld_tensor *tensor);

#endif
