#include "evolve/history.h"

#include "runtime/error.h"
#include "runtime/util.h"

enum {
    FIRST_CAPACITY = 256
};

cld_status cld_history_reserve(cld_history *history, int64_t more) {
    const int64_t wanted = cld_min(history->count + more, CLD_MAX_HISTORY);
    if (wanted <= history->capacity)
        return CLD_OK;
    const int64_t capacity = cld_clamp(2 * wanted, FIRST_CAPACITY, CLD_MAX_HISTORY);
    cld_record *records = realloc(history->records, (size_t)capacity * sizeof *records);
    CLD_CHECK_ALLOCATED(records);
    history->records = records;
    history->capacity = capacity;
    return CLD_OK;
}

void cld_history_append(cld_history *history, const cld_record *record) {
    const int64_t stride = INT64_C(1) << history->thinning;
    if (history->count > 0) {
        /* A generation that is scored again replaces its record. */
        const int64_t last = history->records[history->count - 1].generation;
        history->count -= last % stride != 0 || last == record->generation;
    }
    if (history->count == CLD_MAX_HISTORY) {
        history->thinning++;
        history->count /= 2;
        for (int64_t i = 1; i < history->count; i++)
            history->records[i] = history->records[2 * i];
    }
    history->records[history->count++] = *record;
}

void cld_history_release(cld_history *history) {
    free(history->records);
    *history = (cld_history){0};
}
