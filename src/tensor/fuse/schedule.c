/* Groups a schedule into jobs, splits those that no kernel can hold, and runs or records them. */
#include "tensor/fuse/schedule.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/fuse/cut.h"
#include "tensor/fuse/job.h"
#include "tensor/fuse/plan.h"
#include "tensor/recording.h"

enum {
    MAX_PIECE = 256 /* nodes in a piece of a split kernel */
};

cld_status cld_collect_one(cld_nodes *nodes, cld_node *node, uint64_t stamp) {
    if (node->kind == CLD_NODE_STORED || node->notes.stamp == stamp)
        return CLD_OK;
    node->notes = (cld_node_notes){.stamp = stamp};
    return cld_nodes_add(nodes, node);
}

cld_status cld_collect(cld_nodes *nodes, int64_t first, uint64_t stamp) {
    for (int64_t i = first; i < nodes->count; i++) {
        const cld_node *node = nodes->items[i];
        for (int k = 0; k < node->input_count; k++) {
            CLD_TRY(cld_collect_one(nodes, node->inputs[k], stamp));
            if (node->inputs[k]->kind != CLD_NODE_STORED)
                node->inputs[k]->notes.uses++;
        }
    }
    return CLD_OK;
}

cld_status cld_schedule_add(cld_schedule *schedule, cld_node *node, int stage, bool alone) {
    if (!cld_make_room(&schedule->entries, &schedule->capacity, schedule->count,
                       sizeof *schedule->entries))
        return CLD_OUT_OF_MEMORY();
    schedule->entries[schedule->count++] = (struct cld_entry){cld_node_retain(node), stage, alone};
    return CLD_OK;
}

static cld_status perform(cld_graph *graph, cld_fused_job *job, cld_node *const *inputs,
                          cld_node *const *results) {
    for (int i = 0; i < job->result_count; i++)
        job->bytes[i] = cld_node_bytes(results[i]);
    if (graph->capture != NULL)
        return cld_capture_record(graph->capture, job, inputs, results);
    cld_buffer *sources[CLD_MAX_INPUTS + 1];
    cld_buffer *made[CLD_MAX_RESULTS];
    for (int i = 0; i < job->input_count; i++)
        sources[i] = inputs[i]->stored.buffer;
    /* The caller's own memory is changed by a write, and by nothing else. */
    const bool in_place =
        job->amends && (cld_node_is_shared(inputs[0]) ? results[0]->kind == CLD_NODE_UPDATE
                                                      : cld_node_is_exclusive(inputs[0]));
    CLD_TRY(cld_fused_job_run(made, graph, job, sources, in_place));
    for (int i = 0; i < job->result_count; i++)
        cld_node_store(results[i], made[i], 0);
    return CLD_OK;
}

static bool is_fill(const cld_node *node) {
    return node->kind == CLD_NODE_CONSTANT &&
           (node->constant.feed == CLD_FIXED || node->count == 0);
}

static bool is_copy(const cld_node *node) {
    return node->kind == CLD_NODE_VIEW && node->inputs[0]->kind == CLD_NODE_STORED &&
           cld_strided_is_row_major(&node->layout);
}

/* Whether the node's job needs no generated kernel. */
static bool is_plain(const cld_node *node) {
    return node->kind == CLD_NODE_ROUTINE || is_fill(node) || is_copy(node);
}

static cld_status compute_plain(cld_graph *graph, cld_node *node) {
    cld_fused_job job = {.input_count = node->input_count, .result_count = 1};
    if (node->kind == CLD_NODE_ROUTINE) {
        job.kind = CLD_JOB_ROUTINE;
        job.amends = node->routine.routine->amends;
        job.routine.routine = node->routine.routine;
        memcpy(job.routine.settings, node->routine.settings, sizeof job.routine.settings);
    } else if (node->kind == CLD_NODE_CONSTANT) {
        job.kind = CLD_JOB_FILL;
        job.fill.value = node->constant.value;
        job.fill.size = cld_dtype_size(node->dtype);
    } else {
        job.kind = CLD_JOB_COPY;
        job.copy_offset = cld_dtype_bytes(node->dtype, node->layout.offset);
    }
    return perform(graph, &job, node->inputs, &node);
}

/* Schedules what each piece of a kernel's nodes leaves to later ones. */
static cld_status schedule_pieces(cld_schedule *pieces, const cld_nodes *nodes,
                                  const int64_t *costs) {
    CLD_CHECK(nodes->count > 1, CLD_ERROR_LIMIT,
              "one operation needs more arguments than a kernel takes");
    /* Few sizes, so that the pieces of a uniform chain are alike. */
    const int64_t size = cld_min(cld_floor_power_of_two(nodes->count * 2 / 3), MAX_PIECE);
    int piece = 0;
    for (int64_t i = 0, end = 0; i < nodes->count; i++) {
        cld_node *node = nodes->items[i];
        if (i == end) {
            end = i + size < nodes->count
                      ? cld_cut_choose(costs, nodes, i + (size + 1) / 2, i + size)
                      : nodes->count;
            piece++;
        }
        if (node->notes.target || node->notes.last_use >= end)
            CLD_TRY(cld_schedule_add(pieces, node, piece, false));
    }
    return CLD_OK;
}

// NOLINTBEGIN(misc-no-recursion): each level drops results, or a third of a kernel's nodes
static cld_status split(cld_graph *graph, int count, cld_node *const *results) {
    const uint64_t stamp = ++graph->stamp;
    cld_nodes nodes = {0};
    cld_schedule pieces = {0};
    cld_status status = CLD_OK;
    for (int i = 0; status == CLD_OK && i < count; i++) {
        status = cld_collect_one(&nodes, results[i], stamp);
        results[i]->notes.target = true;
    }
    if (status == CLD_OK)
        status = cld_collect(&nodes, 0, stamp);
    int64_t *costs = NULL;
    if (status == CLD_OK)
        status = cld_cuts_measure(&costs, &nodes);
    if (status == CLD_OK)
        status = schedule_pieces(&pieces, &nodes, costs);
    free(costs);
    free(nodes.items);
    return cld_schedule_run(&pieces, graph, status);
}

