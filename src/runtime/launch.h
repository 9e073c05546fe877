/* Launching kernels, in pieces short enough for a display's watchdog. */
#ifndef CLD_RUNTIME_LAUNCH_H
#define CLD_RUNTIME_LAUNCH_H

#include "runtime/buffer.h"
#include "runtime/program.h"

/* Sets a kernel's arguments in order. Every kernel's first parameter is `uint first_group`, which
 * the launch sets; the kernel adds it to get_group_id(0). Errors wait for the launch. */
typedef struct cld_call {
    const cld_kernel *kernel;
    cl_uint next;
    cl_int error;
} cld_call;

cld_call cld_call_begin(const cld_kernel *kernel);

/* NULL passes a null pointer. */
void cld_call_buffer(cld_call *call, const cld_buffer *buffer);
void cld_call_value(cld_call *call, const void *value, size_t size);

/* Queues all groups at once, for kernels whose work is known to be short. */
cld_status cld_call_launch(const cld_call *call, int64_t groups);

/* Learns how many groups of a kernel fit in a short launch. Start it zeroed. */
typedef struct cld_pace {
    int64_t groups; /* in a launch; 0 until one has been timed */
    bool timed;     /* since the last observation */
} cld_pace;

/* Asked between the pieces of a launch; true abandons the rest. */
typedef bool (*cld_abandon)(void *user);

/* Queues all groups at once if they are known to be quick. Otherwise runs them piece by piece,
 * waiting for and timing each. The `light` groups come before those, and take no time to speak of.
 * `abandon` may be NULL. */
cld_status cld_call_launch_paced(const cld_call *call, int64_t light, int64_t groups,
                                 cld_pace *pace, cld_abandon abandon, void *user);

/* Reports what a launch took at most, so that one which has grown slow is timed afresh. */
void cld_pace_observe(cld_pace *pace, double seconds);

#endif
