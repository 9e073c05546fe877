/* Arithmetic and memory helpers too small for a file each. */
#ifndef CLD_RUNTIME_UTIL_H
#define CLD_RUNTIME_UTIL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CLD_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline int64_t cld_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t cld_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t cld_clamp(int64_t value, int64_t low, int64_t high) {
    return cld_min(cld_max(value, low), high);
}

static inline int64_t cld_divide_up(int64_t value, int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

static inline int64_t cld_round_up(int64_t value, int64_t multiple) {
    return cld_divide_up(value, multiple) * multiple;
}

/* The largest power of two that is at most `value`, and at least 1. */
static inline int64_t cld_floor_power_of_two(int64_t value) {
    int64_t power = 1;
    while (power <= value / 2)
        power *= 2;
    return power;
}

/* Zeroed memory; NULL only on failure, even for a count of 0. */
static inline void *cld_allocate(int64_t count, size_t size) {
    return calloc((size_t)cld_max(count, 1), size);
}

static inline void *cld_duplicate(const void *source, int64_t count, size_t size) {
    void *copy = cld_allocate(count, size);
    if (copy != NULL && count > 0)
        memcpy(copy, source, (size_t)count * size);
    return copy;
}

/* Lets the array at `*items` hold one more than `count` items. False if memory ran out. */
static inline bool cld_make_room(void *items, int64_t *capacity, int64_t count, size_t size) {
    if (count < *capacity)
        return true;
    const int64_t wanted = cld_max(2 * count, 16);
    void *array;
    memcpy(&array, items, sizeof array);
    array = realloc(array, (size_t)wanted * size);
    if (array == NULL)
        return false;
    memcpy(items, &array, sizeof array);
    *capacity = wanted;
    return true;
}

/* Folds a word into a hash. */
static inline uint64_t cld_hash(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    return hash ^ hash >> 29;
}

static inline uint64_t cld_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, (const char *)bytes + at, sizeof word);
        else
            memcpy(&word, (const char *)bytes + at, size - at);
        hash = cld_hash(hash, word);
    }
    return cld_hash(hash, size);
}

/* Seconds on a clock that never goes back. */
static inline double cld_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
