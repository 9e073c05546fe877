/* The interface of clProbDist (Kemerchou, Munger and L'Ecuyer), on the host.
 *
 * Every `err` may be NULL. A call that fails leaves a message, and returns NaN, -1 for a cl_int, or
 * NULL. Create gives a flat object, which may be copied to a buffer of `*bufSize` bytes, and which
 * Destroy ends. */
#ifndef CLPROBDIST_H
#define CLPROBDIST_H

#include <clProbDist/private/status.h>

#include <CL/cl.h>
#include <float.h>

#ifdef __cplusplus
#define CLPROBDIST_API extern "C"
#else
#define CLPROBDIST_API
#endif

/* The message of this thread's latest failure. Never NULL. */
CLPROBDIST_API const char *clprobdistGetErrorString(void);

/* The folder above include/: CLPROBDIST_ROOT if that is set, else the prefix of this library. NULL
 * if that has no headers. The string lasts as long as the thread. */
CLPROBDIST_API const char *clprobdistGetLibraryRoot(void);

/* The option for clBuildProgram that finds the .clh headers there. It lasts likewise. */
CLPROBDIST_API const char *clprobdistGetLibraryDeviceIncludes(cl_int *err);

#endif
