#include "runtime/program.h"

#include "runtime/driver.h"
#include "runtime/source.h"
#include "runtime/util.h"

enum {
    MAX_RETRIES = 4,
    MAX_PROGRAMS = 256
};

typedef struct precision {
    bool float64, exact;
} precision;

typedef struct cld_program {
    char *source; /* before includes are expanded */
    precision mode;
    cl_program handle;
    struct cld_program *next;
} cld_program;

static void free_programs(cld_program *program) {
    while (program != NULL) {
        cld_program *next = program->next;
        if (program->handle != NULL)
            clReleaseProgram(program->handle);
        free(program->source);
        free(program);
        program = next;
    }
}

void cld_programs_empty(cld_context *context) {
    free_programs(context->programs);
    context->programs = NULL;
}

static cld_status report_log(bool *has_cause, const cld_context *context, cl_program handle,
                             const char *expanded) {
    size_t size = 0;
    clGetProgramBuildInfo(handle, context->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = cld_allocate((int64_t)size + 1, 1);
    CLD_CHECK_ALLOCATED(log);
    clGetProgramBuildInfo(handle, context->device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    *has_cause = strcasestr(log, "error") != NULL;
    cld_text text;
    cld_status status = cld_text_open(&text);
    if (status == CLD_OK) {
        cld_source_rewrite_log(text.out, log, expanded);
        status = cld_text_close(&text);
    }
    if (status == CLD_OK)
        status = CLD_FAIL(CLD_ERROR_COMPILE, "the source does not compile for %s:\n%s",
                          context->device.info.name, text.data);
    free(text.data);
    free(log);
    return status;
}

static cld_status build(bool *has_cause, cld_program *program, cld_context *context,
                        const char *expanded) {
    cl_int code;
    program->handle = clCreateProgramWithSource(context->handle, 1, &expanded, NULL, &code);
    CLD_TRY_CL(code, "load kernel source");

    char options[228];
    snprintf(options, sizeof options, "-cl-std=CL1.2%s%s",
             program->mode.float64 ? "" : " -cl-single-precision-constant -DCLD_NO_FLOAT64",
             program->mode.exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    if (getenv("X_REG")) strcat(strcat(options, " -cl-nv-maxrregcount="), getenv("X_REG"));
    context->compilations++;
    code = clBuildProgram(program->handle, 1, &context->device.id, options, NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BINARY)
        return report_log(has_cause, context, program->handle, expanded);
    return cld_driver_status(code, "compile kernels");
}

static cld_status compile(cld_program *program, cld_context *context) {
    char *expanded;
    CLD_TRY(cld_source_expand(&expanded, program->source));
    /* When ranks compile the same source at once, PoCL's cache can fail one without a cause. */
    bool has_cause = false;
    cld_status status = build(&has_cause, program, context, expanded);
    for (int again = 0; status == CLD_ERROR_COMPILE && !has_cause && again < MAX_RETRIES; again++) {
        clReleaseProgram(program->handle);
        status = build(&has_cause, program, context, expanded);
    }
    free(expanded);
    return status;
}

/* Puts the program for `source` first in the cache. Needs the cache's lock. */
static cld_status bring_to_front(cld_context *context, const char *source, precision mode) {
    cld_program **link = &context->programs;
    for (int seen = 1; *link != NULL; seen++) {
        if ((*link)->mode.float64 == mode.float64 && (*link)->mode.exact == mode.exact &&
            strcmp((*link)->source, source) == 0)
            break;
        if (seen == MAX_PROGRAMS) {
            free_programs(*link); /* Kernels keep their programs alive. */
            *link = NULL;
        } else {
            link = &(*link)->next;
        }
    }
    cld_program *program = *link;
    if (program != NULL) {
        *link = program->next;
    } else {
        program = cld_allocate(1, sizeof *program);
        CLD_CHECK_ALLOCATED(program);
        program->source = strdup(source);
        program->mode = mode;
        const cld_status status =
            program->source != NULL ? compile(program, context) : CLD_OUT_OF_MEMORY();
        if (status != CLD_OK) {
            free_programs(program);
            return status;
        }
    }
    program->next = context->programs;
    context->programs = program;
    return CLD_OK;
}

static cld_status create(cld_kernel *kernel, cld_context *context, const char *source,
                         precision mode, const char *name, int64_t group_size) {
    *kernel = (cld_kernel){.context = context, .group_size = group_size};
    CLD_TRY(cld_driver_enter());
    pthread_mutex_lock(&context->program_lock);
    cld_status status = bring_to_front(context, source, mode);
    if (status == CLD_OK) {
        cl_int code;
        kernel->handle = clCreateKernel(context->programs->handle, name, &code);
        status = cld_driver_status(code, "make a kernel");
    }
    pthread_mutex_unlock(&context->program_lock);
    return status;
}

cld_status cld_kernel_create(cld_kernel *kernel, cld_context *context, const char *source,
                             bool float64, const char *name, int64_t group_size) {
    return create(kernel, context, source, (precision){float64, false}, name, group_size);
}

cld_status cld_kernel_create_exact(cld_kernel *kernel, cld_context *context, const char *source,
                                   bool float64, const char *name, int64_t group_size) {
    const precision mode = {float64, context->device.divides_exactly};
    return create(kernel, context, source, mode, name, group_size);
}

void cld_kernel_release(cld_kernel *kernel) {
    if (kernel->handle != NULL && cld_driver_usable())
        clReleaseKernel(kernel->handle);
    kernel->handle = NULL;
}
