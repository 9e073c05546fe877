/* Asian options under Black and Scholes, priced by a kernel of our own in plain OpenCL. Cladist
 * supplies the device, the distribution and the random streams. */
#include <cladist/distribution.h>
#include <cladist/kernels.h>
#include <cladist/math/lognorm.h>
#include <cladist/opencl.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef KERNEL_FILE
#define KERNEL_FILE "asian_option.cl"
#endif

enum {
    PATHS = 1 << 18,
    TEXT_BYTES = 1 << 14
};

static const cl_float spot = 100, strike = 100;
static const double rate = 0.05, volatility = 0.2, years = 1;
static const cl_int dates = 12;
static const cl_ulong seed = 1;

static void require(bool holds, const char *message) {
    if (!holds) {
        fprintf(stderr, "asian_option: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void check(cld_status status) {
    require(status == CLD_OK, cld_last_error());
}

static void check_cl(cl_int code) {
    char message[32];
    snprintf(message, sizeof message, "OpenCL error %d", code);
    require(code == CL_SUCCESS, message);
}

/* The factor by which the price grows from one date to the next. */
static cld_lognorm_dist_f32 prepare_growth(void) {
    const double step = years / dates;
    const double median = exp((rate - volatility * volatility / 2) * step);
    const double parameters[] = {volatility * sqrt(step), 0, median}; /* s, loc, scale */
    const cld_distribution *lognorm;
    cld_lognorm_dist_f32 growth;
    check(cld_distribution_find(&lognorm, "lognorm"));
    check(cld_distribution_prepare(&growth, sizeof growth, lognorm, CLD_FLOAT32, parameters));
    return growth;
}

static cl_kernel build_kernel(cl_context context, cl_device_id device) {
    static char text[TEXT_BYTES];
    FILE *file = fopen(KERNEL_FILE, "r");
    require(file != NULL, "cannot open " KERNEL_FILE);
    const size_t length = fread(text, 1, sizeof text, file);
    require(feof(file), "cannot read all of " KERNEL_FILE);
    fclose(file);

    const char *option;
    check(cld_build_option(&option));
    cl_int code;
    cl_program program =
        clCreateProgramWithSource(context, 1, &(const char *){text}, &length, &code);
    check_cl(code);
    if (clBuildProgram(program, 1, &device, option, NULL, NULL) != CL_SUCCESS) {
        check_cl(
            clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL));
        require(false, text);
    }
    cl_kernel kernel = clCreateKernel(program, "payoffs", &code);
    check_cl(code);
    clReleaseProgram(program);
    return kernel;
}

static cl_mem create_buffer(cl_context context, size_t bytes, void *contents) {
    const cl_mem_flags flags = contents != NULL ? CL_MEM_COPY_HOST_PTR : CL_MEM_WRITE_ONLY;
    cl_int code;
    cl_mem buffer = clCreateBuffer(context, flags, bytes, contents, &code);
    check_cl(code);
    return buffer;
}

/* Prints the discounted mean of the payoffs, and its standard error. */
static void report(const char *name, cl_command_queue queue, cl_mem buffer) {
    static float payoffs[PATHS];
    check_cl(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof payoffs, payoffs, 0, NULL, NULL));
    double mean = 0, squares = 0;
    for (int i = 0; i < PATHS; i++)
        mean += (double)payoffs[i] / PATHS;
    for (int i = 0; i < PATHS; i++)
        squares += (payoffs[i] - mean) * (payoffs[i] - mean);
    const double discount = exp(-rate * years);
    printf("%s %.4f +- %.4f\n", name, discount * mean,
           discount * sqrt(squares / (PATHS - 1) / PATHS));
}

int main(void) {
    /* The best GPU on any platform, else the CPU, unless CLADIST_DEVICE names another. */
    cld_context *chosen;
    check(cld_context_create(&chosen, NULL));
    cl_command_queue queue = cld_context_queue(chosen);
    cl_context context;
    cl_device_id device;
    check_cl(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL));
    check_cl(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL));

    cld_lognorm_dist_f32 growth = prepare_growth();
    cl_mem prepared = create_buffer(context, sizeof growth, &growth);
    cl_mem arithmetic = create_buffer(context, PATHS * sizeof(float), NULL);
    cl_mem geometric = create_buffer(context, PATHS * sizeof(float), NULL);
    cl_kernel kernel = build_kernel(context, device);
    check_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &prepared));
    check_cl(clSetKernelArg(kernel, 1, sizeof seed, &seed));
    check_cl(clSetKernelArg(kernel, 2, sizeof dates, &dates));
    check_cl(clSetKernelArg(kernel, 3, sizeof spot, &spot));
    check_cl(clSetKernelArg(kernel, 4, sizeof strike, &strike));
    check_cl(clSetKernelArg(kernel, 5, sizeof(cl_mem), &arithmetic));
    check_cl(clSetKernelArg(kernel, 6, sizeof(cl_mem), &geometric));
    check_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){PATHS}, NULL, 0, NULL, NULL));
    report("arithmetic", queue, arithmetic);
    report("geometric", queue, geometric);

    clReleaseKernel(kernel);
    clReleaseMemObject(geometric);
    clReleaseMemObject(arithmetic);
    clReleaseMemObject(prepared);
    cld_context_release(chosen);
    return 0;
}
