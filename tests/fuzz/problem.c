/* A problem file, as far as its search, which compiles nothing until it runs. It can name the files
 * of tests/cli/version1, and as table.csv whatever follows a form feed. */
#include "fuzz/fuzz.h"

#include "candidate.h"
#include "problem.h"

#include <limits.h>

static void set_up(void) {
    static const char *const names[] = {"links.csv", "parts.csv", "repair.cl", "score.cl"};
    for (size_t i = 0; i < COUNT(names); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "tests/cli/version1/%s", names[i]);
        cld_image contents = read_file(path);
        put_input(names[i], contents.bytes, (size_t)contents.size);
        cld_image_release(&contents);
    }
    open_device(NULL);
    hold_complaints(1);
}

/* Without a slash, plain or escaped, no name leads out of the folder. */
static bool stays_in_folder(const uint8_t *text, size_t size) {
    return memchr(text, '/', size) == NULL && memmem(text, size, "u002", strlen("u002")) == NULL;
}

/* A starting candidate that the search has taken is printed as an answer would be. */
static void check_start(const problem_file *problem) {
    json_t *object = json_of_candidate(&problem->variables, problem->starts);
    assert_int_equal(json_object_size(object), problem->variables.count);
    json_decref(object);
    candidate_lines lines;
    assert_true(spell_candidate(&lines, &problem->variables, problem->starts, 6));
    free_lines(&lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (context == NULL)
        set_up();
    const uint8_t *feed = memchr(data, '\f', size);
    const size_t length = feed != NULL ? (size_t)(feed - data) : size;
    if (!stays_in_folder(data, length))
        return 0;
    const size_t rest = length + (feed != NULL);
    put_input("table.csv", data + rest, size - rest);

    problem_file problem = {0};
    cld_search *search = NULL;
    outcome ending = read_problem(&problem, put_input("problem.json", data, length));
    if (ending == DONE)
        ending = create_problem_search(&search, &problem, context, NULL);
    was_accepted = ending == DONE;
    assert_true(was_accepted || ending == BAD_INPUT);
    if (was_accepted && problem.start_count > 0)
        check_start(&problem);
    cld_search_release(search);
    free_problem(&problem);
    release_complaints(false);
    return check_released(NULL);
}
