/* Contexts, tensors and distributions, with each call failing in turn. */
#include "faults/injection.h"

enum {
    SIDE = 12,
    COUNT = SIDE * SIDE
};

#define LIST(...) ((const int64_t[]){__VA_ARGS__})
#define MAKE(function, ...)                                                                        \
    do {                                                                                           \
        cld_tensor *made;                                                                          \
        TRY(function(&made, __VA_ARGS__));                                                         \
        NOTE_TENSOR(made);                                                                         \
    } while (0)

/* A matrix of small numbers, a column of it, and indices into either. */
static cld_tensor *matrix, *column, *indices;

static void make_operands(void) {
    float elements[COUNT];
    for (int i = 0; i < COUNT; i++)
        elements[i] = (float)(i * 7 % 11);
    TRY(cld_tensor_create(&matrix, context, CLD_FLOAT32, 2, LIST(SIDE, SIDE), elements));
    TRY(cld_tensor_select(&column, matrix, 1, 2));
    TRY(cld_tensor_create(&indices, context, CLD_INT64, 1, LIST(3), LIST(5, 0, 5)));
}

static void release_operands(void) {
    cld_tensor_release(indices);
    cld_tensor_release(column);
    NOTE_TENSOR(matrix);
}

static void contexts(void) {
    cld_context *own;
    cld_context *adopted;
    cld_tensor *tensor;
    cld_tensor *wrapped;
    cl_mem memory;
    TRY(cld_context_create(&own, NULL));
    TRY(cld_context_adopt(&adopted, cld_context_queue(own)));
    TRY(cld_tensor_full(&tensor, own, CLD_INT32, 1, LIST(4), &(int32_t){3}));
    TRY(cld_tensor_expose(&memory, tensor));
    TRY(cld_context_finish(own));
    TRY(cld_tensor_wrap(&wrapped, adopted, memory, CLD_INT32, 1, LIST(4)));
    TRY(cld_tensor_set(wrapped, LIST(1), &(int32_t){8}));
    NOTE_TENSOR(wrapped);
    cld_tensor_release(tensor);
    cld_context_release(adopted);
    cld_context_release(own);
}

static void expressions(void) {
    make_operands();
    MAKE(cld_tensor_binary, CLD_OP_ADD, matrix, column);
    MAKE(cld_tensor_copy, matrix);
    MAKE(cld_tensor_var, matrix, 1, (int[]){0}, false, 1);
    MAKE(cld_tensor_pad, matrix, LIST(1, 1), LIST(1, 1), CLD_BORDER_EDGE, NULL);
    MAKE(cld_tensor_concat, 2, ((cld_tensor *[]){column, column}), 0);
    MAKE(cld_tensor_take, matrix, indices, 0);
    MAKE(cld_tensor_matmul, matrix, matrix);
    MAKE(cld_tensor_linspace, context, CLD_FLOAT32, 0, 1, 5, true);
    release_operands();
}

static void writes(void) {
    char text[2048] = "";
    make_operands();
    const cld_subscript *subscript =
        &(cld_subscript){.kind = CLD_SUBSCRIPT_TENSOR, .tensor = indices};
    TRY(cld_tensor_put(matrix, 1, subscript, column));
    TRY(cld_tensor_fill(column, 2));
    TRY(cld_tensor_assign(matrix, column));
    TRY(cld_tensor_write(column, (float[SIDE]){1, 2, 3}, SIDE * sizeof(float)));
    TRY(cld_tensor_update(matrix, CLD_OP_ADD, column));
    TRY(cld_tensor_print(text, sizeof text, NULL, matrix));
    NOTE(text);
    release_operands();
}

static void routines(void) {
    cld_tensor *parts[4];
    make_operands();
    MAKE(cld_tensor_argsort, column, 0, false);
    MAKE(cld_tensor_cumulate, CLD_REDUCE_SUM, matrix, 1, true);
    MAKE(cld_tensor_nonzero, column);
    TRY(cld_tensor_unique(parts, parts + 1, parts + 2, parts + 3, column));
    MAKE(cld_tensor_histogram, column, parts[0], column);
    for (int i = 0; i < 4; i++)
        NOTE_TENSOR(parts[i]);
    release_operands();
}

