/* Who survives a generation, against brute force. A host objective shows the test every child. */
#include "support/support.h"

#include "evolve/survival/directions.h"

enum {
    GOALS = 3, /* at most, and also the variables */
    MOST = 700 /* candidates of an island: a pool of several tiles */
};

typedef enum shape {
    CLOUD,
    CHAIN,
    ROUGH,   /* with ties, copies, violations, infinities and NaN */
    RIPPLED, /* a plane, above which some points lie */
    PLANE    /* no point dominates another */
} shape;

typedef struct member {
    double goal[GOALS];
    double violation;
    int front;
    bool is_copy, is_out;
} member;

/* The second island's pool: its children, and then their parents. */
static member pool[2 * MOST];
static member survivors[MOST];
static int goals, population;
static shape chosen;

static member score(const double *x) {
    member made = {.goal = {x[0], x[1], goals > 2 ? x[2] : 0}};
    for (int g = 0; g < goals && chosen == CHAIN; g++)
        made.goal[g] = x[0] + x[1] + x[2];
    if (chosen >= RIPPLED) {
        /* Hashed, so that no point repeats or lies on an edge. */
        const double u = fmod(1e3 * (x[0] + 0.7 * x[1] + 0.3 * x[2]) + 0.1, 1);
        const double v = goals > 2 ? fmod(1e4 * u, 1) : 0;
        made = (member){.goal = {u, 1e3 * (2 - u - v), 1e-3 * v}};
        made.goal[1] += chosen == RIPPLED && fmod(1e5 * u, 1) < 0.5 ? 50 : 0;
    }
    if (chosen == ROUGH) {
        const int hash = (int)(1e6 * (x[0] + x[1] + x[2]));
        for (int g = 0; g < goals; g++)
            made.goal[g] = hash % 29 == g ? INFINITY : floor(8 * fmod(1e3 * x[g], 1)) - 3;
        made.goal[1] = hash % 31 == 0 ? -INFINITY : made.goal[1];
        const double violations[] = {0, 0, 1, 1, 2, 1 + x[0], NAN};
        made.violation = violations[hash % 7];
    }
    return made;
}

static member comparable(member one) {
    return isnan(one.violation) ? (member){.violation = INFINITY} : one;
}

static int host(double *values, double *violations, const double *candidates, int64_t count,
                void *user) {
    assert_int_equal(count, 2 * population);
    for (int64_t i = 0; i < count; i++) {
        const member child = score(candidates + GOALS * i);
        memcpy(values + goals * i, child.goal, (size_t)goals * sizeof(double));
        violations[i] = child.violation;
        pool[i % population] = comparable(child);
    }
    return 0;
}

static cld_search *start(const char *algorithm) {
    cld_space *space = box(GOALS, 0, 1);
    cld_objective *objective;
    cld_search *search;
    OK(cld_objective_create_host(&objective, context, space, CLD_FLOAT64, host, NULL));
    for (int g = 1; g < goals; g++)
        OK(cld_objective_add_goal(objective, g == 1 ? "second" : "third", CLD_MINIMIZE));
    OK(cld_search_create(&search, objective, algorithm));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", population));
    OK(cld_search_set_int(search, "islands", 2));
    OK(cld_search_set_real(search, "mutation_rate", chosen == PLANE ? 1 : 0.3));
    OK(cld_search_step(search, 0));
    cld_objective_release(objective);
    cld_space_release(space);
    return search;
}

static void read_island(member *members, cld_search *search) {
    static double candidates[2 * MOST * GOALS];
    static double values[2 * MOST * GOALS];
    OK(cld_search_get_population(candidates, values, NULL, search));
    for (int64_t slot = population; slot < 2 * (int64_t)population; slot++) {
        const member one = score(candidates + GOALS * slot);
        for (int g = 0; g < goals; g++)
            SAME(values[goals * slot + g], isnan(one.violation) ? NAN : one.goal[g]);
        members[slot - population] = comparable(one);
    }
}

static void step(cld_search *search) {
    read_island(pool + population, search);
    OK(cld_search_step(search, 1));
    read_island(survivors, search);
}

static bool is_as_good(const member *a, const member *b) {
    return a->violation == b->violation && a->goal[0] <= b->goal[0] && a->goal[1] <= b->goal[1] &&
           a->goal[2] <= b->goal[2];
}

/* The first of the members with the same score, or -1. */
static int find(const member *members, int count, const member *wanted) {
    for (int i = 0; i < count; i++)
        if (is_as_good(&members[i], wanted) && is_as_good(wanted, &members[i]))
            return i;
    return -1;
}

