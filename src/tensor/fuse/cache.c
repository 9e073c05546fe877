#include "tensor/fuse/cache.h"

#include "runtime/error.h"
#include "runtime/source.h"
#include "runtime/util.h"

enum {
    MAX_CACHED = 2048
};

void cld_cached_release(cld_cached *cached) {
    if (cached == NULL || --cached->references > 0)
        return;
    cld_kernel_release(&cached->kernel);
    cld_kernel_release(&cached->finish);
    free(cached);
}

static void drop(cld_graph *graph, bool spare_recent) {
    for (int bucket = 0; bucket < CLD_CACHE_BUCKETS; bucket++) {
        for (cld_cached **link = &graph->cache[bucket]; *link != NULL;) {
            cld_cached *cached = *link;
            if (spare_recent && cached->is_recent) {
                cached->is_recent = false;
                link = &cached->next;
            } else {
                *link = cached->next;
                graph->cached--;
                cld_cached_release(cached);
            }
        }
    }
}

void cld_cache_trim(cld_graph *graph) {
    while (graph->cached > MAX_CACHED)
        drop(graph, true);
}

void cld_cache_empty(cld_graph *graph) {
    drop(graph, false);
}

/* Finds the entry for a key, or adds one without kernels. */
static cld_status enter(cld_cached **result, cld_graph *graph, const void *key, size_t size,
                        uint64_t salt) {
    const uint64_t hash = cld_hash_bytes(salt, key, size);
    cld_cached **bucket = &graph->cache[hash % CLD_CACHE_BUCKETS];
    for (cld_cached *cached = *bucket; cached != NULL; cached = cached->next) {
        if (cached->hash == hash && cached->key_size == size &&
            memcmp(cached->key, key, size) == 0) {
            cached->is_recent = true;
            *result = cached;
            return CLD_OK;
        }
    }
    cld_cached *cached = cld_allocate(1, sizeof *cached + size);
    CLD_CHECK_ALLOCATED(cached);
    *cached = (cld_cached){.references = 1, .next = *bucket, .hash = hash, .key_size = size};
    memcpy(cached->key, key, size);
    graph->cached++;
    *result = *bucket = cached;
    return CLD_OK;
}

cld_status cld_cache_find(cld_cached **cached, cld_graph *graph) {
    const cld_listing *listing = &graph->workshop->listing;
    const cld_draft *draft = &graph->workshop->draft;
    const size_t size =
        offsetof(cld_listing, lines) + (size_t)listing->line_count * sizeof(cld_line);
    CLD_TRY(enter(cached, graph, listing, size, 0));
    if ((*cached)->kernel.handle != NULL)
        return CLD_OK;
    char *source;
    CLD_TRY(cld_listing_source(&source, listing, draft->functions, draft->function_count));
    cld_status status = CLD_OK;
    if (listing->frame != CLD_FRAME_MAP && (*cached)->finish.handle == NULL)
        status = cld_kernel_create_exact(&(*cached)->finish, graph->context, source,
                                         listing->float64, "cld_finish", listing->group);
    if (status == CLD_OK)
        status = cld_kernel_create_exact(&(*cached)->kernel, graph->context, source,
                                         listing->float64, "cld_fused", listing->group);
    free(source);
    return status;
}

cld_status cld_routine_kernel(const cld_kernel **kernel, cld_context *context, const char *source,
                              bool float64, const char *name, int64_t group_size) {
    cld_cached *cached;
    const uint64_t salt = cld_hash_bytes((uint64_t)(2 * group_size + float64), name, strlen(name));
    CLD_TRY(enter(&cached, context->graph, source, strlen(source), salt));
    *kernel = &cached->kernel;
    if (cached->kernel.handle != NULL)
        return CLD_OK;
    cld_text text;
    CLD_TRY(cld_text_open(&text));
    cld_text_define(&text, "CLD_GROUP", group_size);
    fputs(source, text.out);
    CLD_TRY(cld_text_close(&text));
    const cld_status status =
        cld_kernel_create_exact(&cached->kernel, context, text.data, float64, name, group_size);
    free(text.data);
    return status;
}
