/* Tracing a step. It runs as ever, on nodes without buffers, and its jobs are kept. */
#include "tensor/recording.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/evaluate.h"
#include "tensor/function.h"
#include "tensor/storage.h"

#define APPEND(list, ...)                                                                          \
    do {                                                                                           \
        if (!cld_make_room(&(list).items, &(list).capacity, (list).count, sizeof *(list).items))   \
            return CLD_OUT_OF_MEMORY();                                                            \
        (list).items[(list).count++] = __VA_ARGS__;                                                \
    } while (0)

static cld_status add_slot(int *slot, cld_capture *capture, cld_buffer *fixed) {
    *slot = (int)capture->slots.count;
    APPEND(capture->slots, (cld_slot){fixed, CLD_NONE});
    if (fixed != NULL)
        cld_buffer_retain(fixed);
    return CLD_OK;
}

/* The slot of a stored node, which then lives through job number `until`. */
static cld_status find_slot(int *slot, cld_capture *capture, const cld_node *node, int64_t until) {
    *slot = node->stored.slot;
    if (node->stored.buffer != NULL)
        return add_slot(slot, capture, node->stored.buffer);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the node's slot is among them
    capture->slots.items[*slot].last_job = until;
    return CLD_OK;
}

static cld_status add_feed(int *feed, cld_capture *capture, cld_feed source) {
    *feed = (int)capture->feeds.count;
    APPEND(capture->feeds, source);
    return CLD_OK;
}

static cld_status add_import(cld_import **import, cld_capture *capture, cld_dtype dtype,
                             const cld_shape *shape) {
    APPEND(capture->imports, (cld_import){.dtype = dtype, .shape = *shape, .written = CLD_NONE});
    *import = &capture->imports.items[capture->imports.count - 1];
    return CLD_OK;
}

static cld_status make_stand_in(cld_import *import, cld_capture *capture) {
    CLD_TRY(add_slot(&import->slot, capture, NULL));
    return cld_node_stored(&import->stand_in, capture->context->graph, import->dtype,
                           &import->shape, NULL, import->slot);
}

cld_status cld_capture_adopt(cld_capture *capture, cld_storage *storage) {
    cld_graph *graph = capture->context->graph;
    cld_import *import;
    cld_tensor base = {
        .context = capture->context, .storage = storage, .dtype = storage->node->dtype};
    int64_t strides[CLD_MAX_RANK];
    cld_shape_strides(strides, &storage->shape);
    CLD_TRY(add_import(&import, capture, base.dtype, &storage->shape));
    cld_status status = make_stand_in(import, capture);
    if (status == CLD_OK)
        status = cld_tensor_view(&import->tensor, &base, storage->shape.rank,
                                 storage->shape.lengths, strides, 0);
    if (status != CLD_OK) {
        cld_node_release(import->stand_in);
        capture->imports.count--;
        return status;
    }
    cld_storage_unwatch(graph, storage);
    import->hidden = storage->node;
    storage->node = cld_node_retain(import->stand_in);
    storage->era = graph->era;
    return CLD_OK;
}

cld_status cld_capture_draw(int *feed, cld_capture *capture, cld_generator *generator) {
    int stream = 0;
    while (stream < capture->streams.count && capture->streams.items[stream].generator != generator)
        stream++;
    if (stream == capture->streams.count) {
        APPEND(capture->streams, (cld_stream){generator, 0});
        atomic_fetch_add(&generator->references, 1);
    }
    return add_feed(feed, capture,
                    (cld_feed){CLD_UINT64, stream, capture->streams.items[stream].draws++});
}

cld_status cld_capture_defer(cld_capture *capture, cld_check *check, cld_tensor *finding) {
    APPEND(capture->checks, (cld_deferred){.check = *check});
    check->messages = NULL;
    return cld_tensor_operand(&capture->checks.items[capture->checks.count - 1].finding,
                              capture->context->graph, finding, NULL, CLD_UINT64);
}

