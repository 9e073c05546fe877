/* How a candidate lies in device memory: as a row of genes, sorted into segments by how they are
 * varied and stored. Kernels then loop over a few segments, whatever the user's variables are. */
#ifndef CLD_EVOLVE_LAYOUT_H
#define CLD_EVOLVE_LAYOUT_H

#include "evolve/space.h"
#include "runtime/buffer.h"
#include "runtime/source.h"
#include "tensor/dtype.h"

typedef enum cld_segment {
    CLD_SEGMENT_REAL, /* reals and simplex weights */
    CLD_SEGMENT_LOG,
    CLD_SEGMENT_WIDE, /* discrete genes of 8 bytes, */
    CLD_SEGMENT_WORD, /* of 4 */
    CLD_SEGMENT_BYTE, /* and of 1 */
    CLD_SEGMENT_ITEM, /* permutations and subsets */
    CLD_SEGMENTS
} cld_segment;

/* Where one variable lies. */
typedef struct cld_member {
    cld_segment segment;
    cld_dtype dtype;
    int64_t gene;
    int64_t byte;
} cld_member;

typedef struct cld_layout {
    const cld_space *space; /* borrowed */
    cld_dtype real;
    cld_member *members;
    int64_t first_gene[CLD_SEGMENTS + 1];
    int64_t first_byte[CLD_SEGMENTS];
    int64_t row_bytes;
    int64_t alignment; /* of rows: 4, 8 or 16 */
} cld_layout;

/* Fails if the space does not fit the type `real`. A zeroed or failed layout can be released. */
cld_status cld_layout_create(cld_layout *layout, const cld_space *space, cld_dtype real);
void cld_layout_release(cld_layout *layout);

/* The bounds of a real in the layout's precision, rounded inwards. */
void cld_layout_bounds(double *low, double *high, const cld_layout *layout,
                       const cld_domain *domain);

/* Checks candidates and packs them into rows, which the caller frees. `what` names one in a
 * message. */
cld_status cld_layout_pack(void **rows, const cld_layout *layout, const double *candidates,
                           int64_t count, const char *what);

void cld_layout_unpack(double *candidate, const cld_layout *layout, const char *row);

/* Reads `count` rows from the device, from row `first` on, and unpacks them. */
cld_status cld_layout_read(double *candidates, const cld_layout *layout, const cld_buffer *rows,
                           int64_t first, int64_t count);

/* Writes the definitions that space.cl and env.cl need. */
void cld_layout_write_source(cld_text *text, const cld_layout *layout);

/* Puts the space's bounds, options and items on the device, as space.cl reads them. */
cld_status cld_layout_upload_tables(cld_buffer **buffer, const cld_layout *layout,
                                    cld_context *context);

#endif
