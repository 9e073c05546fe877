/* Follows an element's position through views and windows. Positions stay affine in as few atoms as
 * possible, so that a chain of views costs a kernel no more than one. */
#include "runtime/util.h"
#include "tensor/fuse/draft.h"

cld_draft_line cld_draft_blank(cld_code code, cld_dtype dtype, int form) {
    return (cld_draft_line){
        .code = code, .dtype = dtype, .form = form, .arguments = {CLD_NONE, CLD_NONE, CLD_NONE}};
}

int cld_draft_add(cld_draft *draft, const cld_draft_line *line) {
    if (draft->line_count == CLD_MAX_LINES) {
        draft->overflows = true;
        return 0;
    }
    draft->lines[draft->line_count] = *line;
    return draft->line_count++;
}

static int intern(cld_draft *draft, const cld_form *form) {
    for (int i = 0; i < draft->form_count; i++) {
        const cld_form *known = &draft->forms[i];
        bool same = known->offset == form->offset && known->count == form->count;
        for (int k = 0; same && k < form->count; k++)
            same = known->terms[k].atom == form->terms[k].atom &&
                   known->terms[k].step == form->terms[k].step;
        if (same)
            return i;
    }
    if (draft->form_count == CLD_MAX_LINES) {
        draft->overflows = true;
        return 0;
    }
    draft->forms[draft->form_count] = *form;
    return draft->form_count++;
}

static void clear(cld_form *form, int64_t offset) {
    form->offset = offset;
    form->count = 0;
}

static void add_term(cld_draft *draft, cld_form *form, int atom, int64_t step) {
    int at = 0;
    while (at < form->count && form->terms[at].atom < atom)
        at++;
    struct cld_term *term = &form->terms[at];
    if (at < form->count && term->atom == atom) {
        term->step += step;
        if (term->step == 0)
            memmove(term, term + 1, (size_t)(--form->count - at) * sizeof *term);
    } else if (form->count == CLD_MAX_TERMS) {
        draft->overflows = true;
    } else if (step != 0) {
        memmove(term + 1, term, (size_t)(form->count++ - at) * sizeof *term);
        *term = (struct cld_term){atom, step};
    }
}

static void add_form(cld_draft *draft, cld_form *sum, const cld_form *form, int64_t scale) {
    if (draft->overflows)
        return;
    sum->offset += form->offset * scale;
    for (int k = 0; k < form->count; k++)
        add_term(draft, sum, form->terms[k].atom, form->terms[k].step * scale);
}

static int find_atom(cld_draft *draft, cld_code code, int form, int argument, int64_t bound) {
    for (int i = 0; i < draft->line_count; i++) {
        const cld_draft_line *known = &draft->lines[i];
        if (known->code == code && known->form == form && known->bound == bound &&
            known->arguments[0] == argument)
            return i;
    }
    cld_draft_line line = cld_draft_blank(code, code == CLD_CODE_INSIDE ? CLD_BOOL : 0, form);
    line.arguments[0] = argument;
    line.length = line.bound = bound;
    return cld_draft_add(draft, &line);
}

static void set_to_atom(cld_draft *draft, cld_form *form, int atom) {
    clear(form, 0);
    add_term(draft, form, atom, 1);
}

/* Replaces the form by an atom of it. */
static void wrap_in(cld_draft *draft, cld_form *form, cld_code code, int64_t bound) {
    set_to_atom(draft, form, find_atom(draft, code, intern(draft, form), CLD_NONE, bound));
}

int cld_form_atom(cld_draft *draft, cld_code code, int form, int argument, int64_t bound) {
    cld_form alone;
    set_to_atom(draft, &alone, find_atom(draft, code, form, argument, bound));
    return intern(draft, &alone);
}

int cld_form_start(cld_draft *draft, const cld_shape *domain) {
    draft->domain = *domain;
    draft->folded = 0;
    draft->largest = cld_shape_count(domain);
    draft->overflows = false;
    draft->line_count = draft->form_count = draft->input_count = 0;
    draft->function_count = draft->visit_count = 0;
    int64_t strides[CLD_MAX_RANK];
    cld_shape_strides(strides, domain);
    cld_form position;
    clear(&position, 0);
    for (int axis = 0; axis < domain->rank; axis++) {
        cld_draft_line line = cld_draft_blank(CLD_CODE_AXIS, 0, CLD_NONE);
        line.detail = axis;
        line.length = domain->lengths[axis];
        add_term(draft, &position, cld_draft_add(draft, &line), strides[axis]);
    }
    return intern(draft, &position);
}

static void find_digits(int64_t *digits, int64_t position, const cld_shape *shape) {
    for (int axis = shape->rank - 1; axis > 0; axis--) {
        digits[axis] = position % shape->lengths[axis];
        position /= shape->lengths[axis];
    }
    digits[0] = position;
}

/* Guesses that one step of an atom always moves each coordinate as its first step does. That is so
 * if no coordinate can then leave its axis, because a position has only one set of coordinates. */