cld_status cld_capture_record(cld_capture *capture, const cld_fused_job *job,
                              cld_node *const *inputs, cld_node *const *results) {
    const cld_workshop *workshop = capture->context->graph->workshop;
    const cld_recorded recorded = {*job, capture->operands.count, capture->patches.count,
                                   job->kind == CLD_JOB_KERNEL ? workshop->patch_count : 0};
    for (int i = 0; i < job->input_count + job->result_count; i++) {
        int slot;
        CLD_TRY(i < job->input_count ? find_slot(&slot, capture, inputs[i], capture->jobs.count)
                                     : add_slot(&slot, capture, NULL));
        capture->slots.items[slot].last_job = capture->jobs.count;
        APPEND(capture->operands, slot);
    }
    for (int i = 0; i < recorded.patch_count; i++)
        APPEND(capture->patches, workshop->patches[i]);
    APPEND(capture->jobs, recorded);
    if (job->kind == CLD_JOB_KERNEL)
        job->kernel.cached->references++;
    const int *slots = capture->operands.items + recorded.first_slot + job->input_count;
    for (int i = 0; i < job->result_count; i++)
        cld_node_store(results[i], NULL, slots[i]);
    return CLD_OK;
}

static cld_status add_input(cld_tensor **stand_in, cld_capture *capture, const cld_tensor *input) {
    cld_graph *graph = capture->context->graph;
    const cld_shape shape = cld_shape_of(input);
    cld_import *import;
    CLD_TRY(add_import(&import, capture, input->dtype, &shape));
    import->is_number = input->is_number;
    if (input->is_number) {
        CLD_TRY(add_feed(&import->slot, capture, (cld_feed){input->dtype, CLD_NONE, 0}));
        CLD_TRY(
            cld_node_constant(&import->stand_in, graph, input->dtype, &shape, (cld_element){0}));
        import->stand_in->constant.feed = import->slot;
    } else {
        CLD_TRY(make_stand_in(import, capture));
    }
    CLD_TRY(cld_tensor_publish(&import->tensor, graph, cld_node_retain(import->stand_in), &shape));
    if (input->is_number)
        cld_tensor_make_number(import->tensor);
    *stand_in = import->tensor;
    return CLD_OK;
}

/* Lists, retained, what a replay must leave: the outputs, the values written, and the checks. */
static cld_status list_results(cld_nodes *results, cld_capture *capture, int count,
                               cld_tensor *const *outputs) {
    for (int i = 0; i < count && outputs[i] != NULL; i++) {
        CLD_CHECK(outputs[i]->context == capture->context, CLD_ERROR_ARGUMENT,
                  "output %d of the step belongs to another context", i);
        APPEND(capture->exports,
               (cld_export){outputs[i]->dtype, cld_shape_of(outputs[i]), outputs[i]->is_number, 0});
        CLD_TRY(cld_nodes_add(results, NULL));
        CLD_TRY(cld_tensor_operand(&results->items[i], capture->context->graph, outputs[i], NULL,
                                   outputs[i]->dtype));
    }
    for (int64_t i = 0; i < capture->imports.count; i++) {
        const cld_import *import = &capture->imports.items[i];
        cld_node *node = import->tensor->storage->node;
        if (node != import->stand_in) {
            CLD_TRY(cld_nodes_add(results, node));
            cld_node_retain(node);
        }
    }
    for (int64_t i = 0; i < capture->checks.count; i++) {
        CLD_TRY(cld_nodes_add(results, capture->checks.items[i].finding));
        cld_node_retain(capture->checks.items[i].finding);
    }
    return CLD_OK;
}

static cld_status find_result_slots(cld_capture *capture, cld_node *const *results) {
    for (int64_t i = 0; i < capture->exports.count; i++)
        CLD_TRY(find_slot(&capture->exports.items[i].slot, capture, *results++, INT64_MAX));
    for (int64_t i = 0; i < capture->imports.count; i++) {
        cld_import *import = &capture->imports.items[i];
        if (import->tensor->storage->node != import->stand_in)
            CLD_TRY(find_slot(&import->written, capture, *results++, INT64_MAX));
    }
    for (int64_t i = 0; i < capture->checks.count; i++)
        CLD_TRY(find_slot(&capture->checks.items[i].slot, capture, *results++, INT64_MAX));
    return CLD_OK;
}

static cld_status record_results(cld_capture *capture, int count, cld_tensor *const *outputs) {
    cld_nodes results = {0};
    cld_status status = list_results(&results, capture, count, outputs);
    if (status == CLD_OK && results.count > 0)
        status = cld_evaluate(capture->context->graph, results.count, results.items);
    if (status == CLD_OK && results.count > 0)
        status = find_result_slots(capture, results.items);
    for (int64_t i = 0; i < results.count; i++)
        cld_node_release(results.items[i]);
    free(results.items);
    return status;
}

