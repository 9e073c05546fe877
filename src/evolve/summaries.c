#include "evolve/summaries.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

/* As in summary.cl. The generation is counted already, so its evaluations no longer matter. */
enum {
    BEST,
    VIOLATION,
    WORST,
    SUM,
    VALUES
};

typedef struct summary_counters {
    cld_u32 best_slot, feasible, evaluations, nan_count, fault_slot, advances;
} summary_counters;

int64_t cld_search_summary_bytes(const cld_search *search) {
    return cld_search_latest_islands(search) * (search->plan.batch.tiles + 1) *
           cld_summary_bytes(&search->problem.format);
}

/* The slots of an island that lie before its tiles. */
static int64_t kept_slots(const cld_search *search) {
    const bool all_scored = search->standing.tally.counted == 1 || cld_search_is_noisy(search);
    return all_scored ? 0 : search->plan.batch.kept;
}

static void store(cld_dtype dtype, char *summary, int field, double value) {
    if (dtype == CLD_INT64 && isinf(value))
        ((int64_t *)summary)[field] = value > 0 ? INT64_MAX : -INT64_MAX;
    else
        cld_dtype_store(dtype, summary, field, value);
}

static void summarize(char *summary, const cld_search *search, const double *keys, int64_t index) {
    const cld_score_format *format = &search->problem.format;
    const cld_batch *batch = &search->plan.batch;
    const int64_t tile = index % (batch->tiles + 1);
    const int64_t base = index / (batch->tiles + 1) * batch->population;
    const int64_t kept = kept_slots(search);
    const int64_t first = tile < batch->tiles ? kept + tile * batch->tile : 0;
    const int64_t end =
        tile < batch->tiles ? cld_min(first + batch->tile, batch->population) : kept;

    double values[VALUES] = {[VIOLATION] = INFINITY, [WORST] = -INFINITY};
    summary_counters counters = {.best_slot = CLD_NO_SLOT, .fault_slot = CLD_NO_SLOT};
    for (int64_t slot = base + first; slot < base + end; slot++) {
        const double *key = cld_key_at(keys, format, slot);
        if (counters.best_slot == CLD_NO_SLOT ||
            cld_key_beats(key, cld_key_at(keys, format, counters.best_slot), format)) {
            values[BEST] = key[0];
            values[VIOLATION] = key[format->goals];
            counters.best_slot = (cld_u32)slot;
        }
        if (key[format->goals] == 0) {
            values[WORST] = fmax(values[WORST], key[0]);
            values[SUM] += key[0] / (format->dtype == CLD_INT64 ? 1 : CLD_SUM_UNIT);
            counters.feasible++;
        }
    }
    for (int field = 0; field < VALUES; field++)
        store(format->dtype, summary, field, values[field]);
    memcpy(summary + cld_dtype_bytes(format->dtype, VALUES), &counters, sizeof counters);
}

static cld_status rewrite(cld_search *search, const double *keys, int64_t first, int64_t count) {
    const int64_t each = cld_summary_bytes(&search->problem.format);
    char *summaries = cld_allocate(count, (size_t)each);
    CLD_CHECK_ALLOCATED(summaries);
    for (int64_t i = 0; i < count; i++)
        summarize(summaries + i * each, search, keys, first + i);
    const cld_status status = cld_buffer_write(search->summaries[cld_search_latest(search)],
                                               first * each, summaries, count * each);
    free(summaries);
    return status;
}

cld_status cld_search_summarize_slot(cld_search *search, const double *keys, int64_t slot) {
    const cld_batch *batch = &search->plan.batch;
    const int64_t place = slot % batch->population - kept_slots(search);
    const int64_t tile = place < 0 ? batch->tiles : place / batch->tile;
    return rewrite(search, keys, slot / batch->population * (batch->tiles + 1) + tile, 1);
}

cld_status cld_search_summarize_all(cld_search *search, const double *keys) {
    return rewrite(search, keys, 0,
                   cld_search_latest_islands(search) * (search->plan.batch.tiles + 1));
}
