/* With coordinates, a list holds the nearest cities of each quadrant as well as the nearest of all,
 * so that clusters stay connected. A k-d tree finds them in O(n log n). */
#include "tsp/neighbors.h"

#include "runtime/error.h"
#include "runtime/util.h"

enum {
    AXES = 3,
    LEAF_SIZE = 8,
    QUADRANTS = 4,
    ANY_QUADRANT = -1
};

/* The `wanted` cities of least key met so far, in rising order. */
typedef struct shortlist {
    int wanted, count;
    int32_t cities[CLD_MAX_NEIGHBORS];
    double keys[CLD_MAX_NEIGHBORS];
} shortlist;

static bool has_room(const shortlist *list, double key) {
    return list->count < list->wanted || (list->count > 0 && key < list->keys[list->count - 1]);
}

static void offer(shortlist *list, int32_t city, double key) {
    if (!has_room(list, key))
        return;
    int at = list->count < list->wanted ? list->count++ : list->count - 1;
    for (; at > 0 && list->keys[at - 1] > key; at--) {
        list->cities[at] = list->cities[at - 1];
        list->keys[at] = list->keys[at - 1];
    }
    list->cities[at] = city;
    list->keys[at] = key;
}

typedef struct site {
    double at[AXES];
    int32_t city;
} site;

typedef struct box {
    double low[AXES], high[AXES];
} box;

/* Node i covers a run of the sites, and its children 2i and 2i + 1 cover the run's halves. */
typedef struct kd_tree {
    site *sites;
    box *boxes;
    int flat_axis; /* the shortest; the other two define the quadrants */
} kd_tree;

typedef struct kd_query {
    const site *from;
    int quadrant;
    shortlist found;
} kd_query;

static int compare_sites(const void *left, const void *right, void *axis) {
    const site *a = left;
    const site *b = right;
    const double difference = a->at[*(int *)axis] - b->at[*(int *)axis];
    return difference != 0 ? (difference < 0 ? -1 : 1) : a->city - b->city;
}

