/* The positions of the flags that are set: the running count of flags says where each goes. */
#define CLD_DROPS_LAST_ZEROS
#include "tensor/routines/scan.cl"

static cld_term cld_scan_load(const cld_sequence *sequence, long i) {
    return sequence->input[i];
}

static void cld_scan_store(const cld_sequence *sequence, long i, cld_term total) {
    /* A CPU would mispredict the branch. It writes every position, for the next flag of its span
     * to overwrite. */
    if (CLD_GROUP == 1 || sequence->input[i])
        sequence->output[total - sequence->input[i]] = i;
}
