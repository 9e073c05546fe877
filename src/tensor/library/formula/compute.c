/* Evaluates formulas while it parses them, by precedence climbing. After a failure the text seems
 * to end, so every loop stops, and the statement's scope holds the cause. */
#include <cladist/tensor/formula.h>

#include "runtime/error.h"
#include "runtime/util.h"
#include "tensor/library/formula/functions.h"
#include "tensor/library/formula/names.h"

#include <cladist/tensor/linalg.h>

#include <math.h>

enum {
    MAX_NESTING = 100
};

typedef enum precedence {
    COMPARISON,
    OR,
    XOR,
    AND,
    SHIFT,
    SUM,
    PRODUCT,
    SIGN,
    POWER
} precedence;

typedef struct operation {
    const char *symbol;
    precedence level;
    cld_op op;
} operation;

static const operation infixes[] = {
    {"+", SUM, CLD_OP_ADD},
    {"-", SUM, CLD_OP_SUBTRACT},
    {"*", PRODUCT, CLD_OP_MULTIPLY},
    {"/", PRODUCT, CLD_OP_DIVIDE},
    {"//", PRODUCT, CLD_OP_FLOOR_DIVIDE},
    {"%", PRODUCT, CLD_OP_REMAINDER},
    {.symbol = "@", .level = PRODUCT},
    {"**", POWER, CLD_OP_POW},
    {"<<", SHIFT, CLD_OP_BITWISE_LEFT_SHIFT},
    {">>", SHIFT, CLD_OP_BITWISE_RIGHT_SHIFT},
    {"&", AND, CLD_OP_BITWISE_AND},
    {"^", XOR, CLD_OP_BITWISE_XOR},
    {"|", OR, CLD_OP_BITWISE_OR},
    {"<", COMPARISON, CLD_OP_LESS},
    {"<=", COMPARISON, CLD_OP_LESS_EQUAL},
    {">", COMPARISON, CLD_OP_GREATER},
    {">=", COMPARISON, CLD_OP_GREATER_EQUAL},
    {"==", COMPARISON, CLD_OP_EQUAL},
    {"!=", COMPARISON, CLD_OP_NOT_EQUAL},
    {.symbol = NULL},
};

static const operation prefixes[] = {
    {"-", SIGN, CLD_OP_NEGATIVE},
    {"+", SIGN, CLD_OP_POSITIVE},
    {"~", SIGN, CLD_OP_BITWISE_INVERT},
    {.symbol = NULL},
};

static const struct {
    const char *name;
    double value;
} constants[] = {{"pi", M_PI}, {"inf", INFINITY}, {"nan", NAN}};

typedef struct evaluation {
    cld_scope scope;    /* of the statement */
    const char *blamed; /* where in the text a failure lies */
    cld_token_reader reader;
    cld_token token;
    int nesting;
    cld_formula_names names;
} evaluation;

static bool is_sound(const evaluation *e) {
    return e->scope.status == CLD_OK;
}

/* Puts the next failure down to this token, unless one came before. */
static cld_scope *at(evaluation *e, const cld_token *token) {
    if (is_sound(e))
        e->blamed = token->text;
    return &e->scope;
}

#define REFUSE(e, token, ...)                                                                      \
    (cld_scope_note(at(e, token), CLD_FAIL(CLD_ERROR_ARGUMENT, __VA_ARGS__)), (cld_tensor *)NULL)

static cld_token take(evaluation *e) {
    const cld_token taken = e->token;
    if (is_sound(e)) {
        const cld_status status = cld_token_read(&e->token, &e->reader);
        cld_scope_note(at(e, &e->token), status);
    }
    if (!is_sound(e))
        e->token = (cld_token){.kind = CLD_TOKEN_END, .text = e->blamed};
    return taken;
}

static bool take_if(evaluation *e, const char *symbol) {
    const bool is_next = cld_token_is(&e->token, symbol);
    if (is_next)
        take(e);
    return is_next;
}

static cld_tensor *expected(evaluation *e, const char *what) {
    const cld_token *found = &e->token;
    if (found->kind == CLD_TOKEN_END || *found->text == '\n')
        return REFUSE(e, found, "expected %s, and the line ends", what);
    return REFUSE(e, found, "expected %s, not '%.*s'", what, found->length, found->text);
}

static const operation *find_operation(const operation *table, const cld_token *token) {
    while (table->symbol != NULL && !cld_token_is(token, table->symbol))
        table++;
    return table->symbol != NULL ? table : NULL;
}

static cld_tensor *value_of(evaluation *e, const cld_token *name) {
    cld_tensor *value = cld_formula_tensor(&e->names, name);
    if (value != NULL)
        return value;
    if (cld_formula_generator(&e->names, name) != NULL)
        return REFUSE(e, name, "'%.*s' is a generator, not a tensor", name->length, name->text);
    for (size_t i = 0; i < CLD_COUNT(constants); i++)
        if (cld_token_is(name, constants[i].name))
            return cld_real_number(at(e, name), constants[i].value);
    return REFUSE(e, name, "'%.*s' has no value", name->length, name->text);
}

