#include "tensor/function.h"

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/storage.h"

enum {
    MAX_NAME = 128
};

static void print_signature(FILE *out, const cld_function_spec *spec, int number) {
    fprintf(out, "static inline %s cld_call_%d(", cld_dtype_device_name(spec->result), number);
    for (int i = 0; i < spec->operand_count + spec->table_count; i++)
        fprintf(out, i < spec->operand_count ? "%s cld_%d, " : "global const %s *cld_%d, ",
                cld_dtype_device_name(spec->types[i]), i);
    fputs("cld_rng *cld_stream_)", out);
}

void cld_function_declare(cld_text *text, const cld_function *function, int number) {
    print_signature(text->out, &function->spec, number);
    fputs(";\n", text->out);
}

void cld_function_define(cld_text *text, const cld_function *function, int number) {
    const cld_function_spec *spec = &function->spec;
    const int count = spec->operand_count + spec->table_count;
    cld_text_add_user_source(text, spec->name, spec->source);
    fprintf(text->out, "\n#line 1 \"the call of %s\"\n", spec->name);
    print_signature(text->out, spec, number);
    fprintf(text->out, " { return %s(", spec->name);
    for (int i = 0; i < count; i++)
        fprintf(text->out, "%scld_%d", i > 0 ? ", " : "", i);
    if (spec->is_random)
        fprintf(text->out, "%scld_stream_", count > 0 ? ", " : "");
    fprintf(text->out, ")%s; }\n", spec->result == CLD_BOOL ? " != 0" : "");
}

static cld_status check_spec(cld_function_spec *spec, const cld_context *context) {
    static const char letters[] = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    CLD_CHECK(spec->source != NULL && spec->name != NULL, CLD_ERROR_ARGUMENT,
              "a function needs its source and its name");
    const size_t length = strspn(spec->name, letters);
    CLD_CHECK(length > 0 && length <= MAX_NAME && spec->name[length] == '\0' && spec->name[0] > '9',
              CLD_ERROR_ARGUMENT, "'%.128s' is not the name of a C function", spec->name);
    CLD_CHECK(spec->operand_count >= 0 && spec->table_count >= 0 &&
                  spec->operand_count <= CLD_MAX_OPERANDS - spec->table_count,
              CLD_ERROR_LIMIT, "%s has %d operands and %d tables, and may have %d in all",
              spec->name, spec->operand_count, spec->table_count, CLD_MAX_OPERANDS);
    for (int i = -1; i < spec->operand_count + spec->table_count; i++) {
        cld_dtype *dtype = i < 0 ? &spec->result : &spec->types[i];
        CLD_TRY(cld_dtype_resolve(dtype, context));
        CLD_CHECK(*dtype != CLD_FLOAT64 || context->device.info.has_float64, CLD_ERROR_TYPE,
                  "%s cannot compute in float64: use float32", context->device.info.name);
    }
    return CLD_OK;
}

static void describe(cld_function *function, const cld_context *context) {
    const cld_function_spec *spec = &function->spec;
    const int traits[] = {(int)spec->result, spec->operand_count, spec->table_count,
                          spec->is_random,   spec->is_trusted,    spec->is_short};
    uint64_t hash = cld_hash_bytes(0, traits, sizeof traits);
    hash = cld_hash_bytes(hash, spec->source, strlen(spec->source));
    function->hash = cld_hash_bytes(hash, spec->name, strlen(spec->name));
    /* A user's literals must not change their type with the kernel that they land in. Trusted
     * source may compute in doubles that none of its arguments has. */
    const bool wants_float64 = !spec->is_trusted || strstr(spec->source, "double") != NULL;
    function->float64 = wants_float64 && context->device.info.has_float64;
    for (int i = 0; i < spec->operand_count + spec->table_count; i++)
        function->hash = cld_hash(function->hash, spec->types[i]);
}

