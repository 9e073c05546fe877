/* Chooses a kernel's loops, and moves its numbers into parameters. */
#include "runtime/util.h"
#include "tensor/function.h"
#include "tensor/fuse/listing.h"

enum {
    GPU_GROUP = 256,
    GPU_LANES = 4, /* 16-byte accesses to float32 */
    CPU_LANES = 8,
    NARROW_COUNT = 1 << 30, /* below which even a wrapping index fits 32 bits */
    POINTER_BYTES = 8
};

/* One axis of the domain, or several that every index steps through as one. */
typedef struct loop {
    int axis; /* the last of them */
    int64_t length;
    bool folded;
} loop;

typedef struct arranger {
    cld_workshop *workshop;
    const cld_draft *draft;
    cld_listing *listing;
    cld_parameters *parameters;
    bool overflows;
    int loop_count, inner;
    loop loops[CLD_MAX_RANK];
    /* Where the draft's lines and forms are in the listing, or CLD_NONE. */
    int16_t lines[CLD_MAX_LINES], forms[CLD_MAX_LINES];
} arranger;

static int64_t step_of(const cld_draft *draft, const cld_draft_line *line, int axis) {
    if (line->form == CLD_NONE)
        return 0;
    const cld_form *form = &draft->forms[line->form];
    for (int k = 0; k < form->count; k++)
        if (form->terms[k].atom == axis)
            return form->terms[k].step;
    return 0;
}

static bool can_merge(const cld_draft *draft, int outer, int inner) {
    for (int i = 0; i < draft->line_count; i++)
        if (step_of(draft, &draft->lines[i], outer) !=
            step_of(draft, &draft->lines[i], inner) * draft->domain.lengths[inner])
            return false;
    return true;
}

/* An axis of length 1 needs no loop. But it keeps one if no other of its kind has, so that a length
 * of 1 compiles no kernel of its own. */
static void find_loops(arranger *a) {
    const cld_shape *domain = &a->draft->domain;
    const unsigned kind = a->draft->folded != 0 ? a->draft->folded : (1U << domain->rank) - 1;
    unsigned needed = 0;
    for (int axis = 0; axis < domain->rank; axis++)
        if (domain->lengths[axis] > 1)
            needed |= 1U << axis;
    if (kind != 0 && (needed & kind) == 0)
        needed |= (unsigned)cld_floor_power_of_two(kind);
    for (int axis = 0; axis < domain->rank; axis++) {
        if (!(needed >> axis & 1))
            continue;
        loop next = {axis, domain->lengths[axis], a->draft->folded >> axis & 1};
        const loop *last = &a->loops[cld_max(a->loop_count - 1, 0)];
        if (a->loop_count > 0 && last->folded == next.folded &&
            can_merge(a->draft, last->axis, axis)) {
            next.length *= last->length;
            a->loop_count--;
        }
        a->loops[a->loop_count++] = next;
    }
}

static bool is_short(const arranger *a, const loop *inner) {
    return 2 * inner->length <= a->listing->lanes;
}

/* What it costs to lay the lanes along a loop: idle lanes first, then accesses that scatter. */
static int cost_of_inner(const arranger *a, const loop *inner) {
    int cost = is_short(a, inner) ? CLD_MAX_LINES : 0;
    for (int i = 0; i < a->draft->line_count; i++) {
        const int64_t step = step_of(a->draft, &a->draft->lines[i], inner->axis);
        cost += step != 0 && step != 1;
    }
    return cost;
}

/* A reduction may take any reduced loop, or the last that is kept. Other kernels take the last, but
 * for a short one, such as an image's colours, on a CPU. */
static void choose_inner(arranger *a) {
    a->inner = a->loop_count - 1;
    if (a->loop_count < 2)
        return;
    if (a->draft->folded == 0) {
        if (a->listing->group == 1 && is_short(a, &a->loops[a->inner]) &&
            !is_short(a, &a->loops[a->inner - 1]))
            a->inner--;
        return;
    }
    bool met_kept = !a->loops[a->inner].folded;
    for (int i = a->loop_count - 2; i >= 0; i--) {
        if ((a->loops[i].folded || !met_kept) &&
            cost_of_inner(a, &a->loops[i]) < cost_of_inner(a, &a->loops[a->inner]))
            a->inner = i;
        met_kept |= !a->loops[i].folded;
    }
}

