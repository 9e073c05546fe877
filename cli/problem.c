/* Reading a problem file. */
#include "problem.h"

#include "candidate.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PROBLEM_KEYS                                                                               \
    "version name objective direction goals variables data scratch noisy precision scoring start " \
    "algorithm options"
#define OPERATORS "crossover mutate repair delta"

enum {
    MAX_OPTION_NAMES = 256
};

/* This comes first, because a newer version may have keys that are unknown here. */
static outcome check_version(const node *root) {
    const node place = member(root, "version");
    int64_t version = 1;
    if (place.value != NULL)
        TRY(get_whole(&version, &place));
    EXPECT(version >= 1, &place, "versions start at 1");
    EXPECT(version <= PROBLEM_VERSION, &place,
           "this file has version %" PRId64 ", and cladist %s reads up to %d: install a newer one",
           version, cld_version(), PROBLEM_VERSION);
    return DONE;
}

static outcome read_title(problem_file *problem) {
    const node name = member(&problem->root, "name");
    const char *title = basename(problem->document.path);
    if (name.value != NULL)
        TRY(get_text(&title, &name));
    problem->title = printable_copy(is_utf8(title) ? title : "problem");
    REQUIRE_MEMORY(problem->title);
    return DONE;
}

static outcome add_goal(problem_file *problem, const char *name, const node *direction) {
    int index = 0;
    EXPECT(problem->goals < CLD_MAX_GOALS, direction, "a problem has at most %d goals",
           CLD_MAX_GOALS);
    TRY(get_optional_word(&index, direction, "minimize maximize min max minimise maximise"));
    problem->goal_names[problem->goals] = name;
    problem->directions[problem->goals++] = index % 2 == 0 ? CLD_MINIMIZE : CLD_MAXIMIZE;
    return DONE;
}

static outcome read_goals(problem_file *problem) {
    const node direction = member(&problem->root, "direction");
    const node goals = member(&problem->root, "goals");
    EXPECT(
        !json_is_array(direction.value) && !json_is_object(direction.value), &direction,
        "give several directions as \"goals\": {\"cost\": \"minimize\", \"speed\": \"maximize\"}");
    if (goals.value == NULL)
        return add_goal(problem, "value", &direction);
    EXPECT(direction.value == NULL, &direction, "give \"direction\" or \"goals\", not both");
    TRY(expect_object(&goals));
    EXPECT(json_object_size(goals.value) > 0, &goals, "a problem needs at least one goal");
    EACH_KEY(name, &goals) {
        const node goal = member(&goals, name);
        TRY(add_goal(problem, name, &goal));
    }
    return DONE;
}

static outcome read_objective(problem_file *problem) {
    static const cld_dtype dtypes[] = {CLD_DEFAULT_FLOAT, CLD_FLOAT32, CLD_FLOAT64};
    static const cld_scoring scorings[] = {CLD_BY_ITEM, CLD_BY_GROUP, CLD_BY_LANES, CLD_BY_EITHER};
    const node objective = member(&problem->root, "objective");
    const node noisy = member(&problem->root, "noisy");
    const node precision = member(&problem->root, "precision");
    const node scoring = member(&problem->root, "scoring");
    int dtype_index = 0;
    int scoring_index = 0;
    TRY(get_optional_flag(&problem->is_noisy, &noisy));
    TRY(get_optional_word(&dtype_index, &precision, "auto float32 float64"));
    TRY(get_optional_word(&scoring_index, &scoring, "item group lanes either"));
    problem->dtype = dtypes[dtype_index];
    problem->scoring = scorings[scoring_index];
    return get_source(&problem->source, &objective);
}

static outcome read_data(problem_file *problem) {
    const node data = member(&problem->root, "data");
    if (data.value == NULL)
        return DONE;
    TRY(expect_object(&data));
    EXPECT(json_object_size(data.value) <= CLD_MAX_DATA, &data,
           "a problem has at most %d named data", CLD_MAX_DATA);
    number_array *array = problem->data;
    EACH_KEY(name, &data) {
        const node entry = member(&data, name);
        if (json_is_string(entry.value))
            return refuse_type(&entry, "a number, a list, or an object such as {\"file\": ...}");
        array->dtype = CLD_FLOAT64;
        TRY(read_array(array++, &entry));
    }
    return DONE;
}

