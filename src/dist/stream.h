/* A random stream that computes its words many at a time, in vector lanes. It gives what a plain
 * cld_rng gives. Include this before the math headers, and hand them only the `rng` of such a
 * stream. */
#ifndef CLD_DIST_STREAM_H
#define CLD_DIST_STREAM_H

#include <cladist/math/philox.h>

#include <string.h>

#define CLD_WORDS_AHEAD 128

struct cld_rng;
static inline cld_philox_block cld_host_stream_next(struct cld_rng *rng);
static inline cld_u32 cld_host_stream_word(struct cld_rng *rng);
#define CLD_RNG_NEXT_BLOCK cld_host_stream_next
#define CLD_RNG_NEXT_WORD cld_host_stream_word

#include <cladist/math/rng.h>

typedef struct cld_host_stream {
    cld_rng rng; /* its counter is that of the first block past `words` */
    size_t at;   /* the next word */
    cld_u32 words[CLD_WORDS_AHEAD];
} cld_host_stream;

/* Replaces all the words. */
void cld_host_stream_fill(cld_host_stream *stream);

static inline void cld_host_stream_start(cld_host_stream *stream, uint64_t seed, uint64_t number) {
    stream->rng = cld_rng_start(seed, (uint32_t)number, (uint32_t)(number >> 32), 0);
    stream->at = CLD_WORDS_AHEAD;
}

static inline cld_u32 cld_host_stream_word(cld_rng *rng) {
    cld_host_stream *stream = (cld_host_stream *)rng;
    if (__builtin_expect(stream->at == CLD_WORDS_AHEAD, false))
        cld_host_stream_fill(stream);
    return stream->words[stream->at++];
}

/* Makes these the next words, in place of what is left of a block. There are at most 3. */
static inline void cld_host_stream_put_back(cld_host_stream *stream, const cld_u32 *words,
                                            size_t count) {
    stream->at = (stream->at + 3) / 4 * 4 - count;
    for (size_t i = 0; i < count; i++)
        stream->words[stream->at + i] = words[i];
}

/* What is left of a block that was begun stays next. */
static inline cld_philox_block cld_host_stream_next(cld_rng *rng) {
    cld_host_stream *stream = (cld_host_stream *)rng;
    const size_t left = -stream->at % 4;
    cld_philox_block begun, block;
    stream->at += left;
    if (left > 0)
        memcpy(&begun, &stream->words[stream->at - 4], sizeof begun);
    if (stream->at == CLD_WORDS_AHEAD)
        cld_host_stream_fill(stream);
    memcpy(&block, &stream->words[stream->at], sizeof block);
    if (left > 0)
        memcpy(&stream->words[stream->at], &begun, sizeof begun);
    stream->at += 4 - left;
    return block;
}

#endif
