/* The positions of the flags that are set: the running count of flags says where each goes. */
#include "tensor/routines/scan.cl"

static cld_term cld_scan_load(const cld_sequence *sequence, long i) {
    return sequence->input[i];
}

static void cld_scan_store(const cld_sequence *sequence, long i, cld_term total) {
    if (sequence->input[i])
        sequence->output[total - 1] = i;
}
