#include "support/mixed.h"

static const double inside[MIXED_DIMENSION] = {[AT_X] = 1,
                                               0.5,
                                               0,
                                               0,
                                               2,
                                               [AT_ORDER] = 5,
                                               4,
                                               3,
                                               2,
                                               1,
                                               0,
                                               [AT_RATE] = 1,
                                               [AT_N + 2] = 7,
                                               [AT_PICK] = 50,
                                               8,
                                               [AT_GAUGE] = 0.1,
                                               [AT_OPS] = 9,
                                               9,
                                               9,
                                               5,
                                               -1,
                                               5,
                                               [AT_TEAM] = 40,
                                               30,
                                               50,
                                               [AT_FEW] = 6,
                                               1,
                                               [AT_W] = 0.25,
                                               0.75};

static void bad_variables_are_refused_by_name(void **state) {
    cld_space *s = box(2, 0, 1);
    const cld_status bad = CLD_ERROR_ARGUMENT;
    FAILS(cld_space_add_real(s, "a", 1, 2, 1), bad, "'a' has reversed bounds");
    FAILS(cld_space_add_int(s, "a", 1, 2, 1), bad, "reversed bounds");
    FAILS(cld_space_set_bounds(s, "x", 1, 2, 1), bad, "'x[1]' has reversed bounds");
    FAILS(cld_space_set_bounds(s, "x", 2, 0, 1), bad, "no element 2");
    FAILS(cld_space_set_bounds(s, "y", 0, 0, 1), bad, "no variable 'y'");
    FAILS(cld_space_set_options(s, "x", 0, 2, NULL), bad, "not a choice");
    FAILS(cld_space_add_real(s, "a", 1, 0, INFINITY), bad, "finite");
    FAILS(cld_space_add_real(s, "a", 1, NAN, 1), bad, "finite");
    FAILS(cld_space_add_log_real(s, "a", 1, 0, 1), bad, "above 0");
    FAILS(cld_space_add_bool(s, "a", 0), bad, "size 0");
    FAILS(cld_space_add_bool(s, "x", 1), bad, "already has");
    FAILS(cld_space_add_choice(s, "a", 1, 0, NULL), bad, "nothing to choose");
    FAILS(cld_space_add_choice(s, "a", 1, 1, (const double[]){0.5}), bad, "real choice");
    FAILS(cld_space_add_choice(s, "a", 1, 2, (const double[]){3, 3}), bad, "lists 3 twice");
    FAILS(cld_space_add_subset(s, "a", 3, NULL, 4), bad, "4 out of only 3");
    FAILS(cld_space_add_simplex(s, "a", CLD_SCALAR), bad, "at least 1");
    FAILS(cld_space_add_bool(s, "a", INT64_MAX), CLD_ERROR_LIMIT, "1048576");
    FAILS(cld_space_add_permutation(s, "a", CLD_MAX_ITEMS + 1, NULL), CLD_ERROR_LIMIT, "262144");
    FAILS(cld_space_add_int(s, "a", 1, 0, INT64_MAX), CLD_ERROR_LIMIT, "2^53");
    assert_int_equal(cld_space_dimension(s), 2);
    cld_space_release(s);
}

static void a_name_can_only_be_an_identifier(void **state) {
    cld_space *space = box(1, 0, 1);
    const char *const unfit[] = {"a b", "9a", "a;int b", "a)\n#error", "größe"};
    const char *const reserved[] = {"int", "local", "cld_x", "__x", "M_PI"};
    for (size_t i = 0; i < CLD_COUNT(unfit); i++) {
        FAILS(cld_space_add_bool(space, unfit[i], 1), CLD_ERROR_ARGUMENT, "not a C identifier");
        FAILS(cld_space_add_bool(space, reserved[i], 1), CLD_ERROR_ARGUMENT, "reserved");
    }
    cld_space_release(space);
}

