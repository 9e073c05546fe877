#include "support/subjects.h"

#include "support/tours.h"
#include "tsp/search.h"

static const subject subjects[] = {{"ga", "ga", false},         {"de", "de", false},
                                   {"cmaes", "cmaes", false},   {"pso", "pso", false},
                                   {"anneal", "anneal", false}, {"nsga2", "nsga2", false},
                                   {"nsga3", "nsga3", false},   {"tour-eax", "eax", true},
                                   {"tour-aco", "aco", true},   {"tour-ga", "ga", true}};

const subject *tested;

void choose_subject(const char *name) {
    for (size_t i = 0; i < CLD_COUNT(subjects); i++)
        if (strcmp(name, subjects[i].name) == 0)
            tested = &subjects[i];
    OK(cld_algorithm_find(&algorithm, cld_algorithms, tested->is_tour ? NULL : tested->algorithm));
}

int run_for_each_subject(const struct CMUnitTest *tests, size_t count, const char *name) {
    int failures = 0;
    for (size_t i = 0; i < CLD_COUNT(subjects); i++) {
        if (name != NULL && strcmp(name, subjects[i].name) != 0)
            continue;
        choose_subject(subjects[i].name);
        print_message("with %s\n", tested->name);
        failures += _cmocka_run_group_tests(tested->name, tests, count, open_device, close_device);
    }
    return failures;
}

cld_search *subject_search(mode chosen) {
    cld_search *search;
    if (tested->is_tour) {
        cld_tsp *tsp = random_cities(CLD_METRIC_EUC_2D, SUBJECT_DIMENSION, 6);
        search = tour_search(tsp, tested->algorithm, 7);
        cld_tsp_release(tsp);
        if (strcmp(tested->algorithm, "eax") == 0)
            OK(cld_search_set_int(search, "first_population", 3));
        if (strcmp(tested->algorithm, "ga") == 0)
            OK(cld_search_set_int(search, "children", 2));
    } else {
        search = bowl_search(chosen, 3, 30);
        /* Fixtures then outlive a change of the bowl's source. */
        OK(cld_search_set_identity(search, "bowl", ""));
    }
    OK(cld_search_set_int(search, "islands", 2));
    return search;
}

double subject_value(const cld_search *search, const double *candidate) {
    if (!tested->is_tour)
        return bowl(candidate, 3);
    double length = 0;
    for (int i = 0; i < SUBJECT_DIMENSION; i++)
        length += distance(cld_tsp_of(search), (int64_t)candidate[i],
                           (int64_t)candidate[(i + 1) % SUBJECT_DIMENSION]);
    return length;
}

void expect_true_values(cld_search *search) {
    const snapshot latest = take_snapshot(search);
    for (int64_t i = 0; i < latest.count; i++)
        NEAR(latest.values[i], subject_value(search, latest.candidates + i * latest.dimension),
             1e-12);
    OK(cld_search_get_best(latest.candidates, search));
    NEAR(result_of(search).value, subject_value(search, latest.candidates), 1e-12);
    free_snapshot(latest);
}
