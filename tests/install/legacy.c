/* A program for clProbDist, in C and C++, that knows nothing of Cladist. `host` and `device` read
 * rows of "a b x u", and print the value and status of each call in legacy_calls.h. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clProbDist/exponential.h>
#include <clProbDist/gamma.h>
#include <clProbDist/lognormal.h>
#include <clProbDist/normal.h>
#include <clProbDist/poisson.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ROWS = 64,
    WIDTH = 2 * 89,
    OBJECTS = 5,
    MAX_PLATFORMS = 8
};

static cl_double rows[MAX_ROWS][4], results[MAX_ROWS][WIDTH];
static size_t row_count;

typedef struct objects {
    clprobdistNormal *normal;
    clprobdistLognormal *lognormal;
    clprobdistExponential *exponential;
    clprobdistGamma *gamma;
    clprobdistPoisson *poisson;
    size_t sizes[OBJECTS];
} objects;

static void check(cl_int code) {
    if (code != CL_SUCCESS) {
        fprintf(stderr, "error %d: %s\n", code, clprobdistGetErrorString());
        exit(1);
    }
}

static objects create_objects(void) {
    objects made;
    made.normal = clprobdistNormalCreate(1.5, 2, &made.sizes[0], NULL);
    made.lognormal = clprobdistLognormalCreate(0.25, 0.75, &made.sizes[1], NULL);
    made.exponential = clprobdistExponentialCreate(2.5, &made.sizes[2], NULL);
    made.gamma = clprobdistGammaCreate(3.5, 0.375, 12, &made.sizes[3], NULL);
    made.poisson = clprobdistPoissonCreate(50, &made.sizes[4], NULL);
    return made;
}

static void destroy_objects(const objects *made) {
    check(clprobdistNormalDestroy(made->normal));
    check(clprobdistLognormalDestroy(made->lognormal));
    check(clprobdistExponentialDestroy(made->exponential));
    check(clprobdistGammaDestroy(made->gamma));
    check(clprobdistPoissonDestroy(made->poisson));
}

#define RECORD(call) (*err = CLPROBDIST_ABSTRACT_FUNCTION, *out++ = (call), *out++ = *err)

static void evaluate(cl_double *out, const cl_double *row) {
    const objects made = create_objects();
    const clprobdistNormal *normal = made.normal;
    const clprobdistLognormal *lognormal = made.lognormal;
    clprobdistExponential *exponential = made.exponential;
    const clprobdistGamma *gamma = made.gamma;
    const clprobdistPoisson *poisson = made.poisson;
    const cl_double a = row[0], b = row[1], x = row[2], u = row[3];
    clprobdistStatus status, *err = &status;
#include "legacy_calls.h"
    destroy_objects(&made);
}

static cl_device_id find_device(void) {
    const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    cl_device_id device = NULL;
    check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count));
    for (int type = 0; type < 2; type++)
        for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
            if (clGetDeviceIDs(platforms[i], types[type], 1, &device, NULL) == CL_SUCCESS)
                return device;
    return NULL;
}

static cl_kernel build_kernel(cl_context context, cl_device_id device, const char *source) {
    static char log[1 << 16];
    cl_int code;
    const char *option = clprobdistGetLibraryDeviceIncludes(&code);
    check(code);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    check(code);
    code = clBuildProgram(program, 1, &device, option, NULL, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fputs(log, stderr);
    check(code);
    cl_kernel kernel = clCreateKernel(program, "evaluate", &code);
    check(code);
    check(clReleaseProgram(program));
    return kernel;
}

static cl_mem pass_copy(cl_context context, cl_kernel kernel, cl_uint place, void *data,
                        size_t size) {
    cl_int code;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, data, &code);
    check(code);
    check(clSetKernelArg(kernel, place, sizeof(cl_mem), &buffer));
    return buffer;
}

static void evaluate_on_device(const char *source) {
    cl_int code;
    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &code);
    check(code);
    cl_kernel kernel = build_kernel(context, device, source);

    const objects made = create_objects();
    void *data[OBJECTS] = {made.normal, made.lognormal, made.exponential, made.gamma, made.poisson};
    cl_mem buffers[OBJECTS + 2];
    for (cl_uint i = 0; i < OBJECTS; i++)
        buffers[i] = pass_copy(context, kernel, i, data[i], made.sizes[i]);
    destroy_objects(&made);
    check(clSetKernelArg(kernel, 5, made.sizes[4], NULL));
    buffers[OBJECTS] = pass_copy(context, kernel, 6, rows, sizeof rows);
    cl_mem out = buffers[OBJECTS + 1] = pass_copy(context, kernel, 7, results, sizeof results);
    const cl_uint width = WIDTH;
    check(clSetKernelArg(kernel, 8, sizeof width, &width));

    const size_t group = 1;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &row_count, &group, 0, NULL, NULL));
    check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL));
    for (int i = 0; i < OBJECTS + 2; i++)
        check(clReleaseMemObject(buffers[i]));
    check(clReleaseKernel(kernel));
    check(clReleaseCommandQueue(queue));
    check(clReleaseContext(context));
}

/* Evaluates on the device if there is a kernel's source. */
static void print_table(const char *source) {
    char line[256];
    for (; row_count < MAX_ROWS && fgets(line, sizeof line, stdin) != NULL; row_count++) {
        char *rest = line;
        for (int i = 0; i < 4; i++)
            rows[row_count][i] = strtod(rest, &rest);
    }
    if (source != NULL)
        evaluate_on_device(source);
    for (size_t row = 0; row < row_count; row++) {
        if (source == NULL)
            evaluate(results[row], rows[row]);
        for (int i = 0; i < WIDTH; i++)
            printf("%.17g%c", results[row][i], i + 1 < WIDTH ? ' ' : '\n');
    }
}

