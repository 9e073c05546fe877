#include "tensor/evaluate.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/fuse/cut.h"
#include "tensor/fuse/plan.h"

enum {
    MAX_HEIGHT = 400,       /* of a recipe; about what one kernel holds */
    LOW_HEIGHT = 300,       /* to which it is then brought down */
    TALL_HEIGHT = 16,       /* from which a recipe is brought down with the others */
    SMALL_GROWTH = 1 << 26, /* bytes */
    SHRINKAGE = 8,          /* a value this many times smaller than what it waits on is due */
    SMALL_COUNT = 64,       /* unless that is no larger than a buffer's least size */
    MAX_DUE = 1024          /* storages */
};

static void unlist(cld_graph *graph, cld_storage *storage, cld_watch list) {
    struct cld_link *link = &storage->links[list];
    if (!link->is_listed)
        return;
    *(link->earlier ? &link->earlier->links[list].later : &graph->watched[list].first) =
        link->later;
    *(link->later ? &link->later->links[list].earlier : &graph->watched[list].last) = link->earlier;
    link->is_listed = false;
    graph->watched[list].count--;
}

static void enlist(cld_graph *graph, cld_storage *storage, cld_watch list) {
    cld_storage *last = graph->watched[list].last;
    storage->links[list] = (struct cld_link){true, last, NULL};
    *(last ? &last->links[list].later : &graph->watched[list].first) = storage;
    graph->watched[list].last = storage;
    graph->watched[list].count++;
}

void cld_storage_unwatch(cld_graph *graph, cld_storage *storage) {
    for (cld_watch list = CLD_WATCH_DUE; list < CLD_WATCHES; list++)
        unlist(graph, storage, list);
}

static cld_storage *first_due(const cld_graph *graph) {
    return graph->watched[CLD_WATCH_DUE].first;
}

static cld_status collect_targets(cld_nodes *nodes, int64_t count, cld_node *const *targets,
                                  uint64_t stamp) {
    for (int64_t i = 0; i < count; i++) {
        CLD_TRY(cld_collect_one(nodes, targets[i], stamp));
        targets[i]->notes.target = targets[i]->notes.wanted = true;
    }
    return cld_collect(nodes, 0, stamp);
}

/* One that the targets inline stays due, and costs them no kernel. */
static cld_status collect_due(cld_nodes *nodes, cld_graph *graph, uint64_t stamp, uint64_t newest) {
    const int64_t first = nodes->count;
    for (cld_storage *storage = first_due(graph), *later; storage != NULL; storage = later) {
        cld_node *node = storage->node;
        later = storage->links[CLD_WATCH_DUE].later;
        if (node->kind == CLD_NODE_STORED) {
            unlist(graph, storage, CLD_WATCH_DUE);
        } else if (node->notes.stamp != stamp && node->serial <= newest) {
            CLD_TRY(cld_collect_one(nodes, node, stamp));
            node->notes.target = true;
        }
    }
    return cld_collect(nodes, first, stamp);
}

static cld_status plan_and_run(cld_graph *graph, int64_t count, cld_node *const *targets,
                               uint64_t newest_due) {
    const uint64_t stamp = ++graph->stamp;
    cld_nodes nodes = {0};
    cld_schedule schedule = {0};
    cld_status status = collect_targets(&nodes, count, targets, stamp);
    if (status == CLD_OK && graph->capture == NULL)
        status = collect_due(&nodes, graph, stamp, newest_due);
    if (status == CLD_OK)
        status = cld_plan_schedule(&schedule, graph, &nodes);
    free(nodes.items);
    return cld_schedule_run(&schedule, graph, status);
}

/* What is merely due must not fail the targets, so after a failure they are tried without it. */
static cld_status evaluate(cld_graph *graph, int64_t count, cld_node *const *targets,
                           uint64_t newest_due) {
    const cld_status status = plan_and_run(graph, count, targets, newest_due);
    if (status == CLD_OK || first_due(graph) == NULL || graph->capture != NULL)
        return status;
    while (first_due(graph) != NULL)
        unlist(graph, first_due(graph), CLD_WATCH_DUE);
    return plan_and_run(graph, count, targets, 0);
}

cld_status cld_evaluate(cld_graph *graph, int64_t count, cld_node *const *targets) {
    bool has_work = first_due(graph) != NULL;
    for (int64_t i = 0; i < count; i++)
        has_work |= targets[i]->kind != CLD_NODE_STORED;
    return has_work ? evaluate(graph, count, targets, UINT64_MAX) : CLD_OK;
}

/* Other long chains may read the node's, as a running total does. Seen together, they leave a cut
 * with few values to store. */
static cld_status collect_tall(cld_nodes *nodes, cld_graph *graph, uint64_t stamp) {
    const int64_t first = nodes->count;
    for (cld_storage *storage = graph->watched[CLD_WATCH_TALL].first, *later; storage != NULL;
         storage = later) {
        later = storage->links[CLD_WATCH_TALL].later;
        if (storage->node->height < TALL_HEIGHT ||
            (storage->era != 0 && storage->era != graph->era)) {
            unlist(graph, storage, CLD_WATCH_TALL);
        } else if (storage->era == graph->era) {
            CLD_TRY(cld_collect_one(nodes, storage->node, stamp));
            storage->node->notes.target = true;
        }
    }
    return cld_collect(nodes, first, stamp);
}

