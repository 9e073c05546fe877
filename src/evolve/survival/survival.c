#include "evolve/survival/survival.h"

#include "evolve/algorithms/nsga.h"
#include "runtime/error.h"
#include "runtime/util.h"

#include <math.h>

_Static_assert(CLD_FRAME_GOALS == CLD_MAX_GOALS, "a frame holds every goal");

enum {
    GPU_TILE = 256,
    CPU_TILE = 512,
    LEAST_TILE = 32,
    LEAST_REACH = 128,
    SCREENING_SHARES = 16, /* work groups for one tile, to fill a GPU */
    /* Between looks at the clock, in pairs of members: about a tenth of a second on two cores. */
    RANKING_SPELL = 1 << 28,
    GPU_SPELLS = 64
};

/* How many typical distances between neighbours a search for them covers. */
static const double REACH_IN_GAPS = 4;

/* One generation's launches. */
typedef struct contest {
    const cld_survival *survival;
    cld_search *search;
    const cld_batch *batch;
    const cld_buffer *brood_scores;
    cld_u32 brood;
    cld_steps steps;
    int64_t tiles;
} contest;

/* With two goals one sweep finds all fronts, which suits a core and not a work group. */
static bool ranks_by_sweep(const cld_survival *survival, const cld_search *search) {
    return survival->group_size == 1 && search->problem.format.goals == 2;
}

void cld_survival_plan(cld_survival *survival, const cld_search *search,
                       const cld_directions *directions) {
    const cld_context *context = search->problem.context;
    const int64_t each = cld_score_bytes(&search->problem.format) + 2 * (int64_t)sizeof(cld_u32);
    const int64_t fitting =
        cld_min(context->device.local_bytes / each, context->device.max_group_size);
    const int64_t wanted = context->device.info.is_gpu ? GPU_TILE : CPU_TILE;
    survival->directions = *directions;
    survival->tile = cld_clamp(cld_floor_power_of_two(fitting), LEAST_TILE, wanted);
    survival->group_size = cld_group_size(context, survival->tile);
}

/* For one island. */
static int64_t buffer_bytes(const cld_survival *survival, const cld_search *search, int buffer) {
    const int64_t pool = 2 * (int64_t)search->plan.batch.population;
    const int64_t goals = search->problem.format.goals;
    switch (buffer) {
    case CLD_SURVIVAL_NOTES:
        return pool * (int64_t)sizeof(cld_note);
    case CLD_SURVIVAL_SPOTS:
        return pool * (goals + 1) * (int64_t)sizeof(float);
    case CLD_SURVIVAL_FRAMES:
        return sizeof(cld_frame);
    case CLD_SURVIVAL_NICHES:
        return survival->directions.count * CLD_NICHE_KEYS * (int64_t)sizeof(cld_u32);
    case CLD_SURVIVAL_MOVED:
        return CLD_MARKS(goals) * (int64_t)sizeof(cld_u32);
    default:
        return pool * (int64_t)sizeof(cld_entry);
    }
}

static int64_t mark_bytes(const cld_search *search) {
    const cld_score_format *format = &search->problem.format;
    return 2 * cld_score_bytes(format) * CLD_MARKS(format->goals) * search->plan.batch.islands;
}

double cld_survival_bytes(const cld_survival *survival, const cld_search *search) {
    double bytes = 0;
    for (int i = 0; i < CLD_SURVIVAL_BUFFERS; i++)
        bytes += (double)buffer_bytes(survival, search, i);
    return bytes * search->plan.batch.islands + (double)mark_bytes(search);
}

