#include "evolve/migrants.h"

#include "evolve/pareto.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <float.h>
#include <math.h>

/* Scores and rows, each `stride` bytes from the last. The rows may be on the device instead. */
typedef struct crowd {
    const char *scores, *rows;
    int64_t score_stride, row_stride;
    const cld_buffer *device_rows;
    int64_t count;
    int64_t turn; /* varies which members of a front are picked */
} crowd;

int64_t cld_migrant_bytes(const cld_problem *problem) {
    return cld_round_up(cld_score_bytes(&problem->format) + problem->layout->row_bytes,
                        sizeof(double));
}

/* Gives the place of the row, or NULL after a failure. */
static char *add_score(cld_image *migrants, const cld_problem *problem, const void *score) {
    const int64_t bytes = cld_score_bytes(&problem->format);
    char *migrant = cld_image_extend(migrants, cld_migrant_bytes(problem));
    return migrant != NULL ? (char *)memcpy(migrant, score, (size_t)bytes) + bytes : NULL;
}

void cld_migrants_add(cld_image *migrants, const cld_problem *problem, const void *score,
                      const void *row) {
    char *room = add_score(migrants, problem, score);
    if (room != NULL)
        memcpy(room, row, (size_t)problem->layout->row_bytes);
}

static cld_status add_from_device(cld_image *migrants, const cld_problem *problem,
                                  const void *score, const cld_buffer *rows, int64_t slot) {
    const int64_t bytes = problem->layout->row_bytes;
    char *room = add_score(migrants, problem, score);
    return room != NULL ? cld_buffer_read(room, rows, slot * bytes, bytes) : migrants->status;
}

/* Keeps `slots` in order as it goes. Most candidates fail the first test. */
static int64_t choose_best(int64_t *slots, const double *keys, const cld_score_format *format,
                           int64_t count, int64_t most) {
    int64_t held = 0;
    for (int64_t slot = 0; slot < count; slot++) {
        const double *key = cld_key_at(keys, format, slot);
        int64_t place = held;
        while (place > 0 && cld_key_beats(key, cld_key_at(keys, format, slots[place - 1]), format))
            place--;
        if (place == most || isinf(key[format->goals]) ||
            (place > 0 && !cld_key_beats(cld_key_at(keys, format, slots[place - 1]), key, format)))
            continue;
        held = cld_min(held + 1, most);
        memmove(slots + place + 1, slots + place, (size_t)(held - 1 - place) * sizeof *slots);
        slots[place] = slot;
    }
    return held;
}

/* Gives -1 if memory ran out. */
static int64_t choose_spread(int64_t *slots, const double *keys, const cld_score_format *format,
                             const crowd *all, int64_t most) {
    const int goals = format->goals;
    cld_point *front = cld_allocate(all->count, sizeof *front);
    cld_corner *corners = cld_allocate(all->count, sizeof *corners);
    int64_t held = -1;
    if (front != NULL && corners != NULL) {
        double least = DBL_MAX;
        for (int64_t slot = 0; slot < all->count; slot++)
            least = fmin(least, cld_key_at(keys, format, slot)[goals]);
        int64_t size = 0;
        for (int64_t slot = 0; slot < all->count; slot++)
            if (cld_key_at(keys, format, slot)[goals] == least)
                front[size++] = (cld_point){cld_key_at(keys, format, slot), goals};
        int64_t work = 0;
        cld_points_sort(front, size);
        size = cld_points_filter(front, size, size, corners, &work);
        /* A member is taken whenever `owed` passes the size, and so at even steps. */
        const int64_t wanted = cld_min(size, most);
        int64_t owed = size > 0 ? all->turn % size : 0;
        held = 0;
        for (int64_t i = 0; i < size; i++) {
            owed += wanted;
            if (owed >= size) {
                owed -= size;
                slots[held++] = (front[i].at - keys) / (goals + 1);
            }
        }
    }
    free(front);
    free(corners);
    return held;
}

static cld_status pick(cld_image *picked, const cld_problem *problem, const crowd *all,
                       int64_t most) {
    const cld_score_format *format = &problem->format;
    most = cld_min(most, all->count);
    double *keys = cld_scores_widen(format, all->scores, all->score_stride, all->count);
    int64_t *slots = cld_allocate(all->count, sizeof *slots);
    int64_t count = -1;
    if (keys != NULL && slots != NULL)
        count = format->goals == 1 ? choose_best(slots, keys, format, all->count, most)
                                   : choose_spread(slots, keys, format, all, most);
    cld_status status = count < 0 ? CLD_OUT_OF_MEMORY() : CLD_OK;
    for (int64_t i = 0; status == CLD_OK && i < count; i++) {
        const char *score = all->scores + slots[i] * all->score_stride;
        if (all->device_rows != NULL)
            status = add_from_device(picked, problem, score, all->device_rows, slots[i]);
        else
            cld_migrants_add(picked, problem, score, all->rows + slots[i] * all->row_stride);
    }
    free(keys);
    free(slots);
    return status != CLD_OK ? status : picked->status;
}

