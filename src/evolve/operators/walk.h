/* The host's side of walk.cl, for annealing and for the GA's local search. */
#ifndef CLD_EVOLVE_OPERATORS_WALK_H
#define CLD_EVOLVE_OPERATORS_WALK_H

#include "evolve/operators/moves.h"
#include "evolve/search.h"

/* The values of the setting "moves". */
typedef enum cld_move_choice {
    CLD_ALL_MOVES,
    CLD_ONLY_SWAPS,
    CLD_ONLY_INVERSIONS,
    CLD_ONLY_INSERTIONS,
    CLD_ONLY_CHANGES
} cld_move_choice;

extern const char *const cld_move_choices[];

/* Two neighbouring rows of an algorithm's table. */
// clang-format off
#define CLD_WALK_SETTINGS(at) \
    [at] =       {"moves", CLD_SETTING_WORD, CLD_FIXED, CLD_ALL_MOVES, 0, 0, cld_move_choices}, \
    [(at) + 1] = {"delta", CLD_SETTING_TEXT, CLD_FIXED, 0, 0, 0, NULL}
// clang-format on

/* The moves of a space, before they go to the device. */
typedef struct cld_menu_plan {
    cld_menu menu;
    int64_t site_count;
    double neighbors; /* roughly, the candidates that are one coarse move from another */
} cld_menu_plan;

cld_menu_plan cld_menu_make(const cld_layout *layout, cld_move_choice choice);
cld_status cld_menu_upload(cld_buffer **buffer, const cld_layout *layout, cld_move_choice choice,
                           cld_context *context);

/* Fails unless a variable has the chosen moves, or with `is_for_delta` exactly one. */
cld_status cld_menu_find_variable(int64_t *variable, const cld_layout *layout,
                                  cld_move_choice choice, bool is_for_delta);

typedef struct cld_walk {
    const cld_evaluator *evaluator; /* borrowed */
    cld_move_choice choice;
    const char *delta; /* borrowed; NULL if there is none */
    int64_t delta_variable;
    cld_kernel kernel;
    cld_buffer *menu, *tables;
} cld_walk;

/* One generation's walk, which leaves the generation's rows, scores and summaries. */
typedef struct cld_walk_job {
    cld_batch batch;
    int64_t steps, active;
    bool is_stale;
    cld_buffer *states, *chains;
    cld_buffer *policies; /* one an island; NULL for a greedy walk */
} cld_walk_job;

/* Reads the two settings, and reshapes a planned evaluator for walks. */
cld_status cld_walk_plan(cld_walk *walk, cld_evaluator *evaluator, const cld_setting_value *values);

/* The first goes before the evaluator's head, and the second after the objective. */
void cld_walk_write_head(cld_text *text, const cld_walk *walk);
void cld_walk_write_delta(cld_text *text, const cld_walk *walk);

/* Takes the kernel, unless the host scores. */
cld_status cld_walk_open(cld_walk *walk, const char *source);
void cld_walk_release(cld_walk *walk);

/* The most steps that a generation of the search can take and still count its evaluations. */
int64_t cld_walk_most_steps(const cld_batch *batch);

/* Follows the launch that holds the generation's monitor. Takes paces 1 and 2. */
cld_status cld_walk_run(const cld_walk *walk, cld_search *search, const cld_walk_job *job);

#endif
