/* What crossover and mutation do to one generation, against their definitions. */
#include "support/support.h"

enum {
    COUNT = 20000,
    GENES = 40,
    ITEMS = 8
};

static const char flat[] = "cld_real objective(cld_candidate c, cld_env env) { return 0; }";

/* The population starts as alternating copies of two candidates, and picks parents blindly. */
static cld_search *family(cld_space *space, const double *a, const double *b, double crossover_rate,
                          double mutation_rate) {
    const int64_t dimension = cld_space_dimension(space);
    cld_search *search = search_for(space, flat, COUNT);
    double *starts = doubles(COUNT * dimension);
    for (int64_t i = 0; i < COUNT; i++)
        memcpy(starts + i * dimension, i % 2 ? b : a, (size_t)dimension * sizeof(double));
    OK(cld_search_set_start(search, starts, COUNT));
    OK(cld_search_set_int(search, "elites", 0));
    OK(cld_search_set_real(search, "crossover_rate", crossover_rate));
    OK(cld_search_set_real(search, "mutation_rate", mutation_rate));
    free(starts);
    return search;
}

static snapshot children_of(cld_search *search) {
    OK(cld_search_step(search, 1));
    const snapshot children = take_snapshot(search);
    cld_search_release(search);
    return children;
}

static cld_space *empty_space(void) {
    cld_space *space;
    OK(cld_space_create(&space));
    return space;
}

static cld_space *independent_genes(void) {
    cld_space *space = box(GENES - 24, -100, 100);
    OK(cld_space_add_log_real(space, "scale", 3, 1e-9, 1e9));
    OK(cld_space_add_int(space, "n", 5, -50, 1000));
    OK(cld_space_add_int(space, "wide", 2, 1, INT64_C(1) << 40));
    OK(cld_space_add_bool(space, "flag", 9));
    OK(cld_space_add_choice(space, "pick", 5, 4, NULL));
    return space;
}

static void mutation_reaches_every_gene_and_candidate_at_its_rate(void **state) {
    const double rates[] = {0, 0.002, 0.3, 1};
    double ones[GENES];
    for (int g = 0; g < GENES; g++)
        ones[g] = 1;
    for (size_t r = 0; r < CLD_COUNT(rates); r++) {
        /* The rate changes after a generation without mutation. */
        cld_search *search = family(independent_genes(), ones, ones, 1, 0);
        OK(cld_search_step(search, 1));
        OK(cld_search_set_real(search, "mutation_rate", rates[r]));
        const snapshot children = children_of(search);
        int by_gene[GENES] = {0};
        int by_block[100] = {0};
        int by_lane[32] = {0};
        int untouched = 0;
        for (int i = 0; i < COUNT; i++) {
            int changes = 0;
            for (int g = 0; g < GENES; g++) {
                const bool changed = children.candidates[i * GENES + g] != 1;
                by_gene[g] += changed;
                changes += changed;
            }
            by_block[i / (COUNT / 100)] += changes;
            by_lane[i % 32] += changes;
            untouched += changes == 0;
        }
        for (int g = 0; g < GENES; g++)
            LIKELY(by_gene[g], COUNT, rates[r]);
        for (int block = 0; block < 100; block++)
            LIKELY(by_block[block], GENES * COUNT / 100.0, rates[r]);
        for (int lane = 0; lane < 32; lane++)
            LIKELY(by_lane[lane], GENES * COUNT / 32.0, rates[r]);
        LIKELY(untouched, COUNT, pow(1 - rates[r], GENES));
        free_snapshot(children);
    }
}

static int count_between(snapshot children, double low, double high) {
    int count = 0;
    for (int i = 0; i < COUNT; i++)
        count += children.candidates[i] > low && children.candidates[i] < high;
    return count;
}

