/* Writes the source text that turns an objective into part of a program. */
#include "evolve/evaluator.h"

/* Lists the members of `env` as X-macros, with each one's place in the buffer of shapes. Data
 * goes to the first macro if it is an array, and to the second if it is a number. */
static void write_env_lists(FILE *out, const cld_objective *objective) {
    int shape_at = 0;
    fputs("#define CLD_DATA_LIST(CLD_X, CLD_Y)", out);
    for (int i = 0; i < objective->data_count; i++) {
        const cld_data *data = &objective->data[i];
        fprintf(out, " \\\n    %s(%s, %s, %d, %d)", data->rank > 0 ? "CLD_X" : "CLD_Y",
                cld_dtype_device_name(data->dtype), data->name, data->rank, shape_at);
        shape_at += data->rank;
    }
    fputs("\n#define CLD_SCRATCH_LIST(CLD_X)", out);
    for (int i = 0; i < objective->scratch_count; i++, shape_at += 2)
        fprintf(out, " \\\n    CLD_X(%s, %s, 1, %d)",
                cld_dtype_device_name(objective->scratch[i].dtype), objective->scratch[i].name,
                shape_at);
    fputs("\n#define CLD_GOAL_LIST(CLD_X)", out);
    for (int g = 1; g < objective->goal_count; g++)
        fprintf(out, " \\\n    CLD_X(%s, %d)", objective->goals[g].name, g);
    fputc('\n', out);
}

void cld_evaluator_write_head(cld_text *text, const cld_evaluator *evaluator, bool fused) {
    const cld_objective *objective = evaluator->objective;
    int64_t maximized = 0;
    for (int g = 0; g < objective->goal_count; g++)
        maximized |= (int64_t)(objective->goals[g].direction == CLD_MAXIMIZE) << g;

    cld_scores_write_source(text, &evaluator->format, &objective->layout, evaluator->group_size);
    cld_layout_write_source(text, &objective->layout);
    write_env_lists(text->out, objective);
    fprintf(text->out, "#define CLD_IN_%s 1\n",
            evaluator->placement == CLD_PLACE_LOCAL ? "LOCAL" : "GLOBAL");
    cld_text_define(text, "CLD_MAX_TILE", evaluator->max_tile);
    cld_text_define(text, "CLD_TILE_STRIDE", evaluator->tile_stride);
    cld_text_define(text, "CLD_LANES", evaluator->lanes);
    cld_text_define(text, "CLD_MAXIMIZED", maximized);
    cld_text_define(text, "CLD_PAIRED", evaluator->noise == CLD_PAIRED_STREAMS);
    cld_text_define(text, "CLD_NOISY", evaluator->noise == CLD_SHARED_STREAMS);
    cld_text_define(text, "CLD_FUSED", fused);
    cld_text_define(text, "CLD_ON_HOST", objective->on_host);
    cld_text_define(text, "CLD_BY_GROUP", evaluator->by_group);
    fputs("#include \"evolve/evaluator.cl\"\n", text->out);
}

void cld_evaluator_write_objective(cld_text *text, const cld_evaluator *evaluator) {
    if (evaluator->objective->on_host)
        return;
    cld_text_add_user_source(text, "objective", evaluator->objective->source);
    /* With no #line of its own, a missing or misdeclared function is reported at the user's end. */
    fputs("CLD_CALL_OBJECTIVE\n", text->out);
}
