/* Distributions over arrays on the host. */
#include "dist/chunks.h"
#include "dist/table.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/tensor.h>

#include <inttypes.h>

static cld_status check_dtype(cld_dtype dtype) {
    CLD_CHECK(dtype == CLD_FLOAT32 || dtype == CLD_FLOAT64, CLD_ERROR_TYPE,
              "a distribution on the host takes CLD_FLOAT32 or CLD_FLOAT64");
    return CLD_OK;
}

static cld_status report(const cld_family *family, int invalid, const double *parameters,
                         const char *note) {
    const cld_distribution *about = &family->about;
    CLD_CHECK(invalid == 0, CLD_ERROR_ARGUMENT, "%s: %s is %.15g, but must be %s%s", about->name,
              about->parameters[invalid - 1], parameters[invalid - 1], about->rules[invalid - 1],
              note);
    return CLD_OK;
}

cld_status cld_distribution_check(const cld_distribution *distribution, const double *parameters) {
    const cld_family *family;
    CLD_TRY(cld_family_of(&family, distribution));
    CLD_CHECK_GIVEN(parameters);
    cld_any_dist object;
    family->prepare(&object, parameters);
    return report(family, object.placement.invalid, parameters, "");
}

cld_status cld_distribution_prepare(void *object, size_t size, const cld_distribution *distribution,
                                    cld_dtype dtype, const double *parameters) {
    const cld_family *family;
    CLD_CHECK_GIVEN(object);
    CLD_TRY(cld_family_of(&family, distribution));
    CLD_TRY(check_dtype(dtype));
    const size_t wanted = dtype == CLD_FLOAT64 ? family->size : family->size_f32;
    CLD_CHECK(size == wanted, CLD_ERROR_ARGUMENT, "a cld_%s_dist%s has %zu bytes, not %zu",
              distribution->name, dtype == CLD_FLOAT64 ? "" : "_f32", wanted, size);
    CLD_TRY(cld_distribution_check(distribution, parameters));
    if (dtype == CLD_FLOAT32)
        return report(family, family->prepare_f32(object, parameters), parameters, " in float32");
    family->prepare(object, parameters);
    return CLD_OK;
}

typedef struct job {
    const cld_family *family;
    cld_quantity quantity;
    bool draws, is_narrow;
    uint64_t seed;
    int64_t count;
    const cld_column *point, *parameters; /* `point` may be NULL */
    void *results;
} job;

static double element(const job *work, const cld_column *column, int64_t i) {
    return work->is_narrow ? ((const float *)column->values)[i * column->step]
                           : ((const double *)column->values)[i * column->step];
}

static double summary(const cld_family *family, cld_quantity quantity, const cld_any_dist *object) {
    const cld_dist_placement *placement = &object->placement;
    if (placement->invalid)
        return NAN;
    if (quantity >= CLD_SUPPORT_LOW)
        return cld_placed(placement,
                          quantity == CLD_SUPPORT_LOW ? placement->low : placement->high);
    const cld_moments moments = family->moments(object);
    switch (quantity) {
    case CLD_MEAN:
        return cld_placed(placement, moments.mean);
    case CLD_VARIANCE:
        return moments.variance * placement->scale * placement->scale;
    case CLD_STD:
        return sqrt(moments.variance) * placement->scale;
    default:
        return quantity == CLD_SKEWNESS ? moments.skewness : moments.kurtosis;
    }
}

static double compute(const cld_family *family, cld_quantity quantity, const cld_any_dist *object,
                      double x) {
    switch (quantity) {
    case CLD_PDF:
        return cld_scaled_value(family->density(object, x));
    case CLD_LOGPDF:
        return cld_scaled_log(family->density(object, x));
    case CLD_CDF:
    case CLD_SF:
        return cld_tail_value(family->tail(object, x), quantity == CLD_SF);
    case CLD_LOGCDF:
    case CLD_LOGSF:
        return cld_tail_log(family->tail(object, x), quantity == CLD_LOGSF);
    case CLD_PPF:
    case CLD_ISF:
        return family->quantile(object, x, quantity == CLD_ISF);
    default:
        return summary(family, quantity, object);
    }
}