static void real_mutation_has_its_distribution(void **state) {
    const double zero = 0;
    cld_search *search = family(box(1, -50, 50), &zero, &zero, 0, 1);
    OK(cld_search_set_real(search, "polynomial_index", 9));
    snapshot children = children_of(search);
    for (int step = 1; step < 30; step *= 3) {
        LIKELY(count_between(children, step, INFINITY), COUNT, pow(1 - step / 100.0, 10) / 2);
        LIKELY(count_between(children, -INFINITY, -step), COUNT, pow(1 - step / 100.0, 10) / 2);
    }
    free_snapshot(children);

    search = family(box(1, -50, 50), &zero, &zero, 0, 1);
    OK(cld_search_set_text(search, "real_mutation", "gaussian"));
    OK(cld_search_set_real(search, "gaussian_scale", 0.02));
    children = children_of(search);
    for (int step = -4; step <= 4; step += 2)
        LIKELY(count_between(children, step, INFINITY), COUNT, erfc(step / 2.0 / sqrt(2)) / 2);
    free_snapshot(children);
}

/* Half the children have two different parents. */
static void real_crossover_has_its_distribution(void **state) {
    const double parents[] = {-1, 1};
    cld_search *search = family(box(1, -1000, 1000), &parents[0], &parents[1], 0.8, 0);
    OK(cld_search_set_real(search, "sbx_index", 3));
    snapshot children = children_of(search);
    const double crossed = 0.5 * 0.8 * 0.5;
    LIKELY(count_between(children, -0.7, 0.7), COUNT, crossed * pow(0.7, 4) / 2);
    LIKELY(count_between(children, -1, 1), COUNT, crossed / 2);
    LIKELY(count_between(children, 1.5, INFINITY), COUNT, crossed * pow(1.5, -4) / 4);
    free_snapshot(children);

    search = family(box(1, -1000, 1000), &parents[0], &parents[1], 1, 0);
    OK(cld_search_set_text(search, "real_crossover", "blend"));
    children = children_of(search);
    assert_int_equal(count_between(children, -2, 2), COUNT);
    LIKELY(count_between(children, -1, 1), COUNT, 0.5 * 0.5);
    LIKELY(count_between(children, 1.5, 2), COUNT, 0.5 * 0.125);
    free_snapshot(children);
}

/* Two parts share a random block, and a CPU computes the blocks of several children at once. */
static void every_real_of_every_child_has_a_draw_of_its_own(void **state) {
    enum {
        REALS = 19,
        NEAR_CHILDREN = 4
    };
    double parents[2][REALS];
    for (int g = 0; g < REALS; g++) {
        parents[0][g] = -1;
        parents[1][g] = 1;
    }
    cld_search *search = family(box(REALS, -9, 9), parents[0], parents[1], 1, 0);
    OK(cld_search_set_text(search, "real_crossover", "blend"));
    OK(cld_search_set_text(search, "selection", "rank")); /* Each child picks its own parents. */
    const snapshot children = children_of(search);
    for (int g = 0; g < REALS; g++) {
        for (int gap = 1; gap < NEAR_CHILDREN * REALS; gap++) {
            int pairs = 0;
            int alike = 0;
            for (int i = 0; i + NEAR_CHILDREN < COUNT; i++) {
                const double a = fabs(children.candidates[i * REALS + g]);
                const double b = fabs(children.candidates[i * REALS + g + gap]);
                pairs += a != 1 && b != 1;
                alike += a != 1 && b != 1 && (a < 1) == (b < 1);
            }
            assert_true(pairs > COUNT / 10);
            LIKELY(alike, pairs, 0.5);
        }
    }
    free_snapshot(children);
}

static void discrete_crossover_mixes_by_gene_or_by_segment(void **state) {
    double parents[2][GENES];
    for (int g = 0; g < GENES; g++) {
        parents[0][g] = 0;
        parents[1][g] = 1;
    }
    for (int by_segment = 0; by_segment < 2; by_segment++) {
        cld_space *space = empty_space();
        OK(cld_space_add_bool(space, "flag", GENES));
        cld_search *search = family(space, parents[0], parents[1], 1, 0);
        OK(cld_search_set_text(search, "discrete_crossover", by_segment ? "segment" : "uniform"));
        const snapshot children = children_of(search);
        int switches[GENES] = {0};
        for (int i = 0; i < COUNT; i++) {
            int own = 0;
            for (int g = 1; g < GENES; g++) {
                const bool switched =
                    children.candidates[i * GENES + g] != children.candidates[i * GENES + g - 1];
                switches[g] += switched;
                own += switched;
            }
            assert_true(!by_segment || own <= 2);
        }
        const double cut = 1.0 / (GENES + 1);
        for (int g = 1; g < GENES; g++)
            LIKELY(switches[g], COUNT, 0.5 * (by_segment ? 2 * cut * (1 - cut) : 0.5));
        free_snapshot(children);
    }
}