static void names_of_builtins_and_of_the_engine_are_free(void **state) {
    const char *const names[] = {"length", "step", "min",  "size", "type", "name",  "i",
                                 "lane",   "env",  "wide", "X",    "one",  "float4"};
    cld_space *space = box(1, 0, 1);
    for (size_t i = 0; i < CLD_COUNT(names); i++)
        OK(cld_space_add_int(space, names[i], CLD_SCALAR, (int64_t)i, (int64_t)i));
    cld_search *search =
        search_for(space,
                   "#define count )\n#define tile (\n"
                   "cld_real objective(cld_candidate c, cld_env env) {\n"
                   "    return c->length + c->step + c->min + c->float4 + c->X;\n}",
                   2);
    OK(cld_search_step(search, 1));
    SAME(result_of(search).value, 25);
    cld_search_release(search);
}

static void spaces_that_an_objective_cannot_use_are_refused(void **state) {
    cld_space *space;
    cld_objective *objective;
    OK(cld_space_create(&space));
    FAILS(cld_objective_create(&objective, context, space, CLD_FLOAT32, ""), CLD_ERROR_ARGUMENT,
          "no variables");
    OK(cld_space_add_real(space, "huge", CLD_SCALAR, 0, 1e100));
    FAILS(cld_objective_create(&objective, context, space, CLD_FLOAT32, ""), CLD_ERROR_ARGUMENT,
          "'huge' spans");
    FAILS(cld_objective_create(&objective, context, space, CLD_INT32, ""), CLD_ERROR_ARGUMENT,
          "not int32");
    cld_space_release(space);
}

static void offsets_follow_the_order_of_declaration(void **state) {
    cld_space *space = mixed_space();
    int64_t offset;
    OK(cld_space_get_offset(&offset, space, "gauge"));
    assert_int_equal(offset, AT_GAUGE);
    assert_int_equal(cld_space_dimension(space), MIXED_DIMENSION);
    cld_space_release(space);
}

static void a_start_outside_the_space_is_refused(void **state) {
    const struct {
        int at;
        double value;
        const char *message;
    } cases[] = {{AT_X + 1, 0.8, "starting candidate 1: x[1] = 0.8 is outside 0.1..0.7"},
                 {AT_RATE, NAN, "rate = nan is outside"},
                 {AT_N, 0.5, "n[0] = 0.5 is not a whole number"},
                 {AT_FLAG, 2, "flag[0] = 2 is outside 0..1"},
                 {AT_PICK + 1, 50, "pick[1] = 50 is not among"},
                 {AT_ORDER, 4, "order holds 4 too often"},
                 {AT_OPS + 4, 9, "ops holds 9 too often"},
                 {AT_TEAM, 30, "team holds 30 too often"},
                 {AT_W, 0.5, "sum to 1.25"}};
    cld_search *search = mixed_search(CLD_DEFAULT_FLOAT, CLD_BY_ITEM, CLD_PLACE_AUTO, 2);
    double starts[3][MIXED_DIMENSION];
    for (int i = 0; i < 3; i++)
        memcpy(starts[i], inside, sizeof inside);
    for (size_t i = 0; i < CLD_COUNT(cases); i++) {
        starts[1][cases[i].at] = cases[i].value;
        FAILS(cld_search_set_start(search, starts[0], 2), CLD_ERROR_ARGUMENT, cases[i].message);
        starts[1][cases[i].at] = inside[cases[i].at];
    }
    OK(cld_search_set_start(search, starts[0], 3));
    FAILS(cld_search_run(search), CLD_ERROR_ARGUMENT, "3 starting candidates do not fit");
    cld_search_release(search);
}

static void a_start_comes_first_with_its_subsets_in_order(void **state) {
    double wanted[MIXED_DIMENSION];
    memcpy(wanted, inside, sizeof inside);
    memcpy(wanted + AT_TEAM, (const double[]){30, 50, 40, 1, 6}, 5 * sizeof(double));
    for (cld_dtype dtype = CLD_FLOAT32; dtype <= widest_float(); dtype++) {
        cld_search *search = mixed_search(dtype, CLD_BY_ITEM, CLD_PLACE_AUTO, 5);
        OK(cld_search_set_start(search, inside, 1));
        OK(cld_search_step(search, 0));
        const snapshot now = take_snapshot(search);
        assert_memory_equal(now.candidates, wanted, sizeof wanted);
        assert_memory_not_equal(now.candidates + MIXED_DIMENSION, wanted, sizeof wanted);
        expect_mixed_population(search);
        FAILS(cld_search_set_start(search, inside, 1), CLD_ERROR_STATE, "started");
        free_snapshot(now);
        cld_search_release(search);
    }
}