/* Takes `name =` if that comes next, and gives the parameter that the next argument is for. */
static int next_parameter(evaluation *e, const cld_formula_function *function, int position) {
    cld_token_reader ahead = e->reader;
    cld_token after;
    if (e->token.kind != CLD_TOKEN_NAME || cld_token_read(&after, &ahead) != CLD_OK ||
        !cld_token_is(&after, "="))
        return position;
    const cld_token name = take(e);
    take(e);
    int index = 0;
    while (function->parameters[index] != NULL && !cld_token_is(&name, function->parameters[index]))
        index++;
    if (function->parameters[index] == NULL)
        (void)REFUSE(e, &name, "%s has no parameter '%.*s'", function->name, name.length,
                     name.text);
    return index;
}

/* Takes an argument that is a signed integer literal, which needs no device even in a capture. */
static bool take_literal(evaluation *e, int64_t *value) {
    cld_token_reader ahead = e->reader;
    cld_token digits = e->token;
    cld_token after;
    const bool is_negative = cld_token_is(&digits, "-");
    if ((is_negative && cld_token_read(&digits, &ahead) != CLD_OK) ||
        digits.kind != CLD_TOKEN_INTEGER || cld_token_read(&after, &ahead) != CLD_OK ||
        !(cld_token_is(&after, ",") || cld_token_is(&after, ")")))
        return false;
    *value = is_negative ? -digits.integer : digits.integer;
    e->reader = ahead;
    e->token = after;
    return true;
}

static cld_status read_integer(int64_t *value, cld_tensor *number, const char *parameter) {
    CLD_CHECK(number != NULL && number->is_number && number->dtype == CLD_INT64, CLD_ERROR_TYPE,
              "the %s must be an integer number", parameter);
    CLD_TRY(cld_tensor_check_readable(number, "an amount or axis that is no literal"));
    return cld_tensor_read(value, sizeof *value, number);
}

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it. */

static cld_tensor *expression(evaluation *e, precedence least);

static void read_argument(evaluation *e, cld_formula_argument *argument, const char *parameter) {
    if (argument->is_given)
        (void)REFUSE(e, &e->token, "'%s' is given twice", parameter);
    argument->is_given = true;
    if (strcmp(parameter, "rng") == 0) {
        argument->generator = cld_formula_generator(&e->names, &e->token);
        if (argument->generator == NULL)
            expected(e, "the name of a generator");
        take(e);
    } else if (strcmp(parameter, "border") == 0 && e->token.kind == CLD_TOKEN_STRING) {
        argument->string = take(e);
    } else if (strcmp(parameter, "amount") != 0 && strcmp(parameter, "axis") != 0) {
        argument->tensor = expression(e, COMPARISON);
    } else if (!take_literal(e, &argument->integer)) {
        const cld_token first = e->token;
        cld_tensor *number = expression(e, COMPARISON);
        cld_scope_note(at(e, &first), read_integer(&argument->integer, number, parameter));
    }
}

static cld_tensor *call(evaluation *e, const cld_token *name) {
    cld_formula_function function;
    const cld_status found = cld_formula_find(&function, name);
    if (!cld_scope_note(at(e, name), found) || found != CLD_OK)
        return NULL;
    cld_formula_argument arguments[CLD_FORMULA_PARAMETERS] = {{.is_given = false}};
    for (int position = 0; is_sound(e) && !take_if(e, ")"); position++) {
        const int index = next_parameter(e, &function, position);
        if (function.parameters[index] == NULL)
            return REFUSE(e, &e->token, "%s takes at most %d argument%s", function.name, index,
                          index == 1 ? "" : "s");
        read_argument(e, &arguments[index], function.parameters[index]);
        if (!cld_token_is(&e->token, ")") && !take_if(e, ","))
            return expected(e, "',' or ')'");
    }
    for (int i = 0; i < function.required; i++)
        if (!arguments[i].is_given)
            return REFUSE(e, name, "%s lacks its argument '%s'", function.name,
                          function.parameters[i]);
    cld_scope *scope = at(e, name);
    return CLD_MAKE(scope, function.apply, function.variant, arguments);
}

static cld_tensor *operand(evaluation *e) {
    const cld_token token = e->token;
    const operation *prefix = find_operation(prefixes, &token);
    if (prefix == NULL && token.kind != CLD_TOKEN_INTEGER && token.kind != CLD_TOKEN_REAL &&
        token.kind != CLD_TOKEN_NAME && !cld_token_is(&token, "("))
        return expected(e, "a value");
    take(e);
    if (token.kind == CLD_TOKEN_INTEGER)
        return cld_number(at(e, &token), token.integer);
    if (token.kind == CLD_TOKEN_REAL)
        return cld_real_number(at(e, &token), token.real);
    if (token.kind == CLD_TOKEN_NAME)
        return take_if(e, "(") ? call(e, &token) : value_of(e, &token);
    cld_tensor *inner = expression(e, prefix != NULL ? SIGN : COMPARISON);
    if (prefix != NULL)
        return cld_unary(at(e, &token), prefix->op, inner);
    return take_if(e, ")") ? inner : expected(e, "')'");
}

