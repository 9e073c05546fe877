/* What an index expression selects, by NumPy's rules. */
#ifndef CLD_TENSOR_LIBRARY_SELECTION_H
#define CLD_TENSOR_LIBRARY_SELECTION_H

#include "tensor/library/strided.h"

#include <cladist/tensor/indexing.h>

/* A subscript that is a tensor: indices along one axis, or a mask over several. */
typedef struct cld_pick {
    cld_tensor *tensor;
    int axis;      /* the first that it covers */
    int kept_axis; /* how many kept axes come before it */
} cld_pick;

typedef struct cld_selection {
    cld_strided whole; /* what the subscripts apply to */
    cld_strided kept;  /* the axes that come from slices, new axes and the ellipsis */
    int place;         /* where among those the picks' axes go */
    int pick_count;
    cld_pick picks[2 * CLD_MAX_RANK];
    bool is_element; /* integers alone name one */
} cld_selection;

/* The layout of `whole` decides whether strides and positions count within a tensor's storage, or
 * within its own row-major order. */
cld_status cld_selection_make(cld_selection *selection, const cld_strided *whole, int count,
                              const cld_subscript *subscripts);

/* The position of each selected element, where `whole` is row-major. It checks the indices. */
cld_tensor *cld_selection_positions(cld_scope *scope, const cld_selection *selection);

/* Checks indices along an axis, and counts the negative ones from its end. */
cld_tensor *cld_indices_resolve(cld_scope *scope, cld_tensor *indices, int64_t length, int axis);

#endif
