#include "tensor/fuse/job.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/ops.h"

enum {
    /* A compute unit holds 2 to 6 groups of 256, depending on the kernel: 12 make whole waves. */
    GPU_ITEMS_A_UNIT = 3072,
    GPU_MOST_TURNS = 4,     /* of an item that only stores */
    GPU_LEAST_TURNS = 4,    /* of an item's loop, to be worth joining its total */
    CPU_TASK_CHUNKS = 2048, /* enough to hide the cost of a work group */
    CPU_TASK_SLICES = 256,  /* enough to be worth a partial result */
    CPU_MAX_GROUPS = 60000, /* past 65,535 PoCL compiles the kernel again */
    MAX_SPLITS = 1 << 14,
    MAX_PARTIALS = 1 << 22,
    MAX_QUEUED = 1024 /* jobs; a driver's queue takes memory, and has no limit of its own */
};

/* Weighted operations that a slow GPU's compute unit does in a tenth of a second. */
static const double SHORT_WORK = 0x1p31;

/* How many short launches the kernel's work would fill, to keep clear of a display's watchdog. */
static int64_t count_launches(const cld_listing *listing, const cld_extent *extent,
                              const cld_context *context) {
    double weight = 0;
    for (int i = 0; listing->group > 1 && i < listing->line_count; i++) {
        const cld_line *line = &listing->lines[i];
        const bool draws = line->code >= CLD_CODE_UNIFORM && line->code <= CLD_CODE_CALL;
        weight += line->code == CLD_CODE_OP ? cld_op_find((cld_op)line->detail)->weight
                  : draws                   ? CLD_DRAW_WEIGHT
                                            : 1;
    }
    const double work = weight * (double)(extent->rows * extent->slices * extent->length);
    return 1 + (int64_t)(work / (SHORT_WORK * context->device.info.compute_units));
}

/* Sets the batch, and returns the count of groups. `work` is a task's, in chunks. */
static int64_t batch_tasks(int64_t *batch, int64_t tasks, int64_t work, int64_t team,
                           int64_t group) {
    *batch = group > 1 ? group / team
                       : cld_max(CPU_TASK_CHUNKS / work, cld_divide_up(tasks, CPU_MAX_GROUPS));
    return cld_divide_up(tasks, *batch);
}

static int64_t team_for(int64_t turns, int64_t group) {
    return cld_min(cld_floor_power_of_two(turns / 2), group);
}

static void divide_fold(cld_fused_job *job, const cld_listing *listing, const cld_context *context,
                        int64_t launches) {
    cld_extent *extent = &job->kernel.parameters.extent;
    const bool along = listing->frame == CLD_FRAME_FOLD_ALONG;
    const int64_t group = listing->group;
    const int64_t turns = extent->slices * (along ? extent->chunks : 1);
    const int64_t band = along || group > 1 ? 1 : cld_min(extent->chunks, CLD_CPU_BAND);
    const int64_t strands = extent->rows * (along ? 1 : cld_divide_up(extent->chunks, band));
    const int64_t results = extent->rows * (along ? 1 : extent->length);
    extent->team = along ? team_for(turns, group) : 1;

    /* Across lanes every item leaves partial results, so fewer pay. */
    const int64_t items =
        launches * context->device.info.compute_units * GPU_ITEMS_A_UNIT / (along ? 1 : 2);
    const int64_t wanted =
        group == 1 ? turns / cld_max(CPU_TASK_CHUNKS / band, CPU_TASK_SLICES)
                   : cld_min(items / (strands * extent->team),
                             turns / (extent->team * GPU_LEAST_TURNS * (along ? 1 : 4)));
    const int64_t splits = cld_max(cld_min(wanted, cld_min(MAX_SPLITS, MAX_PARTIALS / results)), 1);
    extent->span = cld_round_up(cld_divide_up(turns, splits), extent->team);
    extent->splits = cld_divide_up(turns, extent->span);
    job->kernel.groups = batch_tasks(&extent->batch, strands * extent->splits, extent->span * band,
                                     extent->team, group);
    if (extent->splits == 1)
        return;
    job->kernel.partial_bytes =
        listing->result_count * results * extent->splits * (int64_t)sizeof(uint64_t);
    job->kernel.finish_team = team_for(extent->splits, group);
    job->kernel.finish_groups = batch_tasks(&job->kernel.finish_batch, results, extent->splits,
                                            job->kernel.finish_team, group);
}