static cld_tensor *combine(cld_scope *scope, const operation *infix, cld_tensor *x, cld_tensor *y) {
    return *infix->symbol == '@' ? CLD_MAKE(scope, cld_tensor_matmul, x, y)
                                 : cld_binary(scope, infix->op, x, y);
}

static cld_tensor *expression(evaluation *e, precedence least) {
    if (e->nesting == MAX_NESTING) {
        cld_scope_note(at(e, &e->token),
                       CLD_FAIL(CLD_ERROR_LIMIT, "it nests more than %d deep", MAX_NESTING));
        return NULL;
    }
    e->nesting++;
    cld_tensor *left = operand(e);
    for (bool compared = false; is_sound(e);) {
        const operation *infix = find_operation(infixes, &e->token);
        if (infix == NULL || infix->level < least)
            break;
        const cld_token symbol = take(e);
        if (compared)
            (void)REFUSE(e, &symbol, "comparisons do not chain: write (a < b) & (b < c)");
        compared = infix->level == COMPARISON;
        /* As in Python, 10 ** -3 is real. */
        if (infix->level == POWER && left != NULL && left->is_number &&
            cld_token_is(&e->token, "-"))
            left = cld_binary(&e->scope, CLD_OP_MULTIPLY, left, cld_real_number(&e->scope, 1));
        cld_tensor *right = expression(e, infix->level == POWER ? SIGN : infix->level + 1);
        left = combine(at(e, &symbol), infix, left, right);
    }
    e->nesting--;
    return left;
}

/* NOLINTEND(misc-no-recursion) */

/* The operation of a symbol such as `+=`, or NULL. */
static const operation *find_update(cld_token symbol) {
    if (symbol.kind != CLD_TOKEN_SYMBOL || symbol.text[--symbol.length] != '=')
        return NULL;
    const operation *infix = find_operation(infixes, &symbol);
    return infix != NULL && infix->level != COMPARISON && *infix->symbol != '@' ? infix : NULL;
}

static void statement(evaluation *e) {
    if (e->token.kind != CLD_TOKEN_NAME)
        expected(e, "a name to assign");
    const cld_token name = take(e);
    const operation *update = find_update(e->token);
    if (update == NULL && !cld_token_is(&e->token, "="))
        expected(e, "'='");
    const cld_token symbol = take(e);
    cld_tensor *old = update != NULL ? value_of(e, &name) : NULL;
    cld_tensor *value = expression(e, COMPARISON);
    if (e->token.kind != CLD_TOKEN_BREAK && e->token.kind != CLD_TOKEN_END)
        expected(e, "an operator or the end of the statement");
    if (!is_sound(e))
        return;
    if (old != NULL && !old->is_number) {
        cld_scope_note(at(e, &symbol), cld_tensor_update(old, update->op, value));
        return;
    }
    /* As in Python, a number is replaced rather than written. */
    if (old != NULL)
        value = combine(at(e, &symbol), update, old, value);
    if (is_sound(e))
        cld_scope_note(at(e, &name), cld_formula_assign(&e->names, &name, value));
}

static cld_status locate(cld_status status, const char *formulas, const char *fault) {
    size_t line = 1;
    const char *line_start = formulas;
    for (const char *c = formulas; c < fault; c++) {
        if (*c == '\n') {
            line++;
            line_start = c + 1;
        }
    }
    return CLD_FAIL(status, "line %zu, column %td: %s", line, fault - line_start + 1,
                    cld_last_error());
}

/* Each statement has its own scope, so that no handle keeps an intermediate from fusing. */
static cld_status run(evaluation *e, const char *formulas) {
    do {
        e->scope = (cld_scope){.context = e->names.context};
        take(e);
        if (e->token.kind != CLD_TOKEN_BREAK && e->token.kind != CLD_TOKEN_END)
            statement(e);
        const cld_status status = cld_scope_end(NULL, &e->scope, NULL);
        if (status != CLD_OK)
            return locate(status, formulas, e->blamed);
    } while (e->token.kind != CLD_TOKEN_END);
    return CLD_OK;
}

cld_status cld_tensor_compute(const char *formulas, int count, const cld_binding *bindings) {
    CLD_CHECK_GIVEN(formulas);
    CLD_CHECK_GIVEN(bindings);
    evaluation e = {
        .reader = {.next = formulas, .numbers = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0)}};
    CLD_CHECK_ALLOCATED(e.reader.numbers);
    cld_status status = cld_formula_bind(&e.names, count, bindings);
    if (status == CLD_OK)
        status = run(&e, formulas);
    cld_formula_finish(&e.names, status == CLD_OK);
    freelocale(e.reader.numbers);
    return status;
}