static outcome read_starts(problem_file *problem) {
    const node start = member(&problem->root, "start");
    const bool is_list = json_is_array(start.value);
    const size_t count = is_list ? json_array_size(start.value) : start.value != NULL;
    const size_t dimension = (size_t)cld_space_dimension(problem->variables.space);
    if (count == 0)
        return DONE;
    EXPECT(count == 1 || count * dimension <= strlen(problem->document.text), &start,
           "these are too few values for %zu candidates of %zu numbers", count, dimension);
    problem->starts = calloc(count * dimension, sizeof *problem->starts);
    REQUIRE_MEMORY(problem->starts);
    problem->start_count = (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        const node candidate = is_list ? element(&start, i) : start;
        TRY(read_candidate(problem->starts + i * dimension, &problem->variables, &candidate));
    }
    return DONE;
}

static outcome read_operator(problem_file *problem, const node *place) {
    char *source = NULL;
    const outcome ending = get_source(&source, place);
    const bool is_kept = ending == DONE && json_object_set_new(problem->operators, place->key,
                                                               json_string_nocheck(source)) == 0;
    free(source);
    TRY(ending);
    REQUIRE(is_kept, FAILED, "out of memory");
    return DONE;
}

static outcome read_algorithm(problem_file *problem) {
    const node algorithm = member(&problem->root, "algorithm");
    const node name = member(&algorithm, "name");
    problem->algorithm = "auto";
    if (!json_is_object(algorithm.value))
        return algorithm.value != NULL ? get_text(&problem->algorithm, &algorithm) : DONE;
    TRY(get_text(&problem->algorithm, &name));
    problem->operators = json_object();
    EACH_KEY(key, &algorithm) {
        const node setting = member(&algorithm, key);
        if (find_word(key, OPERATORS) >= 0)
            TRY(read_operator(problem, &setting));
    }
    return DONE;
}

static outcome read_option(option_value *value, option_type type, const node *place) {
    value->given = place->value != NULL;
    if (!value->given)
        return DONE;
    if (type == TAKES_NOTHING) {
        bool flag;
        TRY(get_optional_flag(&flag, place));
        value->whole = flag;
        return DONE;
    }
    return type == TAKES_WHOLE  ? get_whole(&value->whole, place)
           : type == TAKES_REAL ? get_real(&value->real, place)
                                : get_text(&value->text, place);
}

static outcome read_options(problem_file *problem) {
    const node options = member(&problem->root, "options");
    if (options.value == NULL)
        return DONE;
    char names[MAX_OPTION_NAMES] = "";
    for (option_code code = 0; code < FILE_OPTIONS; code++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", code > 0 ? " " : "",
                 option_rules[code].name);
    for (option_code code = FILE_OPTIONS; code < OPTIONS; code++) {
        const node entry = member(&options, option_rules[code].name);
        EXPECT(entry.value == NULL || code != OPTION_ALGORITHM, &entry,
               "\"algorithm\" belongs beside \"options\", not in it");
        EXPECT(entry.value == NULL, &entry,
               "only the command line chooses outputs: give --%s there", entry.key);
    }
    TRY(expect_keys(&options, names));
    for (option_code code = 0; code < FILE_OPTIONS; code++) {
        const node entry = member(&options, option_rules[code].name);
        TRY(read_option(&problem->options[code], option_rules[code].type, &entry));
    }
    return DONE;
}

outcome read_problem(problem_file *problem, const char *path) {
    TRY(read_document(&problem->document, path));
    problem->root = root_of(&problem->document);
    const node variables = member(&problem->root, "variables");
    TRY(check_version(&problem->root));
    TRY(expect_keys(&problem->root, PROBLEM_KEYS));
    TRY(read_title(problem));
    TRY(read_goals(problem));
    TRY(read_options(problem));
    TRY(read_variables(&problem->variables, &variables));
    TRY(read_objective(problem));
    TRY(read_algorithm(problem));
    TRY(read_data(problem));
    return read_starts(problem);
}

void free_problem(problem_file *problem) {
    for (size_t i = 0; i < COUNT(problem->data); i++)
        free(problem->data[i].values);
    json_decref(problem->operators);
    free(problem->starts);
    free(problem->source);
    free(problem->title);
    free_variables(&problem->variables);
    free_document(&problem->document);
}