/* Gives the storages their own nodes back, and lets go of all that only the recording needed. */
static void end_recording(cld_capture *capture) {
    for (int64_t i = 0; i < capture->imports.count; i++) {
        cld_import *import = &capture->imports.items[i];
        cld_node_release(import->stand_in);
        if (import->hidden != NULL) {
            cld_storage *storage = import->tensor->storage;
            cld_node_release(storage->node);
            storage->node = import->hidden;
            storage->era = 0;
        } else {
            cld_tensor_release(import->tensor);
            import->tensor = NULL;
        }
        import->stand_in = import->hidden = NULL;
    }
    for (int64_t i = 0; i < capture->checks.count; i++)
        cld_node_release(capture->checks.items[i].finding);
}

static cld_status record(cld_capture *capture, cld_step_function step, void *user,
                         cld_tensor *const *inputs, int max_outputs) {
    cld_graph *graph = capture->context->graph;
    CLD_CHECK(graph->capture == NULL, CLD_ERROR_STATE,
              "a step is being captured already: call the inner one directly");
    cld_tensor **stand_ins =
        cld_allocate((int64_t)capture->input_count + max_outputs, sizeof(cld_tensor *));
    CLD_CHECK_ALLOCATED(stand_ins);
    cld_tensor **outputs = stand_ins + capture->input_count;
    graph->capture = capture;
    graph->era = ++graph->captures;
    cld_status status = CLD_OK;
    for (int i = 0; status == CLD_OK && i < capture->input_count; i++)
        status = add_input(&stand_ins[i], capture, inputs[i]);
    if (status == CLD_OK)
        status = step(outputs, stand_ins, user);
    if (status == CLD_OK)
        status = record_results(capture, max_outputs, outputs);
    for (int i = 0; i < max_outputs; i++)
        cld_tensor_release(outputs[i]);
    end_recording(capture);
    graph->capture = NULL;
    graph->era = 0;
    free(stand_ins);
    return status;
}

/* Needs the graph's lock, and leaves the context to the caller. */
static void destroy(cld_capture *capture) {
    for (int64_t i = 0; i < capture->jobs.count; i++)
        if (capture->jobs.items[i].job.kind == CLD_JOB_KERNEL)
            cld_cached_release(capture->jobs.items[i].job.kernel.cached);
    for (int64_t i = 0; i < capture->imports.count; i++)
        cld_tensor_release(capture->imports.items[i].tensor);
    for (int64_t i = 0; i < capture->slots.count; i++)
        cld_buffer_release(capture->slots.items[i].fixed);
    for (int64_t i = 0; i < capture->streams.count; i++)
        cld_generator_release(capture->streams.items[i].generator);
    for (int64_t i = 0; i < capture->checks.count; i++)
        free(capture->checks.items[i].check.messages);
    void *lists[] = {capture->imports.items,  capture->exports.items, capture->slots.items,
                     capture->feeds.items,    capture->streams.items, capture->jobs.items,
                     capture->operands.items, capture->patches.items, capture->checks.items};
    for (size_t i = 0; i < CLD_COUNT(lists); i++)
        free(lists[i]);
    free(capture);
}

cld_status cld_capture_create(cld_capture **capture, cld_context *context, cld_step_function step,
                              void *user, int input_count, cld_tensor *const *inputs,
                              int max_outputs) {
    CLD_CLEAR_RESULT(capture);
    CLD_CHECK_GIVEN(context);
    CLD_CHECK_GIVEN(step);
    CLD_TRY(cld_tensor_check_together(input_count, inputs, "a capture"));
    CLD_CHECK(input_count == 0 || inputs[0]->context == context, CLD_ERROR_ARGUMENT,
              "the step's inputs belong to another context");
    CLD_CHECK(max_outputs >= 0, CLD_ERROR_ARGUMENT, "the count of outputs is negative");
    cld_graph *graph;
    CLD_TRY(cld_graph_enter(&graph, context));
    cld_capture *made = cld_allocate(1, sizeof *made);
    if (made == NULL)
        return cld_graph_leave(graph, CLD_OUT_OF_MEMORY());
    made->context = context;
    made->input_count = input_count;
    const cld_status status = record(made, step, user, inputs, max_outputs);
    if (status == CLD_OK) {
        cld_context_retain(context);
        *capture = made;
    } else {
        destroy(made);
    }
    return cld_graph_leave(graph, status);
}

int cld_capture_output_count(const cld_capture *capture) {
    return (int)capture->exports.count;
}

void cld_capture_release(cld_capture *capture) {
    cld_graph *graph;
    if (capture == NULL || cld_graph_enter(&graph, capture->context) != CLD_OK)
        return;
    destroy(capture);
    cld_graph_leave(graph, CLD_OK);
    cld_context_release(graph->context);
}
