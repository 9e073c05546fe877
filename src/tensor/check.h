/* Errors that only the device can find. A kernel reduces them to one uint64, the finding, which is
 * 0 if all is well. */
#ifndef CLD_TENSOR_CHECK_H
#define CLD_TENSOR_CHECK_H

#include <cladist/tensor.h>

typedef struct cld_check {
    /* If the finding is a code: one message after another, each ending in NUL. */
    char *messages;
    int message_count;
    /* If it is an index out of range. */
    int64_t length;
    int axis;
    bool is_signed;
} cld_check;

cld_status cld_check_verify(const cld_check *check, uint64_t finding);

#endif