static int extreme_axis(const box *bounds, double sign) {
    int best = AXES - 1;
    for (int axis = 0; axis < AXES - 1; axis++)
        if (sign * (bounds->high[axis] - bounds->low[axis]) >
            sign * (bounds->high[best] - bounds->low[best]))
            best = axis;
    return best;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the sites
static void build(const kd_tree *tree, int64_t node, site *sites, int64_t count) {
    box *bounds = &tree->boxes[node];
    for (int axis = 0; axis < AXES; axis++) {
        bounds->low[axis] = bounds->high[axis] = sites[0].at[axis];
        for (int64_t i = 1; i < count; i++) {
            bounds->low[axis] = fmin(bounds->low[axis], sites[i].at[axis]);
            bounds->high[axis] = fmax(bounds->high[axis], sites[i].at[axis]);
        }
    }
    if (count <= LEAF_SIZE)
        return;
    int axis = extreme_axis(bounds, 1);
    qsort_r(sites, (size_t)count, sizeof *sites, compare_sites, &axis);
    build(tree, 2 * node, sites, count / 2);
    build(tree, 2 * node + 1, sites + count / 2, count - count / 2);
}

/* The squared distance to a box; infinite if none of it lies in the query's quadrant. */
static double reach(const kd_tree *tree, const kd_query *query, const double *low,
                    const double *high) {
    double sum = 0;
    for (int axis = 0, side = query->quadrant; axis < AXES; axis++) {
        const double from = query->from->at[axis];
        if (query->quadrant != ANY_QUADRANT && axis != tree->flat_axis) {
            if (side % 2 == 0 ? high[axis] < from : low[axis] >= from)
                return INFINITY;
            side /= 2;
        }
        const double gap = from < low[axis]    ? low[axis] - from
                           : from > high[axis] ? from - high[axis]
                                               : 0;
        sum += gap * gap;
    }
    return sum;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the sites
static void visit(const kd_tree *tree, kd_query *query, int64_t node, const site *sites,
                  int64_t count) {
    if (count <= LEAF_SIZE) {
        for (const site *other = sites; other < sites + count; other++) {
            const double key = reach(tree, query, other->at, other->at);
            if (other != query->from && isfinite(key))
                offer(&query->found, other->city, key);
        }
        return;
    }
    const box *halves = &tree->boxes[2 * node];
    const double keys[2] = {reach(tree, query, halves[0].low, halves[0].high),
                            reach(tree, query, halves[1].low, halves[1].high)};
    /* Where cities coincide, each then finds those beside it, and not all the same few. */
    const int nearer = keys[0] != keys[1] ? keys[1] < keys[0] : query->from >= sites + count / 2;
    for (int turn = 0; turn < 2; turn++) {
        const int half = nearer ^ turn;
        if (isfinite(keys[half]) && has_room(&query->found, keys[half]))
            visit(tree, query, 2 * node + half, sites + half * (count / 2),
                  half ? count - count / 2 : count / 2);
    }
}

static void offer_new(shortlist *list, const shortlist *found, const cld_tsp *tsp, int32_t from) {
    for (int i = 0; i < found->count && list->count < list->wanted; i++) {
        bool is_new = true;
        for (int j = 0; j < list->count; j++)
            is_new &= list->cities[j] != found->cities[i];
        if (is_new)
            offer(list, found->cities[i], cld_tsp_cost(tsp, from, found->cities[i]));
    }
}

static void store(cld_neighbor *lists, int64_t city, const shortlist *list) {
    cld_neighbor last = {(int32_t)city, 0};
    for (int i = 0; i < list->wanted; i++) {
        if (i < list->count)
            last = (cld_neighbor){list->cities[i], (int32_t)list->keys[i]};
        lists[city * list->wanted + i] = last;
    }
}

static void free_tree(kd_tree *tree) {
    free(tree->sites);
    free(tree->boxes);
}

/* A failed tree is freed like any other. */
static cld_status plant(kd_tree *tree, const cld_tsp *tsp) {
    tree->sites = cld_allocate(tsp->cities, sizeof(site));
    tree->boxes = cld_allocate(4 * cld_divide_up(tsp->cities, LEAF_SIZE), sizeof(box));
    CLD_CHECK_ALLOCATED(tree->sites);
    CLD_CHECK_ALLOCATED(tree->boxes);
    for (int32_t city = 0; city < tsp->cities; city++) {
        const cld_point point = cld_tsp_embed(tsp, city);
        tree->sites[city] = (site){{point.x, point.y, point.z}, city};
    }
    build(tree, 1, tree->sites, tsp->cities);
    tree->flat_axis = extreme_axis(&tree->boxes[1], -1);
    return CLD_OK;
}

static void search_tree(cld_neighbor *lists, const kd_tree *tree, const cld_tsp *tsp, int count) {
    for (const site *from = tree->sites; from < tree->sites + tsp->cities; from++) {
        shortlist list = {.wanted = count};
        for (int quadrant = QUADRANTS - 1; quadrant >= ANY_QUADRANT; quadrant--) {
            kd_query query = {
                from, quadrant, {.wanted = quadrant == ANY_QUADRANT ? count : count / QUADRANTS}};
            visit(tree, &query, 1, tree->sites, tsp->cities);
            offer_new(&list, &query.found, tsp, from->city);
        }
        store(lists, from->city, &list);
    }
}

static void scan_matrix(cld_neighbor *lists, const cld_tsp *tsp, int count, bool arriving) {
    for (int64_t city = 0; city < tsp->cities; city++) {
        shortlist list = {.wanted = count};
        /* Starting after the city spreads ties over all cities. */
        for (int64_t step = 1; step < tsp->cities; step++) {
            const int32_t other = (int32_t)((city + step) % tsp->cities);
            offer(&list, other,
                  arriving ? cld_tsp_cost(tsp, other, city) : cld_tsp_cost(tsp, city, other));
        }
        store(lists, city, &list);
    }
}

cld_status cld_find_neighbors(cld_neighbor *lists, cld_rank *ranks, const cld_tsp *tsp, int count) {
    kd_tree tree = {0};
    const cld_status status = tsp->matrix == NULL ? plant(&tree, tsp) : CLD_OK;
    for (int64_t side = 0; status == CLD_OK && side < (tsp->symmetric ? 1 : 2); side++) {
        cld_neighbor *side_lists = lists + side * tsp->cities * count;
        if (tsp->matrix != NULL)
            scan_matrix(side_lists, tsp, count, side == 1);
        else
            search_tree(side_lists, &tree, tsp, count);
    }
    for (int32_t rank = 0; status == CLD_OK && rank < tsp->cities; rank++) {
        ranks[rank].city = tree.sites != NULL ? tree.sites[rank].city : rank;
        ranks[ranks[rank].city].rank = rank;
    }
    free_tree(&tree);
    return status;
}
