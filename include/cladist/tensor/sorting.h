/* Sorting, searching, sets and histograms. NaN is greater than every number. Indices and counts are
 * int64. */
#ifndef CLADIST_TENSOR_SORTING_H
#define CLADIST_TENSOR_SORTING_H

#include <cladist/tensor.h>

/* The elements in order along an axis, or the indices that put them so. Both are stable, descending
 * too, and take -0 and 0 as equal. */
CLD_API cld_status cld_tensor_sort(cld_tensor **result, cld_tensor *x, int axis, bool descending);
CLD_API cld_status cld_tensor_argsort(cld_tensor **result, cld_tensor *x, int axis,
                                      bool descending);

/* Where each value would go in the ascending vector `sorted`: before its equals, or after them. */
CLD_API cld_status cld_tensor_searchsorted(cld_tensor **result, cld_tensor *sorted,
                                           cld_tensor *values, bool after);

/* The distinct values in ascending order, each NaN apart; the first row-major position of each;
 * for each element of x, the index of its value; and how often each occurs. The last three may be
 * NULL. It waits for the device. */
CLD_API cld_status cld_tensor_unique(cld_tensor **values, cld_tensor **positions,
                                     cld_tensor **inverse, cld_tensor **counts, cld_tensor *x);

/* Whether each element of x equals one of `set`. */
CLD_API cld_status cld_tensor_isin(cld_tensor **result, cld_tensor *x, cld_tensor *set);

/* Counts the elements between neighbours of the ascending vector `edges`, or adds up their
 * `weights` unless that is NULL. A bin holds its lower edge, and the last one its upper edge too.
 * Weights have the shape of x, and their sums the type that a sum would have. The call waits for
 * the device to check that the edges ascend, except during a capture. */
CLD_API cld_status cld_tensor_histogram(cld_tensor **result, cld_tensor *x, cld_tensor *edges,
                                        cld_tensor *weights);

#endif
