#include "evolve/evaluator.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>

/* Tuning, measured on an H100 and on PoCL. */
enum {
    GROUP_SIZE = 128,
    CPU_TILE = 64,
    /* Of local memory. Half of this makes a trivial objective a tenth faster, but leaves items idle
     * and a costly one up to 1.7 times slower. */
    TILE_BYTES = 20 * 1024,
    LEAST_LOCAL_TILE = 16, /* below this, too few items have a candidate to score */
    PIECE_BYTES = 16,      /* that an item moves at once */
    TILES_PER_UNIT = 2,    /* a small population is cut finer, to reach every compute unit */
    /* A core scores its tile in turn, and a search can only stop between tiles. */
    TILES_PER_CORE = 32
};

enum {
    /* A CPU keeps private memory on its threads' stacks, and PoCL crashes beyond 8 MiB. */
    MAX_PRIVATE_BYTES = 1 << 20,
    MAX_GPU_PRIVATE_BYTES = 1 << 14,
    MAX_LANES = 16,
    SCRATCH_ALIGNMENT = 128,
    DEFAULT_POPULATION_BYTES = 1 << 28
};

static const double DEFAULT_SCRATCH_SHARE = 0.25; /* of the device's largest buffer */

cld_score_format cld_objective_score_format(const cld_objective *objective) {
    cld_score_format format = {.dtype = objective->layout.real, .goals = objective->goal_count};
    for (int g = 0; g < format.goals; g++)
        format.units[g] = objective->goals[g].direction == CLD_MAXIMIZE ? -1 : 1;
    return format;
}

static int64_t private_budget(const cld_device *device) {
    return device->info.is_gpu ? MAX_GPU_PRIVATE_BYTES : MAX_PRIVATE_BYTES;
}

static int64_t choose_lanes(const cld_objective *objective) {
    const cld_device *device = &objective->context->device;
    if (objective->scoring != CLD_BY_LANES || objective->on_host)
        return 1;
    const int64_t native = device->float_lanes / (objective->layout.real == CLD_FLOAT64 ? 2 : 1);
    const int64_t fitting = private_budget(device) / 2 / objective->layout.row_bytes;
    return cld_floor_power_of_two(cld_min(cld_min(native, fitting), MAX_LANES));
}

/* An odd number of words between rows puts the same gene of neighbours in different banks. */
static int64_t padded_stride(const cld_layout *layout) {
    const bool wide = layout->real == CLD_FLOAT64 ||
                      layout->first_gene[CLD_SEGMENT_WORD] > layout->first_gene[CLD_SEGMENT_WIDE];
    const int64_t word = wide ? sizeof(int64_t) : sizeof(int32_t);
    return (cld_divide_up(layout->row_bytes, word) | 1) * word;
}

static cld_status place(cld_evaluator *evaluator) {
    const cld_objective *objective = evaluator->objective;
    const cld_device *device = &objective->context->device;
    const int64_t row_bytes = objective->layout.row_bytes;
    const int64_t stride = padded_stride(&objective->layout);
    const int64_t full_tile = device->info.is_gpu ? evaluator->group_size : CPU_TILE;
    /* An item's own share holds a summary and an algorithm's notes. */
    const int64_t local_room = device->local_bytes - CLD_LOCAL_BYTES_PER_ITEM * full_tile;
    const int64_t quick_rows = cld_min(local_room, TILE_BYTES) / stride;

    cld_placement placement = objective->placement;
    if (placement == CLD_PLACE_AUTO)
        placement = device->info.is_gpu && quick_rows >= LEAST_LOCAL_TILE ? CLD_PLACE_LOCAL
                                                                          : CLD_PLACE_GLOBAL;
    int64_t rows = full_tile;
    if (placement == CLD_PLACE_LOCAL)
        rows = cld_max(quick_rows, cld_min(local_room / stride, evaluator->lanes));
    CLD_CHECK(rows >= evaluator->lanes, CLD_ERROR_LIMIT,
              "a candidate of %" PRId64 " bytes does not fit the local memory of %s", row_bytes,
              device->info.name);

    evaluator->placement = placement;
    evaluator->max_tile =
        cld_max(cld_floor_power_of_two(cld_min(rows, full_tile)), evaluator->lanes);
    evaluator->tile_stride = placement == CLD_PLACE_LOCAL ? stride : row_bytes;
    return CLD_OK;
}

cld_status cld_evaluator_plan(cld_evaluator *evaluator, const cld_objective *objective) {
    const cld_context *context = objective->context;
    const bool by_group = objective->scoring == CLD_BY_GROUP;
    const int64_t wanted = by_group ? CLD_MAX_GROUP_ITEMS : GROUP_SIZE;
    *evaluator = (cld_evaluator){.objective = objective,
                                 .format = cld_objective_score_format(objective),
                                 .group_size = cld_group_size(context, wanted),
                                 .noise = objective->noisy ? CLD_SHARED_STREAMS : CLD_OWN_STREAMS,
                                 .lanes = choose_lanes(objective)};
    evaluator->by_group = !objective->on_host && by_group && evaluator->group_size > 1;
    evaluator->fusible = !objective->on_host && !evaluator->by_group;
    return place(evaluator);
}