/* The number of the first of the sorted nodes that is as new as `serial`. */
static int64_t number_of(const cld_nodes *nodes, uint64_t serial) {
    int64_t number = 0;
    while (nodes->items[number]->serial < serial)
        number++;
    return number;
}

/* Stores what the older part of the graph leaves to the newer, or to the caller. The latest nodes
 * are left alone, since the program is in the middle of a step there. */
static cld_status evaluate_older_part(cld_graph *graph, cld_nodes *nodes, int64_t **costs) {
    cld_node *top = nodes->items[nodes->count - 1];
    const uint64_t low = nodes->items[nodes->count / 2]->serial;
    const uint64_t high = nodes->items[nodes->count * 7 / 8]->serial;
    CLD_TRY(collect_tall(nodes, graph, graph->stamp));
    CLD_TRY(cld_cuts_measure(costs, nodes));
    const int64_t cut =
        cld_cut_choose(*costs, nodes, number_of(nodes, low), number_of(nodes, high));
    const uint64_t newest = nodes->items[cut]->serial;
    int64_t count = 0;
    for (int64_t i = 0; i < cut; i++) {
        cld_node *node = nodes->items[i];
        /* A vast table that every step computes from a short recipe stays as it is. */
        const bool is_worthy = cld_is_worth_storing(graph, node);
        if (node->notes.last_use >= cut ? is_worthy || node->height >= TALL_HEIGHT
                                        : is_worthy && node->notes.target)
            nodes->items[count++] = node;
    }
    return count > 0 ? evaluate(graph, count, nodes->items, newest) : cld_evaluate(graph, 1, &top);
}

/* Collects what lies below the node, oldest first, and brings its bounds up to date. */
static cld_status survey(cld_nodes *nodes, cld_graph *graph, cld_node *node) {
    nodes->count = 0;
    CLD_TRY(collect_targets(nodes, 1, &node, ++graph->stamp));
    cld_nodes_sort(nodes);
    for (int64_t i = 0; i < nodes->count; i++)
        cld_node_measure(nodes->items[i], nodes->items[i]->bytes_before);
    return CLD_OK;
}

static cld_status lower(cld_graph *graph, cld_node *node) {
    cld_nodes nodes = {0};
    cld_status status = survey(&nodes, graph, node);
    while (status == CLD_OK && node->height > LOW_HEIGHT) {
        int64_t *costs = NULL;
        status = evaluate_older_part(graph, &nodes, &costs);
        free(costs);
        if (status == CLD_OK)
            status = survey(&nodes, graph, node);
    }
    free(nodes.items);
    return status;
}

static int64_t growth_under(const cld_graph *graph, const cld_node *node) {
    return node->height > 0 ? (int64_t)graph->context->bytes_in_use - node->bytes_before : 0;
}

/* Whether so much has been allocated while the node waited that it may be what holds it. */
static bool may_hoard(const cld_graph *graph, const cld_node *node) {
    const int64_t growth = growth_under(graph, node);
    /* A long chain that holds many arrays of its own size gains little by waiting for more. */
    if (node->height >= TALL_HEIGHT && growth > SMALL_GROWTH &&
        growth / TALL_HEIGHT > cld_node_bytes(node))
        return true;
    return growth > cld_memory_slack(graph) && growth > 2 * cld_node_bytes(node);
}

/* Each may hold little of the slack, so all are evaluated once they have used it up together. One
 * that fails stays a recipe, and fails whoever reads it. */
static void watch_heavy(cld_graph *graph, cld_storage *storage) {
    cld_storage *const *first = &graph->watched[CLD_WATCH_HEAVY].first;
    while (*first != NULL && (*first)->node->height == 0)
        unlist(graph, *first, CLD_WATCH_HEAVY);
    const bool is_time = *first != NULL && may_hoard(graph, (*first)->node);
    while (is_time && *first != NULL) {
        cld_node *node = (*first)->node;
        unlist(graph, *first, CLD_WATCH_HEAVY);
        (void)cld_evaluate(graph, 1, &node);
    }
    enlist(graph, storage, CLD_WATCH_HEAVY);
}

cld_status cld_evaluate_in_time(cld_graph *graph, cld_storage *storage) {
    cld_node *node = storage->node;
    if (node->reads_shared || (graph->capture == NULL && may_hoard(graph, node)))
        return cld_evaluate(graph, 1, &node);
    if (node->height > MAX_HEIGHT)
        CLD_TRY(lower(graph, node));
    if (node->height >= TALL_HEIGHT)
        enlist(graph, storage, CLD_WATCH_TALL);
    if (graph->capture != NULL)
        return CLD_OK;
    if (node->largest <= cld_max(SHRINKAGE * node->count, SMALL_COUNT)) {
        if (node->count > SMALL_COUNT &&
            growth_under(graph, node) > SHRINKAGE * cld_node_bytes(node))
            watch_heavy(graph, storage);
        return CLD_OK;
    }
    while (first_due(graph) != NULL && first_due(graph)->node->kind == CLD_NODE_STORED)
        unlist(graph, first_due(graph), CLD_WATCH_DUE);
    enlist(graph, storage, CLD_WATCH_DUE);
    if (graph->watched[CLD_WATCH_DUE].count > MAX_DUE || may_hoard(graph, first_due(graph)->node))
        return cld_evaluate(graph, 0, NULL);
    return CLD_OK;
}
