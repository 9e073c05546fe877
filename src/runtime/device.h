/* Finding devices and asking what they can do. */
#ifndef CLD_RUNTIME_DEVICE_H
#define CLD_RUNTIME_DEVICE_H

#include <cladist/opencl.h>

/* Kernels are shaped by these alone, so tests can pose as another device by changing them. */
typedef struct cld_device {
    cl_device_id id;
    cl_platform_id platform;
    cld_device_info info;
    int64_t local_bytes;
    int64_t max_group_size;
    int64_t float_lanes;  /* in a vector register */
    bool divides_exactly; /* can round float32 quotients and roots correctly */
    bool prefers_exact;   /* and does so in every kernel */
    bool has_fences; /* through which the groups of a launch can wait for each other's writes */
    int64_t power;   /* orders GPUs from worst to best */
} cld_device;

cld_status cld_device_query(cld_device *device, cl_device_id id);

/* As cld_device_find(), from one listing: a driver that falters can shift the indices of the next.
 */
cld_status cld_device_choose(cld_device *chosen, int *index, const char *choice, int process);

#endif