/* Repeats the work that the results share, where a split might store something vast. */
static cld_status separate(cld_graph *graph, int count, cld_node *const *results) {
    cld_schedule each = {0};
    cld_status status = CLD_OK;
    for (int i = 0; status == CLD_OK && i < count; i++)
        status = cld_schedule_add(&each, results[i], 0, true);
    return cld_schedule_run(&each, graph, status);
}

static bool folds_vast_terms(const cld_graph *graph, const cld_node *node) {
    return node->kind == CLD_NODE_FOLD && !cld_is_worth_storing(graph, node->inputs[0]);
}

static bool reads(const cld_draft *draft, const cld_node *node) {
    return node->lowered.stamp == draft->stamp;
}

static cld_status compute(cld_graph *graph, int count, cld_node *const *results) {
    if (count == 1 && is_plain(results[0]))
        return compute_plain(graph, results[0]);
    if (graph->workshop == NULL)
        graph->workshop = cld_allocate(1, sizeof *graph->workshop);
    CLD_CHECK_ALLOCATED(graph->workshop);
    cld_draft *draft = &graph->workshop->draft;
    cld_node *base = results[0]->kind == CLD_NODE_UPDATE ? results[0]->inputs[0] : NULL;
    cld_fused_job job;
    cld_draft_kernel(draft, graph, count, results);
    if (!cld_arrange(graph->workshop, &job.kernel.parameters, graph->context))
        return count > 1 && folds_vast_terms(graph, results[count - 1])
                   ? separate(graph, count, results)
                   : split(graph, count, results);
    if (base != NULL && reads(draft, base) && results[0]->inputs[1] != base) {
        /* Storing the values costs less than copying the base. */
        CLD_TRY(compute(graph, 1, &results[0]->inputs[1]));
        return compute(graph, count, results);
    }

    cld_node *inputs[CLD_MAX_INPUTS + 1] = {base};
    job.kind = CLD_JOB_KERNEL;
    job.amends = base != NULL;
    job.input_count = draft->input_count + job.amends;
    job.result_count = count;
    memcpy(inputs + job.amends, draft->inputs, (size_t)draft->input_count * sizeof(cld_node *));
    cld_fused_job_divide(&job, &graph->workshop->listing, graph->context);
    cld_cache_trim(graph);
    CLD_TRY(cld_cache_find(&job.kernel.cached, graph));
    return perform(graph, &job, inputs, results);
}

static unsigned folded_axes(const cld_node *node) {
    return node->kind == CLD_NODE_FOLD ? node->fold.axes : 0;
}

/* Within a stage, what amends a buffer comes after its readers. */
static int turn(const struct cld_entry *entry) {
    return entry->node->kind > CLD_NODE_FOLD ? 2 : entry->alone || is_fill(entry->node);
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

/* 0 if the two may share a kernel, but for their folds. */
static int compare_kernels(const struct cld_entry *a, const struct cld_entry *b) {
    const cld_shape *first = cld_node_domain(a->node);
    const cld_shape *second = cld_node_domain(b->node);
    int order = compare(a->stage, b->stage);
    order = order != 0 ? order : compare(turn(a), turn(b));
    order = order != 0 ? order : compare(cld_shape_count(first), cld_shape_count(second));
    order = order != 0 ? order : compare(first->rank, second->rank);
    for (int axis = 0; order == 0 && axis < first->rank; axis++)
        order = compare(first->lengths[axis], second->lengths[axis]);
    return order;
}

static int compare_entries(const void *first, const void *second) {
    const struct cld_entry *a = first;
    const struct cld_entry *b = second;
    int order = compare_kernels(a, b);
    order = order != 0 ? order : compare(folded_axes(a->node), folded_axes(b->node));
    return order != 0 ? order : compare((int64_t)a->node->serial, (int64_t)b->node->serial);
}

/* Takes the entries of one kernel from the start of `entries`. Returns their count. */
static int take_group(cld_node **results, const struct cld_entry *entries, int64_t left) {
    int count = 1;
    results[0] = entries[0].node;
    for (; count < cld_min(left, CLD_MAX_RESULTS) && turn(entries) == 0; count++) {
        const unsigned axes = folded_axes(results[count - 1]);
        if (compare_kernels(entries, &entries[count]) != 0 ||
            (axes != 0 && axes != folded_axes(entries[count].node)))
            break;
        results[count] = entries[count].node;
    }
    return count;
}

cld_status cld_schedule_run(cld_schedule *schedule, cld_graph *graph, cld_status status) {
    if (schedule->count > 1)
        qsort(schedule->entries, (size_t)schedule->count, sizeof *schedule->entries,
              compare_entries);
    for (int64_t first = 0; first < schedule->count;) {
        cld_node *results[CLD_MAX_RESULTS];
        const int taken = take_group(results, schedule->entries + first, schedule->count - first);
        /* Splitting an earlier kernel may have stored some. */
        int count = 0;
        for (int i = 0; i < taken; i++)
            if (results[i]->kind != CLD_NODE_STORED)
                results[count++] = results[i];
        if (status == CLD_OK && count > 0)
            status = compute(graph, count, results);
        for (const int64_t end = first + taken; first < end; first++)
            cld_node_release(schedule->entries[first].node);
    }
    free(schedule->entries);
    return status;
}
// NOLINTEND(misc-no-recursion)
