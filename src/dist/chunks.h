/* Work on the host that threads share, a chunk at a time. */
#ifndef CLD_DIST_CHUNKS_H
#define CLD_DIST_CHUNKS_H

#include <stdint.h>

enum {
    /* About how many numbers a thread takes at a time. A chunk draws from a stream of its own, so
     * results do not depend on the number of threads. */
    CLD_CHUNK = 1024
};

/* Calls `run` once for each chunk from 0 to count - 1, in any order and on any thread. */
void cld_run_chunks(void (*run)(void *job, int64_t chunk), void *job, int64_t count);

#endif
