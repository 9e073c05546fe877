#include "tensor/graph.h"

#include "runtime/driver.h"
#include "runtime/util.h"
#include "tensor/fuse/cache.h"

static void free_graph(cld_graph *graph) {
    cld_cache_empty(graph);
    free(graph->workshop);
    pthread_mutex_destroy(&graph->lock);
    free(graph);
}

static void make_graph(cld_context *context) {
    cld_graph *graph = cld_allocate(1, sizeof *graph);
    if (graph == NULL)
        return;
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&graph->lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    graph->context = context;
    context->free_graph = free_graph;
    context->graph = graph;
}

cld_status cld_graph_enter(cld_graph **graph, cld_context *context) {
    CLD_TRY(cld_driver_enter());
    if (context->graph == NULL) {
        pthread_mutex_lock(&context->program_lock);
        if (context->graph == NULL)
            make_graph(context);
        pthread_mutex_unlock(&context->program_lock);
    }
    *graph = context->graph;
    CLD_CHECK_ALLOCATED(*graph);
    pthread_mutex_lock(&(*graph)->lock);
    return CLD_OK;
}
