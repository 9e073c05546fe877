/* A barrier is a node that must be stored before anything reads it: the result of a fold, an update
 * or a routine, what those need whole, and a node whose work would multiply if it were inlined.
 * Barriers sort the graph into stages. A node may also be kept: stored beside its first use. */
#include "tensor/fuse/plan.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/function.h"
#include "tensor/ops.h"

#include <limits.h>

/* Weights, where an addition's is 1. */
enum {
    WINDOW_WEIGHT = 2,
    GATHER_WEIGHT = 4,
    MAX_WEIGHT = 1 << 20,
    REPEATED_WEIGHT = 24, /* the most that is recomputed for each element of a broadcast */
    REUSED_WEIGHT = 16,   /* the least that is kept when a tensor is computed a second time */
    EXTRA_WEIGHT = 96,    /* what reading a node at several places, or in two kernels, may add */
    HELD_WEIGHT = 200     /* the least that is kept because the caller holds it */
};

enum {
    SMALL_COUNT = 64,   /* of elements, for which a launch costs more than any repeated work */
    WORTH_DIVISOR = 32, /* of the device's memory */
    SLACK_DIVISOR = 16, /* likewise */
    PENDING_ARRAYS = 8, /* of its own size, that a node may always wait for at once */
    MAX_HELD = 8,       /* nodes that a plan keeps for their other holders, the latest first */
    MAX_TRAIL = 2,      /* stages over which a small state is computed again */
    LARGE_COUNT = 1 << 16,
    NO_STAGE = INT_MAX
};

static const int64_t MAX_SLACK = INT64_C(1) << 30;

int64_t cld_memory_slack(const cld_graph *graph) {
    return cld_min((int64_t)(graph->context->device.info.memory / SLACK_DIVISOR), MAX_SLACK);
}

bool cld_is_worth_storing(const cld_graph *graph, const cld_node *node) {
    return cld_node_bytes(node) <= (int64_t)(graph->context->device.info.memory / WORTH_DIVISOR);
}

static bool is_lazy(const cld_node *node) {
    return node->kind != CLD_NODE_STORED;
}

/* Whether a handle, or a node outside this plan, refers to it. */
static bool is_held(const cld_node *node) {
    return node->references > node->notes.uses;
}

static bool needs_whole(const cld_node *user, int input) {
    if (user->kind != CLD_NODE_CALL)
        return user->kind == CLD_NODE_ROUTINE || (user->kind == CLD_NODE_UPDATE && input == 0);
    const cld_function_spec *spec = &user->function->spec;
    return input >= spec->operand_count && input < spec->operand_count + spec->table_count;
}

/* Whether the node reads its first input at other positions than its own. */
static bool is_mover(const cld_node *node) {
    return node->kind == CLD_NODE_VIEW || node->kind == CLD_NODE_WINDOW ||
           node->kind == CLD_NODE_GATHER;
}

static bool repeats_input(const cld_node *node) {
    return node->kind != CLD_NODE_WINDOW && node->count > node->inputs[0]->count;
}

static uint64_t moved_place(const cld_node *node, uint64_t place) {
    if (node->kind == CLD_NODE_GATHER)
        return cld_hash(place, node->serial);
    const bool is_view = node->kind == CLD_NODE_VIEW;
    place = cld_hash(place, is_view ? (uint64_t)node->layout.offset : node->window.border);
    for (int axis = 0; axis < node->shape.rank; axis++)
        place =
            cld_hash(place, (uint64_t)(is_view ? node->layout.strides : node->window.start)[axis]);
    return place;
}

static void note_place(cld_node_notes *notes, uint64_t place) {
    if (notes->places++ == 0)
        notes->place = place;
    else if (notes->place == place)
        notes->places--;
}

/* From users to inputs. A node that is read at several places passes on one, as if it were stored.
 */
static void count_places(const cld_node *node) {
    const cld_node_notes *notes = &node->notes;
    const uint64_t place = notes->barrier || notes->places > 1 ? 0 : notes->place;
    for (int i = 0; i < node->input_count; i++) {
        cld_node *input = node->inputs[i];
        if (!is_lazy(input))
            continue;
        const bool moves = i == 0 && is_mover(node);
        note_place(&input->notes, moves ? moved_place(node, place) : place);
        input->notes.repeated |= moves && repeats_input(node);
        input->notes.barrier |= needs_whole(node, i);
        input->notes.wanted |= notes->wanted;
    }
}

static int own_weight(const cld_node *node) {
    switch (node->kind) {
    case CLD_NODE_CONSTANT:
        return 0;
    case CLD_NODE_OP:
        return cld_op_find(node->op)->weight;
    case CLD_NODE_WINDOW:
        return WINDOW_WEIGHT;
    case CLD_NODE_GATHER:
        return GATHER_WEIGHT;
    case CLD_NODE_RANDOM:
    case CLD_NODE_CALL:
        return CLD_DRAW_WEIGHT;
    default:
        return 1;
    }
}

