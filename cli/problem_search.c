/* Making the objective and the search of a problem file. */
#include "problem.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Converts on the host, where that needs no kernel and no device with doubles. */
static void store(void *elements, int64_t index, cld_dtype dtype, double value) {
    if (dtype == CLD_FLOAT32)
        ((float *)elements)[index] = (float)value;
    else if (dtype == CLD_INT32)
        ((int32_t *)elements)[index] = (int32_t)value;
    else if (dtype == CLD_INT64)
        ((int64_t *)elements)[index] = (int64_t)value;
    else if (dtype == CLD_BOOL)
        ((uint8_t *)elements)[index] = value != 0;
    else
        ((double *)elements)[index] = value;
}

static outcome set_data(cld_objective *objective, cld_context *context, const number_array *array,
                        const node *place) {
    const array_shape *shape = &array->shape;
    const cld_dtype dtype =
        array->dtype == CLD_FLOAT64 ? cld_objective_dtype(objective) : array->dtype;
    for (int64_t i = 0; dtype == CLD_FLOAT32 && i < shape->count; i++)
        EXPECT(fabs(array->values[i]) <= FLT_MAX, place, "%g is too large for float32",
               array->values[i]);
    void *elements = calloc((size_t)shape->count + 1, cld_dtype_size(dtype));
    REQUIRE_MEMORY(elements);
    for (int64_t i = 0; i < shape->count; i++)
        store(elements, i, dtype, array->values[i]);
    cld_tensor *tensor;
    cld_status status =
        cld_tensor_create(&tensor, context, dtype, shape->rank, shape->lengths, elements);
    if (status == CLD_OK)
        status = cld_objective_set_data(objective, place->key, tensor);
    cld_tensor_release(tensor);
    free(elements);
    return library_at(place, status);
}

static outcome add_scratch(cld_objective *objective, const node *place) {
    const node size = member(place, "size");
    cld_dtype dtype = CLD_DEFAULT_FLOAT;
    int64_t length;
    TRY(expect_keys(place, "type size"));
    TRY(read_element_type(&dtype, place));
    TRY(get_whole(&length, &size));
    return library_at(place, cld_objective_add_scratch(objective, place->key, dtype, length));
}

static outcome create_objective(cld_objective **made, const problem_file *problem,
                                cld_context *context) {
    const node precision = member(&problem->root, "precision");
    const node goals = member(&problem->root, "goals");
    const node data = member(&problem->root, "data");
    const node scratch = member(&problem->root, "scratch");
    const cld_status status = cld_objective_create(made, context, problem->variables.space,
                                                   problem->dtype, problem->source);
    TRY(library_at(precision.value != NULL ? &precision : &problem->root, status));
    cld_objective *objective = *made;
    TRY(library(cld_objective_set_scoring(objective, problem->scoring)));
    if (member(&problem->root, "noisy").value != NULL)
        TRY(library(cld_objective_set_noisy(objective, problem->is_noisy)));
    TRY(library(cld_objective_set_direction(objective, problem->directions[0])));
    for (int i = 1; i < problem->goals; i++) {
        const node goal = member(&goals, problem->goal_names[i]);
        TRY(library_at(&goal, cld_objective_add_goal(objective, goal.key, problem->directions[i])));
    }
    const number_array *array = problem->data;
    EACH_KEY(name, &data) {
        const node entry = member(&data, name);
        TRY(set_data(objective, context, array++, &entry));
    }
    if (scratch.value != NULL)
        TRY(expect_object(&scratch));
    EACH_KEY(name, &scratch) {
        const node entry = member(&scratch, name);
        TRY(add_scratch(objective, &entry));
    }
    return DONE;
}

/* Only the library knows the algorithms, their settings and the words that those take. Its message
 * ends with the valid ones, from which this picks the nearest. */
static outcome library_choice(const node *place, cld_status status) {
    static const struct {
        const char *opening, *what;
        bool is_key;
    } lists[] = {{"this search has: ", "setting", true},
                 {"choose from: ", "algorithm", false},
                 {"must be one of: ", "value", false}};
    for (size_t i = 0; status == CLD_ERROR_ARGUMENT && i < COUNT(lists); i++) {
        const char *list = strstr(cld_last_error(), lists[i].opening);
        const char *word = lists[i].is_key ? place->key : json_string_value(place->value);
        if (list != NULL && word != NULL)
            return refuse_word(place, lists[i].what, word, list + strlen(lists[i].opening));
    }
    return library_at(place, status);
}

static outcome set_setting(cld_search *search, const problem_file *problem, const node *place) {
    const json_t *source = json_object_get(problem->operators, place->key);
    const json_t *value = source != NULL ? source : place->value;
    if (json_is_string(value))
        return library_choice(place,
                              cld_search_set_text(search, place->key, json_string_value(value)));
    if (json_is_real(value) && !is_whole(value))
        return library_choice(place,
                              cld_search_set_real(search, place->key, json_real_value(value)));
    int64_t whole = json_is_true(value);
    if (json_is_number(value))
        TRY(get_whole(&whole, place));
    else if (!json_is_boolean(value))
        return refuse_type(place, "a number or a text");
    return library_choice(place, cld_search_set_int(search, place->key, whole));
}

static outcome create_algorithm(cld_search **search, const problem_file *problem,
                                const cld_objective *objective, const char *override) {
    const node algorithm = member(&problem->root, "algorithm");
    const node name = json_is_object(algorithm.value) ? member(&algorithm, "name") : algorithm;
    if (override != NULL && strcmp(override, problem->algorithm) != 0) {
        TRY(library(cld_search_create(search, objective, override)));
        if (json_object_size(algorithm.value) > 1)
            remark("--algorithm %s leaves out the settings that %s gives for %s", override,
                   problem->document.path, problem->algorithm);
        return DONE;
    }
    TRY(library_choice(&name, cld_search_create(search, objective, problem->algorithm)));
    EACH_KEY(key, &algorithm) {
        const node setting = member(&algorithm, key);
        if (strcmp(key, "name") != 0 && strcmp(key, "comment") != 0)
            TRY(set_setting(*search, problem, &setting));
    }
    return DONE;
}

outcome create_problem_search(cld_search **search, const problem_file *problem,
                              cld_context *context, const char *algorithm) {
    cld_objective *objective = NULL;
    outcome ending = create_objective(&objective, problem, context);
    if (ending == DONE)
        ending = create_algorithm(search, problem, objective, algorithm);
    cld_objective_release(objective);
    TRY(ending);

    const node options = member(&problem->root, "options");
    for (option_code code = 0; code < FILE_OPTIONS; code++) {
        const node entry = member(&options, option_rules[code].name);
        TRY(library_choice(&entry, apply_option(*search, code, &problem->options[code])));
    }
    const node start = member(&problem->root, "start");
    if (problem->start_count == 0)
        return DONE;
    return library_at(&start, cld_search_set_start(*search, problem->starts, problem->start_count));
}
