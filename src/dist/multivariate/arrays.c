#include "dist/multivariate/arrays.h"

#include "dist/chunks.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <stdatomic.h>

typedef struct job {
    const cld_table_array *array;
    int64_t chunk_points;
    atomic_bool lacks_memory;
} job;

static void store(const cld_table_array *array, int64_t first, const double *values,
                  int64_t count) {
    if (array->dtype == CLD_FLOAT64)
        memcpy((double *)array->results + first, values, (size_t)count * sizeof *values);
    else
        for (int64_t i = 0; i < count; i++)
            ((float *)array->results)[first + i] = (float)values[i];
}

/* Here and below, `wide` holds the points of a block if those of the array are floats. */
static void draw_block(const cld_table_array *array, const cld_block *block, int64_t first,
                       double *wide, cld_host_stream *stream) {
    const int64_t start = first * array->width;
    array->family->draw(wide != NULL ? wide : (double *)array->results + start, block, stream);
    if (wide != NULL)
        store(array, start, wide, (int64_t)block->count * array->width);
}

static void compute_block(const cld_table_array *array, const cld_block *block, int64_t first,
                          double *wide) {
    const cld_table_function *function = &array->family->functions[array->quantity];
    const int64_t start = first * array->width;
    for (int64_t i = 0; wide != NULL && i < (int64_t)block->count * array->width; i++)
        wide[i] = ((const float *)array->points)[start + i];
    const double *points = wide != NULL ? wide : (const double *)array->points + start;
    double values[CLD_LANES];
    if (function->of_number != NULL) {
        for (int i = 0; i < block->count; i++)
            values[i] = function->of_number(block->table, points[i]);
    } else {
        function->of_vectors(values, block, points);
        for (int i = 0; array->quantity == CLD_PDF && i < block->count; i++)
            values[i] = exp(values[i]);
    }
    store(array, first, values, block->count);
}

static void run_blocks(const job *work, int64_t chunk, cld_lanes *room, double *wide) {
    const cld_table_array *array = work->array;
    const int64_t end = cld_min((chunk + 1) * work->chunk_points, array->count);
    cld_host_stream stream;
    cld_host_stream_start(&stream, array->seed, (uint64_t)chunk);
    for (int64_t first = chunk * work->chunk_points; first < end; first += CLD_LANES) {
        const cld_block block = {array->table, (int)cld_min(end - first, CLD_LANES), room};
        if (array->points == NULL)
            draw_block(array, &block, first, wide, &stream);
        else
            compute_block(array, &block, first, wide);
    }
}

static void run_chunk(void *given, int64_t chunk) {
    job *work = given;
    const cld_table_array *array = work->array;
    const bool needs_room = array->family->needs_room, is_narrow = array->dtype == CLD_FLOAT32;
    const size_t width = (size_t)array->width, count = (size_t)cld_min(array->count, CLD_LANES);
    cld_lanes *room = needs_room ? aligned_alloc(_Alignof(cld_lanes), width * sizeof *room) : NULL;
    double *wide = is_narrow ? malloc(count * width * sizeof *wide) : NULL;
    if ((needs_room && room == NULL) || (is_narrow && wide == NULL))
        work->lacks_memory = true;
    else
        run_blocks(work, chunk, room, wide);
    free(room);
    free(wide);
}

cld_status cld_table_array_fill(const cld_table_array *array) {
    job work = {.array = array,
                .chunk_points = cld_round_up(cld_divide_up(CLD_CHUNK, array->width), CLD_LANES)};
    cld_run_chunks(run_chunk, &work, cld_divide_up(array->count, work.chunk_points));
    return work.lacks_memory ? CLD_OUT_OF_MEMORY() : CLD_OK;
}