/* Sums up what would be inlined with the node. A stencil joins values from different positions. */
static void summarise(cld_node *node) {
    cld_node_notes *notes = &node->notes;
    int arrays = 0;
    notes->weight = own_weight(node);
    notes->oldest = notes->first_use = NO_STAGE;
    for (int i = 0; i < node->input_count; i++) {
        const cld_node *input = node->inputs[i];
        const cld_node_notes *below = &input->notes;
        arrays += input->kind != CLD_NODE_CONSTANT;
        if (!is_lazy(input))
            continue;
        notes->stage = (int)cld_max(notes->stage, below->stage + below->barrier);
        notes->oldest =
            (int)cld_min(notes->oldest, below->barrier ? below->stage + 1 : below->oldest);
        if (below->barrier)
            continue;
        notes->weight = (int)cld_min(notes->weight + below->weight, MAX_WEIGHT);
        notes->moves |= below->moves;
        notes->stencil |= below->stencil;
        notes->regrown |= !node->computed && below->weight > 0 && !is_held(input) &&
                          (input->computed || below->regrown);
    }
    notes->moves |= is_mover(node) && !repeats_input(node);
    notes->stencil |= notes->moves && arrays > 1 && node->kind != CLD_NODE_GATHER;
}

/* Whether it waits for so many results at once, as a long sum of sorts does, that it should take
 * those so far. Each result is counted for its first user. */
static bool would_hoard(const cld_graph *graph, cld_node *node) {
    for (int i = 0; i < node->input_count; i++) {
        cld_node *input = node->inputs[i];
        if (is_lazy(input)) {
            node->notes.awaited += input->notes.awaited;
            input->notes.awaited = 0;
        }
    }
    return node->notes.awaited > cld_memory_slack(graph) &&
           node->notes.awaited / PENDING_ARRAYS > cld_node_bytes(node) && !is_mover(node);
}

static bool would_multiply(const cld_graph *graph, const cld_node *node) {
    const cld_node_notes *notes = &node->notes;
    if (cld_node_bytes(node) > (int64_t)graph->context->device.info.max_allocation)
        return false;
    if (notes->places > 1 &&
        (notes->stencil || (int64_t)(notes->places - 1) * notes->weight > EXTRA_WEIGHT))
        return true;
    return notes->repeated &&
           (notes->weight > REPEATED_WEIGHT || (notes->stencil && node->count > SMALL_COUNT));
}

/* Keeps a node that is not a barrier, if that saves enough work or lets go of enough memory. */
static void consider_keeping(const cld_graph *graph, cld_node *node, int *held) {
    cld_node_notes *notes = &node->notes;
    if (notes->weight == 0 || node->kind == CLD_NODE_VIEW || !cld_is_worth_storing(graph, node))
        return;
    /* Each stage of a loop would compute its state from the start, in a kernel of its own. */
    const bool is_trailing =
        notes->first_use < notes->last_use && notes->oldest < notes->stage - MAX_TRAIL;
    /* A sum that runs beside the stages would hold all of them until the last. */
    if (notes->oldest < notes->stage - 1 && notes->stage < notes->last_use &&
        (node->count > SMALL_COUNT || is_trailing)) {
        notes->kept = true;
        return;
    }
    const bool is_shared =
        notes->first_use < notes->last_use && (notes->stencil || notes->weight > EXTRA_WEIGHT);
    const bool is_reused =
        notes->regrown || notes->weight >= (node->computed ? REUSED_WEIGHT : HELD_WEIGHT);
    if (is_shared || (is_held(node) && is_reused && (*held)++ < MAX_HELD)) {
        notes->kept = true;
        notes->stage = notes->first_use;
    }
}

/* From users to inputs: settles the node's stage, and tells its inputs when they are read. */
static void place_in_time(const cld_graph *graph, cld_node *node, int *held) {
    cld_node_notes *notes = &node->notes;
    if (notes->target)
        notes->kept = true;
    else if (!notes->barrier)
        consider_keeping(graph, node, held);
    else if (node->count >= LARGE_COUNT || node->largest <= 2 * node->count)
        notes->stage = notes->first_use - 1; /* Made any earlier, it would only take up memory. */
    if (notes->barrier || notes->kept)
        notes->first_use = notes->last_use = notes->stage;
    for (int i = 0; i < node->input_count; i++) {
        cld_node_notes *below = &node->inputs[i]->notes;
        below->first_use = (int)cld_min(below->first_use, notes->first_use);
        below->last_use = (int)cld_max(below->last_use, notes->last_use);
    }
}

static void analyse(const cld_graph *graph, cld_nodes *nodes) {
    cld_nodes_sort(nodes);
    for (int64_t i = nodes->count - 1; i >= 0; i--) {
        cld_node *node = nodes->items[i];
        node->notes.barrier |= node->kind >= CLD_NODE_FOLD;
        if (node->notes.target)
            note_place(&node->notes, 0);
        count_places(node);
    }
    for (int64_t i = 0; i < nodes->count; i++) {
        cld_node *node = nodes->items[i];
        summarise(node);
        node->notes.barrier |= would_hoard(graph, node) || would_multiply(graph, node);
        if (node->notes.barrier)
            node->notes.awaited = cld_min(cld_node_bytes(node), MAX_SLACK << 16);
    }
    int held = 0;
    for (int64_t i = nodes->count - 1; i >= 0; i--)
        place_in_time(graph, nodes->items[i], &held);
}

cld_status cld_plan_schedule(cld_schedule *schedule, const cld_graph *graph, cld_nodes *nodes) {
    analyse(graph, nodes);
    for (int64_t i = 0; i < nodes->count; i++) {
        cld_node *node = nodes->items[i];
        const cld_node_notes *notes = &node->notes;
        /* What is merely due joins no kernel, whose variants would otherwise never end. */
        const bool alone = !notes->wanted && (notes->target || node->kind == CLD_NODE_FOLD);
        if (notes->barrier || notes->kept)
            CLD_TRY(cld_schedule_add(schedule, node, notes->stage, alone));
    }
    return CLD_OK;
}
