/* Prey and predators on a periodic grid, as a chemical Langevin equation: formulas, and a capture.
 *
 *     predator_prey [PICTURE.ppm [STEPS [PACE]]]
 *
 * The model is Rosenzweig and MacArthur's, and counts the animals in each cell. It starts at its
 * unstable equilibrium, and noise alone grows into spiral waves. PACE scales the reactions: at 0
 * the animals only wander, and their totals stay as they are. */
#include <cladist/cladist.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    ROWS = 200,
    COLUMNS = 300
};

/* An event that is expected n times in a step happens n + sqrt(n) * normal times. Noise can take a
 * count a little below 0. Rates ignore that part, since clipping the count would add animals. */
static const char react[] = "u = maximum(prey, 0); v = maximum(predators, 0); dt = 0.1 * pace\n"
                            "n = dt * u;                  born = n + sqrt(n) * normal(rng, n)\n"
                            "n = dt * u * u / 10000;      starved = n + sqrt(n) * normal(rng, n)\n"
                            "n = dt * u * v / (u + 3000); eaten = n + sqrt(n) * normal(rng, n)\n"
                            "n = dt * 0.6 * v;            died = n + sqrt(n) * normal(rng, n)\n"
                            "prey = prey + born - starved - eaten\n"
                            "predators = predators + 2 * eaten - died";

/* The net flow over an edge is drawn once, so what one cell loses its neighbour gains. */
static const char wander[] =
    "here = 0.1 * maximum(x, 0); below = roll(here, -1, 0); beside = roll(here, -1, 1)\n"
    "down = here - below + sqrt(here + below) * normal(rng, x)\n"
    "right = here - beside + sqrt(here + beside) * normal(rng, x)\n"
    "x = x + (roll(down, 1, 0) - down) + (roll(right, 1, 1) - right)";

static cld_status step(cld_tensor **next, cld_tensor *const *state, void *rng) {
    cld_tensor *pace = state[2];
    cld_status status = CLD_OK;
    for (int i = 0; i < 2 && status == CLD_OK; i++) {
        next[i] = cld_tensor_retain(state[i]);
        const cld_binding names[] = {{"x", &next[i], NULL}, {"rng", NULL, rng}};
        status = cld_tensor_compute(wander, 2, names);
    }
    const cld_binding names[] = {{"prey", &next[0], NULL},
                                 {"predators", &next[1], NULL},
                                 {"pace", &pace, NULL},
                                 {"rng", NULL, rng}};
    return status == CLD_OK ? cld_tensor_compute(react, 4, names) : status;
}

static double counts[2][ROWS * COLUMNS];

/* Both of these serve the device's default float, which is float32 if it has no doubles. */
static cld_status fill(cld_tensor **field, cld_context *context, double count) {
    const int64_t grid[] = {ROWS, COLUMNS};
    cld_tensor *number = NULL;
    cld_status status = cld_tensor_create(field, context, CLD_DEFAULT_FLOAT, 2, grid, NULL);
    if (status == CLD_OK)
        status = cld_tensor_real(&number, context, count);
    if (status == CLD_OK)
        status = cld_tensor_assign(*field, number);
    cld_tensor_release(number);
    return status;
}

static cld_status read_counts(double *cells, cld_tensor *field) {
    static float narrow[ROWS * COLUMNS];
    if (cld_tensor_dtype(field) == CLD_FLOAT64)
        return cld_tensor_read(cells, sizeof counts[0], field);
    const cld_status status = cld_tensor_read(narrow, sizeof narrow, field);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        cells[i] = narrow[i];
    return status;
}

static int shade(double count, double full) {
    return count < 0 ? 0 : count > full ? 255 : (int)(255 * count / full);
}

/* Prints the totals, and draws predators in red and prey in green. */
static bool report(const char *path) {
    FILE *picture = fopen(path, "wb");
    if (picture == NULL)
        return false;
    fprintf(picture, "P6 %d %d 255\n", COLUMNS, ROWS);
    double totals[2] = {0};
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        fprintf(picture, "%c%c%c", shade(counts[1][i], 15000), shade(counts[0][i], 9000), 64);
        totals[0] += counts[0][i];
        totals[1] += counts[1][i];
    }
    printf("%.6f prey, %.6f predators\n", totals[0], totals[1]);
    const bool is_written = !ferror(picture);
    return fclose(picture) == 0 && is_written;
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "predator_prey.ppm";
    const int64_t steps = argc > 2 ? strtoll(argv[2], NULL, 10) : 3000;
    const double pace = argc > 3 ? strtod(argv[3], NULL) : 1;
    cld_context *context = NULL;
    cld_generator *rng = NULL;
    cld_capture *capture = NULL;
    cld_tensor *state[3] = {NULL};

    bool failed = cld_context_create(&context, NULL) || cld_generator_create(&rng, context, 1) ||
                  fill(&state[0], context, 1285.7) || fill(&state[1], context, 3734.7) ||
                  cld_tensor_real(&state[2], context, pace) ||
                  cld_capture_create(&capture, context, step, rng, 3, state, 2) ||
                  cld_capture_repeat(state, capture, steps) || read_counts(counts[0], state[0]) ||
                  read_counts(counts[1], state[1]);

    if (failed) {
        fprintf(stderr, "%s\n", cld_last_error());
    } else if (!report(path)) {
        perror(path);
        failed = true;
    }

    for (int i = 0; i < 3; i++)
        cld_tensor_release(state[i]);
    cld_capture_release(capture);
    cld_generator_release(rng);
    cld_context_release(context);
    return failed;
}