/* As Deb et al. do: peels off those that none of the rest dominates. */
static void peel_fronts(void) {
    static int dominators[2 * MOST];
    const int count = 2 * population;
    for (int i = 0; i < count; i++) {
        pool[i].is_copy = find(pool, i, &pool[i]) >= 0;
        pool[i].front = -1;
        dominators[i] = 0;
        for (int j = 0; j < count; j++)
            dominators[i] += is_as_good(&pool[j], &pool[i]) && !is_as_good(&pool[i], &pool[j]);
    }
    for (int front = 0, left = count; left > 0; front++) {
        for (int i = 0; i < count; i++)
            pool[i].front = pool[i].front < 0 && dominators[i] == 0 ? front : pool[i].front;
        for (int i = 0; i < count; i++) {
            left -= pool[i].front == front;
            for (int j = 0; j < count && pool[i].front == front; j++)
                dominators[j] -= is_as_good(&pool[i], &pool[j]) && !is_as_good(&pool[j], &pool[i]);
        }
    }
}

static int compare_ranks(const void *first, const void *second) {
    const member *a = first;
    const member *b = second;
    if (a->violation != b->violation)
        return a->violation < b->violation ? -1 : 1;
    return a->is_copy != b->is_copy ? a->is_copy - b->is_copy : a->front - b->front;
}

static void expect_the_best_fronts(void) {
    peel_fronts();
    for (int i = 0; i < population; i++) {
        const int source = find(pool, 2 * population, &survivors[i]);
        assert_true(source >= 0);
        survivors[i].front = pool[source].front;
        survivors[i].is_copy = find(survivors, i, &survivors[i]) >= 0;
    }
    qsort(pool, 2 * (size_t)population, sizeof *pool, compare_ranks);
    for (int i = 0; i < population; i++)
        assert_int_equal(compare_ranks(&survivors[i], &pool[i]), 0);
    for (int i = 0; i < 2 * population && pool[i].violation == pool[0].violation; i++)
        assert_true(survivors[0].goal[0] <= pool[i].goal[0]);
}

static void the_best_fronts_survive_in_order_and_copies_come_last(void **state) {
    const int populations[] = {2, 3, 37, MOST};
    for (goals = 2; goals <= GOALS; goals++) {
        for (chosen = CLOUD; chosen <= RIPPLED; chosen++) {
            for (size_t run = 0; run < 2 * CLD_COUNT(populations); run++) {
                population = populations[run / 2];
                cld_search *search = start(run % 2 ? "nsga3" : "nsga2");
                for (int generation = 0; generation < (population < MOST ? 12 : 2); generation++) {
                    step(search);
                    expect_the_best_fronts();
                }
                cld_search_release(search);
            }
        }
    }
}

/* The pool's extent, and the holders of each goal's least value. */
static double low[GOALS], high[GOALS];

static void measure_pool(void) {
    for (int g = 0; g < goals; g++) {
        low[g] = high[g] = pool[0].goal[g];
        for (int i = 0; i < 2 * population; i++) {
            low[g] = fmin(low[g], pool[i].goal[g]);
            high[g] = fmax(high[g], pool[i].goal[g]);
        }
    }
}

static double distance(const member *a, const member *b) {
    double squares = 0;
    for (int g = 0; g < goals; g++)
        squares += pow((a->goal[g] - b->goal[g]) / (high[g] - low[g]), 2);
    return sqrt(squares);
}

static bool is_a_best(const member *one) {
    return one->goal[0] == low[0] || one->goal[1] == low[1] ||
           (goals > 2 && one->goal[2] == low[2]);
}

typedef struct neighbors {
    int nearest;
    double gap, claim; /* the second gap, less a penalty for lying high */
} neighbors;

static neighbors find_neighbors(int i) {
    neighbors found = {i, INFINITY, INFINITY};
    for (int j = 0; j < 2 * population; j++) {
        if (j == i || pool[j].is_out || (is_a_best(&pool[i]) && is_a_best(&pool[j])))
            continue;
        const double gap = distance(&pool[i], &pool[j]);
        found.claim = fmin(found.claim, fmax(found.gap, gap));
        found.nearest = gap < found.gap ? j : found.nearest;
        found.gap = fmin(found.gap, gap);
    }
    for (int g = 0; g < goals; g++)
        found.claim -= 0.7 * (pool[i].goal[g] - low[g]) / (high[g] - low[g]);
    return found;
}

