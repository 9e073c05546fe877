/* Prints a listing as OpenCL C: a line each, over the macros of lanes.cl, inside a frame. */
#include "runtime/error.h"
#include "runtime/source.h"
#include "tensor/function.h"
#include "tensor/fuse/listing.h"
#include "tensor/ops.h"

#include <inttypes.h>
#include <string.h>

/* Besides what ops.h lists: $n is the line's own name, $i its index, $p its parameter, and $d its
 * detail. */
static const char *const templates[] = {
    [CLD_CODE_WRAP] = "CLD_WRAP($n, $i, $p)",
    [CLD_CODE_CLAMP] = "CLD_CLAMP($n, $i, $p)",
    [CLD_CODE_QUOTIENT] = "CLD_DIVIDE($n, $i, /, $p)",
    [CLD_CODE_REMAINDER] = "CLD_DIVIDE($n, $i, %, $p)",
    [CLD_CODE_LOOKUP] = "CLD_LOOKUP($n, $0, $p)",
    [CLD_CODE_CONSTANT] = "const $T $n = $p",
    [CLD_CODE_LOAD] = "CLD_LOAD($n, $S, in$d, $i)",
    [CLD_CODE_POSITION] = "const $T $n = CLD_CONVERT(long, $i)",
    [CLD_CODE_INSIDE] = "const $T $n = CLD_FLAG($i >= 0 && $i < $p)",
    [CLD_CODE_UNIFORM] = "const $T $n = CLD_UNIFORMS($S, $0.s0, $1.s0, $i)",
    [CLD_CODE_NORMAL] = "const $T $n = CLD_NORMALS($S, $0.s0, $1.s0, $i)",
    [CLD_CODE_STORE] = "CLD_STORE($S, out$d, $i, $0)",
    [CLD_CODE_FOLD] = "CLD_TAKE($d, $S, $M, $0)",
    [CLD_CODE_INNER] = "CLD_INNER($n, first, (cld_index)p->extent.length)",
    [CLD_CODE_ROW] = "CLD_SAME($n, row)",
    [CLD_CODE_SLICE] = "CLD_SAME($n, slice)",
    [CLD_CODE_OFFSET] = "CLD_SAME($n, $p)",
    [CLD_CODE_TERM] = "CLD_TERM($n, $i, $0, $p, false)",
    [CLD_CODE_UNIT_TERM] = "CLD_TERM($n, $i, $0, 1, true)",
};

static const char *const frames[] = {
    [CLD_FRAME_MAP] = "map", [CLD_FRAME_FOLD_ALONG] = "fold", [CLD_FRAME_FOLD_ACROSS] = "fold"};

static const char *mask_name(cld_dtype dtype) {
    const size_t size = cld_dtype_size(dtype);
    return size == 1 ? "char" : size == 2 ? "short" : size == 4 ? "int" : "long";
}

static void expand(FILE *out, const char *template, const cld_listing *listing, int number,
                   cld_dtype dtype) {
    const cld_line *line = &listing->lines[number];
    for (const char *at = template; *at != '\0'; at++) {
        if (*at != '$') {
            fputc(*at, out);
            continue;
        }
        switch (*++at) {
        case 'n':
            fprintf(out, "v%d", number);
            break;
        case 'i':
            fprintf(out, "v%d", line->index);
            break;
        case 'p':
            fprintf(out, "p->at%d", line->at);
            break;
        case 'd':
            fprintf(out, "%d", line->detail);
            break;
        case 'T':
            fprintf(out, "%s%d", cld_dtype_device_name(dtype), listing->lanes);
            break;
        case 'S':
            fputs(cld_dtype_device_name(dtype), out);
            break;
        case 'M':
            fputs(mask_name(dtype), out);
            break;
        default:
            fprintf(out, "v%d", line->arguments[*at - '0']);
        }
    }
}

/* The type that an operation computes in is that of its last operand. */
static cld_dtype working_type(const cld_listing *listing, const cld_line *line) {
    return listing->lines[line->arguments[cld_op_arity((cld_op)line->detail) - 1]].dtype;
}

/* The lines of a stream's position may lie between the arguments and their call. */
static void print_arguments(FILE *out, const cld_listing *listing, int call, const char *operand) {
    int first = call;
    while (first > 0 && listing->lines[first - 1].code != CLD_CODE_CALL)
        first--;
    for (int i = first; i < call; i++) {
        const cld_line *before = &listing->lines[i];
        if (before->code == CLD_CODE_OPERAND)
            expand(out, operand, listing, i, before->dtype);
        else if (before->code == CLD_CODE_TABLE)
            expand(out, "in$d, ", listing, i, before->dtype);
    }
}

