/* A kernel's work for one element, with its indices still as numbers. */
#ifndef CLD_TENSOR_FUSE_DRAFT_H
#define CLD_TENSOR_FUSE_DRAFT_H

#include "tensor/graph.h"

enum {
    CLD_MAX_LINES = 768,
    CLD_MAX_TERMS = 16,
    CLD_MAX_INPUTS = 112,
    CLD_MAX_RESULTS = 16,
    CLD_MAX_FUNCTIONS = 16,
    CLD_NONE = -1
};

/* What a line computes, from its index, its arguments, its bound and its detail. */
typedef enum cld_code {
    /* Atoms, of which indices are made */
    CLD_CODE_AXIS,  /* detail: which */
    CLD_CODE_WRAP,  /* into 0..bound-1, from at most one period away */
    CLD_CODE_CLAMP, /* into 0..bound-1 */
    CLD_CODE_QUOTIENT,
    CLD_CODE_REMAINDER,
    CLD_CODE_LOOKUP, /* a value, clamped */
    /* Values */
    CLD_CODE_CONSTANT,
    CLD_CODE_LOAD, /* detail: the input */
    CLD_CODE_POSITION,
    CLD_CODE_INSIDE, /* whether the index is in 0..bound-1 */
    CLD_CODE_CAST,
    CLD_CODE_OP,      /* detail: which */
    CLD_CODE_UNIFORM, /* arguments: seed and draw */
    CLD_CODE_NORMAL,
    CLD_CODE_OPERAND, /* of the call that follows */
    CLD_CODE_TABLE,   /* likewise; detail: the input */
    CLD_CODE_CALL,    /* detail: the function; arguments: seed and draw */
    /* Results; detail: which */
    CLD_CODE_STORE,
    CLD_CODE_FOLD, /* the second argument is the reduction */
    /* What arranging turns axes and indices into */
    CLD_CODE_INNER,
    CLD_CODE_ROW,
    CLD_CODE_SLICE,
    CLD_CODE_OFFSET,   /* the bound */
    CLD_CODE_TERM,     /* index + argument * bound */
    CLD_CODE_UNIT_TERM /* index + argument */
} cld_code;

/* An index: offset + the sum of step * atom. It is valid for any values of its atoms. */
typedef struct cld_form {
    int64_t offset;
    int count;
    struct cld_term {
        int atom; /* a line; in ascending order */
        int64_t step;
    } terms[CLD_MAX_TERMS];
} cld_form;

typedef struct cld_draft_line {
    cld_code code;
    cld_dtype dtype;
    int form, arguments[3], detail;
    int64_t bound;
    int64_t length;           /* an atom lies in 0..length-1 */
    const cld_node *constant; /* of CLD_CODE_CONSTANT */
} cld_draft_line;

typedef struct cld_draft {
    cld_shape domain; /* the first lines are its axes */
    unsigned folded;  /* a bit for each axis that is reduced */
    int64_t largest;  /* count of any node in it */
    bool overflows;   /* it does not fit one kernel, and the rest is garbage */
    uint64_t stamp;

    int line_count, form_count, input_count, function_count, visit_count;
    cld_draft_line lines[CLD_MAX_LINES];
    cld_form forms[CLD_MAX_LINES];
    cld_node *inputs[CLD_MAX_INPUTS];
    const cld_function *functions[CLD_MAX_FUNCTIONS];
    /* For each node, a list of the places at which it has been computed. */
    struct cld_visit {
        int form, line, next;
    } visits[2 * CLD_MAX_LINES];
} cld_draft;

/* The shape over which a node's kernel loops. */
const cld_shape *cld_node_domain(const cld_node *node);

/* Drafts the kernel for results that share a domain. What they need of folds, updates and
 * routines is stored. */
void cld_draft_kernel(cld_draft *draft, cld_graph *graph, int count, cld_node *const *results);

/* Index algebra. Forms and atoms are numbered, and equal ones share a number. */

cld_draft_line cld_draft_blank(cld_code code, cld_dtype dtype, int form);
int cld_draft_add(cld_draft *draft, const cld_draft_line *line);

/* The form that is the atom alone. */
int cld_form_atom(cld_draft *draft, cld_code code, int form, int argument, int64_t bound);

/* Starts a draft. Returns the row-major position of its element. */
int cld_form_start(cld_draft *draft, const cld_shape *domain);

/* Where the element at row-major `position` within a layout lies. */
int cld_form_through(cld_draft *draft, int position, const cld_strided *layout);

/* The position in a window's source. `inside` gets the line that says whether a constant border
 * leaves it visible, or CLD_NONE if it always does. */
int cld_form_window(cld_draft *draft, int *inside, int position, const cld_node *window);

#endif