static cld_status compile(cld_survival *survival, const cld_search *search) {
    static const char *const names[CLD_SURVIVAL_PHASES] = {
        "cld_sort", "cld_screen", "cld_rank", "cld_measure", "cld_niche", "cld_thin", "cld_watch"};
    const cld_layout no_rows = {.row_bytes = sizeof(cld_u32), .alignment = sizeof(cld_u32)};
    cld_text text;
    CLD_TRY(cld_text_open(&text));
    cld_scores_write_source(&text, &search->problem.format, &no_rows, survival->group_size);
    cld_text_define(&text, "CLD_TILE", survival->tile);
    cld_text_define(&text, "CLD_RANK_BY_SWEEP", ranks_by_sweep(survival, search));
    fputs("#include \"evolve/survival/survival.cl\"\n", text.out);
    CLD_TRY(cld_text_close(&text));
    cld_status status = CLD_OK;
    for (int i = 0; status == CLD_OK && i < CLD_SURVIVAL_PHASES; i++)
        if (i != CLD_SURVIVAL_SCREEN || !ranks_by_sweep(survival, search))
            status = cld_kernel_create(&survival->kernels[i], search->problem.context, text.data,
                                       search->plan.float64, names[i], survival->group_size);
    free(text.data);
    return status;
}

static cld_status upload_directions(cld_survival *survival, cld_context *context) {
    const int64_t numbers = survival->directions.count * survival->directions.goals;
    float *vectors = cld_allocate(numbers, sizeof(float));
    CLD_CHECK_ALLOCATED(vectors);
    cld_directions_write(vectors, &survival->directions);
    const cld_status status =
        cld_buffer_create(&survival->vectors, context, numbers * (int64_t)sizeof(float), vectors);
    free(vectors);
    return status;
}

cld_status cld_survival_open(cld_survival *survival, cld_search *search) {
    cld_context *context = search->problem.context;
    CLD_TRY(compile(survival, search));
    for (int i = 0; i < CLD_SURVIVAL_BUFFERS; i++)
        CLD_TRY(cld_buffer_create(&survival->buffers[i], context,
                                  buffer_bytes(survival, search, i) * search->plan.batch.islands,
                                  NULL));
    CLD_TRY(upload_directions(survival, context));
    return cld_search_add_state(&survival->marks, search, "marks", mark_bytes(search));
}

void cld_survival_release(cld_survival *survival) {
    for (int i = 0; i < CLD_SURVIVAL_PHASES; i++)
        cld_kernel_release(&survival->kernels[i]);
    for (int i = 0; i < CLD_SURVIVAL_BUFFERS; i++)
        cld_buffer_release(survival->buffers[i]);
    cld_buffer_release(survival->vectors);
}

/* Only the steps that take more than linear time have a pace. The others, 0, would mislead it. */
static int pace_of(cld_survival_phase phase, int64_t step) {
    if (phase == CLD_SURVIVAL_SCREEN && step == 1)
        return 1;
    if (phase == CLD_SURVIVAL_NICHE && step == 0)
        return 2;
    return phase == CLD_SURVIVAL_THIN && step % 2 == 1 ? 3 : 0;
}

/* One launch of steps `first` to `last`, with `groups` for each island. */
static cld_status launch(const contest *run, cld_survival_phase phase, int64_t groups,
                         int64_t first, int64_t last) {
    const cld_survival *survival = run->survival;
    cld_search *search = run->search;
    if (search->abandoned)
        return CLD_OK;
    cld_steps steps = run->steps;
    steps.first = (cld_u32)first;
    steps.last = (cld_u32)last;
    steps.groups = (cld_u32)groups;
    cld_call call = cld_call_begin(&survival->kernels[phase]);
    cld_call_value(&call, run->batch, sizeof *run->batch);
    cld_call_value(&call, &steps, sizeof steps);
    cld_call_value(&call, &run->brood, sizeof run->brood);
    cld_call_buffer(&call, search->progress);
    cld_call_buffer(&call, run->brood_scores);
    cld_call_buffer(&call, search->scores[(run->batch->generation + 1) % 2]);
    cld_call_buffer(&call, survival->vectors);
    cld_call_buffer(&call, survival->marks);
    for (int i = 0; i < CLD_SURVIVAL_BUFFERS; i++)
        cld_call_buffer(&call, survival->buffers[i]);

    const int pace = steps.count > 0 ? pace_of(phase, last) : 0;
    groups *= run->batch->islands;
    if (pace == 0)
        return cld_call_launch(&call, groups);
    return cld_call_launch_paced(&call, 0, groups, &search->paces[pace], cld_search_abandons,
                                 search);
}

