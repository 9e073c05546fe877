#include "evolve/scores.h"

#include "evolve/candidates.h"
#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/scope.h"

#include <cladist/tensor/joining.h>
#include <cladist/tensor/views.h>

#include <math.h>

enum {
    SUMMARY_VALUES = 4, /* as in summary.cl */
    SUMMARY_COUNTERS = 6,
    CANDIDATE_TEXT = 1024
};

int64_t cld_score_bytes(const cld_score_format *format) {
    return (format->goals + 1) * (int64_t)cld_dtype_size(format->dtype);
}

int64_t cld_summary_bytes(const cld_score_format *format) {
    return (int64_t)(SUMMARY_VALUES * cld_dtype_size(format->dtype) +
                     SUMMARY_COUNTERS * sizeof(cld_u32));
}

void cld_scores_write_source(cld_text *text, const cld_score_format *format,
                             const cld_layout *layout, int64_t group_size) {
    cld_text_define(text, "CLD_GROUP", group_size);
    cld_text_define(text, "CLD_SCORES_ARE_WHOLE", format->dtype == CLD_INT64);
    cld_text_define(text, "CLD_GOALS", format->goals);
    cld_text_define(text, "CLD_ROW_BYTES", layout->row_bytes);
    cld_text_define(text, "CLD_ROW_ALIGNMENT", layout->alignment);
    cld_text_define(text, "CLD_SUMMARY_BYTES", cld_summary_bytes(format));
    fprintf(text->out, "#define CLD_VALUE %s\n#define CLD_NO_VALUE %s\n",
            cld_dtype_device_name(format->dtype),
            format->dtype == CLD_INT64 ? "LONG_MAX" : "INFINITY");
}

cld_status cld_scores_read(double *values, double *violations, cld_fault *fault,
                           const cld_score_format *format, const cld_buffer *scores, int64_t first,
                           int64_t count) {
    const int64_t bytes = cld_score_bytes(format);
    void *raw = cld_allocate(count, (size_t)bytes);
    CLD_CHECK_ALLOCATED(raw);
    const cld_status status = cld_buffer_read(raw, scores, first * bytes, count * bytes);
    const int goals = format->goals;
    cld_fault found = {0};
    for (int64_t i = 0; status == CLD_OK && i < count; i++) {
        const double violation = cld_dtype_load(format->dtype, raw, i * (goals + 1) + goals);
        const bool valid = violation >= 0 && isfinite(violation);
        if (violation < 0 && found.code == 0)
            found = (cld_fault){(int)-violation, first + i};
        if (violations != NULL)
            violations[i] = valid ? violation : NAN;
        for (int g = 0; values != NULL && g < goals; g++)
            values[i * goals + g] =
                valid ? format->units[g] * cld_dtype_load(format->dtype, raw, i * (goals + 1) + g)
                      : NAN;
    }
    if (fault != NULL)
        *fault = found;
    free(raw);
    return status;
}

void cld_score_widen(double *key, const cld_score_format *format, const void *score) {
    const double violation = cld_dtype_load(format->dtype, score, format->goals);
    const bool valid = violation >= 0 && isfinite(violation);
    for (int g = 0; g < format->goals; g++)
        key[g] = valid ? cld_dtype_load(format->dtype, score, g) : 0;
    key[format->goals] = valid ? violation : INFINITY;
}

double *cld_scores_widen(const cld_score_format *format, const char *scores, int64_t stride,
                         int64_t count) {
    double *keys = cld_allocate(count * (format->goals + 1), sizeof *keys);
    for (int64_t i = 0; keys != NULL && i < count; i++)
        cld_score_widen(keys + i * (format->goals + 1), format, scores + i * stride);
    return keys;
}

cld_status cld_scores_read_keys(double **keys, const cld_score_format *format,
                                const cld_buffer *scores, int64_t count) {
    const int64_t bytes = cld_score_bytes(format);
    char *raw = cld_allocate(count, (size_t)bytes);
    CLD_CHECK_ALLOCATED(raw);
    const cld_status status = cld_buffer_read(raw, scores, 0, count * bytes);
    *keys = status == CLD_OK ? cld_scores_widen(format, raw, bytes, count) : NULL;
    free(raw);
    CLD_TRY(status);
    CLD_CHECK_ALLOCATED(*keys);
    return CLD_OK;
}

