/* Walks from a kernel's results down to stored nodes, computing each node once for each position at
 * which it is read. */
#include "tensor/fuse/draft.h"

#include "runtime/util.h"
#include "tensor/function.h"

enum {
    MAX_DEPTH = 512 /* bounds the recursion; a deeper kernel is split */
};

const cld_shape *cld_node_domain(const cld_node *node) {
    return node->kind == CLD_NODE_FOLD     ? &node->fold.domain
           : node->kind == CLD_NODE_UPDATE ? &node->layout.shape
                                           : &node->shape;
}

static void meet(cld_draft *draft, cld_node *node) {
    if (node->lowered.stamp == draft->stamp)
        return;
    node->lowered.stamp = draft->stamp;
    node->lowered.first = node->lowered.buffer = CLD_NONE;
    if (node->kind != CLD_NODE_CONSTANT)
        draft->largest = cld_max(draft->largest, node->count);
    node->computed = true;
}

static int input_number(cld_draft *draft, cld_node *node) {
    meet(draft, node);
    if (node->lowered.buffer != CLD_NONE)
        return node->lowered.buffer;
    if (draft->input_count == CLD_MAX_INPUTS) {
        draft->overflows = true;
        return 0;
    }
    draft->inputs[draft->input_count] = node;
    return node->lowered.buffer = draft->input_count++;
}

static int function_number(cld_draft *draft, const cld_function *function) {
    for (int i = 0; i < draft->function_count; i++)
        if (draft->functions[i]->hash == function->hash)
            return i;
    /* Two users' sources may define the same name. */
    if (draft->function_count == CLD_MAX_FUNCTIONS ||
        (draft->function_count > 0 &&
         !(function->spec.is_trusted && draft->functions[0]->spec.is_trusted))) {
        draft->overflows = true;
        return 0;
    }
    draft->functions[draft->function_count] = function;
    return draft->function_count++;
}

static int add(cld_draft *draft, cld_code code, cld_dtype dtype, int form, int detail, int count,
               const int *arguments) {
    cld_draft_line line = cld_draft_blank(code, dtype, form);
    line.detail = detail;
    for (int i = 0; i < count; i++)
        line.arguments[i] = arguments[i];
    return cld_draft_add(draft, &line);
}

// NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it
static int value_at(cld_draft *draft, cld_node *node, int position, int depth);

static int window_at(cld_draft *draft, cld_node *node, int position, int depth) {
    int choice[3];
    const int source = cld_form_window(draft, &choice[0], position, node);
    choice[1] = value_at(draft, node->inputs[0], source, depth);
    if (choice[0] == CLD_NONE)
        return choice[1];
    choice[2] = value_at(draft, node->inputs[1], position, depth);
    return add(draft, CLD_CODE_OP, node->dtype, CLD_NONE, CLD_OP_WHERE, 3, choice);
}

static int call_at(cld_draft *draft, cld_node *node, int position, int depth) {
    const cld_function_spec *spec = &node->function->spec;
    const int count = spec->operand_count + spec->table_count;
    int values[CLD_MAX_OPERANDS + 2];
    for (int i = 0; i < node->input_count; i++)
        values[i] = i >= spec->operand_count && i < count
                        ? input_number(draft, node->inputs[i])
                        : value_at(draft, node->inputs[i], position, depth);
    for (int i = 0; i < count && i < node->input_count; i++) {
        if (i < spec->operand_count)
            add(draft, CLD_CODE_OPERAND, spec->types[i], CLD_NONE, 0, 1, &values[i]);
        else
            add(draft, CLD_CODE_TABLE, spec->types[i], CLD_NONE, values[i], 0, NULL);
    }
    return add(draft, CLD_CODE_CALL, node->dtype, spec->is_random ? position : CLD_NONE,
               function_number(draft, node->function), node->input_count - count, values + count);
}