#define SHOW(call)                                                                                 \
    do {                                                                                           \
        const int holds = (call);                                                                  \
        printf("%d %d %s\n", holds, err, clprobdistGetErrorString());                              \
        err = CLPROBDIST_SUCCESS;                                                                  \
    } while (0)

static void print_errors(void) {
    clprobdistStatus err = CLPROBDIST_SUCCESS;
    SHOW(clprobdistNormalCreate(0, -1, NULL, &err) == NULL);
    SHOW(clprobdistLognormalCreate(1e3, 1, NULL, &err) == NULL);
    SHOW(clprobdistExponentialCreate(0, NULL, &err) == NULL);
    SHOW(clprobdistGammaCreate(-2, 1, 15, NULL, &err) == NULL);
    SHOW(clprobdistGammaCreate(2, -3, 15, NULL, &err) == NULL);
    SHOW(clprobdistPoissonCreate(-0.5, NULL, &err) == NULL);
    SHOW(clprobdistPoissonInverseCDF(1, 1.5, &err) == -1);
    SHOW(clprobdistPoissonInverseCDFWithObject(NULL, 0.5, &err) == -1);
    SHOW((err = clprobdistExponentialSetLambda(NULL, 1)) == CL_INVALID_VALUE);
    SHOW(clprobdistNormalCreate(0, 0, NULL, NULL) == NULL);
    check(clprobdistGammaDestroy(clprobdistGammaCreate(1, 1, 15, NULL, NULL)));
    check(clprobdistGammaDestroy(NULL));
}

static void print_paths(void) {
    cl_int code;
    const char *option = clprobdistGetLibraryDeviceIncludes(&code);
    check(code);
    printf("%s\n%s\n", clprobdistGetLibraryRoot(), option);
    printf("%s\n", clprobdistGetLibraryDeviceIncludes(NULL));
}

int main(int argc, char **argv) {
    const char *task = argc > 1 ? argv[1] : "";
    if (strcmp(task, "host") == 0)
        print_table(NULL);
    else if (strcmp(task, "device") == 0)
        print_table(argv[2]);
    else if (strcmp(task, "errors") == 0)
        print_errors();
    else
        print_paths();
    return 0;
}