static bool unravel_exactly(cld_draft *draft, cld_form *coordinates, const cld_form *position,
                            const cld_shape *shape) {
    int64_t origin[CLD_MAX_RANK];
    int64_t low[CLD_MAX_RANK];
    int64_t high[CLD_MAX_RANK];
    find_digits(origin, position->offset, shape);
    for (int axis = 0; axis < shape->rank; axis++)
        clear(&coordinates[axis], low[axis] = high[axis] = origin[axis]);
    for (int k = 0; k < position->count; k++) {
        const struct cld_term term = position->terms[k];
        const int64_t reach = draft->lines[term.atom].length - 1;
        if (reach == 0) {
            /* It is always 0. This keeps a vector of one element on the kernel of any other. */
            add_term(draft, &coordinates[shape->rank - 1], term.atom, shape->rank == 1);
            continue;
        }
        int64_t next[CLD_MAX_RANK];
        find_digits(next, position->offset + term.step, shape);
        for (int axis = 0; axis < shape->rank; axis++) {
            const int64_t step = next[axis] - origin[axis];
            if (step != 0 && reach > (shape->lengths[axis] - 1) / llabs(step))
                return false;
            *(step < 0 ? &low[axis] : &high[axis]) += step * reach;
            if (low[axis] < 0 || high[axis] >= shape->lengths[axis])
                return false;
            add_term(draft, &coordinates[axis], term.atom, step);
        }
    }
    return true;
}

static void unravel(cld_draft *draft, cld_form *coordinates, int position, const cld_shape *shape) {
    if (shape->rank == 0 || unravel_exactly(draft, coordinates, &draft->forms[position], shape))
        return;
    cld_form rest = draft->forms[position];
    int64_t left = cld_shape_count(shape);
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        const int64_t length = shape->lengths[axis];
        coordinates[axis] = rest;
        left /= length;
        if (length == 1) {
            clear(&coordinates[axis], 0);
        } else if (left > 1) {
            wrap_in(draft, &coordinates[axis], CLD_CODE_REMAINDER, length);
            const int atom =
                find_atom(draft, CLD_CODE_QUOTIENT, intern(draft, &rest), CLD_NONE, length);
            draft->lines[atom].length = left;
            set_to_atom(draft, &rest, atom);
        }
    }
}

int cld_form_through(cld_draft *draft, int position, const cld_strided *layout) {
    const cld_shape *shape = &layout->shape;
    cld_form sum;
    clear(&sum, layout->offset);
    if (cld_strided_is_row_major(layout)) {
        add_form(draft, &sum, &draft->forms[position], 1);
        return intern(draft, &sum);
    }
    cld_form coordinates[CLD_MAX_RANK];
    unravel(draft, coordinates, position, shape);
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->lengths[axis] > 1)
            add_form(draft, &sum, &coordinates[axis], layout->strides[axis]);
    return intern(draft, &sum);
}

static int both(cld_draft *draft, int first, int second) {
    if (first == CLD_NONE)
        return second;
    cld_draft_line line = cld_draft_blank(CLD_CODE_OP, CLD_BOOL, CLD_NONE);
    line.detail = CLD_OP_LOGICAL_AND;
    line.arguments[0] = first;
    line.arguments[1] = second;
    return cld_draft_add(draft, &line);
}

int cld_form_window(cld_draft *draft, int *inside, int position, const cld_node *window) {
    const cld_shape *source = &window->window.source;
    cld_form coordinates[CLD_MAX_RANK];
    int64_t strides[CLD_MAX_RANK];
    cld_form sum;
    unravel(draft, coordinates, position, &window->shape);
    cld_shape_strides(strides, source);
    clear(&sum, 0);
    *inside = CLD_NONE;
    for (int axis = 0; axis < window->shape.rank; axis++) {
        cld_form *coordinate = &coordinates[axis];
        const int64_t start = window->window.start[axis];
        const int64_t length = source->lengths[axis];
        coordinate->offset += start;
        if (start == 0 && length == window->shape.lengths[axis]) {
            /* The window leaves this axis alone. */
        } else if (window->window.border != CLD_BORDER_PERIODIC) {
            if (window->window.border == CLD_BORDER_CONSTANT)
                *inside = both(
                    draft, *inside,
                    find_atom(draft, CLD_CODE_INSIDE, intern(draft, coordinate), CLD_NONE, length));
            wrap_in(draft, coordinate, CLD_CODE_CLAMP, length);
        } else if (start + window->shape.lengths[axis] <= 2 * length) {
            wrap_in(draft, coordinate, CLD_CODE_WRAP, length);
        } else {
            coordinate->offset += start < 0 ? length : 0;
            wrap_in(draft, coordinate, CLD_CODE_REMAINDER, length);
        }
        add_form(draft, &sum, coordinate, strides[axis]);
    }
    return intern(draft, &sum);
}
