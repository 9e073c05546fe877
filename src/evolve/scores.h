/* Scores as the host sees them; score.cl is the device's side. A score is its goals, each to be
 * minimised, and then a violation, which is infinite if a goal is NaN and negative for a fault. */
#ifndef CLD_EVOLVE_SCORES_H
#define CLD_EVOLVE_SCORES_H

#include "evolve/abi.h"
#include "evolve/layout.h"

#include <cladist/objective.h>

typedef struct cld_score_format {
    cld_dtype dtype; /* float32, float64, or int64 where scores are exact */
    int goals;
    double units[CLD_MAX_GOALS]; /* a value is its score times this: negative when maximising */
} cld_score_format;

int64_t cld_score_bytes(const cld_score_format *format);
int64_t cld_summary_bytes(const cld_score_format *format);

/* Writes the definitions that score.cl needs. */
void cld_scores_write_source(cld_text *text, const cld_score_format *format,
                             const cld_layout *layout, int64_t group_size);

typedef struct cld_fault {
    int code; /* 0 for none */
    int64_t slot;
} cld_fault;

/* Reads `count` scores from slot `first` on, as values and violations, and finds the first fault
 * among them. Any of the three may be NULL. A NaN or a fault gives NaN in both numbers. */
cld_status cld_scores_read(double *values, double *violations, cld_fault *fault,
                           const cld_score_format *format, const cld_buffer *scores, int64_t first,
                           int64_t count);

/* A key is a score as doubles, for the host to compare. What is not valid has an infinite violation
 * and goals of 0. */
void cld_score_widen(double *key, const cld_score_format *format, const void *score);

/* The keys of scores that lie `stride` bytes apart, or NULL. The caller frees them. */
double *cld_scores_widen(const cld_score_format *format, const char *scores, int64_t stride,
                         int64_t count);

/* The same for the first `count` in a buffer. */
cld_status cld_scores_read_keys(double **keys, const cld_score_format *format,
                                const cld_buffer *scores, int64_t count);

static inline const double *cld_key_at(const double *keys, const cld_score_format *format,
                                       int64_t index) {
    return keys + index * (format->goals + 1);
}

/* As cld_beats() in score.cl. */
static inline bool cld_key_beats(const double *key, const double *other,
                                 const cld_score_format *format) {
    const int at = format->goals;
    return key[at] < other[at] || (key[at] == other[at] && key[0] < other[0]);
}

/* Each copies a score's first goal and its violation. */
void cld_score_from_cells(void *score, const cld_score_format *format, cld_cell value,
                          cld_cell violation);
void cld_score_to_cells(cld_cell *value, cld_cell *violation, const cld_score_format *format,
                        const void *score);

/* The first `count` scores as tensors, with the same meaning. Either may be NULL. */
cld_status cld_scores_to_tensors(cld_tensor **values, cld_tensor **violations,
                                 const cld_score_format *format, cld_buffer *scores, int64_t count);

/* Sets the message for a fault, and returns CLD_ERROR_FAULT. */
cld_status cld_report_fault(int code, const cld_layout *layout, const cld_buffer *rows,
                            int64_t slot);

double cld_cell_load(const cld_score_format *format, cld_cell cell);

/* Rounds down, so that a score within the cell's is within `score`. */
cld_cell cld_cell_make(const cld_score_format *format, double score);

#endif
