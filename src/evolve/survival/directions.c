#include "evolve/survival/directions.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/objective.h>

#include <inttypes.h>
#include <math.h>

static const double INNER_SIZE = 0.5;

/* The ways to share the divisions among the goals. A double, because it may be vast. */
static double lattice_size(int goals, int64_t divisions) {
    double size = divisions > 0;
    for (int g = 1; g < goals; g++)
        size = size * (double)(divisions + g) / g;
    return size;
}

static int64_t most_divisions(int goals, int64_t room) {
    int64_t divisions = 0;
    while (lattice_size(goals, divisions + 1) <= (double)room)
        divisions++;
    return divisions;
}

cld_directions cld_directions_fit(int goals, int64_t population) {
    const int64_t room = cld_clamp(population, goals, CLD_MAX_DIRECTIONS);
    cld_directions directions = {.goals = goals, .outer = most_divisions(goals, room)};
    directions.count = (int64_t)lattice_size(goals, directions.outer);
    if (directions.outer < goals)
        directions.inner = most_divisions(goals, room - directions.count);
    directions.count += (int64_t)lattice_size(goals, directions.inner);
    return directions;
}

cld_status cld_directions_divide(cld_directions *directions, int goals, int64_t divisions) {
    const double size = lattice_size(goals, divisions);
    CLD_CHECK(size <= CLD_MAX_DIRECTIONS, CLD_ERROR_LIMIT,
              "%" PRId64 " divisions of %d goals make %.6g directions, and the limit is %d",
              divisions, goals, size, CLD_MAX_DIRECTIONS);
    *directions = (cld_directions){.goals = goals, .outer = divisions, .count = (int64_t)size};
    return CLD_OK;
}

/* Steps to the next way of sharing out the same total. */
static void next_shares(int64_t *shares, int goals) {
    int g = 0;
    while (g < goals - 1 && shares[g] == 0)
        g++;
    const int64_t taken = shares[g];
    shares[g] = 0;
    shares[0] = taken - 1;
    shares[(g + 1) % goals]++;
}

/* Returns the end of what it wrote. */
static float *write_lattice(float *vectors, int goals, int64_t divisions, double size) {
    int64_t shares[CLD_MAX_GOALS] = {divisions};
    for (int64_t left = (int64_t)lattice_size(goals, divisions); left > 0; left--) {
        double point[CLD_MAX_GOALS];
        double squares = 0;
        for (int g = 0; g < goals; g++) {
            point[g] = size * (double)shares[g] / (double)divisions + (1 - size) / goals;
            squares += point[g] * point[g];
        }
        for (int g = 0; g < goals; g++)
            *vectors++ = (float)(point[g] / sqrt(squares));
        next_shares(shares, goals);
    }
    return vectors;
}

void cld_directions_write(float *vectors, const cld_directions *directions) {
    vectors = write_lattice(vectors, directions->goals, directions->outer, 1);
    write_lattice(vectors, directions->goals, directions->inner, INNER_SIZE);
}
