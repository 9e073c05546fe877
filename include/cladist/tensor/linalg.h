/* Products of matrices. Floats go to CLBlast on a GPU and to CBLAS on a CPU, where the library was
 * built with them; each is loaded at its first product. Integers, bools, vectors and small matrices
 * are a fused reduction. The result has the type in which the operands meet. */
#ifndef CLADIST_TENSOR_LINALG_H
#define CLADIST_TENSOR_LINALG_H

#include <cladist/tensor.h>

/* NumPy's matmul: leading axes broadcast, and a vector is a row or a column. */
CLD_API cld_status cld_tensor_matmul(cld_tensor **result, cld_tensor *a, cld_tensor *b);

/* Sums products over `count` pairs of axes. The result has the other axes of a, then those of b. */
CLD_API cld_status cld_tensor_tensordot(cld_tensor **result, cld_tensor *a, cld_tensor *b,
                                        int count, const int *a_axes, const int *b_axes);

/* Dot products along an axis; the others broadcast. */
CLD_API cld_status cld_tensor_vecdot(cld_tensor **result, cld_tensor *a, cld_tensor *b, int axis);

#endif
