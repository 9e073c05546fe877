#include "dist/chunks.h"

#include "runtime/util.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    /* Fewer chunks than this do not repay the start of a thread. */
    CHUNKS_PER_THREAD = 16,
    MOST_THREADS = 64
};

typedef struct queue {
    void (*run)(void *job, int64_t chunk);
    void *job;
    int64_t count;
    atomic_llong next;
} queue;

static void *drain(void *given) {
    queue *chunks = given;
    for (int64_t chunk; (chunk = atomic_fetch_add(&chunks->next, 1)) < chunks->count;)
        chunks->run(chunks->job, chunk);
    return NULL;
}

/* A thread that fails to start is no error: the others take its share. */
void cld_run_chunks(void (*run)(void *job, int64_t chunk), void *job, int64_t count) {
    queue chunks = {.run = run, .job = job, .count = count};
    int64_t wanted = cld_min(count / CHUNKS_PER_THREAD, MOST_THREADS);
    cpu_set_t cores;
    if (wanted > 1 && sched_getaffinity(0, sizeof cores, &cores) == 0)
        wanted = cld_min(wanted, CPU_COUNT(&cores));
    pthread_t helpers[MOST_THREADS];
    int started = 0;
    while (started < wanted - 1 && pthread_create(&helpers[started], NULL, drain, &chunks) == 0)
        started++;
    drain(&chunks);
    for (int i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
}