void cld_score_from_cells(void *score, const cld_score_format *format, cld_cell value,
                          cld_cell violation) {
    const size_t size = cld_dtype_size(format->dtype);
    memcpy(score, &value, size);
    memcpy((char *)score + (size_t)format->goals * size, &violation, size);
}

void cld_score_to_cells(cld_cell *value, cld_cell *violation, const cld_score_format *format,
                        const void *score) {
    const size_t size = cld_dtype_size(format->dtype);
    *value = *violation = (cld_cell){0};
    memcpy(value, score, size);
    memcpy(violation, (const char *)score + (size_t)format->goals * size, size);
}

cld_status cld_scores_to_tensors(cld_tensor **values, cld_tensor **violations,
                                 const cld_score_format *format, cld_buffer *scores,
                                 int64_t count) {
    const int64_t goals = format->goals;
    cld_scope scope = {.context = scores->context};
    cld_tensor *table =
        CLD_MAKE(&scope, cld_copy_table, scores, format->dtype, 0,
                 (const int64_t[]){1, count, goals + 1}, (const int64_t[]){0, goals + 1, 1}, 2);
    const cld_dtype real = cld_dtype_is_float(format->dtype) ? format->dtype : CLD_DEFAULT_FLOAT;
    table = cld_cast(&scope, table, real);

    cld_tensor *violation = CLD_MAKE(&scope, cld_tensor_select, table, 1, goals);
    cld_tensor *valid =
        cld_binary(&scope, CLD_OP_LOGICAL_AND, cld_unary(&scope, CLD_OP_ISFINITE, violation),
                   cld_binary(&scope, CLD_OP_GREATER_EQUAL, violation, cld_number(&scope, 0)));
    cld_tensor *nan = cld_real_number(&scope, NAN);
    cld_tensor *columns[CLD_MAX_GOALS] = {NULL};
    for (int g = 0; g < goals; g++) {
        cld_tensor *score = CLD_MAKE(&scope, cld_tensor_select, table, 1, g);
        cld_tensor *unit = cld_real_number(&scope, format->units[g]);
        columns[g] =
            cld_where(&scope, valid, cld_binary(&scope, CLD_OP_MULTIPLY, score, unit), nan);
    }
    cld_tensor *value =
        goals > 1 ? CLD_MAKE(&scope, cld_tensor_stack, goals, columns, 1) : columns[0];
    violation = cld_where(&scope, valid, violation, nan);
    if (scope.status == CLD_OK && violations != NULL)
        *violations = cld_tensor_retain(violation);
    return cld_scope_end(values, &scope, value);
}

cld_status cld_report_fault(int code, const cld_layout *layout, const cld_buffer *rows,
                            int64_t slot) {
    static const char *const operators[] = {"crossover", "mutate", "repair"};
    CLD_CHECK(code != CLD_FAULT_BAD_DELTA, CLD_ERROR_FAULT,
              "delta() disagrees with the objective: it must return the value after the move "
              "minus the value before it, also when maximising");
    CLD_CHECK(code <= CLD_MAX_USER_FAULT, CLD_ERROR_FAULT,
              "%s() left a choice, a permutation or a subset with values that its space forbids",
              operators[code - CLD_FAULT_BAD_CROSSOVER]);
    double *candidate = cld_allocate(layout->space->dimension, sizeof(double));
    CLD_CHECK_ALLOCATED(candidate);
    cld_status status = cld_layout_read(candidate, layout, rows, slot, 1);
    if (status == CLD_OK) {
        char text[CANDIDATE_TEXT];
        cld_candidate_format(text, sizeof text, layout->space, candidate);
        status =
            CLD_FAIL(CLD_ERROR_FAULT, "fault %d was reported for the candidate %s", code, text);
    }
    free(candidate);
    return status;
}

double cld_cell_load(const cld_score_format *format, cld_cell cell) {
    if (format->dtype == CLD_INT64)
        return (double)cell.bits;
    return format->dtype == CLD_FLOAT32 ? cell.f32 : cell.f64;
}

cld_cell cld_cell_make(const cld_score_format *format, double score) {
    cld_cell cell = {0};
    if (format->dtype == CLD_INT64)
        cell.bits = (int64_t)fmax(fmin(floor(score), 0x1p62), -0x1p62);
    else if (format->dtype == CLD_FLOAT32)
        cell.f32 = (float)score > score ? nextafterf((float)score, -INFINITY) : (float)score;
    else
        cell.f64 = score;
    return cell;
}
