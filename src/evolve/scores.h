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

/* Reads `count` scores as values and violations; either may be NULL. A NaN or a fault gives NaN in
 * both. */
cld_status cld_scores_read(double *values, double *violations, const cld_score_format *format,
                           const cld_buffer *scores, int64_t count);

/* Finds the first fault among `count` scores from `first` on. The code is 0 if there is none. */
cld_status cld_scores_find_fault(int *code, int64_t *slot, const cld_score_format *format,
                                 const cld_buffer *scores, int64_t first, int64_t count);

/* Sets the message for a fault, and returns CLD_ERROR_FAULT. */
cld_status cld_report_fault(int code, const cld_layout *layout, const cld_buffer *rows,
                            int64_t slot);

double cld_cell_load(const cld_score_format *format, cld_cell cell);

/* Rounds down, so that a score within the cell's is within `score`. */
cld_cell cld_cell_make(const cld_score_format *format, double score);

#endif
