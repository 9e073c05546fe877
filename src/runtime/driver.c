#include "runtime/driver.h"

#include <pthread.h>

static pthread_once_t watching = PTHREAD_ONCE_INIT;
static bool forked;

static void note_fork(void) {
    forked = true;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

bool cld_driver_usable(void) {
    return !forked;
}

cld_status cld_driver_enter(void) {
    pthread_once(&watching, watch_forks);
    CLD_CHECK(!forked, CLD_ERROR_STATE,
              "OpenCL cannot be used after fork(): fork before the first use, or start a new "
              "process");
    return CLD_OK;
}

static const char *explain(cl_int code) {
    switch (code) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE:
        return "the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "the device is out of memory";
    case CL_OUT_OF_HOST_MEMORY:
        return "the host is out of memory";
    case CL_OUT_OF_RESOURCES:
        return "the device ran out of resources, or a kernel reached outside its memory";
    case CL_INVALID_COMMAND_QUEUE:
        return "the queue is not valid, or a kernel reached outside its memory";
    case CL_INVALID_WORK_GROUP_SIZE:
        return "the kernel needs too many registers for its work group";
    case CL_INVALID_MEM_OBJECT:
        return "the buffer is not valid";
    default:
        return "the driver refused";
    }
}

void cld_driver_error(cl_int code, const char *what) {
    cld_set_error("could not %s: %s (OpenCL error %d)", what, explain(code), code);
}
