/* Launching the kernels of scan.cl. */
#ifndef CLD_TENSOR_ROUTINES_SCAN_H
#define CLD_TENSOR_ROUTINES_SCAN_H

#include "tensor/routines/program.h"

enum {
    CLD_TOTAL_BYTES = 16 /* in the largest cld_total */
};

typedef struct cld_sequence {
    cld_buffer *output;
    const cld_buffer *input;
    const cld_buffer *keys, *order; /* for a keyed scan, which only work groups run */
    int64_t count;
    int64_t length; /* of a segment; `count` for a keyed scan */
} cld_sequence;

cld_status cld_scan(const cld_routine_program *program, const cld_sequence *sequence);

#endif
