/* A search's records, thinned so that a run of any length takes bounded memory. */
#ifndef CLD_EVOLVE_HISTORY_H
#define CLD_EVOLVE_HISTORY_H

#include <cladist/search.h>

/* Holds the generations that are multiples of 2^thinning, and the latest. Start it zeroed. */
typedef struct cld_history {
    cld_record *records;
    int64_t count, capacity;
    int thinning;
} cld_history;

/* Room comes first, so that no generation is bred and then goes unrecorded. */
cld_status cld_history_reserve(cld_history *history, int64_t more);
void cld_history_append(cld_history *history, const cld_record *record);
void cld_history_release(cld_history *history);

#endif