static const double identity[ITEMS] = {0, 1, 2, 3, 4, 5, 6, 7};

static cld_space *permutation(void) {
    cld_space *space = empty_space();
    OK(cld_space_add_permutation(space, "p", ITEMS, NULL));
    return space;
}

static bool is_order_crossover(const double *child, const double *mother, const double *father) {
    for (int start = 0; start < ITEMS; start++) {
        unsigned kept = 0;
        for (int end = start; end < start + ITEMS && child[end % ITEMS] == mother[end % ITEMS];
             end++) {
            kept |= 1U << (int)mother[end % ITEMS];
            bool follows = true;
            for (int from = end + 1, to = end + 1; from <= end + ITEMS; from++)
                if (!(kept >> (int)father[from % ITEMS] & 1))
                    follows &= child[to++ % ITEMS] == father[from % ITEMS];
            if (follows)
                return true;
        }
    }
    return false;
}

static void permutations_cross_by_order(void **state) {
    const double other[ITEMS] = {3, 6, 0, 7, 2, 5, 1, 4};
    const snapshot children = children_of(family(permutation(), identity, other, 1, 0));
    int novel = 0;
    for (int64_t i = 0; i < COUNT; i++) {
        const double *child = children.candidates + i * ITEMS;
        assert_true(is_order_crossover(child, identity, other) ||
                    is_order_crossover(child, other, identity));
        novel += !is_order_crossover(child, identity, other) ||
                 !is_order_crossover(child, other, identity);
    }
    assert_true(novel > COUNT / 5);
    free_snapshot(children);
}

/* Whether one move of this kind makes `p` from the identity. */
static bool is_one_move(const double *p, int kind) {
    int low = 0;
    int high = ITEMS - 1;
    while (low < high && p[low] == low)
        low++;
    while (low < high && p[high] == high)
        high--;
    bool swapped = p[low] == high && p[high] == low;
    bool inverted = true;
    bool left = true;
    bool right = true;
    for (int i = low; i <= high; i++) {
        swapped &= i == low || i == high || p[i] == i;
        inverted &= p[i] == low + high - i;
        left &= p[i] == (i < high ? i + 1 : low);
        right &= p[i] == (i > low ? i - 1 : high);
    }
    return low < high && (kind == 0 ? swapped : kind == 1 ? inverted : left || right);
}

static void permutations_mutate_by_the_chosen_move(void **state) {
    const char *const moves[] = {"swap", "inversion", "insertion"};
    const double rate = 0.01;
    const double none = pow(1 - rate, ITEMS);
    for (int kind = 0; kind < 3; kind++) {
        cld_search *search = family(permutation(), identity, identity, 0, rate);
        OK(cld_search_set_text(search, "permutation_mutation", moves[kind]));
        const snapshot children = children_of(search);
        int single = 0;
        for (int64_t i = 0; i < COUNT; i++)
            single += is_one_move(children.candidates + i * ITEMS, kind);
        LIKELY(single, COUNT, ITEMS * rate / (1 - rate) * none);
        free_snapshot(children);
    }
}

static void subsets_keep_what_both_parents_have_and_mutate_to_any_other_item(void **state) {
    const double parents[2][3] = {{1, 2, 5}, {2, 3, 6}};
    const double crossed[ITEMS] = {0, 0.5, 1, 0.5, 0, 0.5, 0.5, 0};
    for (int mutating = 0; mutating < 2; mutating++) {
        const double rate = mutating * 0.02;
        cld_space *space = empty_space();
        OK(cld_space_add_subset(space, "s", ITEMS, NULL, 3));
        const snapshot children =
            children_of(family(space, parents[0], parents[!mutating], 1, rate));
        int counts[ITEMS] = {0};
        int blends = 0;
        for (int i = 0; i < 3 * COUNT; i++) {
            counts[(int)children.candidates[i]]++;
            blends += i % 3 == 0 && children.candidates[i] == 1 && children.candidates[i + 2] == 6;
        }
        for (int item = 0; item < ITEMS; item++) {
            const bool held = item == 1 || item == 2 || item == 5;
            LIKELY(counts[item], COUNT,
                   mutating ? (held ? 1 - rate : 3 * rate / 5) : crossed[item]);
        }
        if (!mutating)
            LIKELY(blends, COUNT, 0.5 / 6);
        free_snapshot(children);
    }
}

