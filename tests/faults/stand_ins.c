/* What the library calls in place of each function that can fail. CMakeLists.txt finds their names
 * here. */
#include "faults/injection.h"

#include <errno.h>
#include <iconv.h>
#include <locale.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
#define STAND_IN(name, type, parameters)                                                           \
    __typeof__(name) __real_##name, __wrap_##name;                                                 \
    type __wrap_##name parameters

#define FALLIBLE(name, type, failure, parameters, arguments)                                       \
    STAND_IN(name, type, parameters) {                                                             \
        return fails(#name) ? (errno = ENOMEM, failure) : __real_##name arguments;                 \
    }

FALLIBLE(malloc, void *, NULL, (size_t a), (a))
FALLIBLE(calloc, void *, NULL, (size_t a, size_t b), (a, b))
FALLIBLE(realloc, void *, NULL, (void *a, size_t b), (a, b))
FALLIBLE(aligned_alloc, void *, NULL, (size_t a, size_t b), (a, b))
FALLIBLE(strdup, char *, NULL, (const char *a), (a))
FALLIBLE(strndup, char *, NULL, (const char *a, size_t b), (a, b))
FALLIBLE(open_memstream, FILE *, NULL, (char **a, size_t *b), (a, b))
FALLIBLE(fopen, FILE *, NULL, (const char *a, const char *b), (a, b))
FALLIBLE(fdopen, FILE *, NULL, (int a, const char *b), (a, b))
FALLIBLE(newlocale, locale_t, NULL, (int a, const char *b, locale_t c), (a, b, c))
// NOLINTNEXTLINE(performance-no-int-to-ptr): that is how it fails
FALLIBLE(iconv_open, iconv_t, (iconv_t)-1, (const char *a, const char *b), (a, b))
FALLIBLE(pthread_create, int, EAGAIN,
         (pthread_t * a, const pthread_attr_t *b, void *(*c)(void *), void *d), (a, b, c, d))

/* This is where a stream in memory says that it could not grow. */
STAND_IN(fclose, int, (FILE * stream)) {
    const int code = __real_fclose(stream);
    return fails("fclose") ? (errno = ENOMEM, EOF) : code;
}

#define CL_FALLIBLE(name, parameters, arguments)                                                   \
    FALLIBLE(name, cl_int, CL_OUT_OF_RESOURCES, parameters, arguments)
#define EVENTS cl_uint n, const cl_event *waits, cl_event *event

CL_FALLIBLE(clGetPlatformIDs, (cl_uint a, cl_platform_id *b, cl_uint *c), (a, b, c))
CL_FALLIBLE(clGetDeviceIDs,
            (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e),
            (a, b, c, d, e))
CL_FALLIBLE(clGetPlatformInfo, (cl_platform_id a, cl_uint b, size_t c, void *d, size_t *e),
            (a, b, c, d, e))
CL_FALLIBLE(clGetDeviceInfo, (cl_device_id a, cl_uint b, size_t c, void *d, size_t *e),
            (a, b, c, d, e))
CL_FALLIBLE(clGetCommandQueueInfo, (cl_command_queue a, cl_uint b, size_t c, void *d, size_t *e),
            (a, b, c, d, e))
CL_FALLIBLE(clGetMemObjectInfo, (cl_mem a, cl_uint b, size_t c, void *d, size_t *e),
            (a, b, c, d, e))
CL_FALLIBLE(clGetProgramBuildInfo,
            (cl_program a, cl_device_id b, cl_uint c, size_t d, void *e, size_t *f),
            (a, b, c, d, e, f))
CL_FALLIBLE(clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d))
CL_FALLIBLE(clFinish, (cl_command_queue a), (a))
CL_FALLIBLE(clEnqueueNDRangeKernel,
            (cl_command_queue a, cl_kernel b, cl_uint c, const size_t *d, const size_t *e,
             const size_t *f, EVENTS),
            (a, b, c, d, e, f, n, waits, event))
CL_FALLIBLE(clEnqueueReadBuffer,
            (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, void *f, EVENTS),
            (a, b, c, d, e, f, n, waits, event))
CL_FALLIBLE(clEnqueueWriteBuffer,
            (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, const void *f, EVENTS),
            (a, b, c, d, e, f, n, waits, event))
CL_FALLIBLE(clEnqueueCopyBuffer,
            (cl_command_queue a, cl_mem b, cl_mem c, size_t d, size_t e, size_t f, EVENTS),
            (a, b, c, d, e, f, n, waits, event))
CL_FALLIBLE(clEnqueueFillBuffer,
            (cl_command_queue a, cl_mem b, const void *c, size_t d, size_t e, size_t f, EVENTS),
            (a, b, c, d, e, f, n, waits, event))
