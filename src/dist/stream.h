/* A random stream that computes its blocks many at a time, in vector lanes. It gives what a plain
 * cld_rng gives. Include this before the math headers, and hand them only the `rng` of such a
 * stream. */
#ifndef CLD_DIST_STREAM_H
#define CLD_DIST_STREAM_H

#include <cladist/math/philox.h>

#define CLD_BLOCKS_AHEAD 32

struct cld_rng;
static inline cld_philox_block cld_host_stream_next(struct cld_rng *rng);
#define CLD_RNG_NEXT_BLOCK cld_host_stream_next

#include <cladist/math/rng.h>

typedef struct cld_host_stream {
    cld_rng rng;
    cld_u32 words[4][CLD_BLOCKS_AHEAD];
} cld_host_stream;

/* Computes the blocks from the stream's next one on. */
void cld_host_stream_fill(cld_host_stream *stream);

static inline void cld_host_stream_start(cld_host_stream *stream, uint64_t seed, uint64_t number) {
    stream->rng = cld_rng_start(seed, (uint32_t)number, (uint32_t)(number >> 32), 0);
}

static inline cld_philox_block cld_host_stream_next(cld_rng *rng) {
    cld_host_stream *stream = (cld_host_stream *)rng;
    const cld_u32 at = rng->counter.word[0] % CLD_BLOCKS_AHEAD;
    if (at == 0)
        cld_host_stream_fill(stream);
    rng->counter.word[0]++;
    return (cld_philox_block){
        {stream->words[0][at], stream->words[1][at], stream->words[2][at], stream->words[3][at]}};
}

#endif