static bool is_attempted(const cld_listing *listing, const cld_function *function) {
    return listing->group == 1 && function->attempt != NULL;
}

static void print_call(FILE *out, const cld_listing *listing, int number,
                       const cld_function *function) {
    const cld_line *line = &listing->lines[number];
    const bool random = line->index != CLD_NONE;
    if (is_attempted(listing, function)) {
        expand(out, "$T $n = ", listing, number, line->dtype);
        fprintf(out, "CLD_ATTEMPT(%s(", function->attempt);
        print_arguments(out, listing, number, "$0, ");
        expand(out, "$0.s0, $1.s0, $i));\n    CLD_EACH_LEFT($n) {\n", listing, number, line->dtype);
    } else {
        expand(out,
               "$T $n = 0;\n    CLD_EACH_CALL_$d for (int lane = 0; lane < CLD_LANES; lane++) {\n",
               listing, number, line->dtype);
    }
    if (random)
        expand(out, "        cld_rng rng = cld_stream($0.s0, $1.s0, CLD_PICK($i, lane));\n",
               listing, number, line->dtype);
    expand(out, "        CLD_PLACE($S, $n, lane, cld_call_$d(", listing, number, line->dtype);
    print_arguments(out, listing, number, "CLD_PICK($0, lane), ");
    fprintf(out, "%s));\n    }", random ? "&rng" : "0");
}

static void print_line(FILE *out, const cld_listing *listing, int number,
                       const cld_function *const *functions) {
    const cld_line *line = &listing->lines[number];
    if (line->code == CLD_CODE_OPERAND || line->code == CLD_CODE_TABLE)
        return;
    fputs("    ", out);
    if (line->code == CLD_CODE_OP || line->code == CLD_CODE_CAST)
        expand(out, "const $T $n = ", listing, number, line->dtype);
    if (line->code == CLD_CODE_OP) {
        const cld_dtype working = working_type(listing, line);
        expand(out, cld_op_code((cld_op)line->detail, working), listing, number, working);
    } else if (line->code == CLD_CODE_CAST) {
        const cld_dtype from = listing->lines[line->arguments[0]].dtype;
        if (line->dtype == CLD_BOOL)
            expand(out, "CLD_FLAG($0 != ($T)0)", listing, number, from);
        else
            expand(out,
                   cld_dtype_is_float(from) && !cld_dtype_is_float(line->dtype)
                       ? "CLD_SATURATE($S, $0)"
                       : "CLD_CONVERT($S, $0)",
                   listing, number, line->dtype);
    } else if (line->code == CLD_CODE_CALL) {
        print_call(out, listing, number, functions[line->detail]);
    } else {
        expand(out, templates[line->code], listing, number, line->dtype);
    }
    fputs(";\n", out);
}

static void print_includes(FILE *out, const cld_listing *listing) {
    unsigned types = 0;
    for (int i = 0; i < listing->line_count; i++) {
        const cld_line *line = &listing->lines[i];
        if (line->code == CLD_CODE_OP && line->dtype != CLD_BOOL &&
            strstr(cld_op_code((cld_op)line->detail, working_type(listing, line)), "_$S") != NULL)
            types |= 1U << line->dtype;
    }
    fputs("#include \"tensor/fuse/lanes.cl\"\n", out);
    if (cld_listing_is_busy(listing))
        fputs("#include \"tensor/fuse/random.cl\"\n", out);
    for (cld_dtype dtype = CLD_INT8; dtype <= CLD_FLOAT64; dtype++)
        if (types >> dtype & 1)
            fprintf(out,
                    "#define CLD_TYPE %s\n#define CLD_SIGNED %d\n#include \"tensor/fuse/%s.cl\"\n"
                    "#undef CLD_TYPE\n#undef CLD_SIGNED\n",
                    cld_dtype_device_name(dtype), !cld_dtype_is_unsigned(dtype),
                    cld_dtype_is_float(dtype) ? "floats" : "integers");
}

static void print_parameters(FILE *out, const cld_listing *listing) {
    fputs("typedef struct {\n    cld_extent extent;\n", out);
    for (int i = 0, last = CLD_NONE; i < listing->line_count; i++) {
        const cld_line *line = &listing->lines[i];
        if (line->at <= last)
            continue;
        last = line->at;
        fprintf(out, "    %s at%d;\n",
                line->code == CLD_CODE_CONSTANT ? cld_dtype_device_name(line->dtype) : "cld_index",
                last);
    }
    fputs("} cld_parameters;\n", out);
}

