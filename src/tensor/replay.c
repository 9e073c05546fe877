/* Running a capture's jobs on the buffers and numbers of the moment. */
#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/evaluate.h"
#include "tensor/function.h"
#include "tensor/recording.h"
#include "tensor/storage.h"

typedef struct replay {
    cld_capture *capture;
    cld_graph *graph;
    cld_tensor *const *inputs;
    struct held {
        cld_buffer *buffer;
        bool is_given_up; /* the one other holder is about to be overwritten */
    } * slots;
    cld_element *feeds;
    cld_node **nodes;    /* of the imports, on the way in */
    cld_tensor **values; /* that are written to them */
} replay;

static cld_tensor *imported(const replay *r, int64_t i) {
    return i < r->capture->input_count ? r->inputs[i] : r->capture->imports.items[i].tensor;
}

/* Without doubles a computed number is a float32, and it may be fed back for a given one. */
static bool has_type_of(const cld_tensor *input, const cld_import *import) {
    const bool widens =
        input->is_number && input->dtype == CLD_FLOAT32 && import->dtype == CLD_FLOAT64;
    return (input->dtype == import->dtype || widens) && input->is_number == import->is_number;
}

static cld_status check_inputs(const cld_capture *capture, cld_tensor *const *inputs) {
    CLD_TRY(cld_tensor_check_together(capture->input_count, inputs, "a replay"));
    for (int i = 0; i < capture->input_count; i++) {
        const cld_import *import = &capture->imports.items[i];
        const cld_tensor *input = inputs[i];
        const cld_shape shape = cld_shape_of(input);
        CLD_CHECK(input->context == capture->context, CLD_ERROR_MISMATCH,
                  "the step was captured in another context");
        CLD_CHECK(has_type_of(input, import) && cld_shape_equal(&shape, &import->shape),
                  CLD_ERROR_MISMATCH,
                  "input %d is a %s %s of shape %s, but was captured as a %s %s of shape %s", i,
                  cld_dtype_name(input->dtype), input->is_number ? "number" : "tensor",
                  CLD_SHAPE(input->rank, input->shape), cld_dtype_name(import->dtype),
                  import->is_number ? "number" : "tensor",
                  CLD_SHAPE(import->shape.rank, import->shape.lengths));
    }
    return CLD_OK;
}

/* The step was traced as if each import had a storage to itself. */
static cld_status check_writes(const replay *r) {
    const int64_t count = r->capture->imports.count;
    for (int64_t i = 0; i < count; i++) {
        if (r->capture->imports.items[i].written == CLD_NONE)
            continue;
        CLD_TRY(cld_tensor_check_writable(imported(r, i)));
        for (int64_t k = 0; k < count; k++)
            CLD_CHECK(k == i || imported(r, k)->storage != imported(r, i)->storage,
                      CLD_ERROR_ARGUMENT,
                      "the step writes a tensor that shares storage with another that it uses: "
                      "pass a copy, or pass the whole and take the views inside the step");
    }
    return CLD_OK;
}

/* A constant is stored where it is, and not filled anew for each replay. */
static cld_status take_node(cld_node **node, cld_graph *graph, cld_tensor *tensor) {
    if (tensor->count == 1 || !cld_tensor_is_whole(tensor))
        return cld_tensor_operand(node, graph, tensor, NULL, tensor->dtype);
    CLD_TRY(cld_storage_node(node, graph, tensor));
    cld_node_retain(*node);
    return CLD_OK;
}

static cld_status read_number(cld_element *value, cld_tensor *number, cld_dtype dtype) {
    CLD_TRY(cld_tensor_read(value, cld_dtype_size(number->dtype), number));
    *value = cld_element_convert(*value, number->dtype, dtype);
    return CLD_OK;
}

static cld_status bind_imports(replay *r) {
    const cld_capture *capture = r->capture;
    int64_t count = 0;
    cld_status status = CLD_OK;
    for (int64_t i = 0; status == CLD_OK && i < capture->imports.count; i++) {
        const cld_import *import = &capture->imports.items[i];
        cld_tensor *tensor = imported(r, i);
        status = import->is_number ? read_number(&r->feeds[import->slot], tensor, import->dtype)
                                   : take_node(&r->nodes[count++], r->graph, tensor);
    }
    if (status == CLD_OK && count > 0)
        status = cld_evaluate(r->graph, count, r->nodes);
    for (int64_t i = 0, next = 0; next < count; i++) {
        const cld_import *import = &capture->imports.items[i];
        if (import->is_number)
            continue;
        cld_node *node = r->nodes[next++];
        if (status == CLD_OK) {
            /* A failed check must find everything as it was. */
            r->slots[import->slot] =
                (struct held){cld_buffer_retain(node->stored.buffer),
                              import->written != CLD_NONE && capture->checks.count == 0 &&
                                  node == imported(r, i)->storage->node && node->references == 2};
        }
        cld_node_release(node);
    }
    return status;
}

