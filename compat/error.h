/* Raising clProbDist's errors on the host. */
#ifndef CLD_COMPAT_ERROR_H
#define CLD_COMPAT_ERROR_H

#include <clProbDist/clProbDist.h>

/* Sets this thread's message. */
void clprobdist_set_error(const char *format, ...)
    __attribute__((format(printf, 1, 2), visibility("hidden")));

#define CLPROBDIST_FAIL(status, ...) (clprobdist_set_error(__VA_ARGS__), (status))

#endif