static int compute(cld_draft *draft, cld_node *node, int position, int depth) {
    int values[3] = {0};
    switch (node->kind) {
    case CLD_NODE_STORED:
        return add(draft, CLD_CODE_LOAD, node->dtype, position, input_number(draft, node), 0, NULL);
    case CLD_NODE_CONSTANT:
        values[0] = add(draft, CLD_CODE_CONSTANT, node->dtype, CLD_NONE, 0, 0, NULL);
        draft->lines[values[0]].constant = node;
        return values[0];
    case CLD_NODE_IOTA:
        return add(draft, CLD_CODE_POSITION, node->dtype, position, 0, 0, NULL);
    case CLD_NODE_VIEW:
        return value_at(draft, node->inputs[0], cld_form_through(draft, position, &node->layout),
                        depth);
    case CLD_NODE_WINDOW:
        return window_at(draft, node, position, depth);
    case CLD_NODE_GATHER:
        values[0] = value_at(draft, node->inputs[1], position, depth);
        position =
            cld_form_atom(draft, CLD_CODE_LOOKUP, CLD_NONE, values[0], node->inputs[0]->count);
        return value_at(draft, node->inputs[0], position, depth);
    case CLD_NODE_CALL:
        return call_at(draft, node, position, depth);
    default:
        break;
    }
    for (int i = 0; i < node->input_count; i++)
        values[i] = value_at(draft, node->inputs[i], position, depth);
    if (node->kind == CLD_NODE_RANDOM)
        return add(draft, node->normal ? CLD_CODE_NORMAL : CLD_CODE_UNIFORM, node->dtype, position,
                   0, node->input_count, values);
    if (node->kind == CLD_NODE_CAST)
        return add(draft, CLD_CODE_CAST, node->dtype, CLD_NONE, 0, 1, values);
    return add(draft, CLD_CODE_OP, node->dtype, CLD_NONE, (int)node->op, node->input_count, values);
}

static int value_at(cld_draft *draft, cld_node *node, int position, int depth) {
    draft->overflows |= depth == MAX_DEPTH;
    if (draft->overflows)
        return 0;
    meet(draft, node);
    const int key = node->kind == CLD_NODE_CONSTANT ? CLD_NONE : position;
    for (int i = node->lowered.first; i != CLD_NONE; i = draft->visits[i].next)
        if (draft->visits[i].form == key)
            return draft->visits[i].line;
    const int line = compute(draft, node, position, depth + 1);
    draft->overflows |= draft->visit_count == (int)CLD_COUNT(draft->visits);
    if (!draft->overflows) {
        draft->visits[draft->visit_count] = (struct cld_visit){key, line, node->lowered.first};
        node->lowered.first = draft->visit_count++;
    }
    return line;
}
// NOLINTEND(misc-no-recursion)

void cld_draft_kernel(cld_draft *draft, cld_graph *graph, int count, cld_node *const *results) {
    const int position = cld_form_start(draft, cld_node_domain(results[0]));
    draft->stamp = ++graph->stamp;
    int values[CLD_MAX_RESULTS];
    for (int i = 0; i < count; i++) {
        cld_node *node = results[i];
        cld_node *source = node->kind >= CLD_NODE_FOLD ? node->inputs[node->input_count - 1] : node;
        values[i] = value_at(draft, source, position, 0);
    }
    /* All loads come before any store, so that a device can have them under way together. */
    for (int i = 0; i < count; i++) {
        const cld_node *node = results[i];
        if (node->kind == CLD_NODE_FOLD) {
            draft->folded = node->fold.axes;
            add(draft, CLD_CODE_FOLD, node->dtype, CLD_NONE, i, 2,
                (const int[]){values[i], (int)node->fold.reduction});
        } else {
            draft->largest = cld_max(draft->largest, node->count);
            const int place = node->kind == CLD_NODE_UPDATE
                                  ? cld_form_through(draft, position, &node->layout)
                                  : position;
            add(draft, CLD_CODE_STORE, node->dtype, place, i, 1, &values[i]);
        }
    }
}