static cld_status set_patches(replay *r) {
    cld_capture *capture = r->capture;
    for (int64_t i = 0; i < capture->feeds.count; i++) {
        const cld_feed *feed = &capture->feeds.items[i];
        if (feed->stream != CLD_NONE)
            r->feeds[i].uint64 = capture->streams.items[feed->stream].generator->draws + feed->draw;
    }
    for (int64_t i = 0; i < capture->jobs.count; i++) {
        cld_recorded *recorded = &capture->jobs.items[i];
        for (int64_t k = 0; k < recorded->patch_count; k++) {
            const cld_patch *patch = &capture->patches.items[recorded->first_patch + k];
            const cld_element given = r->feeds[patch->feed];
            if (patch->checked)
                CLD_TRY(cld_dtype_check_holds(patch->dtype, given.int64));
            const cld_element value =
                cld_element_convert(given, capture->feeds.items[patch->feed].dtype, patch->dtype);
            memcpy(recorded->job.kernel.parameters.bytes + patch->at, &value,
                   cld_dtype_size(patch->dtype));
        }
    }
    return CLD_OK;
}

static cld_buffer *buffer_in(const replay *r, int slot) {
    cld_buffer *fixed = r->capture->slots.items[slot].fixed;
    return fixed != NULL ? fixed : r->slots[slot].buffer;
}

static bool can_amend(const replay *r, const int *slots, const cld_fused_job *job, int64_t number) {
    const struct held *base = &r->slots[slots[0]];
    for (int i = 1; i < job->input_count; i++)
        if (slots[i] == slots[0])
            return false;
    return base->buffer != NULL && r->capture->slots.items[slots[0]].last_job == number &&
           !base->buffer->shared && base->buffer->references == 1 + base->is_given_up;
}

static cld_status run_job(replay *r, int64_t number) {
    const cld_recorded *recorded = &r->capture->jobs.items[number];
    const cld_fused_job *job = &recorded->job;
    const int *slots = r->capture->operands.items + recorded->first_slot;
    cld_buffer *inputs[CLD_MAX_INPUTS + 1];
    cld_buffer *results[CLD_MAX_RESULTS];
    for (int i = 0; i < job->input_count; i++)
        inputs[i] = buffer_in(r, slots[i]);
    const bool in_place = job->amends && can_amend(r, slots, job, number);
    CLD_TRY(cld_fused_job_run(results, r->graph, job, inputs, in_place));
    for (int i = 0; i < job->result_count; i++)
        r->slots[slots[job->input_count + i]] =
            (struct held){results[i], in_place && r->slots[slots[0]].is_given_up};
    for (int i = 0; i < job->input_count + job->result_count; i++) {
        if (r->capture->slots.items[slots[i]].last_job == number) {
            cld_buffer_release(r->slots[slots[i]].buffer);
            r->slots[slots[i]].buffer = NULL;
        }
    }
    return CLD_OK;
}

static cld_status verify_checks(const replay *r) {
    for (int64_t i = 0; i < r->capture->checks.count; i++) {
        const cld_deferred *deferred = &r->capture->checks.items[i];
        uint64_t finding;
        CLD_TRY(cld_buffer_read(&finding, buffer_in(r, deferred->slot), 0, sizeof finding));
        CLD_TRY(cld_check_verify(&deferred->check, finding));
    }
    return CLD_OK;
}

static cld_status publish(cld_tensor **tensor, const replay *r, int slot, cld_dtype dtype,
                          const cld_shape *shape) {
    cld_node *node;
    CLD_TRY(cld_node_stored(&node, r->graph, dtype, shape, buffer_in(r, slot), 0));
    return cld_tensor_publish(tensor, r->graph, node, shape);
}