FALLIBLE(clEnqueueMapBuffer, void *, (*code = CL_OUT_OF_RESOURCES, NULL),
         (cl_command_queue a, cl_mem b, cl_bool c, cl_map_flags d, size_t e, size_t f, EVENTS,
          cl_int *code),
         (a, b, c, d, e, f, n, waits, event, code))

/* The memory is unmapped all the same, or the driver would keep it. */
STAND_IN(clEnqueueUnmapMemObject, cl_int, (cl_command_queue a, cl_mem b, void *c, EVENTS)) {
    const cl_int code = __real_clEnqueueUnmapMemObject(a, b, c, n, waits, event);
    return fails("clEnqueueUnmapMemObject") ? CL_OUT_OF_RESOURCES : code;
}

/* Handles are counted, because the drivers' own leaks hide them from LeakSanitizer. */
#define CL_MAKER(name, type, parameters, made)                                                     \
    STAND_IN(name, type, parameters) {                                                             \
        *code = fails(#name) ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;                                 \
        type handle = *code == CL_SUCCESS ? (made) : NULL;                                         \
        live_handles += handle != NULL;                                                            \
        return handle;                                                                             \
    }
#define CL_COUNTER(name, type, change)                                                             \
    STAND_IN(name, cl_int, (type handle)) {                                                        \
        live_handles += change;                                                                    \
        return __real_##name(handle);                                                              \
    }

CL_COUNTER(clRetainContext, cl_context, 1)
CL_COUNTER(clRetainCommandQueue, cl_command_queue, 1)
CL_COUNTER(clRetainMemObject, cl_mem, 1)
CL_COUNTER(clReleaseContext, cl_context, -1)
CL_COUNTER(clReleaseCommandQueue, cl_command_queue, -1)
CL_COUNTER(clReleaseMemObject, cl_mem, -1)
CL_COUNTER(clReleaseProgram, cl_program, -1)
CL_COUNTER(clReleaseKernel, cl_kernel, -1)

/* All of a device's contexts are one to the driver, which then compiles each source once. */
enum {
    MOST_KEPT = 256
};

static struct kept {
    uint64_t key;
    void *handle;
    bool is_built;
} kept[MOST_KEPT];

static struct kept *find(uint64_t key, const void *handle) {
    struct kept *at = kept;
    while (at->handle != NULL && at->key != key && at->handle != handle)
        assert_true(++at < kept + MOST_KEPT);
    return at;
}

__typeof__(clCreateContext) __real_clCreateContext;
__typeof__(clCreateProgramWithSource) __real_clCreateProgramWithSource;

static cl_context context_on(const cl_device_id *device) {
    struct kept *found = find((uintptr_t)*device, NULL);
    if (found->handle == NULL)
        *found = (struct kept){.key = (uintptr_t)*device,
                               .handle = __real_clCreateContext(NULL, 1, device, NULL, NULL, NULL)};
    __real_clRetainContext(found->handle);
    return found->handle;
}

static cl_program program_of(cl_context owner, const char **source) {
    const uint64_t key = cld_hash_bytes((uintptr_t)owner, *source, strlen(*source));
    struct kept *found = find(key, NULL);
    if (found->handle == NULL)
        *found = (struct kept){
            .key = key, .handle = __real_clCreateProgramWithSource(owner, 1, source, NULL, NULL)};
    clRetainProgram(found->handle);
    return found->handle;
}

typedef void (*notice)(const char *, const void *, size_t, void *);

CL_MAKER(clCreateContext, cl_context,
         (const cl_context_properties *a, cl_uint b, const cl_device_id *c, notice d, void *e,
          cl_int *code),
         context_on(c))
CL_MAKER(clCreateProgramWithSource, cl_program,
         (cl_context a, cl_uint b, const char **c, const size_t *d, cl_int *code), program_of(a, c))
CL_MAKER(clCreateCommandQueue, cl_command_queue,
         (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int *code),
         __real_clCreateCommandQueue(a, b, c, code))
CL_MAKER(clCreateBuffer, cl_mem, (cl_context a, cl_mem_flags b, size_t c, void *d, cl_int *code),
         __real_clCreateBuffer(a, b, c, d, code))
CL_MAKER(clCreateKernel, cl_kernel, (cl_program a, const char *b, cl_int *code),
         __real_clCreateKernel(a, b, code))

STAND_IN(clBuildProgram, cl_int,
         (cl_program program, cl_uint b, const cl_device_id *c, const char *d,
          void (*e)(cl_program, void *), void *f)) {
    struct kept *found = find(0, program);
    if (fails("clBuildProgram"))
        return CL_OUT_OF_RESOURCES;
    const cl_int code =
        found->is_built ? CL_SUCCESS : __real_clBuildProgram(program, b, c, d, e, f);
    found->is_built = code == CL_SUCCESS;
    return code;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