static void every_kind_starts_uniform(void **state) {
    enum {
        COUNT = 40000
    };
    cld_search *search = mixed_search(CLD_DEFAULT_FLOAT, CLD_BY_ITEM, CLD_PLACE_AUTO, COUNT);
    OK(cld_search_step(search, 0));
    const snapshot now = take_snapshot(search);
    const double chances[] = {0.5,     0.2,     0.5, 3.0 / 7, 1.0 / 9,  0.25,
                              1.0 / 3, 1.0 / 3, 0.1, 0.1,     1.0 / 21, 0.125};
    int counts[CLD_COUNT(chances)] = {0};
    for (const double *c = now.candidates; c < now.candidates + (ptrdiff_t)COUNT * MIXED_DIMENSION;
         c += MIXED_DIMENSION) {
        const bool events[] = {c[AT_FLAG + 18] == 1,
                               c[AT_X] > 2,
                               c[AT_X + 1] < 0.4,
                               c[AT_RATE]<1e-3, c[AT_N] == 4, c[AT_BIG]> 7.5e11,
                               c[AT_PICK] == -3,
                               c[AT_GAUGE] == 0.1,
                               c[AT_OPS] == -1 && c[AT_OPS + 1] == 9,
                               c[AT_TEAM] == 50,
                               c[AT_FEW] == 2 && c[AT_FEW + 1] == 6,
                               c[AT_W + 3] > 0.5};
        for (size_t e = 0; e < CLD_COUNT(chances); e++)
            counts[e] += events[e];
    }
    for (size_t e = 0; e < CLD_COUNT(chances); e++)
        LIKELY(counts[e], COUNT, chances[e]);
    free_snapshot(now);
    cld_search_release(search);
}

static void the_24_permutations_of_4_start_equally_likely(void **state) {
    enum {
        COUNT = 240000
    };
    cld_space *space;
    OK(cld_space_create(&space));
    OK(cld_space_add_permutation(space, "p", 4, NULL));
    cld_search *search =
        search_for(space,
                   "cld_real objective(cld_candidate c, cld_env env) {\n"
                   "    return 64 * c->p[0] + 16 * c->p[1] + 4 * c->p[2] + c->p[3];\n}",
                   COUNT);
    OK(cld_search_step(search, 0));
    const snapshot now = take_snapshot(search);
    int counts[256] = {0};
    for (int i = 0; i < COUNT; i++)
        counts[(int)now.values[i]]++;
    double chi_square = 0;
    for (int code = 0; code < 256; code++) {
        const int seen = 1 << code / 64 | 1 << code / 16 % 4 | 1 << code / 4 % 4 | 1 << code % 4;
        if (seen == 15)
            chi_square += pow(counts[code] - COUNT / 24.0, 2) / (COUNT / 24.0);
        else
            assert_int_equal(counts[code], 0);
    }
    assert_true(chi_square < 49.73); /* the 99.9% point for 23 degrees of freedom */
    free_snapshot(now);
    cld_search_release(search);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(bad_variables_are_refused_by_name),
                                       TEST(a_name_can_only_be_an_identifier),
                                       TEST(names_of_builtins_and_of_the_engine_are_free),
                                       TEST(spaces_that_an_objective_cannot_use_are_refused),
                                       TEST(offsets_follow_the_order_of_declaration),
                                       TEST(a_start_outside_the_space_is_refused),
                                       TEST(a_start_comes_first_with_its_subsets_in_order),
                                       TEST(every_kind_starts_uniform),
                                       TEST(the_24_permutations_of_4_start_equally_likely)};
    return RUN(tests);
}