static void users_operators_run_in_order_and_are_confined(void **state) {
    const double parents[2][3] = {{1, 0, 0}, {3, 0, 0}};
    cld_search *search = family(box(3, 0, 10), parents[0], parents[1], 0.6, 0.25);
    OK(cld_search_set_text(
        search, "crossover",
        "void crossover(cld_child c, cld_parent a, cld_parent b, cld_env env) {\n"
        "    c->x[0] = (c->x[0] + b->x[0]) / 2 + c->x[0] - a->x[0];\n}"));
    OK(cld_search_set_text(search, "mutate",
                           "void mutate(cld_child c, cld_env env) { c->x[1] = 99; }"));
    OK(cld_search_set_text(
        search, "repair",
        "void repair(cld_child c, cld_env env) { c->x[2] = c->x[0] + c->x[1] / 2; }"));
    const snapshot children = children_of(search);
    int crossed = 0;
    int mutated = 0;
    for (int64_t i = 0; i < COUNT; i++) {
        const double *x = children.candidates + 3 * i;
        crossed += x[0] == 2;
        mutated += x[1] == 10;
        SAME(x[2], x[0] + x[1] / 2);
    }
    LIKELY(crossed, COUNT, 0.6 * 0.5);
    LIKELY(mutated, COUNT, 0.25);
    free_snapshot(children);
}

static void weights_from_an_operator_are_scaled_not_clipped(void **state) {
    cld_space *space = empty_space();
    OK(cld_space_add_simplex(space, "w", 4));
    cld_search *search = search_for(space, flat, 2);
    OK(cld_search_set_text(search, "repair",
                           "void repair(cld_child c, cld_env env) {\n"
                           "    c->w[0] = 2; c->w[1] = 6; c->w[2] = -1; c->w[3] = NAN;\n}"));
    const snapshot children = children_of(search);
    assert_memory_equal(children.candidates + 4, ((const double[]){0.25, 0.75, 0, 0}),
                        sizeof(double[4]));
    free_snapshot(children);
}

static void a_users_broken_operator_is_named(void **state) {
    cld_search *search =
        search_for(permutation(),
                   "cld_real objective(cld_candidate c, cld_env env) {\n"
                   "    cld_fault_if(env, c->p[0] == c->p[1], 1);\n    return 0;\n}",
                   20);
    OK(cld_search_set_text(search, "mutate",
                           "void mutate(cld_child c, cld_env env) {\n    oops;\n}"));
    FAILS(cld_search_run(search), CLD_ERROR_COMPILE, "mutate:2:");
    OK(cld_search_set_text(search, "mutate",
                           "void mutate(cld_child c, cld_env env) { c->p[0] = c->p[1]; }"));
    FAILS(cld_search_run(search), CLD_ERROR_FAULT, "mutate() left");
    const snapshot now = take_snapshot(search);
    for (int64_t i = 0; i < now.count; i++)
        assert_true(now.candidates[i * ITEMS] != now.candidates[i * ITEMS + 1]);
    free_snapshot(now);
    cld_search_release(search);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(mutation_reaches_every_gene_and_candidate_at_its_rate),
        TEST(real_mutation_has_its_distribution),
        TEST(real_crossover_has_its_distribution),
        TEST(every_real_of_every_child_has_a_draw_of_its_own),
        TEST(discrete_crossover_mixes_by_gene_or_by_segment),
        TEST(permutations_cross_by_order),
        TEST(permutations_mutate_by_the_chosen_move),
        TEST(subsets_keep_what_both_parents_have_and_mutate_to_any_other_item),
        TEST(users_operators_run_in_order_and_are_confined),
        TEST(weights_from_an_operator_are_scaled_not_clipped),
        TEST(a_users_broken_operator_is_named)};
    return RUN(tests);
}