cld_status cld_migrants_pick_rows(cld_image *picked, const cld_problem *problem, const char *scores,
                                  const char *rows, int64_t count, int64_t most) {
    const crowd all = {.scores = scores,
                       .rows = rows,
                       .score_stride = cld_score_bytes(&problem->format),
                       .row_stride = problem->layout->row_bytes,
                       .count = count};
    return pick(picked, problem, &all, most);
}

cld_status cld_migrants_pick(cld_image *picked, const cld_problem *problem, cld_bytes migrants,
                             int64_t most) {
    if (migrants.size == 0)
        return CLD_OK;
    const crowd all = {.scores = migrants.at,
                       .rows = cld_migrant_row(problem, migrants.at),
                       .score_stride = cld_migrant_bytes(problem),
                       .row_stride = cld_migrant_bytes(problem),
                       .count = cld_migrant_count(problem, migrants)};
    return pick(picked, problem, &all, most);
}

cld_status cld_search_add_best(cld_image *migrants, const cld_search *search) {
    const cld_tally *tally = &search->standing.tally;
    cld_cell score[CLD_MAX_GOALS + 1] = {0};
    cld_score_from_cells(score, &search->problem.format, tally->best, tally->violation);
    return add_from_device(migrants, &search->problem, score, search->best_row, 0);
}

/* Rows are read one by one, unless one read of all is quicker. */
static cld_status pick_latest(cld_image *picked, const cld_search *search, int64_t most) {
    enum {
        BYTES_A_READ = 1 << 16
    }; /* that move in the time that waiting for a device takes */
    const cld_problem *problem = &search->problem;
    const size_t latest = cld_search_latest(search);
    crowd all = {.score_stride = cld_score_bytes(&problem->format),
                 .row_stride = problem->layout->row_bytes,
                 .count = cld_search_latest_slots(search),
                 .turn = (int64_t)search->standing.tally.counted};
    const int64_t row_count = all.count * all.row_stride / BYTES_A_READ < most ? all.count : 0;
    char *scores = cld_allocate(all.count, (size_t)all.score_stride);
    char *rows = cld_allocate(row_count, (size_t)all.row_stride);
    cld_status status =
        scores != NULL && rows != NULL
            ? cld_buffer_read(scores, search->scores[latest], 0, all.count * all.score_stride)
            : CLD_OUT_OF_MEMORY();
    if (status == CLD_OK)
        status = cld_buffer_read(rows, search->rows[latest], 0, row_count * all.row_stride);
    all.scores = scores;
    all.rows = rows;
    all.device_rows = row_count == 0 ? search->rows[latest] : NULL;
    if (status == CLD_OK)
        status = pick(picked, problem, &all, most);
    free(scores);
    free(rows);
    return status;
}

cld_status cld_search_emigrate(cld_image *picked, const cld_search *search, int64_t most) {
    if (search->problem.format.goals > 1)
        return pick_latest(picked, search, most);
    cld_image all = {0};
    cld_status status = cld_search_add_best(&all, search);
    /* The referee's choice goes first, whatever luckier scores there are. */
    const int64_t places = most > 0 && cld_search_is_noisy(search);
    if (status == CLD_OK && places > 0) {
        status = cld_migrants_pick(picked, &search->problem, cld_image_bytes(&all), places);
        all.size = 0;
    }
    if (status == CLD_OK)
        status = pick_latest(&all, search, most);
    if (status == CLD_OK)
        status = cld_migrants_pick(picked, &search->problem, cld_image_bytes(&all), most - places);
    cld_image_release(&all);
    return status;
}

void cld_migrants_unpack(double *candidates, double *values, double *violations,
                         const cld_problem *problem, cld_bytes migrants) {
    const cld_score_format *format = &problem->format;
    for (int64_t i = 0; i < cld_migrant_count(problem, migrants); i++) {
        const char *migrant = cld_migrant_at(problem, migrants, i);
        if (candidates != NULL)
            cld_layout_unpack(candidates + i * problem->layout->space->dimension, problem->layout,
                              cld_migrant_row(problem, migrant));
        for (int g = 0; values != NULL && g < format->goals; g++)
            values[i * format->goals + g] =
                format->units[g] * cld_dtype_load(format->dtype, migrant, g);
        if (violations != NULL)
            violations[i] = cld_dtype_load(format->dtype, migrant, format->goals);
    }
}
