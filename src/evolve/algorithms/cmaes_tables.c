#include "evolve/algorithms/cmaes_tables.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <float.h>
#include <math.h>

static const double USUAL_SIGMA = 0.2;
/* Of a range. A narrow valley that touches a margin is bent there, and at 1/32 runs stuck in that
 * bend. A narrower margin makes optima on a bound a little dearer. */
static const double MARGIN = 1.0 / 512;
/* The most that negative weights may add up to, so that a round cannot flatten the factor. */
static const double MOST_NEGATIVE = 0.25;
/* Against the usual rates. Together they save about a tenth of the evaluations on smooth problems.
 */
static const double DAMPING = 0.8;
static const double RANK_MANY_GAIN = 1.5;
static const double SHAPE_PATH_GAIN = 1.5;
static const double NOISY_RUN_STALLS = 4; /* a noisy run's length, in waits for a record */

/* The raw weights of one sign. cld_weigh() has the same formula. */
typedef struct weight_sums {
    double total, mass;
} weight_sums;

static weight_sums sum_weights(int64_t samples, int64_t first_rank, int64_t end_rank) {
    double total = 0;
    double squares = 0;
    for (int64_t rank = first_rank; rank < end_rank; rank++) {
        const double raw = log((double)(samples + 1) / (double)(2 * (rank + 1)));
        total += fabs(raw);
        squares += raw * raw;
    }
    return (weight_sums){total, total * total / squares};
}

/* The weights and the step size's rates are those usual for CMA-ES. The shape's rates follow
 * Akimoto and Hansen, whose formulas serve both forms through the count of free parameters. */
cld_cmaes_rates cld_cmaes_rates_for(int64_t dimension, int64_t samples, bool full, bool noisy) {
    const double n = (double)dimension;
    const double lambda = (double)samples;
    const weight_sums better = sum_weights(samples, 0, samples / 2);
    const weight_sums worse = sum_weights(samples, samples / 2, samples);
    const double mass = better.mass;

    const double size_path = (mass + 2) / (n + mass + 3);
    const double damping = DAMPING * (1 + size_path + 2 * fmax(sqrt((mass - 1) / (n + 1)) - 1, 0));

    const double parameters = full ? n * (n + 1) / 2 : n;
    const double rank_one = 1 / (2 * (parameters / n + 1) * pow(n + 1, 0.75) + mass / 2);
    const double rank_many =
        fmin(RANK_MANY_GAIN * rank_one * (mass + 1 / mass - 2 + lambda / (2 * (lambda + 5))),
             1 - rank_one);
    const double negative = fmin(fmin(1 + rank_one / rank_many, 1 + 2 * worse.mass / (mass + 2)),
                                 MOST_NEGATIVE / rank_many);

    /* A small round learns a shape slowly, and is given longer. */
    const double calm = 5 + 15 * n / lambda;
    const double stall = 100 + 30 * pow(n, 1.5) / lambda;
    return (cld_cmaes_rates){
        /* With many variables and few parents, wider steps would only scatter the mean. */
        .sigma = (float)(USUAL_SIGMA * fmin(mass / sqrt(n), 1)),
        .positive_scale = (float)(1 / better.total),
        .negative_scale = (float)(negative / worse.total),
        .mass = (float)mass,
        .size_path = (float)size_path,
        .size_change = (float)(size_path / damping),
        .shape_path = (float)(SHAPE_PATH_GAIN * sqrt(mass * rank_one) / 2),
        .rank_one = (float)rank_one,
        .rank_many = (float)rank_many,
        .decay = (float)(rank_one + rank_many * (1 - negative)),
        .calm_rounds = (cld_u32)fmin(calm, UINT32_MAX),
        .stalled_rounds = (cld_u32)fmin(noisy ? NOISY_RUN_STALLS * stall : stall, UINT32_MAX)};
}

static void describe_real(double axis[CLD_AXIS_FIELDS], const cld_layout *layout,
                          const cld_domain *domain, bool is_log) {
    double low;
    double high;
    cld_layout_bounds(&low, &high, layout, domain);
    /* A power of two scales exactly, and one near the range keeps every square in range. */
    const double least_unit = layout->real == CLD_FLOAT32 ? FLT_MIN : DBL_MIN;
    const double size = low < high ? high / 2 - low / 2 : fabs(low);
    const double unit = is_log ? 1 : ldexp(1, ilogb(fmax(size, least_unit)));
    axis[CLD_AXIS_UNIT] = unit;
    axis[CLD_AXIS_LOW] = is_log ? log(low) : low / unit;
    axis[CLD_AXIS_HIGH] = is_log ? log(high) : high / unit;
    /* A fixed gene moves freely, and is clamped. */
    if (low == high)
        axis[CLD_AXIS_HIGH] += 1;
    axis[CLD_AXIS_MARGIN] = MARGIN * (axis[CLD_AXIS_HIGH] - axis[CLD_AXIS_LOW]);
}

/* An integer is counted from its lowest value, and its mirrors stand on its ends. Its spread has a
 * floor, at which a sample changes under half a gene on average if all are integers. */
static void describe_integer(double axis[CLD_AXIS_FIELDS], const cld_domain *domain,
                             int64_t dimension) {
    axis[CLD_AXIS_HIGH] = fmax(domain->high - domain->low, 1);
    axis[CLD_AXIS_LEAST_SPREAD] = 0.5 / sqrt(2 * log((double)dimension + 2));
}

cld_status cld_cmaes_upload_axes(cld_buffer **buffer, const cld_layout *layout,
                                 cld_context *context) {
    const cld_space *space = layout->space;
    const int64_t bytes =
        space->dimension * CLD_AXIS_FIELDS * (int64_t)cld_dtype_size(layout->real);
    void *table = cld_allocate(bytes, 1);
    CLD_CHECK_ALLOCATED(table);
    for (int64_t v = 0; v < space->variable_count; v++) {
        const cld_variable *variable = &space->variables[v];
        for (int64_t i = 0; i < variable->size; i++) {
            const cld_domain *domain = &space->domains[variable->offset + i];
            double axis[CLD_AXIS_FIELDS] = {0};
            if (variable->kind == CLD_KIND_INT)
                describe_integer(axis, domain, space->dimension);
            else
                describe_real(axis, layout, domain, variable->kind == CLD_KIND_LOG_REAL);
            const int64_t first = (layout->members[v].gene + i) * CLD_AXIS_FIELDS;
            for (int field = 0; field < CLD_AXIS_FIELDS; field++)
                cld_dtype_store(layout->real, table, first + field, axis[field]);
        }
    }
    const cld_status status = cld_buffer_create(buffer, context, bytes, table);
    free(table);
    return status;
}
