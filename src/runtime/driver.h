/* The edge between Cladist and OpenCL: its error codes, and the rule about fork(). */
#ifndef CLD_RUNTIME_DRIVER_H
#define CLD_RUNTIME_DRIVER_H

#include "runtime/error.h"

#include <cladist/opencl.h>

/* Sets the message for an OpenCL error met while doing `what`, such as "read device memory". */
void cld_driver_error(cl_int code, const char *what);

static inline cld_status cld_driver_status(cl_int code, const char *what) {
    if (code == CL_SUCCESS)
        return CLD_OK;
    cld_driver_error(code, what);
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY
               ? CLD_ERROR_MEMORY
               : CLD_ERROR_DEVICE;
}

#define CLD_TRY_CL(call, what) CLD_TRY(cld_driver_status(call, what))

/* Comes before work is handed to the driver. It fails in the child of a process that had used
 * OpenCL, where the driver's threads are gone and a call would hang. */
cld_status cld_driver_enter(void);

/* False in such a child, where handles are left unreleased. */
bool cld_driver_usable(void);

#endif
