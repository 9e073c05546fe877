#include "dist/stream.h"

enum {
    BLOCKS = CLD_WORDS_AHEAD / 4
};

#ifdef __x86_64__

#include <immintrin.h>

/* A vector holds two blocks, and one multiplication makes their four products. */
__attribute__((target("avx2"))) static void fill_with_avx2(cld_u32 *words, const cld_rng *rng) {
    enum {
        TOGETHER = 8, /* vectors, to hide the wait for a product */
        REVERSED = _MM_SHUFFLE(0, 1, 2, 3)
    };
    const __m256i factors = _mm256_setr_epi64x(CLD_PHILOX_MULTIPLIER_0, CLD_PHILOX_MULTIPLIER_1,
                                               CLD_PHILOX_MULTIPLIER_0, CLD_PHILOX_MULTIPLIER_1);
    const __m256i steps = _mm256_setr_epi64x(CLD_PHILOX_KEY_STEP_0, CLD_PHILOX_KEY_STEP_1,
                                             CLD_PHILOX_KEY_STEP_0, CLD_PHILOX_KEY_STEP_1);
    const __m256i counter =
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)&rng->counter));
    for (size_t first = 0; first < BLOCKS / 2; first += TOGETHER) {
        __m256i pairs[TOGETHER], keys = _mm256_cvtepu32_epi64(_mm_set1_epi64x((int64_t)rng->seed));
        CLD_UNROLLED
        for (int i = 0; i < TOGETHER; i++) {
            const int block = 2 * ((int)first + i);
            pairs[i] = _mm256_add_epi32(counter, _mm256_setr_epi64x(block, 0, block + 1, 0));
        }
        for (int round = 0; round < CLD_PHILOX_ROUNDS; round++) {
            CLD_UNROLLED
            for (int i = 0; i < TOGETHER; i++)
                pairs[i] = _mm256_shuffle_epi32(_mm256_mul_epu32(pairs[i], factors), REVERSED) ^
                           _mm256_srli_epi64(pairs[i], 32) ^ keys;
            keys = _mm256_add_epi32(keys, steps);
        }
        CLD_UNROLLED
        for (size_t i = 0; i < TOGETHER; i++)
            _mm256_storeu_si256((__m256i *)words + first + i, pairs[i]);
    }
}

#endif

static void fill(cld_u32 *words, const cld_rng *rng) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        fill_with_avx2(words, rng);
        return;
    }
#endif
    for (size_t i = 0; i < BLOCKS; i++) {
        const cld_philox_block block = cld_rng_block(rng, rng->counter.word[0] + (cld_u32)i);
        memcpy(&words[4 * i], &block, sizeof block);
    }
}

void cld_host_stream_fill(cld_host_stream *stream) {
    fill(stream->words, &stream->rng);
    stream->rng.counter.word[0] += BLOCKS;
    stream->at = 0;
}