static int16_t add_parameter(arranger *a, const void *value, size_t size) {
    const int at = (int)cld_round_up(a->parameters->size, (int64_t)size);
    if (at + (int)size > CLD_MAX_ARGUMENT_BYTES) {
        a->overflows = true;
        return 0;
    }
    memcpy(a->parameters->bytes + at, value, size);
    a->parameters->size = at + (int)size;
    return (int16_t)at;
}

static int16_t add_bound(arranger *a, int64_t bound) {
    const int32_t narrow = (int32_t)bound;
    if (a->listing->is_wide)
        return add_parameter(a, &bound, sizeof bound);
    return add_parameter(a, &narrow, sizeof narrow);
}

static int16_t add_line(arranger *a, cld_line line) {
    if (a->listing->line_count == CLD_MAX_LISTED) {
        a->overflows = true;
        return 0;
    }
    a->listing->lines[a->listing->line_count] = line;
    return a->listing->line_count++;
}

static int16_t add_index(arranger *a, cld_code code, int16_t index, int16_t argument, int16_t at) {
    return add_line(a, (cld_line){(uint8_t)code, 0, index, {argument, CLD_NONE, CLD_NONE}, 0, at});
}

/* Unravels the row, or the slice, into the coordinates of its loops. Returns how many there are. */
static int64_t add_outer_loops(arranger *a, bool folded, bool *any) {
    int left = 0;
    for (int i = 0; i < a->loop_count; i++)
        left += i != a->inner && a->loops[i].folded == folded;
    *any = left > 0;
    if (left == 0)
        return 1;
    int16_t rest =
        add_index(a, folded ? CLD_CODE_SLICE : CLD_CODE_ROW, CLD_NONE, CLD_NONE, CLD_NONE);
    int64_t count = 1;
    for (int i = a->loop_count - 1; i >= 0; i--) {
        const loop *outer = &a->loops[i];
        if (i == a->inner || outer->folded != folded)
            continue;
        count *= outer->length;
        a->lines[outer->axis] = rest;
        if (--left > 0) {
            const int16_t at = add_bound(a, outer->length);
            a->lines[outer->axis] = add_index(a, CLD_CODE_REMAINDER, rest, CLD_NONE, at);
            rest = add_index(a, CLD_CODE_QUOTIENT, rest, CLD_NONE, at);
        }
    }
    return count;
}

static void add_loops(arranger *a) {
    cld_extent *extent = &a->parameters->extent;
    *extent = (cld_extent){.length = a->inner >= 0 ? a->loops[a->inner].length : 1};
    extent->chunks = cld_divide_up(extent->length, a->listing->lanes);
    extent->rows = add_outer_loops(a, false, &a->listing->has_rows);
    extent->slices = add_outer_loops(a, true, &a->listing->has_slices);
    if (a->inner >= 0)
        a->lines[a->loops[a->inner].axis] =
            add_index(a, CLD_CODE_INNER, CLD_NONE, CLD_NONE, CLD_NONE);
    if (a->inner >= 0 && a->draft->folded != 0)
        a->listing->frame =
            a->loops[a->inner].folded ? CLD_FRAME_FOLD_ALONG : CLD_FRAME_FOLD_ACROSS;
}

static int16_t add_form(arranger *a, int number) {
    if (a->forms[number] != CLD_NONE)
        return a->forms[number];
    const cld_form *form = &a->draft->forms[number];
    int16_t sum = add_index(a, CLD_CODE_OFFSET, CLD_NONE, CLD_NONE, add_bound(a, form->offset));
    /* Unit steps come last: they are likely to be what differs between lanes. */
    for (int unit = 0; unit < 2; unit++) {
        for (int k = 0; k < form->count; k++) {
            const int16_t atom = a->lines[form->terms[k].atom];
            const int64_t step = form->terms[k].step;
            if (atom == CLD_NONE || (step == 1) != unit)
                continue;
            if (unit)
                sum = add_index(a, CLD_CODE_UNIT_TERM, sum, atom, CLD_NONE);
            else
                sum = add_index(a, CLD_CODE_TERM, sum, atom, add_bound(a, step));
        }
    }
    return a->forms[number] = sum;
}

