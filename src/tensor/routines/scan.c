#include "tensor/routines/scan.h"

static cld_status launch(const cld_routine_program *program, const char *name, int64_t groups,
                         const cld_sequence *sequence, const cld_buffer *tails, int64_t span) {
    return cld_routine_launch(
        program, name, groups,
        CLD_BUFFERS(sequence->output, sequence->input, sequence->keys, sequence->order, tails),
        CLD_VALUES(sequence->count, sequence->length, span));
}

cld_status cld_scan(const cld_routine_program *program, const cld_sequence *sequence) {
    const int64_t span = cld_routine_span(program->context, sequence->count);
    if (sequence->length <= span) {
        /* Spans of whole segments pass nothing on. */
        const int64_t whole = cld_round_up(span, sequence->length);
        return launch(program, "cld_scan_all", cld_divide_up(sequence->count, whole), sequence,
                      NULL, whole);
    }
    const int64_t groups = cld_divide_up(sequence->count, span);
    cld_buffer *tails;
    CLD_TRY(cld_buffer_create(&tails, program->context, groups * CLD_TOTAL_BYTES, NULL));
    cld_status status = launch(program, "cld_scan_tails", groups - 1, sequence, tails, span);
    if (status == CLD_OK)
        status = launch(program, "cld_scan_all", groups, sequence, tails, span);
    cld_buffer_release(tails);
    return status;
}