static cld_status deliver(cld_tensor **outputs, const replay *r) {
    const cld_capture *capture = r->capture;
    for (int64_t i = 0; i < capture->exports.count; i++) {
        const cld_export *export = &capture->exports.items[i];
        CLD_TRY(publish(&outputs[i], r, export->slot, export->dtype, &export->shape));
        if (export->is_number)
            cld_tensor_make_number(outputs[i]);
    }
    /* All are published before any is written, since a value may lie in memory that is. */
    cld_tensor **values = r->values;
    cld_status status = CLD_OK;
    for (int64_t i = 0; i < capture->imports.count; i++) {
        const cld_import *import = &capture->imports.items[i];
        if (status == CLD_OK && import->written != CLD_NONE)
            status = publish(&values[i], r, import->written, import->dtype, &import->shape);
    }
    for (int64_t i = 0; i < capture->imports.count; i++) {
        if (status == CLD_OK && values[i] != NULL)
            status = cld_tensor_assign(imported(r, i), values[i]);
        cld_tensor_release(values[i]);
    }
    return status;
}

static cld_status run(cld_tensor **outputs, replay *r) {
    const cld_capture *capture = r->capture;
    CLD_CHECK(r->graph->capture == NULL, CLD_ERROR_STATE,
              "a replay cannot be part of a capture: call the step itself");
    CLD_TRY(check_writes(r));
    CLD_TRY(bind_imports(r));
    CLD_TRY(set_patches(r));
    for (int64_t i = 0; i < capture->jobs.count; i++)
        CLD_TRY(run_job(r, i));
    CLD_TRY(verify_checks(r));
    CLD_TRY(deliver(outputs, r));
    for (int64_t i = 0; i < capture->streams.count; i++)
        capture->streams.items[i].generator->draws += capture->streams.items[i].draws;
    return CLD_OK;
}

cld_status cld_capture_replay(cld_tensor **outputs, cld_capture *capture,
                              cld_tensor *const *inputs) {
    CLD_CHECK_GIVEN(capture);
    const int64_t count = capture->exports.count;
    CLD_CHECK(outputs != NULL || count == 0, CLD_ERROR_ARGUMENT, "a replay's outputs are NULL");
    CLD_CHECK(count == 0 || outputs != inputs, CLD_ERROR_ARGUMENT,
              "a replay's outputs cannot replace its inputs: use cld_capture_repeat()");
    for (int64_t i = 0; i < count; i++)
        outputs[i] = NULL;
    CLD_TRY(check_inputs(capture, inputs));
    replay r = {.capture = capture, .inputs = inputs};
    CLD_TRY(cld_graph_enter(&r.graph, capture->context));
    r.slots = cld_allocate(capture->slots.count, sizeof *r.slots);
    r.feeds = cld_allocate(capture->feeds.count, sizeof *r.feeds);
    r.nodes = cld_allocate(capture->imports.count, sizeof(cld_node *));
    r.values = cld_allocate(capture->imports.count, sizeof(cld_tensor *));
    const cld_status status =
        r.slots && r.feeds && r.nodes && r.values ? run(outputs, &r) : CLD_OUT_OF_MEMORY();
    for (int64_t i = 0; r.slots != NULL && i < capture->slots.count; i++)
        cld_buffer_release(r.slots[i].buffer);
    for (int64_t i = 0; status != CLD_OK && i < count; i++) {
        cld_tensor_release(outputs[i]);
        outputs[i] = NULL;
    }
    free(r.slots);
    free(r.feeds);
    free(r.nodes);
    free(r.values);
    return cld_graph_leave(r.graph, status);
}

cld_status cld_capture_repeat(cld_tensor **state, cld_capture *capture, int64_t times) {
    CLD_CHECK_GIVEN(capture);
    const int64_t count = capture->exports.count;
    CLD_CHECK(count <= capture->input_count, CLD_ERROR_ARGUMENT,
              "the step has more outputs than inputs for them to replace");
    CLD_CHECK(times >= 0, CLD_ERROR_ARGUMENT,
              "a step cannot be repeated a negative number of times");
    cld_tensor **outputs = cld_allocate(count, sizeof(cld_tensor *));
    CLD_CHECK_ALLOCATED(outputs);
    cld_status status = CLD_OK;
    for (int64_t turn = 0; status == CLD_OK && turn < times; turn++) {
        status = cld_capture_replay(outputs, capture, state);
        for (int64_t i = 0; status == CLD_OK && i < count; i++) {
            cld_tensor_release(state[i]);
            state[i] = outputs[i];
        }
    }
    free(outputs);
    return status;
}
