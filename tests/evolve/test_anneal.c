/* Annealing's moves, its budget and its delta. */
#include "support/mixed.h"

enum {
    ITEMS = 70 /* enough for near moves */
};

static cld_search *anneal(cld_space *space, const char *source) {
    cld_objective *objective;
    cld_search *search;
    OK(cld_objective_create(&objective, context, space, CLD_DEFAULT_FLOAT, source));
    OK(cld_search_create(&search, objective, "anneal"));
    OK(cld_search_set_int(search, "seed", 1));
    cld_objective_release(objective);
    cld_space_release(space);
    return search;
}

static cld_space *order_space(void) {
    cld_space *space;
    OK(cld_space_create(&space));
    OK(cld_space_add_permutation(space, "p", ITEMS, NULL));
    return space;
}

/* The objective reports a fault for any candidate outside the space. */
static void every_kind_of_variable_reaches_its_best_and_the_search_stops(void **state) {
    cld_search *search = anneal(mixed_space(), mixed_source);
    OK(cld_search_set_int(search, "population", 8));
    OK(cld_search_run(search));
    expect_mixed_population(search);
    assert_int_equal(result_of(search).reason, CLD_STOP_STAGNATION);
    /* Each variable at its own best, added up by hand. */
    NEAR(result_of(search).value, 5.01 + 50 + 4 - 1.5 + 20 + 57 + 60 + 1 + 1e-6,
         margin(1e-6, 1e-4));
    cld_search_release(search);
}

/* Least, by the rearrangement inequality, for the falling order. */
static const char weighted_source[] = "cld_real objective(cld_candidate c, cld_env env) {\n"
                                      "    int sum = 0;\n"
                                      "    for (int i = 0; i < 70; i++) sum += i * c->p[i];\n"
                                      "    return sum;\n"
                                      "}\n";
static const double LEAST_WEIGHTED = ITEMS * (ITEMS - 1) * (ITEMS - 2) / 6.0;

static void a_budget_is_nearly_used_up_and_never_passed(void **state) {
    cld_search *search = anneal(order_space(), weighted_source);
    for (int64_t budget = 1000; budget <= 1000000; budget *= 10) {
        OK(cld_search_set_int(search, "max_evaluations", budget));
        OK(cld_search_run(search));
        assert_in_range(result_of(search).evaluations, budget * 97 / 100, budget);
    }
    SAME(result_of(search).value, LEAST_WEIGHTED);
    cld_search_release(search);
}

/* The items between the two places shift by one. */
static const char insertion_source[] =
    "cld_real delta(cld_candidate c, int i, int j, cld_env env) {\n"
    "    int change = (j - i) * c->p[i];\n"
    "    for (int k = i + 1; k <= j; k++) change -= c->p[k];\n"
    "    for (int k = j; k < i; k++) change += c->p[k];\n"
    "    return change;\n"
    "}\n";

static cld_search *with_delta(const char *moves) {
    cld_search *search = anneal(order_space(), weighted_source);
    OK(cld_search_set_text(search, "moves", moves));
    OK(cld_search_set_text(search, "delta", insertion_source));
    return search;
}

static void a_delta_is_held_to_the_objective(void **state) {
    cld_search *search = with_delta("insertion");
    OK(cld_search_set_real(search, "target", LEAST_WEIGHTED));
    OK(cld_search_run(search));
    assert_int_equal(result_of(search).reason, CLD_STOP_TARGET);
    SAME(result_of(search).value, LEAST_WEIGHTED);
    cld_search_release(search);

    search = with_delta("swap");
    FAILS(cld_search_step(search, 1), CLD_ERROR_FAULT, "delta() disagrees");
    cld_search_release(search);
}

static void moves_that_the_space_lacks_are_refused(void **state) {
    cld_search *search = with_delta("change");
    FAILS(cld_search_step(search, 0), CLD_ERROR_ARGUMENT, "the space has none");
    cld_search_release(search);

    search = anneal(mixed_space(), mixed_source);
    OK(cld_search_set_text(search, "moves", "swap"));
    OK(cld_search_set_text(search, "delta", insertion_source));
    FAILS(cld_search_step(search, 0), CLD_ERROR_ARGUMENT, "one permutation");
    cld_search_release(search);

    search = mixed_search(CLD_FLOAT32, CLD_BY_ITEM, CLD_PLACE_AUTO, 4);
    OK(cld_search_set_text(search, "moves", "swap"));
    FAILS(cld_search_step(search, 0), CLD_ERROR_ARGUMENT, "set local_search");
    OK(cld_search_set_int(search, "local_search", 1));
    OK(cld_search_set_text(search, "repair", ""));
    FAILS(cld_search_step(search, 0), CLD_ERROR_ARGUMENT, "undo the work of repair");
    cld_search_release(search);
}

static int first_value(double *values, double *violations, const double *candidates, int64_t count,
                       void *user) {
    for (int64_t i = 0; i < count; i++)
        values[i] = candidates[2 * i];
    return 0;
}

static void a_space_of_one_candidate_is_searched_safely(void **state) {
    cld_space *space;
    cld_objective *objective;
    cld_search *search;
    OK(cld_space_create(&space));
    OK(cld_space_add_int(space, "n", CLD_SCALAR, 7, 7));
    OK(cld_space_add_permutation(space, "p", 1, NULL));
    OK(cld_objective_create_host(&objective, context, space, CLD_FLOAT32, first_value, NULL));
    OK(cld_search_create(&search, objective, "anneal"));
    OK(cld_search_run(search));
    SAME(record_of(search, result_of(search).generations).worst, 7);
    SAME(result_of(search).value, 7);
    cld_search_release(search);

    OK(cld_search_create(&search, objective, "ga"));
    OK(cld_search_set_int(search, "local_search", 1));
    FAILS(cld_search_run(search), CLD_ERROR_ARGUMENT, "use 'anneal'");
    cld_search_release(search);
    cld_objective_release(objective);
    cld_space_release(space);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_kind_of_variable_reaches_its_best_and_the_search_stops),
        TEST(a_budget_is_nearly_used_up_and_never_passed), TEST(a_delta_is_held_to_the_objective),
        TEST(moves_that_the_space_lacks_are_refused),
        TEST(a_space_of_one_candidate_is_searched_safely)};
    return RUN(tests);
}