/* Finds mistakes now, and not in some later evaluation. */
static cld_status compile_on_trial(const cld_function *function, cld_context *context) {
    cld_text text;
    CLD_TRY(cld_text_open(&text));
    cld_text_define(&text, "CLD_GROUP", 1);
    fputs("#include \"runtime/group.cl\"\n#include <cladist/math/rng.h>\n", text.out);
    cld_function_declare(&text, function, 0);
    /* The call finds a function that is declared and never defined. */
    fprintf(text.out,
            "CLD_KERNEL cld_trial(global %s *out) { cld_rng rng = {0}; *out = cld_call_0(",
            cld_dtype_device_name(function->spec.result));
    for (int i = 0; i < function->spec.operand_count + function->spec.table_count; i++)
        fputs(i < function->spec.operand_count ? "*out, " : "(global const void *)out, ", text.out);
    fputs("&rng); }\n", text.out);
    cld_function_define(&text, function, 0);
    CLD_TRY(cld_text_close(&text));
    cld_kernel kernel;
    const cld_status status =
        cld_kernel_create(&kernel, context, text.data, function->float64, "cld_trial", 1);
    cld_kernel_release(&kernel);
    free(text.data);
    return status;
}

cld_status cld_function_create(cld_function **function, cld_context *context,
                               const cld_function_spec *spec) {
    CLD_CLEAR_RESULT(function);
    CLD_CHECK_GIVEN(context);
    CLD_CHECK_GIVEN(spec);
    CLD_CHECK(spec->size >= sizeof *spec, CLD_ERROR_ARGUMENT,
              "set the size of the cld_function_spec to its sizeof");
    cld_function_spec checked = *spec;
    CLD_TRY(check_spec(&checked, context));
    cld_function *made = cld_allocate(1, sizeof *made);
    CLD_CHECK_ALLOCATED(made);
    atomic_init(&made->references, 1);
    made->spec = checked;
    made->spec.source = strdup(spec->source);
    made->spec.name = strdup(spec->name);
    cld_status status =
        made->spec.source != NULL && made->spec.name != NULL ? CLD_OK : CLD_OUT_OF_MEMORY();
    if (status == CLD_OK)
        describe(made, context);
    if (status == CLD_OK && !checked.is_trusted)
        status = compile_on_trial(made, context);
    if (status == CLD_OK)
        *function = made;
    else
        cld_function_release(made);
    return status;
}

void cld_function_release(cld_function *function) {
    if (function == NULL || atomic_fetch_sub(&function->references, 1) > 1)
        return;
    free((char *)function->spec.source);
    free((char *)function->spec.name);
    free(function);
}

static cld_status check_call(cld_context **context, const cld_function_spec *spec, int count,
                             cld_tensor *const *arguments, const cld_generator *generator) {
    CLD_CHECK(count == spec->operand_count + spec->table_count, CLD_ERROR_ARGUMENT,
              "%s takes %d arguments, not %d", spec->name, spec->operand_count + spec->table_count,
              count);
    CLD_TRY(cld_tensor_check_together(count, arguments, spec->name));
    CLD_CHECK(spec->is_random == (generator != NULL), CLD_ERROR_ARGUMENT, "%s %s generator",
              spec->name, spec->is_random ? "needs a" : "takes no");
    CLD_CHECK(count > 0 || generator != NULL, CLD_ERROR_ARGUMENT, "%s needs an argument",
              spec->name);
    *context = generator != NULL ? generator->context : arguments[0]->context;
    CLD_CHECK(count == 0 || arguments[0]->context == *context, CLD_ERROR_ARGUMENT,
              "%s: the generator and the tensors belong to different contexts", spec->name);
    return CLD_OK;
}

cld_status cld_tensor_map(cld_tensor **result, cld_function *function, int count,
                          cld_tensor *const *arguments, cld_generator *generator) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(function);
    const cld_function_spec *spec = &function->spec;
    cld_context *context;
    CLD_TRY(check_call(&context, spec, count, arguments, generator));
    cld_shape shape = {0};
    for (int i = 0; i < spec->operand_count; i++) {
        const cld_shape other = cld_shape_of(arguments[i]);
        CLD_TRY(cld_shape_broadcast(&shape, &other, spec->name));
    }

    cld_graph *graph;
    cld_node *node;
    CLD_TRY(cld_graph_enter(&graph, context));
    cld_status status =
        cld_node_create(&node, CLD_NODE_CALL, spec->result, &shape, count + 2 * spec->is_random);
    if (status == CLD_OK) {
        atomic_fetch_add(&function->references, 1);
        node->function = function;
    }
    for (int i = 0; status == CLD_OK && i < count; i++)
        status = cld_tensor_operand(&node->inputs[i], graph, arguments[i],
                                    i < spec->operand_count ? &shape : NULL, spec->types[i]);
    if (status == CLD_OK && generator != NULL)
        status = cld_generator_draw(node->inputs + count, graph, generator);
    return cld_tensor_conclude(result, graph, node, status);
}
