#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/function.h"
#include "tensor/recording.h"
#include "tensor/storage.h"

cld_status cld_generator_create(cld_generator **generator, cld_context *context, uint64_t seed) {
    CLD_CLEAR_RESULT(generator);
    CLD_CHECK_GIVEN(context);
    cld_graph *graph;
    CLD_TRY(cld_graph_enter(&graph, context));
    const cld_generator made = {1, context, seed, 0, graph->era};
    cld_graph_leave(graph, CLD_OK);
    *generator = cld_duplicate(&made, 1, sizeof made);
    CLD_CHECK_ALLOCATED(*generator);
    cld_context_retain(context);
    return CLD_OK;
}

void cld_generator_release(cld_generator *generator) {
    if (generator == NULL || atomic_fetch_sub(&generator->references, 1) > 1)
        return;
    cld_context_release(generator->context);
    free(generator);
}

cld_status cld_generator_draw(cld_node *inputs[2], cld_graph *graph, cld_generator *generator) {
    const cld_shape scalar = {0};
    CLD_TRY(cld_node_constant(&inputs[0], graph, CLD_UINT64, &scalar,
                              (cld_element){.uint64 = generator->seed}));
    CLD_TRY(cld_node_constant(&inputs[1], graph, CLD_UINT64, &scalar,
                              (cld_element){.uint64 = generator->draws}));
    /* One that the step makes for itself starts afresh in every replay, as it would in a call. */
    if (graph->capture != NULL && generator->era != graph->era)
        return cld_capture_draw(&inputs[1]->constant.feed, graph->capture, generator);
    generator->draws++;
    return CLD_OK;
}

static cld_status draw(cld_tensor **result, cld_generator *generator, cld_dtype dtype, int rank,
                       const int64_t *shape, bool normal) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(generator);
    CLD_TRY(cld_dtype_resolve(&dtype, generator->context));
    CLD_CHECK(cld_dtype_is_float(dtype), CLD_ERROR_TYPE, "%s numbers are floats, not %s",
              normal ? "normal" : "uniform", cld_dtype_name(dtype));
    cld_shape checked;
    cld_graph *graph;
    cld_node *node;
    CLD_TRY(cld_shape_make(&checked, rank, shape));
    CLD_TRY(cld_graph_enter(&graph, generator->context));
    cld_status status = cld_node_create(&node, CLD_NODE_RANDOM, dtype, &checked, 2);
    if (status == CLD_OK) {
        node->normal = normal;
        status = cld_generator_draw(node->inputs, graph, generator);
    }
    return cld_tensor_conclude(result, graph, node, status);
}

cld_status cld_tensor_uniform(cld_tensor **result, cld_generator *generator, cld_dtype dtype,
                              int rank, const int64_t *shape) {
    return draw(result, generator, dtype, rank, shape, false);
}

cld_status cld_tensor_normal(cld_tensor **result, cld_generator *generator, cld_dtype dtype,
                             int rank, const int64_t *shape) {
    return draw(result, generator, dtype, rank, shape, true);
}
