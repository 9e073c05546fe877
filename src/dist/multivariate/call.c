#include "dist/multivariate/call.h"

#include "runtime/error.h"
#include "runtime/source.h"
#include "runtime/util.h"
#include "tensor/library/strided.h"

#include <cladist/tensor/creation.h>
#include <cladist/tensor/function.h>
#include <cladist/tensor/views.h>

enum {
    MAX_NAME = 96
};

/* The arguments of the node so far. The source calls them a0, a1 and so on. */
typedef struct arguments {
    cld_function_spec spec;
    cld_tensor *tensors[CLD_MAX_OPERANDS];
    int count;
} arguments;

static int add(arguments *list, cld_tensor *tensor, cld_dtype dtype) {
    list->spec.types[list->count] = dtype;
    list->tensors[list->count] = tensor;
    return list->count++;
}

/* Numbers the rows of x, over its leading axes and `later_axes` more. */
static cld_tensor *row_numbers(cld_scope *scope, const cld_tensor *x, int later_axes) {
    cld_tensor *numbers = CLD_MAKE(scope, cld_tensor_iota, scope->context, x->rank - 1, x->shape);
    for (int i = 0; i < later_axes; i++)
        numbers = CLD_MAKE(scope, cld_tensor_expand, numbers, -1);
    return numbers;
}

/* Adds the three operands of CLD_ROW_OF, and returns the place of the first. */
static int add_rows(arguments *list, cld_scope *scope, const cld_tensor *x, int later_axes) {
    const int64_t length = x->shape[x->rank - 1];
    const int first = add(list, row_numbers(scope, x, later_axes), CLD_INT64);
    add(list, cld_number(scope, x->count / length), CLD_INT64);
    add(list, cld_number(scope, length), CLD_INT64);
    return first;
}

/* Lists the arguments, and prints the body that passes them on. */
static void print_body(FILE *out, arguments *list, cld_scope *scope, const cld_table_call *call) {
    const cld_dtype dtype = call->tables->dtype;
    const int dimension = add(list, cld_number(scope, call->dimension), CLD_INT64);
    const int table = add_rows(list, scope, call->tables, call->coordinate_axes);
    fprintf(out,
            "    global const %s *table = CLD_ROW_OF(tables, a%d, a%d, a%d);\n"
            "    if (!CLD_IS_TABLE(table, %d, a%d))\n        return NAN;\n"
            "    return cld_%s_dist_%s%s(table",
            cld_dtype_device_name(dtype), table, table + 1, table + 2, call->family->kind,
            dimension, call->family->name, call->name, dtype == CLD_FLOAT32 ? "_f32" : "");
    if (call->vectors != NULL) {
        const int row = add_rows(list, scope, call->vectors, call->coordinate_axes);
        fprintf(out, ", CLD_ROW_OF(vectors, a%d, a%d, a%d)", row, row + 1, row + 2);
    }
    for (int later = call->coordinate_axes - 1; call->takes_indices && later >= 0; later--)
        fprintf(out, ", (int)cld_within(a%d, a%d)",
                add(list, cld_ramp(scope, call->dimension, later), CLD_INT64), dimension);
    for (size_t i = 0; i < CLD_COUNT(call->values) && call->values[i] != NULL; i++)
        fprintf(out, ", a%d", add(list, call->values[i], dtype));
    fprintf(out, "%s);\n", call->generator != NULL ? ", rng" : "");

    list->tensors[dimension] = CLD_MAKE(scope, cld_tensor_broadcast, list->tensors[dimension],
                                        call->shape.rank, call->shape.lengths);
    list->spec.operand_count = list->count;
    add(list, call->tables, dtype);
    if (call->vectors != NULL)
        add(list, call->vectors, dtype);
    list->spec.table_count = list->count - list->spec.operand_count;
}

static cld_status write_source(char **source, const cld_function_spec *spec,
                               const cld_table_family *family, const char *body) {
    cld_text text;
    CLD_TRY(cld_text_open(&text));
    const char *real = cld_dtype_device_name(spec->result);
    fprintf(text.out,
            "#include \"dist/multivariate/rows.cl\"\n#include <cladist/math/%s.h>\n"
            "CLD_INLINE %s %s(",
            family->name, real, spec->name);
    for (int i = 0; i < spec->operand_count; i++)
        fprintf(text.out, "%s a%d, ", cld_dtype_device_name(spec->types[i]), i);
    fprintf(text.out, "global const %s *tables", real);
    if (spec->table_count > 1)
        fprintf(text.out, ", global const %s *vectors", real);
    fprintf(text.out, "%s) {\n%s}\n", spec->is_random ? ", cld_rng *rng" : "", body);
    CLD_TRY(cld_text_close(&text));
    *source = text.data;
    return CLD_OK;
}

cld_tensor *cld_table_call_step(cld_scope *scope, const cld_table_call *call) {
    cld_text body;
    if (scope->status != CLD_OK || !cld_scope_note(scope, cld_text_open(&body)))
        return NULL;
    char name[MAX_NAME];
    snprintf(name, sizeof name, "cld_%s_%s_%s", call->family->name, call->name,
             cld_dtype_name(call->tables->dtype));
    arguments list = {.spec = {.size = sizeof list.spec,
                               .name = name,
                               .result = call->tables->dtype,
                               .is_random = call->generator != NULL,
                               .is_trusted = true}};
    print_body(body.out, &list, scope, call);

    char *source = NULL;
    cld_function *function = NULL;
    if (cld_scope_note(scope, cld_text_close(&body)) &&
        cld_scope_note(scope, write_source(&source, &list.spec, call->family, body.data))) {
        list.spec.source = source;
        cld_scope_note(scope, cld_function_create(&function, scope->context, &list.spec));
    }
    cld_tensor *result =
        CLD_MAKE(scope, cld_tensor_map, function, list.count, list.tensors, call->generator);
    cld_function_release(function);
    free(source);
    free(body.data);
    return result;
}
