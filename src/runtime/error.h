/* Raising errors, and the small checks that every layer shares. */
#ifndef CLD_RUNTIME_ERROR_H
#define CLD_RUNTIME_ERROR_H

#include <cladist/status.h>

#include <stddef.h>

/* Sets this thread's message. The arguments may include cld_last_error(). */
void cld_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define CLD_FAIL(status, ...) (cld_set_error(__VA_ARGS__), (cld_status)(status))

#define CLD_OUT_OF_MEMORY() CLD_FAIL(CLD_ERROR_MEMORY, "out of host memory")

#define CLD_CHECK(condition, status, ...)                                                          \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return CLD_FAIL(status, __VA_ARGS__);                                                  \
    } while (0)

#define CLD_TRY(call)                                                                              \
    do {                                                                                           \
        const cld_status tried = (call);                                                           \
        if (tried != CLD_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

#define CLD_CHECK_GIVEN(pointer)                                                                   \
    CLD_CHECK((pointer) != NULL, CLD_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #pointer)

#define CLD_CHECK_ALLOCATED(pointer) CLD_TRY((pointer) != NULL ? CLD_OK : CLD_OUT_OF_MEMORY())

/* Starts a call that makes an object. */
#define CLD_CLEAR_RESULT(result)                                                                   \
    do {                                                                                           \
        CLD_CHECK_GIVEN(result);                                                                   \
        *(result) = NULL;                                                                          \
    } while (0)

/* Copies as much of a size-tagged struct as the caller's version of it holds. */
cld_status cld_fill_sized(void *target, const void *source, size_t source_size);

#endif