/* One work group can wait for itself, so it does all the steps in one launch. */
static cld_status run_phase(const contest *run, cld_survival_phase phase, int64_t groups,
                            int64_t steps) {
    if (run->tiles == 1)
        return launch(run, phase, 1, 0, steps - 1);
    for (int64_t step = 0; step < steps; step++)
        CLD_TRY(launch(run, phase, groups, step, step));
    return CLD_OK;
}

static cld_status sort(contest *run, bool by_score) {
    run->steps.by_score = by_score;
    const int64_t within_tiles = cld_min(run->steps.passes, ilogb((double)run->survival->tile));
    CLD_TRY(launch(run, CLD_SURVIVAL_SORT, run->tiles, 0, within_tiles));
    for (int64_t pass = within_tiles + 1; pass <= run->steps.passes; pass++)
        CLD_TRY(launch(run, CLD_SURVIVAL_SORT, run->tiles, pass, pass));
    return CLD_OK;
}

static cld_status rank(const contest *run) {
    if (ranks_by_sweep(run->survival, run->search))
        return launch(run, CLD_SURVIVAL_RANK, 1, 0, 0);
    cld_context *context = run->search->problem.context;
    const int64_t tile = run->survival->tile;
    const int64_t spell = (int64_t)RANKING_SPELL * (context->device.info.is_gpu ? GPU_SPELLS : 1);
    const int64_t shares =
        run->survival->group_size > 1 ? cld_min(run->tiles, SCREENING_SHARES) : 1;
    for (int64_t step = 0; step < CLD_SCREENING_STEPS; step++)
        CLD_TRY(
            launch(run, CLD_SURVIVAL_SCREEN, run->tiles * (step == 1 ? shares : 1), step, step));
    int64_t pairs = 0;
    for (int64_t step = 0; step < run->tiles; step++) {
        CLD_TRY(launch(run, CLD_SURVIVAL_RANK, run->tiles - step, step, step));
        pairs += (run->tiles - step) * run->batch->islands * tile * tile;
        if (pairs >= spell) {
            pairs = 0;
            CLD_TRY(cld_context_finish(context));
            if (cld_search_abandons(run->search))
                break;
        }
    }
    return CLD_OK;
}

/* Along the first goal, a member's nearest neighbour on an even front is about this many places
 * away, times a constant. */
static cld_u32 reach_for(int64_t count, int goals) {
    const double places = pow((double)count, (goals - 2.0) / (goals - 1.0));
    return (cld_u32)fmin(LEAST_REACH + REACH_IN_GAPS * places, (double)count);
}

cld_status cld_survival_run(const cld_survival *survival, cld_search *search,
                            const cld_batch *batch, const cld_buffer *brood_scores, cld_u32 brood) {
    const int goals = search->problem.format.goals;
    const bool has_niches = survival->directions.count > 0;
    /* An empty pool still launches each kernel, so that drivers finish compiling beforehand. */
    const int64_t count = batch->generation > 0 ? 2 * (int64_t)batch->population : 0;
    contest run = {.survival = survival,
                   .search = search,
                   .batch = batch,
                   .brood_scores = brood_scores,
                   .brood = brood,
                   .steps = {.count = (cld_u32)count,
                             .passes = count > 0 ? (cld_u32)ilogb((double)count - 1) + 1 : 0,
                             .reach = reach_for(count, goals),
                             .directions = (cld_u32)survival->directions.count},
                   .tiles = cld_max(cld_divide_up(count, survival->tile), 1)};
    CLD_TRY(sort(&run, true));
    CLD_TRY(rank(&run));
    CLD_TRY(sort(&run, false));
    CLD_TRY(run_phase(&run, CLD_SURVIVAL_FRAME, 2 * (int64_t)goals, has_niches ? 2 : 1));
    if (has_niches)
        CLD_TRY(run_phase(&run, CLD_SURVIVAL_NICHE, run.tiles, 1 + CLD_NICHE_KEYS));
    CLD_TRY(run_phase(&run, CLD_SURVIVAL_THIN, run.tiles, CLD_THINNING_STEPS));
    CLD_TRY(sort(&run, false));
    return launch(&run, CLD_SURVIVAL_WATCH, CLD_MARKS(goals), 0, 0);
}
