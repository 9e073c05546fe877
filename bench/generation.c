/* Times one generation of an algorithm with its default settings on float32 Rastrigin, and the
 * device's copy speed and launches beside it. Prints one JSON object for ga.py and de.py.
 *
 * Usage: generation ALGORITHM POPULATION VARIABLES */
#include <cladist/cladist.h>
#include <cladist/opencl.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    ROUNDS = 7,
    COPIES = 10,
    COPIED_FLOATS = 1 << 26, /* more than any cache holds */
    LAUNCHES = 200
};

/* A round is about this long, but stays within the first 1,400 generations. */
static const double ROUND_SECONDS = 0.5;
static const int64_t MOST_GENERATIONS = 200;

static const char rastrigin[] =
    "cld_real objective(cld_candidate c, cld_env env) {\n"
    "    const int n = sizeof c->x / sizeof c->x[0];\n"
    "    cld_real sum = 10 * n;\n"
    "    for (int i = 0; i < n; i++)\n"
    "        sum += c->x[i] * c->x[i] - 10 * cos(6.2831853 * c->x[i]);\n"
    "    return sum;\n"
    "}\n";

static void check(cld_status status) {
    if (status != CLD_OK) {
        fprintf(stderr, "%s\n", cld_last_error());
        exit(EXIT_FAILURE);
    }
}

static void check_opencl(cl_int status) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "an OpenCL call failed with status %d\n", status);
        exit(EXIT_FAILURE);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double times[ROUNDS]) {
    qsort(times, ROUNDS, sizeof *times, compare);
    return times[ROUNDS / 2];
}

static double time_step(cld_search *search, int64_t generations) {
    const double start = now();
    check(cld_search_step(search, generations));
    return (now() - start) / (double)generations;
}

static double time_generation(cld_search *search) {
    const int64_t fitting = 1 + (int64_t)(ROUND_SECONDS / time_step(search, 3));
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        times[round] = time_step(search, fitting < MOST_GENERATIONS ? fitting : MOST_GENERATIONS);
    return median(times);
}

/* In bytes a second, read plus written. */
static double copy_speed(cld_context *context) {
    const int64_t floats = COPIED_FLOATS;
    const size_t bytes = (size_t)floats * sizeof(float);
    cld_tensor *tensors[2];
    cl_mem buffers[2];
    for (int i = 0; i < 2; i++) {
        check(cld_tensor_create(&tensors[i], context, CLD_FLOAT32, 1, &floats, NULL));
        check(cld_tensor_expose(&buffers[i], tensors[i]));
    }
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        check(cld_context_finish(context));
        const double start = now();
        for (int i = 0; i < COPIES; i++)
            check_opencl(clEnqueueCopyBuffer(cld_context_queue(context), buffers[i % 2],
                                             buffers[1 - i % 2], 0, 0, bytes, 0, NULL, NULL));
        check(cld_context_finish(context));
        times[round] = (now() - start) / COPIES;
    }
    cld_tensor_release(tensors[0]);
    cld_tensor_release(tensors[1]);
    return 2 * (double)bytes / median(times);
}

/* Of a kernel that does nothing, queued behind others. */
static double time_launch(cl_command_queue queue) {
    const char *source = "kernel void idle(void) {}";
    const size_t one = 1;
    cl_context context;
    cl_int status;
    check_opencl(
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL));
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check_opencl(status);
    check_opencl(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "idle", &status);
    check_opencl(status);
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now();
        for (int i = 0; i < LAUNCHES; i++)
            check_opencl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
        check_opencl(clFinish(queue));
        times[round] = (now() - start) / LAUNCHES;
    }
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    return median(times);
}

static void print_best(cld_search *search, int64_t variables) {
    double *best = calloc((size_t)variables, sizeof *best);
    if (!best)
        exit(EXIT_FAILURE);
    check(cld_search_get_best(best, search));
    for (int64_t i = 0; i < variables; i++)
        printf("%s%.9g", i ? ", " : "", best[i]);
    free(best);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: generation ALGORITHM POPULATION VARIABLES\n", stderr);
        return EXIT_FAILURE;
    }
    const int64_t population = strtoll(argv[2], NULL, 10);
    const int64_t variables = strtoll(argv[3], NULL, 10);
    cld_context *context;
    cld_space *space;
    cld_objective *objective;
    cld_search *search;
    check(cld_context_create(&context, NULL));
    check(cld_space_create(&space));
    check(cld_space_add_real(space, "x", variables, -5.12, 5.12));
    check(cld_objective_create(&objective, context, space, CLD_FLOAT32, rastrigin));
    check(cld_search_create(&search, objective, argv[1]));
    check(cld_search_set_int(search, "population", population));
    check(cld_search_set_int(search, "seed", 1));

    cld_context_stats stats = {.size = sizeof stats};
    cld_result first = {.size = sizeof first};
    cld_result last = {.size = sizeof last};
    check(cld_search_step(search, 0));
    check(cld_search_get_result(&first, search));
    const double generation = time_generation(search);
    check(cld_search_get_result(&last, search));
    check(cld_context_get_stats(&stats, context));
    printf("{\"seconds\": %g, \"copy_speed\": %g, \"launch_seconds\": %g, \"peak_bytes\": %llu, "
           "\"first_best\": %.9g, \"last_best\": %.9g, \"best\": [",
           generation, copy_speed(context), time_launch(cld_context_queue(context)),
           (unsigned long long)stats.peak_bytes, first.value, last.value);
    print_best(search, variables);
    puts("]}");

    cld_search_release(search);
    cld_objective_release(objective);
    cld_space_release(space);
    cld_context_release(context);
    return EXIT_SUCCESS;
}
