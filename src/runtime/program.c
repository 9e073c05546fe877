#include "runtime/program.h"

#include "runtime/driver.h"
#include "runtime/source.h"
#include "runtime/util.h"

enum {
    MAX_RETRIES = 4,
    MAX_PROGRAMS = 256,
    MAX_IDLE_KERNELS = 64
};

typedef struct precision {
    bool float64, exact;
} precision;

typedef struct cld_program {
    char *source; /* before includes are expanded */
    precision mode;
    cl_program handle;
    uint64_t serial;
    struct cld_program *next;
} cld_program;

/* What a kernel is, so that it can be found again once it is idle. */
typedef struct cld_kernel_label {
    uint64_t program; /* its serial */
    int64_t group_size;
    cl_kernel handle;
    struct cld_kernel_label *next;
    char name[];
} cld_kernel_label;

static void free_kernels(cld_kernel_label *label) {
    while (label != NULL) {
        cld_kernel_label *next = label->next;
        clReleaseKernel(label->handle);
        free(label);
        label = next;
    }
}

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
    free_kernels(context->idle_kernels);
    context->idle_kernels = NULL;
    free_programs(context->programs);
    context->programs = NULL;
}

static const char *hint_for(const char *log) {
    if (strstr(log, "is ambiguous") == NULL)
        return "";
    return " (OpenCL's functions convert no arguments: give them all one type, as in "
           "pow((cld_real)n, 2.0) or fmax(x, 0.0))";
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
        status = CLD_FAIL(CLD_ERROR_COMPILE, "the source does not compile for %s%s:\n%s",
                          context->device.info.name, hint_for(log), text.data);
    free(text.data);
    free(log);
    return status;
}

static cld_status build(bool *has_cause, cld_program *program, cld_context *context,
                        const char *expanded) {
    cl_int code;
    program->handle = clCreateProgramWithSource(context->handle, 1, &expanded, NULL, &code);
    CLD_TRY_CL(code, "load kernel source");

    char options[128];
    snprintf(options, sizeof options, "-cl-std=CL1.2%s%s",
             program->mode.float64 ? "" : " -cl-single-precision-constant -D CLD_NO_FLOAT64",
             program->mode.exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    program->serial = ++context->compilations;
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

static cld_kernel_label *take_idle(cld_context *context, const cld_program *program,
                                   const char *name, int64_t group_size) {
    pthread_mutex_lock(&context->idle_lock);
    cld_kernel_label **link = &context->idle_kernels;
    while (*link != NULL && ((*link)->program != program->serial ||
                             (*link)->group_size != group_size || strcmp((*link)->name, name) != 0))
        link = &(*link)->next;
    cld_kernel_label *label = *link;
    if (label != NULL)
        *link = label->next;
    pthread_mutex_unlock(&context->idle_lock);
    return label;
}

static cld_status take_kernel(cld_kernel *kernel, const cld_program *program, const char *name) {
    cld_kernel_label *label = take_idle(kernel->context, program, name, kernel->group_size);
    kernel->is_recycled = label != NULL;
    if (label == NULL) {
        label = cld_allocate(1, sizeof *label + strlen(name) + 1);
        CLD_CHECK_ALLOCATED(label);
        label->program = program->serial;
        label->group_size = kernel->group_size;
        memcpy(label->name, name, strlen(name) + 1);
        cl_int code;
        label->handle = clCreateKernel(program->handle, name, &code);
        if (code != CL_SUCCESS) {
            free(label);
            return cld_driver_status(code, "make a kernel");
        }
    }
    kernel->label = label;
    kernel->handle = label->handle;
    return CLD_OK;
}

static cld_status create(cld_kernel *kernel, cld_context *context, const char *source,
                         precision mode, const char *name, int64_t group_size) {
    *kernel = (cld_kernel){.context = context, .group_size = group_size};
    CLD_TRY(cld_driver_enter());
    pthread_mutex_lock(&context->program_lock);
    cld_status status = bring_to_front(context, source, mode);
    if (status == CLD_OK)
        status = take_kernel(kernel, context->programs, name);
    pthread_mutex_unlock(&context->program_lock);
    return status;
}

cld_status cld_kernel_create(cld_kernel *kernel, cld_context *context, const char *source,
                             bool float64, const char *name, int64_t group_size) {
    const precision mode = {float64, context->device.prefers_exact};
    return create(kernel, context, source, mode, name, group_size);
}

cld_status cld_kernel_create_exact(cld_kernel *kernel, cld_context *context, const char *source,
                                   bool float64, const char *name, int64_t group_size) {
    const precision mode = {float64, context->device.divides_exactly};
    return create(kernel, context, source, mode, name, group_size);
}

void cld_kernel_release(cld_kernel *kernel) {
    if (kernel->handle != NULL && cld_driver_usable()) {
        cld_context *context = kernel->context;
        pthread_mutex_lock(&context->idle_lock);
        kernel->label->next = context->idle_kernels;
        context->idle_kernels = kernel->label;
        cld_kernel_label **link = &context->idle_kernels;
        for (int kept = 0; *link != NULL && kept < MAX_IDLE_KERNELS; kept++)
            link = &(*link)->next;
        free_kernels(*link);
        *link = NULL;
        pthread_mutex_unlock(&context->idle_lock);
    }
    kernel->handle = NULL;
    kernel->label = NULL;
}