/* Reads the parameters of element `first`, and returns the end of the run that shares them. */
static int64_t read_run(double *parameters, const job *work, int64_t first, int64_t end) {
    for (int j = 0; j < work->family->about.parameter_count; j++) {
        const cld_column *column = &work->parameters[j];
        parameters[j] = element(work, column, first);
        for (int64_t i = first + 1; column->step != 0 && i < end; i++)
            end = element(work, column, i) == parameters[j] ? end : i;
    }
    return end;
}

/* A continuous draw must not round up to the end of its range. */
static void narrow(const job *work, const cld_any_dist *object, const double *values, int64_t first,
                   int64_t end) {
    const bool is_open = work->draws && !work->family->about.is_discrete;
    const double high = cld_placed(&object->placement, object->placement.high);
    for (int64_t i = first; i < end; i++) {
        const float value = (float)values[i - first];
        ((float *)work->results)[i] =
            is_open && value >= high && isfinite(high) ? nextafterf(value, -INFINITY) : value;
    }
}

static void run_chunk(void *given, int64_t chunk) {
    const job *work = given;
    const cld_family *family = work->family;
    const int64_t last = cld_min((chunk + 1) * CLD_CHUNK, work->count);
    cld_host_stream stream;
    cld_host_stream_start(&stream, work->seed, (uint64_t)chunk);
    for (int64_t first = chunk * CLD_CHUNK, end; first < last; first = end) {
        cld_any_dist object;
        double parameters[CLD_MAX_PARAMETERS], wide[CLD_CHUNK];
        double *values = work->is_narrow ? wide : (double *)work->results + first;
        end = read_run(parameters, work, first, last);
        family->prepare(&object, parameters);
        if (work->draws)
            family->draw(&object, &stream, end - first, values);
        for (int64_t i = first; !work->draws && i < end; i++)
            values[i - first] = compute(family, work->quantity, &object,
                                        work->point != NULL ? element(work, work->point, i) : 0);
        if (work->is_narrow)
            narrow(work, &object, values, first, end);
    }
}

static cld_status run(job *work, cld_dtype dtype, const cld_column *columns, int column_count) {
    CLD_TRY(check_dtype(dtype));
    CLD_CHECK(work->count >= 0, CLD_ERROR_ARGUMENT, "the count is %" PRId64, work->count);
    if (work->count == 0)
        return CLD_OK;
    CLD_CHECK(work->results != NULL && columns != NULL, CLD_ERROR_ARGUMENT,
              "the results or the arguments are NULL");
    for (int i = 0; i < column_count; i++)
        CLD_CHECK(columns[i].values != NULL, CLD_ERROR_ARGUMENT,
                  "the values of argument %d are NULL", i);
    work->is_narrow = dtype == CLD_FLOAT32;
    work->parameters = columns + column_count - work->family->about.parameter_count;
    work->point = work->parameters > columns ? columns : NULL;
    cld_run_chunks(run_chunk, work, cld_divide_up(work->count, CLD_CHUNK));
    return CLD_OK;
}

cld_status cld_distribution_compute(void *results, const cld_distribution *distribution,
                                    cld_quantity quantity, cld_dtype dtype, int64_t count,
                                    const cld_column *arguments) {
    job work = {.quantity = quantity, .count = count, .results = results};
    int argument_count;
    CLD_TRY(cld_family_of(&work.family, distribution));
    CLD_TRY(cld_family_count_arguments(&argument_count, work.family, quantity));
    return run(&work, dtype, arguments, argument_count);
}

cld_status cld_distribution_draw(void *results, const cld_distribution *distribution, uint64_t seed,
                                 cld_dtype dtype, int64_t count, const cld_column *parameters) {
    job work = {.draws = true, .seed = seed, .count = count, .results = results};
    CLD_TRY(cld_family_of(&work.family, distribution));
    return run(&work, dtype, parameters, distribution->parameter_count);
}
