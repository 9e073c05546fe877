/* How calls report failure. */
#ifndef CLADIST_STATUS_H
#define CLADIST_STATUS_H

#include <cladist/export.h>

/* What a call that can fail returns. Only CLD_OK is 0. A later release may add errors. */
typedef enum cld_status {
    CLD_OK = 0,
    CLD_ERROR_ARGUMENT = 1,  /* A value that the caller passed is wrong. */
    CLD_ERROR_LIMIT = 2,     /* The request is past a stated limit, or larger than the device. */
    CLD_ERROR_FILE = 3,      /* A file cannot be read, or is malformed. */
    CLD_ERROR_STATE = 4,     /* The call comes at the wrong time, or after fork(). */
    CLD_ERROR_MEMORY = 5,    /* The host or the device ran out of memory. */
    CLD_ERROR_NO_DEVICE = 6, /* The machine has no OpenCL device. */
    CLD_ERROR_DEVICE = 7,    /* The OpenCL driver failed. */
    CLD_ERROR_COMPILE = 8,   /* Source text did not compile; the message holds the log. */
    CLD_ERROR_FAULT = 9,     /* The user's objective or operator reported or caused a fault. */
    CLD_ERROR_ALL_NAN = 10,  /* Every candidate so far scored NaN. */
    CLD_ERROR_INDEX = 11,    /* An index or an axis is out of range. */
    CLD_ERROR_TYPE = 12,     /* An operation does not take tensors of this type. */
    CLD_ERROR_OVERFLOW = 13, /* A number does not fit the type of the tensor that it meets. */
    CLD_ERROR_MISMATCH = 14, /* A replay's inputs differ in shape or type from the captured ones. */
    CLD_ERROR_WRITE = 15,    /* A file cannot be written. */
    CLD_ERROR_NETWORK = 16   /* A message between the ranks of a job could not be carried. */
} cld_status;

/* The message of this thread's latest failure, valid until its next one. Never NULL. */
CLD_API const char *cld_last_error(void);

/* Sets that message and returns `status`, for a library that is built on this one. */
CLD_API cld_status cld_fail(cld_status status, const char *text);

#endif