static void print_buffers(FILE *out, const cld_listing *listing) {
    cld_dtype types[CLD_MAX_INPUTS] = {0};
    for (int i = 0; i < listing->line_count; i++)
        if (listing->lines[i].code == CLD_CODE_LOAD || listing->lines[i].code == CLD_CODE_TABLE)
            types[listing->lines[i].detail] = listing->lines[i].dtype;
    fputs("#define CLD_BUFFERS(X)", out);
    for (int i = 0; i < listing->input_count; i++)
        fprintf(out, " X(const %s, in%d)", cld_dtype_device_name(types[i]), i);
    for (int i = 0; i < listing->line_count; i++)
        if (listing->lines[i].code == CLD_CODE_STORE || listing->lines[i].code == CLD_CODE_FOLD)
            expand(out, " X($S, out$d)", listing, i, listing->lines[i].dtype);
    fputs("\n", out);
}

static void print_identity(FILE *out, cld_reduction reduction, cld_dtype dtype) {
    if (reduction <= CLD_REDUCE_PROD) {
        fprintf(out, "%d", reduction == CLD_REDUCE_PROD);
    } else if (cld_dtype_is_float(dtype)) {
        fputs(reduction == CLD_REDUCE_MIN ? "INFINITY" : "-INFINITY", out);
    } else {
        const uint64_t greatest = cld_dtype_greatest(dtype);
        fprintf(out, "0x%" PRIx64 "UL", reduction == CLD_REDUCE_MIN ? greatest : ~greatest);
    }
}

static void print_folds(FILE *out, const cld_listing *listing) {
    static const char *const names[] = {"SUM", "PROD", "MIN", "MAX"};
    for (int i = 0; i < listing->line_count; i++) {
        const cld_line *line = &listing->lines[i];
        if (line->code != CLD_CODE_FOLD)
            continue;
        const cld_reduction reduction = (cld_reduction)line->arguments[1];
        fprintf(out, "#define CLD_JOIN_%d CLD_%s\n#define CLD_COMPENSATED_%d %d\n", line->detail,
                names[reduction], line->detail,
                reduction == CLD_REDUCE_SUM && cld_dtype_is_float(line->dtype));
        expand(out, "#define CLD_IDENTITY_$d ($S)", listing, i, line->dtype);
        print_identity(out, reduction, line->dtype);
        fputs("\n", out);
    }
    fputs("#define CLD_FOLDS(X)", out);
    for (int i = 0; i < listing->line_count; i++)
        if (listing->lines[i].code == CLD_CODE_FOLD)
            expand(out, " X($d, $S)", listing, i, listing->lines[i].dtype);
    fputs("\n", out);
}

cld_status cld_listing_source(char **source, const cld_listing *listing,
                              const cld_function *const *functions, int function_count) {
    cld_text text;
    CLD_TRY(cld_text_open(&text));
    cld_text_define(&text, "CLD_GROUP", listing->group);
    cld_text_define(&text, "CLD_LANES", listing->lanes);
    cld_text_define(&text, "CLD_HAS_ROWS", listing->has_rows);
    cld_text_define(&text, "CLD_HAS_SLICES", listing->has_slices);
    cld_text_define(&text, "CLD_TAKES_TURNS", cld_listing_is_busy(listing));
    cld_text_define(&text, "CLD_ALONG", listing->frame == CLD_FRAME_FOLD_ALONG);
    fprintf(text.out, "#define CLD_INDEX %s\n", listing->is_wide ? "long" : "int");
    print_includes(text.out, listing);
    print_parameters(text.out, listing);
    print_buffers(text.out, listing);
    print_folds(text.out, listing);
    fprintf(text.out, "#include \"tensor/fuse/%s.cl\"\n", frames[listing->frame]);
    for (int i = 0; i < function_count; i++) {
        const bool unrolls = listing->group > 1 && functions[i]->spec.is_short;
        fprintf(text.out, "#define CLD_EACH_CALL_%d %s\n", i, unrolls ? "CLD_UNROLLED" : "");
        cld_function_declare(&text, functions[i], i);
        if (is_attempted(listing, functions[i]))
            fputs("#include \"tensor/fuse/attempts.cl\"\n", text.out);
    }
    fputs("CLD_BODY {\n", text.out);
    for (int i = 0; i < listing->line_count; i++)
        print_line(text.out, listing, i, functions);
    fputs("}\n", text.out);
    /* Last, so that a user's macros reach nothing else. */
    for (int i = 0; i < function_count; i++)
        cld_function_define(&text, functions[i], i);
    CLD_TRY(cld_text_close(&text));
    *source = text.data;
    return CLD_OK;
}
