/* Distributions on tensors: each call is a custom elementwise node over the distribution's header.
 */
#include "dist/table.h"
#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/function.h"
#include "tensor/scope.h"

#include <cladist/tensor/views.h>

enum {
    MAX_NAME = 64
};

static const char *function_name(const cld_distribution *about, cld_quantity quantity) {
    static const char *const names[] = {
        "pdf",  "logpdf", "cdf", "sf",       "logcdf",   "logsf",       "ppf",         "isf",
        "mean", "var",    "std", "skewness", "kurtosis", "support_low", "support_high"};
    static const char *const masses[] = {"pmf", "logpmf"};
    return about->is_discrete && quantity <= CLD_LOGPDF ? masses[quantity] : names[quantity];
}

static const char *attempt_of(const cld_distribution *about) {
    static const char *const attempts[][2] = {{"chi2", "cld_chi2_attempt"},
                                              {"expon", "cld_expon_attempt"},
                                              {"gamma", "cld_gamma_attempt"}};
    for (size_t i = 0; i < CLD_COUNT(attempts); i++)
        if (strcmp(about->name, attempts[i][0]) == 0)
            return attempts[i][1];
    return NULL;
}

/* A function of the header takes its stream first and a node's takes it last, so a draw is wrapped.
 * Two nodes in a kernel may share a wrapper, which is why it is a macro. */
static cld_status apply(cld_tensor **result, cld_context *context, const cld_distribution *about,
                        const char *function, bool is_short, cld_dtype dtype, int count,
                        cld_tensor *const *arguments, cld_generator *generator) {
    const char *suffix = dtype == CLD_FLOAT32 ? "_f32" : "";
    char name[MAX_NAME];
    snprintf(name, sizeof name, "cld_%s_%s%s%s", about->name, function, suffix,
             generator != NULL ? "_last" : "");
    cld_text text;
    CLD_TRY(cld_text_open(&text));
    fprintf(text.out, "#include <cladist/math/%s.h>\n", about->name);
    if (generator != NULL) {
        const char *const parameters = &"a, b, c, d, e"[3 * (size_t)(CLD_MAX_PARAMETERS - count)];
        fprintf(text.out, "#define %s(%s, rng) cld_%s_rvs%s(rng, %s)\n", name, parameters,
                about->name, suffix, parameters);
    }
    CLD_TRY(cld_text_close(&text));

    cld_function_spec spec = {.size = sizeof spec,
                              .source = text.data,
                              .name = name,
                              .result = dtype,
                              .operand_count = count,
                              .is_random = generator != NULL,
                              .is_trusted = true,
                              .is_short = is_short};
    for (int i = 0; i < count; i++)
        spec.types[i] = dtype;
    cld_function *made;
    cld_status status = cld_function_create(&made, context, &spec);
    if (status == CLD_OK) {
        made->attempt = generator != NULL ? attempt_of(about) : NULL;
        status = cld_tensor_map(result, made, count, arguments, generator);
    }
    cld_function_release(made);
    free(text.data);
    return status;
}

static cld_status check(cld_dtype *dtype, const cld_distribution *about, int count,
                        cld_tensor *const *arguments) {
    CLD_CHECK_GIVEN(arguments);
    CLD_TRY(cld_tensor_check_together(count, arguments, about->name));
    CLD_TRY(cld_dtype_resolve(dtype, arguments[0]->context));
    CLD_CHECK(cld_dtype_is_float(*dtype), CLD_ERROR_TYPE, "%s computes in floats, not in %s",
              about->name, cld_dtype_name(*dtype));
    return CLD_OK;
}

cld_status cld_tensor_distribution(cld_tensor **result, const cld_distribution *distribution,
                                   cld_quantity quantity, cld_dtype dtype,
                                   cld_tensor *const *arguments) {
    CLD_CLEAR_RESULT(result);
    const cld_family *family;
    int count;
    CLD_TRY(cld_family_of(&family, distribution));
    CLD_TRY(cld_family_count_arguments(&count, family, quantity));
    CLD_TRY(check(&dtype, distribution, count, arguments));
    return apply(result, arguments[0]->context, distribution, function_name(distribution, quantity),
                 family->brevity == CLD_SHORT_ALL && quantity <= CLD_ISF, dtype, count, arguments,
                 NULL);
}

/* Normal tensors share each block of random bits among neighbours, where a stream takes one each.
 */
static cld_tensor *draw_normal(cld_scope *scope, cld_generator *generator, cld_dtype dtype,
                               int rank, const int64_t *shape, cld_tensor *const *parameters) {
    cld_tensor *scale = cld_cast(scope, parameters[1], dtype),
               *loc = cld_cast(scope, parameters[0], dtype);
    cld_tensor *is_valid = cld_binary(
        scope, CLD_OP_LOGICAL_AND, cld_binary(scope, CLD_OP_GREATER, scale, cld_number(scope, 0)),
        cld_binary(scope, CLD_OP_LOGICAL_AND, cld_unary(scope, CLD_OP_ISFINITE, scale),
                   cld_unary(scope, CLD_OP_ISFINITE, loc)));
    cld_tensor *spread = cld_where(scope, is_valid, scale, cld_real_number(scope, NAN));
    cld_tensor *normal = CLD_MAKE(scope, cld_tensor_normal, generator, dtype, rank, shape);
    return cld_binary(scope, CLD_OP_ADD, loc, cld_binary(scope, CLD_OP_MULTIPLY, spread, normal));
}

cld_status cld_tensor_draw(cld_tensor **result, const cld_distribution *distribution,
                           cld_generator *generator, cld_dtype dtype, int rank,
                           const int64_t *shape, cld_tensor *const *parameters) {
    CLD_CLEAR_RESULT(result);
    CLD_CHECK_GIVEN(generator);
    const cld_family *family;
    CLD_TRY(cld_family_of(&family, distribution));
    const int count = distribution->parameter_count;
    CLD_TRY(check(&dtype, distribution, count, parameters));
    cld_scope scope = {.context = generator->context};
    cld_tensor *spread[CLD_MAX_PARAMETERS] = {0};
    for (int i = 0; i < count; i++)
        spread[i] = CLD_MAKE(&scope, cld_tensor_broadcast, cld_cast(&scope, parameters[i], dtype),
                             rank, shape);
    cld_tensor *draws =
        strcmp(distribution->name, "norm") == 0
            ? draw_normal(&scope, generator, dtype, rank, shape, parameters)
            : CLD_MAKE(&scope, apply, scope.context, distribution, "rvs",
                       family->brevity != CLD_SHORT_NONE, dtype, count, spread, generator);
    return cld_scope_end(result, &scope, draws);
}