/* Over several turns, an item works out only once what its elements have in common. */
static void divide_map(cld_fused_job *job, const cld_listing *listing, const cld_context *context,
                       int64_t launches) {
    cld_extent *extent = &job->kernel.parameters.extent;
    const int64_t tasks = extent->rows * extent->chunks;
    const int64_t items = 2 * launches * context->device.info.compute_units * GPU_ITEMS_A_UNIT;
    const int64_t turns = listing->group > 1 && tasks > items && cld_listing_is_busy(listing)
                              ? cld_min(tasks / items, GPU_MOST_TURNS)
                              : 1;
    job->kernel.groups = batch_tasks(&extent->span, tasks, 1, 1, listing->group * turns);
}

void cld_fused_job_divide(cld_fused_job *job, const cld_listing *listing,
                          const cld_context *context) {
    cld_extent *extent = &job->kernel.parameters.extent;
    const int64_t launches = count_launches(listing, extent, context);
    job->kernel.is_long = launches > 1;
    job->kernel.partial_bytes = job->kernel.finish_groups = 0;
    if (listing->frame == CLD_FRAME_MAP)
        divide_map(job, listing, context, launches);
    else
        divide_fold(job, listing, context, launches);
}

static cld_status launch(const cld_kernel *kernel, const cld_fused_job *job,
                         const cld_parameters *parameters, cld_buffer *const *inputs,
                         cld_buffer *const *results, const cld_buffer *partials, int64_t groups) {
    cld_call call = cld_call_begin(kernel);
    cld_call_value(&call, parameters->bytes, (size_t)parameters->size);
    for (int i = job->amends; i < job->input_count; i++)
        cld_call_buffer(&call, inputs[i]);
    for (int i = 0; i < job->result_count; i++)
        cld_call_buffer(&call, results[i]);
    cld_call_buffer(&call, partials);
    if (job->kernel.is_long && kernel == &job->kernel.cached->kernel)
        return cld_call_launch_paced(&call, 0, groups, &(cld_pace){0}, NULL, NULL);
    return cld_call_launch(&call, groups);
}

static cld_status run_kernel(cld_context *context, const cld_fused_job *job,
                             cld_buffer *const *inputs, cld_buffer *const *results) {
    const cld_cached *cached = job->kernel.cached;
    const cld_parameters *parameters = &job->kernel.parameters;
    if (job->kernel.finish_groups == 0)
        return launch(&cached->kernel, job, parameters, inputs, results, NULL, job->kernel.groups);
    cld_parameters finish = *parameters;
    finish.extent.team = job->kernel.finish_team;
    finish.extent.batch = job->kernel.finish_batch;
    cld_buffer *partials;
    CLD_TRY(cld_buffer_create(&partials, context, job->kernel.partial_bytes, NULL));
    cld_status status =
        launch(&cached->kernel, job, parameters, inputs, results, partials, job->kernel.groups);
    if (status == CLD_OK)
        status = launch(&cached->finish, job, &finish, inputs, results, partials,
                        job->kernel.finish_groups);
    cld_buffer_release(partials);
    return status;
}

static cld_status queue(cld_context *context, const cld_fused_job *job, cld_buffer *const *inputs,
                        cld_buffer *const *results) {
    switch (job->kind) {
    case CLD_JOB_KERNEL:
        return run_kernel(context, job, inputs, results);
    case CLD_JOB_FILL:
        return cld_buffer_fill(results[0], &job->fill.value, job->fill.size);
    case CLD_JOB_COPY:
        return cld_buffer_copy(results[0], inputs[0], job->copy_offset);
    default:
        return job->routine.routine->run(context, results[0], inputs, job->routine.settings);
    }
}

cld_status cld_fused_job_run(cld_buffer **results, cld_graph *graph, const cld_fused_job *job,
                             cld_buffer *const *inputs, bool in_place) {
    cld_status status = CLD_OK;
    if (++graph->jobs_since_wait == MAX_QUEUED) {
        graph->jobs_since_wait = 0;
        status = cld_context_finish(graph->context);
    }
    int made = 0;
    for (; status == CLD_OK && made < job->result_count; made++) {
        if (!job->amends)
            status = cld_buffer_create(&results[made], graph->context, job->bytes[made], NULL);
        else if (in_place)
            results[made] = cld_buffer_retain(inputs[0]);
        else
            status = cld_buffer_duplicate(&results[made], inputs[0], job->bytes[made]);
    }
    if (status == CLD_OK)
        status = queue(graph->context, job, inputs, results);
    while (status != CLD_OK && made > 0) {
        cld_buffer_release(results[--made]);
        results[made] = NULL;
    }
    return cld_as_memory_status(status);
}
