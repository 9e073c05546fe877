/* Preloaded, this makes any device a small one that forgives nothing: no doubles, little local
 * memory, narrow groups, no vendor extras, and the rules of OpenCL 1.2 that later versions dropped.
 * SMALL_GROUP sets another group size, and SMALL_HAS_FLOAT64 leaves the doubles. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <ctype.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

enum {
    LOCAL_BYTES = 16384,
    GROUP = 32,
    NVIDIA_CAPABILITY = 0x4000
};

static size_t group_limit(void) {
    const char *given = getenv("SMALL_GROUP");
    return given != NULL ? strtoul(given, NULL, 10) : GROUP;
}

static bool hides_doubles(void) {
    return getenv("SMALL_HAS_FLOAT64") == NULL;
}

static cl_int refuse(cl_int code, const char *what, size_t amount) {
    fprintf(stderr, "the small device refuses %s of %zu\n", what, amount);
    return code;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    const cl_int code = REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                              param_value_size_ret);
    if (code != CL_SUCCESS || param_value == NULL)
        return code;
    if (param_name == CL_DEVICE_LOCAL_MEM_SIZE)
        *(cl_ulong *)param_value = LOCAL_BYTES;
    else if (param_name == CL_DEVICE_MAX_WORK_GROUP_SIZE)
        *(size_t *)param_value = group_limit();
    else if (param_name == CL_DEVICE_DOUBLE_FP_CONFIG && hides_doubles())
        *(cl_device_fp_config *)param_value = 0;
    else if (param_name == NVIDIA_CAPABILITY)
        *(cl_uint *)param_value = 0;
    return code;
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* Misspells a name, and its vector types, so that the compiler does not know it. */
static void hide(char *source, const char *name) {
    for (char *at = source; (at = strstr(at, name)) != NULL; at++) {
        const char *end = at + strlen(name);
        if ((at == source || !is_in_word(at[-1])) && !is_in_word(end[strspn(end, "0123456789")]))
            *at = 'X';
    }
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    char *source;
    size_t size;
    FILE *joined = open_memstream(&source, &size);
    for (cl_uint i = 0; i < count; i++)
        fwrite(strings[i], 1, lengths && lengths[i] ? lengths[i] : strlen(strings[i]), joined);
    fclose(joined);
    hide(source, "__NV_CL_C_VERSION");
    if (hides_doubles()) {
        hide(source, "cl_khr_fp64");
        hide(source, "double");
    }
    cl_program program =
        REAL(clCreateProgramWithSource)(context, 1, (const char **)&source, NULL, errcode_ret);
    free(source);
    return program;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    cl_ulong local_bytes = 0;
    clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                             &local_bytes, NULL);
    if (local_bytes > LOCAL_BYTES)
        return refuse(CL_OUT_OF_RESOURCES, "local memory", local_bytes);
    if (global_work_size[0] == 0)
        return refuse(CL_INVALID_GLOBAL_WORK_SIZE, "a launch", 0);
    if (local_work_size != NULL &&
        (local_work_size[0] > group_limit() || global_work_size[0] % local_work_size[0] != 0))
        return refuse(CL_INVALID_WORK_GROUP_SIZE, "a group", local_work_size[0]);
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}
