/* CMA-ES in work groups of many items, on problems small enough for Oclgrind. */
#include "evolve/objective.h"
#include "support/support.h"

/* With a slope of 0 it is flat, which brings on restarts. */
static const char source[] = "cld_vreal objective(cld_vcandidate c, cld_env env) {\n"
                             "    cld_require_le(env, c->x[1], 4);\n"
                             "    const cld_vreal sum = c->x[0] * c->x[1] + c->rate + c->w[0];\n"
                             "    return env->slope * (sum + cld_to_vreal(c->n));\n"
                             "}\n";

typedef struct shape {

    cld_scoring scoring;
    cld_placement placement;
    const char *covariance;
} shape;

static cld_search *run(shape chosen, float slope, int64_t population, int64_t generations) {

    context->device.max_group_size = 16;
    context->device.float_lanes = 2;
    cld_space *space = box(2, -5, 5);
    OK(cld_space_add_log_real(space, "rate", CLD_SCALAR, 0.01, 10));
    OK(cld_space_add_simplex(space, "w", 2));
    OK(cld_space_add_int(space, "n", CLD_SCALAR, -3, 3));
    cld_objective *objective;
    cld_tensor *tensor;
    cld_search *search;
    OK(cld_tensor_create(&tensor, context, CLD_FLOAT32, 0, NULL, &slope));
    OK(cld_objective_create(&objective, context, space, CLD_FLOAT32, source));
    OK(cld_objective_set_data(objective, "slope", tensor));
    OK(cld_objective_set_scoring(objective, chosen.scoring));
    objective->placement = chosen.placement;
    OK(cld_search_create(&search, objective, "cmaes"));
    OK(cld_search_set_int(search, "seed", 1));
    OK(cld_search_set_int(search, "population", population));
    OK(cld_search_set_int(search, "islands", 2));
    OK(cld_search_set_text(search, "covariance", chosen.covariance));
    OK(cld_search_set_start(search, (const double[]){1, 2, 3, 0.25, 0.75, -1}, 1));
    OK(cld_search_step(search, generations));
    cld_tensor_release(tensor);
    cld_objective_release(objective);
    cld_space_release(space);
    return search;
}

/* A CPU keeps its groups of one item: PoCL miscompiles these kernels' branches around barriers. */
static void expect_as_serial(shape grouped, float slope, int64_t population, int64_t generations) {
    const shape serial = {.covariance = grouped.covariance};
    const bool is_gpu = context->device.info.is_gpu;
    pose_as_gpu(false);
    cld_search *one = run(serial, slope, population, generations);
    pose_as_gpu(is_gpu);
    cld_search *other = run(grouped, slope, population, generations);
    expect_same_search(one, other, false);
    cld_search_release(one);
    cld_search_release(other);
}

static void the_full_form_does_not_depend_on_the_groups_shape(void **state) {
    const shape grouped = {CLD_BY_LANES, CLD_PLACE_LOCAL, "full"};
    /* Enough samples to be merged, and then enough flat rounds for a restart that gathers. */
    expect_as_serial(grouped, 1, 70, 3);
    expect_as_serial(grouped, 0, 13, 20);
}

static void nor_does_the_diagonal_form_when_groups_score(void **state) {
    expect_as_serial((shape){CLD_BY_GROUP, CLD_PLACE_GLOBAL, "diagonal"}, 1, 9, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_full_form_does_not_depend_on_the_groups_shape),
                                       TEST(nor_does_the_diagonal_form_when_groups_score)};
    return RUN(tests);
}
