/* A node is an array value, which never changes: either stored, or a recipe over other nodes. An
 * element is known by its row-major position, so an input has the right count of elements but may
 * have another shape. Nodes are used under the graph's lock. */
#ifndef CLD_TENSOR_NODE_H
#define CLD_TENSOR_NODE_H

#include "tensor/routine.h"

#include <cladist/tensor/elementwise.h>
#include <cladist/tensor/function.h>

typedef struct cld_graph cld_graph;

/* Each comment names the inputs. */
typedef enum cld_node_kind {
    CLD_NODE_STORED,
    CLD_NODE_CONSTANT, /* As an input it may have any count. */
    CLD_NODE_IOTA,
    CLD_NODE_OP,     /* operands */
    CLD_NODE_CAST,   /* x */
    CLD_NODE_VIEW,   /* x */
    CLD_NODE_WINDOW, /* x, and for a constant border the background */
    CLD_NODE_GATHER, /* x, positions */
    CLD_NODE_RANDOM, /* seed, draw */
    CLD_NODE_CALL,   /* operands, tables, and for a random function seed and draw */
    /* The results of these are always stored. */
    CLD_NODE_FOLD,   /* x */
    CLD_NODE_UPDATE, /* base, values: the base with the values at `layout` */
    CLD_NODE_ROUTINE /* the routine's */
} cld_node_kind;

enum {
    CLD_FIXED = -1 /* the feed of a constant that no replay changes */
};

/* What the planner has found out, valid while `stamp` is the current plan's. */
typedef struct cld_node_notes {
    uint64_t stamp;
    uint64_t place;  /* a hash of the way in which it is read */
    int64_t awaited; /* bytes of barriers */
    int uses, places;
    int stage, oldest, first_use, last_use;
    int weight;
    bool wanted, target, barrier, kept;
    bool repeated, moves, stencil, regrown;
} cld_node_notes;

typedef struct cld_node {
    int references;
    cld_node_kind kind;
    cld_dtype dtype;
    cld_shape shape;
    int64_t count;
    uint64_t serial; /* greater than that of its inputs */

    union {
        struct {
            cld_buffer *buffer; /* NULL during a capture, for a value that a replay will have */
            int slot;           /* in that replay */
        } stored;
        struct {
            cld_element value;
            int feed; /* where a replay gets the value */
            bool converted, checked;
        } constant;
        cld_op op;
        cld_strided layout;
        struct {
            int64_t start[CLD_MAX_RANK];
            cld_shape source;
            cld_border border;
        } window;
        bool normal;
        cld_function *function;
        struct {
            cld_reduction reduction;
            unsigned axes;
            cld_shape domain;
        } fold;
        struct {
            const cld_routine *routine;
            int64_t settings[CLD_ROUTINE_SETTINGS];
        } routine;
    };

    /* Bounds that tell when to evaluate. They may be out of date, and then too cautious. */
    int height;           /* the longest chain of recipes below */
    int64_t largest;      /* the greatest count below */
    int64_t bytes_before; /* the memory in use when the oldest recipe below was made */
    bool reads_shared;    /* memory that the caller may change at any time */
    int patches;          /* writes that are fused on top of each other here */
    bool computed;        /* inside some kernel, and not stored */

    cld_node_notes notes;
    struct {
        uint64_t stamp;
        int first, buffer;
    } lowered;
    struct cld_node *next_dead;

    int input_count;
    struct cld_node *inputs[];
} cld_node;

/* Makes a node with NULL inputs. Set them, and then seal it. */
cld_status cld_node_create(cld_node **node, cld_node_kind kind, cld_dtype dtype,
                           const cld_shape *shape, int input_count);

/* Ends the making of `*node`, which has gone as `status` says. A failure releases it. */
cld_status cld_node_seal(cld_node **node, cld_graph *graph, cld_status status);

/* Works out its bounds from its inputs'. */
void cld_node_measure(cld_node *node, int64_t bytes_in_use);

cld_status cld_node_constant(cld_node **node, cld_graph *graph, cld_dtype dtype,
                             const cld_shape *shape, cld_element value);

/* The buffer is retained. It is NULL for a slot of a capture. */
cld_status cld_node_stored(cld_node **node, cld_graph *graph, cld_dtype dtype,
                           const cld_shape *shape, cld_buffer *buffer, int slot);

/* Replaces `*node` by a view of it. A failure releases it. */
cld_status cld_node_view(cld_node **node, cld_graph *graph, const cld_strided *layout);

/* Replaces the recipe by its result, and takes over the buffer. */
void cld_node_store(cld_node *node, cld_buffer *buffer, int slot);

static inline cld_node *cld_node_retain(cld_node *node) {
    node->references++;
    return node;
}

void cld_node_release(cld_node *node);

static inline int64_t cld_node_bytes(const cld_node *node) {
    return cld_dtype_bytes(node->dtype, node->count);
}

static inline bool cld_node_is_shared(const cld_node *node) {
    return node->kind == CLD_NODE_STORED && node->stored.buffer != NULL &&
           node->stored.buffer->shared;
}

/* Whether its one holder may change its buffer unseen. */
static inline bool cld_node_is_exclusive(const cld_node *node) {
    return node->kind == CLD_NODE_STORED && node->references == 1 && node->stored.buffer != NULL &&
           node->stored.buffer->references == 1;
}

/* Nodes that are listed but not retained. */
typedef struct cld_nodes {
    cld_node **items;
    int64_t count, capacity;
} cld_nodes;

cld_status cld_nodes_add(cld_nodes *nodes, cld_node *node);

/* Oldest first, so inputs come before their users. */
void cld_nodes_sort(cld_nodes *nodes);

#endif