/* Of each two that are nearest to each other one goes, until only the bests are left. */
static void thin_out(double *gaps) {
    static neighbors all[2 * MOST];
    for (bool is_changed = true; is_changed;) {
        is_changed = false;
        for (int i = 0; i < 2 * population; i++)
            all[i] = find_neighbors(i);
        for (int i = 0; i < 2 * population; i++) {
            const int j = all[i].nearest;
            if (pool[i].is_out)
                continue;
            gaps[i] = is_a_best(&pool[i]) ? INFINITY : all[i].gap;
            pool[i].is_out = !is_a_best(&pool[i]) && all[j].nearest == i &&
                             (is_a_best(&pool[j]) || all[i].claim < all[j].claim);
            is_changed |= pool[i].is_out;
        }
    }
}

static double crowding_distance(const member *one) {
    double sum = 0;
    for (int g = 0; g < goals; g++) {
        double below = -INFINITY;
        double above = INFINITY;
        for (const member *other = pool; other < pool + 2 * (int64_t)population; other++) {
            below = other->goal[g] < one->goal[g] ? fmax(below, other->goal[g]) : below;
            above = other->goal[g] > one->goal[g] ? fmin(above, other->goal[g]) : above;
        }
        sum += (above - below) / (high[g] - low[g]);
    }
    return sum;
}

static void keep_by_crowding_distance(member *kept) {
    static double crowding[2 * MOST];
    for (int i = 0; i < 2 * population; i++)
        crowding[i] = crowding_distance(&pool[i]);
    for (int k = 0; k < population; k++) {
        int best = 0;
        for (int i = 0; i < 2 * population; i++)
            best = crowding[i] > crowding[best] ? i : best;
        kept[k] = pool[best];
        crowding[best] = -1;
    }
}

/* How far the pool's members lie from those that were kept, in all. */
static double loss(const member *kept) {
    double sum = 0;
    for (int i = 0; i < 2 * population; i++) {
        double least = INFINITY;
        for (int k = 0; k < population; k++)
            least = fmin(least, distance(&pool[i], &kept[k]));
        sum += least;
    }
    return sum;
}

static void
a_front_is_thinned_pair_by_pair_and_more_evenly_than_by_crowding_distance(void **state) {
    static member plain[MOST];
    static double gaps[2 * MOST];
    chosen = PLANE;
    population = 300;
    for (goals = 2; goals <= GOALS; goals++) {
        cld_search *search = start("nsga2");
        step(search);
        measure_pool();
        thin_out(gaps);
        double least_kept = INFINITY;
        double greatest_dropped = 0;
        for (int i = 0; i < 2 * population; i++) {
            if (find(survivors, population, &pool[i]) >= 0)
                least_kept = fmin(least_kept, gaps[i]);
            else
                greatest_dropped = fmax(greatest_dropped, gaps[i]);
        }
        assert_true(greatest_dropped < least_kept);
        for (int i = 0; i < population; i++)
            for (int j = 0; j < i; j++)
                assert_true(distance(&survivors[i], &survivors[j]) > greatest_dropped);
        keep_by_crowding_distance(plain);
        assert_true(loss(survivors) < 0.75 * loss(plain));
        cld_search_release(search);
    }
}

static void directions_are_distinct_and_fit_the_population(void **state) {
    const int64_t cases[][3] = {{2, 100, 100}, {3, 100, 91},   {3, 2, 3},      {5, 210, 210},
                                {8, 156, 156}, {10, 275, 275}, {15, 135, 135}, {16, 100, 32}};
    static float vectors[275 * CLD_MAX_GOALS];
    for (size_t c = 0; c < CLD_COUNT(cases); c++) {
        const int64_t size = cases[c][0];
        const cld_directions directions = cld_directions_fit((int)size, cases[c][1]);
        assert_int_equal(directions.count, cases[c][2]);
        cld_directions_write(vectors, &directions);
        for (int64_t i = 0; i < directions.count; i++) {
            for (int64_t j = 0; j <= i; j++) {
                double cosine = 0;
                for (int g = 0; g < size; g++)
                    cosine += (double)vectors[i * size + g] * vectors[j * size + g];
                assert_true(i == j ? fabs(cosine - 1) < 1e-6 : cosine >= 0 && cosine < 1 - 1e-5);
            }
        }
    }
    assert_int_equal(cld_directions_fit(2, 1000000).count, CLD_MAX_DIRECTIONS);
    cld_directions directions;
    FAILS(cld_directions_divide(&directions, 16, 12), CLD_ERROR_LIMIT, "12 divisions of 16 goals");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_best_fronts_survive_in_order_and_copies_come_last),
        TEST(a_front_is_thinned_pair_by_pair_and_more_evenly_than_by_crowding_distance),
        TEST(directions_are_distinct_and_fit_the_population)};
    return RUN(tests);
}