void cld_evaluator_tile(const cld_evaluator *evaluator, cld_batch *batch) {
    const cld_objective *objective = evaluator->objective;
    const cld_device_info *device = &objective->context->device.info;
    const int64_t per_unit = device->is_gpu ? TILES_PER_UNIT : TILES_PER_CORE;
    const int64_t share =
        (int64_t)batch->population * batch->islands / (per_unit * device->compute_units);
    /* Finer than this, items have nothing to move and the monitor has more to merge. */
    const int64_t busy = evaluator->group_size * PIECE_BYTES / objective->layout.row_bytes;
    const int64_t tile = cld_clamp(cld_floor_power_of_two(cld_max(share, busy)), evaluator->lanes,
                                   evaluator->max_tile);
    batch->tile = (cld_u32)tile;
    batch->tiles = (cld_u32)cld_divide_up(batch->population, tile);
}

/* Each place in each tile has scratch arrays of its own, up to the last that is used. */
static double scratch_bytes(const cld_evaluator *evaluator, int index, const cld_batch *batch) {
    const cld_scratch *scratch = &evaluator->objective->scratch[index];
    const double seats = (double)(batch->islands - 1) * batch->tiles * batch->tile +
                         (double)cld_round_up(batch->population, evaluator->lanes);
    return seats * (double)scratch->length * (double)cld_dtype_size(scratch->dtype);
}

double cld_evaluator_scratch_bytes(const cld_evaluator *evaluator, const cld_batch *batch) {
    double bytes = 0;
    for (int i = 0; i < evaluator->objective->scratch_count; i++)
        bytes += scratch_bytes(evaluator, i, batch) + SCRATCH_ALIGNMENT;
    return bytes;
}

int64_t cld_evaluator_affordable(const cld_evaluator *evaluator) {
    const cld_objective *objective = evaluator->objective;
    const cld_device_info *device = &objective->context->device.info;
    const cld_batch pack = {.islands = 1, .population = 1};
    const double each = cld_evaluator_scratch_bytes(evaluator, &pack) / (double)evaluator->lanes;
    const double room = (double)device->max_allocation * DEFAULT_SCRATCH_SHARE;
    const int64_t by_rows = DEFAULT_POPULATION_BYTES / objective->layout.row_bytes;
    return each * (double)by_rows > room ? (int64_t)(room / each) : by_rows;
}

cld_status cld_evaluator_open(cld_evaluator *evaluator, const cld_batch *batch, const char *source,
                              bool fused) {
    const cld_objective *objective = evaluator->objective;
    cld_context *context = objective->context;
    /* In the order that evaluator_source.c numbers them. */
    int64_t shapes[CLD_MAX_DATA * CLD_MAX_RANK + 2 * CLD_MAX_SCRATCH];
    int64_t count = 0;
    int64_t bytes = 0;
    for (int i = 0; i < objective->data_count; i++)
        for (int axis = 0; axis < objective->data[i].rank; axis++)
            shapes[count++] = objective->data[i].shape[axis];
    for (int i = 0; i < objective->scratch_count; i++) {
        shapes[count++] = objective->scratch[i].length;
        shapes[count++] = bytes;
        bytes += cld_round_up((int64_t)scratch_bytes(evaluator, i, batch), SCRATCH_ALIGNMENT);
    }
    CLD_TRY(
        cld_buffer_create(&evaluator->shapes, context, count * (int64_t)sizeof *shapes, shapes));
    CLD_TRY(cld_buffer_create(&evaluator->scratch, context, bytes, NULL));
    if (fused)
        return CLD_OK;

    const bool float64 = objective->layout.real == CLD_FLOAT64;
    if (!objective->on_host)
        CLD_TRY(cld_kernel_create(&evaluator->evaluate, context, source, float64, "cld_evaluate",
                                  evaluator->group_size));
    return cld_kernel_create(&evaluator->summarize, context, source, float64, "cld_summarize",
                             evaluator->group_size);
}

void cld_evaluator_release(cld_evaluator *evaluator) {
    cld_kernel_release(&evaluator->evaluate);
    cld_kernel_release(&evaluator->summarize);
    cld_buffer_release(evaluator->shapes);
    cld_buffer_release(evaluator->scratch);
    evaluator->shapes = evaluator->scratch = NULL;
}

void cld_evaluator_pass(cld_call *call, const cld_evaluator *evaluator) {
    cld_call_buffer(call, evaluator->shapes);
    cld_call_buffer(call, evaluator->scratch);
    for (int i = 0; i < evaluator->objective->data_count; i++)
        cld_call_buffer(call, evaluator->objective->data[i].buffer);
}

static cld_call begin_call(const cld_kernel *kernel, const cld_scoring_job *job) {
    cld_call call = cld_call_begin(kernel);
    cld_call_value(&call, &job->batch, sizeof job->batch);
    cld_call_buffer(&call, job->progress);
    cld_call_buffer(&call, job->scores);
    return call;
}

cld_status cld_evaluator_run(const cld_evaluator *evaluator, const cld_scoring_job *job) {
    const cld_batch *batch = &job->batch;
    const int64_t tiles = (int64_t)batch->islands * batch->tiles;
    if (evaluator->objective->on_host) {
        CLD_TRY(cld_evaluator_run_host(evaluator, job));
    } else {
        cld_call call = begin_call(&evaluator->evaluate, job);
        cld_call_buffer(&call, job->rows);
        cld_evaluator_pass(&call, evaluator);
        const int64_t groups = evaluator->by_group
                                   ? (int64_t)batch->islands * (batch->population - batch->kept)
                                   : tiles;
        CLD_TRY(cld_call_launch_paced(&call, 0, groups, job->pace, job->abandon, job->user));
    }
    if (job->summaries == NULL)
        return CLD_OK;
    cld_call call = begin_call(&evaluator->summarize, job);
    cld_call_buffer(&call, job->summaries);
    return cld_call_launch(&call, tiles);
}
