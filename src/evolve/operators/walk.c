#include "evolve/operators/walk.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

enum {
    /* A chain's steps follow one another, and small groups keep them quick: as many chains are
     * spread over more compute units, and a group that scores together has less to gather. */
    GROUP_SIZE = 32,
    GROUP_PACE = 1,
    STEP_PACE = 2 /* counts evaluations */
};

static const double LAUNCH_SECONDS = 0.05;
static const double MAX_GROWTH = 16;

static void reshape(cld_evaluator *evaluator) {
    evaluator->group_size = cld_min(evaluator->group_size, GROUP_SIZE);
    const int64_t packs = evaluator->by_group ? 1 : evaluator->group_size;
    evaluator->max_tile = cld_min(evaluator->max_tile, packs * evaluator->lanes);
    evaluator->fusible = !evaluator->objective->on_host;
}

cld_status cld_walk_plan(cld_walk *walk, cld_evaluator *evaluator,
                         const cld_setting_value *values) {
    const cld_objective *objective = evaluator->objective;
    *walk = (cld_walk){.evaluator = evaluator,
                       .choice = (cld_move_choice)values[0].integer,
                       .delta = values[1].given ? values[1].text : NULL};
    if (walk->delta != NULL) {
        CLD_CHECK(
            walk->choice != CLD_ALL_MOVES, CLD_ERROR_ARGUMENT,
            "delta is for one kind of move: set moves to swap, inversion, insertion or change");
        CLD_CHECK(!objective->on_host && !objective->noisy, CLD_ERROR_ARGUMENT,
                  "delta cannot serve an objective that is noisy or runs on the host");
    }
    if (walk->choice != CLD_ALL_MOVES)
        CLD_TRY(cld_menu_find_variable(&walk->delta_variable, &objective->layout, walk->choice,
                                       walk->delta != NULL));
    reshape(evaluator);
    return CLD_OK;
}

void cld_walk_write_head(cld_text *text, const cld_walk *walk) {
    cld_text_define(text, "CLD_SINGLE_CHANGES", walk->choice == CLD_ONLY_CHANGES);
    cld_text_define(text, "CLD_USER_DELTA", walk->delta != NULL);
    if (walk->delta == NULL)
        return;
    const cld_layout *layout = &walk->evaluator->objective->layout;
    const cld_variable *variable = &layout->space->variables[walk->delta_variable];
    cld_text_define(text, "CLD_DELTA_FIRST", layout->members[walk->delta_variable].gene);
    cld_text_define(text, "CLD_DELTA_SIZE", variable->size);
    fprintf(text->out, "#define CLD_DELTA_DECODE %s\n",
            variable->kind == CLD_KIND_REAL_CHOICE ? "CLD_BITS_REAL" : "");
}

void cld_walk_write_delta(cld_text *text, const cld_walk *walk) {
    if (walk->delta == NULL)
        return;
    cld_text_add_user_source(text, "delta", walk->delta);
    fputs("CLD_USER_DELTA_CALL\n", text->out);
}

cld_status cld_walk_open(cld_walk *walk, const char *source) {
    const cld_objective *objective = walk->evaluator->objective;
    const cld_layout *layout = &objective->layout;
    if (!objective->on_host)
        CLD_TRY(cld_kernel_create(&walk->kernel, objective->context, source,
                                  layout->real == CLD_FLOAT64, "cld_walk",
                                  walk->evaluator->group_size));
    CLD_TRY(cld_layout_upload_tables(&walk->tables, layout, objective->context));
    return cld_menu_upload(&walk->menu, layout, walk->choice, objective->context);
}

void cld_walk_release(cld_walk *walk) {
    cld_kernel_release(&walk->kernel);
    cld_buffer_release(walk->menu);
    cld_buffer_release(walk->tables);
}

int64_t cld_walk_most_steps(const cld_batch *batch) {
    return UINT32_MAX / ((int64_t)batch->islands * batch->population);
}

static cld_status launch(const cld_walk *walk, cld_search *search, const cld_walk_job *job,
                         int64_t begin, int64_t end) {
    const cld_batch *batch = &job->batch;
    const size_t parity = batch->generation % 2;
    const cld_stretch stretch = {(cld_u32)begin, (cld_u32)end, (cld_u32)job->active, job->is_stale};
    const cld_buffer *const buffers[] = {
        search->progress, search->rows[parity], search->scores[parity], search->summaries[parity],
        job->states,      job->chains,          job->policies,          walk->menu,
        walk->tables};
    cld_call call = cld_call_begin(&walk->kernel);
    cld_call_value(&call, batch, sizeof *batch);
    cld_call_value(&call, &stretch, sizeof stretch);
    for (size_t i = 0; i < CLD_COUNT(buffers); i++)
        cld_call_buffer(&call, buffers[i]);
    cld_evaluator_pass(&call, walk->evaluator);
    return cld_call_launch_paced(&call, 0, (int64_t)batch->islands * batch->tiles,
                                 &search->paces[GROUP_PACE], cld_search_abandons, search);
}

/* A walk that is not known to be quick goes in timed stretches. Only where one step of all chains
 * is too long for a launch does the pace of groups divide it further. */
cld_status cld_walk_run(const cld_walk *walk, cld_search *search, const cld_walk_job *job) {
    cld_context *context = search->problem.context;
    cld_pace *pace = &search->paces[STEP_PACE];
    const int64_t per_step = job->active * job->batch.islands * job->batch.draws;
    if (pace->groups / per_step >= job->steps)
        return launch(walk, search, job, 0, job->steps);

    CLD_TRY(cld_context_finish(context));
    pace->timed = true;
    for (int64_t begin = 0; begin < job->steps && !cld_search_abandons(search);) {
        const int64_t wanted = cld_max(pace->groups / per_step, 1);
        const int64_t steps = cld_min(wanted, job->steps - begin);
        const double start = cld_now();
        CLD_TRY(launch(walk, search, job, begin, begin + steps));
        CLD_TRY(cld_context_finish(context));
        const double growth = fmin(LAUNCH_SECONDS / (cld_now() - start), MAX_GROWTH);
        /* A short last stretch says little, unless it was slow. */
        if (steps == wanted || growth < 1)
            pace->groups = (int64_t)((double)(steps * per_step) * growth);
        begin += steps;
    }
    return CLD_OK;
}