static int16_t add_constant(arranger *a, const cld_node *node) {
    const int16_t at = add_parameter(a, &node->constant.value, cld_dtype_size(node->dtype));
    if (node->constant.feed != CLD_FIXED)
        a->workshop->patches[a->workshop->patch_count++] =
            (cld_patch){at, node->constant.feed, node->dtype, node->constant.checked};
    return at;
}

static int16_t add_drafted(arranger *a, const cld_draft_line *drafted) {
    cld_line line = {.code = (uint8_t)drafted->code,
                     .dtype = (uint8_t)drafted->dtype,
                     .index = CLD_NONE,
                     .detail = (int16_t)drafted->detail,
                     .at = CLD_NONE};
    if (drafted->form != CLD_NONE)
        line.index = add_form(a, drafted->form);
    for (int i = 0; i < 3; i++) {
        line.arguments[i] = (int16_t)drafted->arguments[i];
        if (line.arguments[i] != CLD_NONE && !(drafted->code == CLD_CODE_FOLD && i == 1))
            line.arguments[i] = a->lines[line.arguments[i]];
    }
    if (drafted->code == CLD_CODE_CONSTANT)
        line.at = add_constant(a, drafted->constant);
    else if (drafted->bound > 0)
        line.at = add_bound(a, drafted->bound);
    a->listing->float64 |= drafted->dtype == CLD_FLOAT64;
    if (drafted->code == CLD_CODE_STORE || drafted->code == CLD_CODE_FOLD)
        a->listing->result_count++;
    return add_line(a, line);
}

static void start_listing(cld_listing *listing, const cld_draft *draft,
                          const cld_context *context) {
    memset(listing, 0, offsetof(cld_listing, lines));
    listing->group = (int16_t)cld_group_size(context, GPU_GROUP);
    listing->lanes = context->device.info.is_gpu ? GPU_LANES : CPU_LANES;
    listing->input_count = (uint8_t)draft->input_count;
    listing->is_wide = draft->largest >= NARROW_COUNT;
    for (int i = 0; i < draft->function_count; i++) {
        listing->functions = cld_hash(listing->functions, draft->functions[i]->hash);
        listing->float64 |= draft->functions[i]->float64;
    }
}

bool cld_listing_is_busy(const cld_listing *listing) {
    for (int i = 0; i < listing->line_count; i++) {
        const cld_code code = listing->lines[i].code;
        if (code == CLD_CODE_UNIFORM || code == CLD_CODE_NORMAL || code == CLD_CODE_CALL)
            return true;
    }
    return false;
}

bool cld_arrange(cld_workshop *workshop, cld_parameters *parameters, const cld_context *context) {
    const cld_draft *draft = &workshop->draft;
    if (draft->overflows)
        return false;
    arranger a = {.workshop = workshop,
                  .draft = draft,
                  .listing = &workshop->listing,
                  .parameters = parameters};
    memset(a.lines, CLD_NONE, (size_t)draft->line_count * sizeof *a.lines);
    memset(a.forms, CLD_NONE, (size_t)draft->form_count * sizeof *a.forms);
    memset(parameters->bytes, 0, sizeof parameters->bytes);
    parameters->size = sizeof parameters->extent;
    workshop->patch_count = 0;
    start_listing(a.listing, draft, context);

    find_loops(&a);
    choose_inner(&a);
    add_loops(&a);
    for (int i = draft->domain.rank; i < draft->line_count; i++)
        a.lines[i] = add_drafted(&a, &draft->lines[i]);

    parameters->size = (int)cld_round_up(parameters->size, sizeof(int64_t));
    /* The others are the first group and the partial results. */
    const int pointers = draft->input_count + a.listing->result_count + 2;
    return !a.overflows && parameters->size + pointers * POINTER_BYTES <= CLD_MAX_ARGUMENT_BYTES;
}
