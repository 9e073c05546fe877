#include "dist/stream.h"

/* The compiler makes vectors of this loop, as wide as the processor has them. */
#if defined(__x86_64__) && defined(__GLIBC__)
__attribute__((target_clones("avx2", "default")))
#endif
static void
fill(cld_host_stream *stream) {
    const cld_rng rng = stream->rng;
    for (cld_u32 at = 0; at < CLD_BLOCKS_AHEAD; at++) {
        const cld_philox_block block = cld_rng_block(&rng, rng.counter.word[0] + at);
        for (int i = 0; i < 4; i++)
            stream->words[i][at] = block.word[i];
    }
}

/* GCC would export a cloned function, whatever its visibility. */
void cld_host_stream_fill(cld_host_stream *stream) {
    fill(stream);
}