static cld_status halve(cld_tensor **outputs, cld_tensor *const *inputs, void *user) {
    outputs[0] = cld_tensor_retain(inputs[0]);
    const cld_binding names[] = {{"u", outputs, NULL}, {"rng", NULL, user}};
    return cld_tensor_compute("v = roll(u, 1, 0); u = (u + v) / 2 + uniform(rng, u)", 2, names);
}

static void captures_and_functions(void) {
    const cld_function_spec spec = {.size = sizeof spec,
                                    .source = "int code(float x) { return x > 99; }",
                                    .name = "code",
                                    .result = CLD_INT32,
                                    .operand_count = 1,
                                    .types = {CLD_FLOAT32}};
    cld_generator *generator;
    cld_capture *capture;
    cld_function *function;
    cld_tensor *result;
    make_operands();
    TRY(cld_generator_create(&generator, context, 1));
    TRY(cld_capture_create(&capture, context, halve, generator, 1, &matrix, 1));
    TRY(cld_capture_replay(&result, capture, &matrix));
    TRY(cld_capture_repeat(&result, capture, 2));
    TRY(cld_function_create(&function, context, &spec));
    cld_tensor_release(result);
    TRY(cld_tensor_map(&result, function, 1, &matrix, NULL));
    TRY(cld_tensor_check(result, 1, (const char *[]){"too large"}));
    cld_tensor_release(result);
    cld_function_release(function);
    cld_capture_release(capture);
    cld_generator_release(generator);
    release_operands();
}

static void distributions(void) {
    static double results[1 << 16];
    const cld_column parameters[] = {{&(double){0}, 0}, {&(double){1}, 0}};
    const cld_distribution *expon;
    cld_generator *generator;
    cld_tensor *tables;
    cld_tensor *drawn;
    double table[64];
    int64_t length;
    make_operands();
    OK(cld_distribution_find(&expon, "expon"));
    TRY(cld_distribution_draw(results, expon, 1, CLD_FLOAT64, CLD_COUNT(results), parameters));
    NOTE(results);
    MAKE(cld_tensor_distribution, expon, CLD_CDF, CLD_FLOAT32,
         ((cld_tensor *[]){matrix, column, column}));

    for (cld_multivariate family = CLD_CATEGORICAL; family <= CLD_DIRICHLET; family++) {
        const double *covariance =
            family == CLD_MULTIVARIATE_NORMAL ? (double[]){2, 1, 1, 2} : NULL;
        OK(cld_multivariate_get_length(&length, family, 2));
        TRY(cld_multivariate_prepare(table, (size_t)length * sizeof *table, family, CLD_FLOAT64, 2,
                                     (double[]){1, 2}, covariance));
        TRY(cld_multivariate_draw(results, family, table, 1, CLD_FLOAT64, 100));
        TRY(cld_multivariate_compute(results + 200, family, table, CLD_PDF, CLD_FLOAT64, 100,
                                     results));
        NOTE(results);
    }
    TRY(cld_generator_create(&generator, context, 1));
    TRY(cld_tensor_multivariate_prepare(&tables, CLD_CATEGORICAL, CLD_FLOAT32, matrix, NULL));
    /* A draw that fails may use up its numbers, so the values are not noted. */
    TRY(cld_tensor_multivariate_draw(&drawn, CLD_CATEGORICAL, tables, generator, 1, LIST(SIDE)));
    TRY(cld_tensor_evaluate(1, &drawn));
    cld_tensor_release(drawn);
    cld_tensor_release(tables);
    cld_generator_release(generator);
    release_operands();
}

int main(void) {
    const struct CMUnitTest tests[] = {SCENARIO(contexts),
                                       SCENARIO(expressions),
                                       SCENARIO(writes),
                                       SCENARIO(routines),
                                       SCENARIO(captures_and_functions),
                                       SCENARIO(distributions)};
    return RUN(tests);
}
