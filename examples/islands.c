/* One search on all ranks of an MPI job, for the lowest energy of 13 atoms under the Lennard-Jones
 * potential. The optimum, an icosahedron, has -44.326801.
 *
 *     mpirun -n 4 islands [CHECKPOINT]
 *
 * With a checkpoint, a job that is killed goes on when it is started again, on any number of ranks.
 */
#include <cladist/cladist.h>
#include <cladist/mpi.h>

#include <inttypes.h>
#include <stdio.h>

static const char source[] =
    "cld_real objective(cld_candidate c, cld_env env) {\n"
    "    cld_real energy = 0;\n"
    "    for (int i = 0; i < 13; i++)\n"
    "        for (int j = 0; j < i; j++) {\n"
    "            const cld_real x = c->x[i] - c->x[j], y = c->y[i] - c->y[j];\n"
    "            const cld_real z = c->z[i] - c->z[j];\n"
    "            const cld_real square = x * x + y * y + z * z;\n"
    "            const cld_real pull = 1 / (square * square * square);\n"
    "            energy += 4 * pull * (pull - 1);\n"
    "        }\n"
    "    return energy;\n"
    "}\n";

int main(int argc, char **argv) {
    int threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    cld_context *context = NULL;
    cld_space *space = NULL;
    cld_objective *objective = NULL;
    cld_search *search = NULL;
    cld_result result = {.size = sizeof result};

    /* Until the search has joined the job, a rank can fail alone. */
    if (cld_mpi_context_create(&context, MPI_COMM_WORLD, NULL) || cld_space_create(&space) ||
        cld_space_add_real(space, "x", 13, -1.5, 1.5) ||
        cld_space_add_real(space, "y", 13, -1.5, 1.5) ||
        cld_space_add_real(space, "z", 13, -1.5, 1.5) ||
        cld_objective_create(&objective, context, space, CLD_DEFAULT_FLOAT, source) ||
        cld_search_create(&search, objective, "cmaes") || cld_search_set_int(search, "seed", 1) ||
        cld_search_set_real(search, "target", -44.3268) ||
        cld_search_set_int(search, "max_evaluations", 100000000)) {
        fprintf(stderr, "%s\n", cld_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    /* From here on, each call ends alike on all ranks. */
    const bool failed = cld_mpi_join(search, MPI_COMM_WORLD) ||
                        cld_search_set_checkpoint(search, argc > 1 ? argv[1] : NULL) ||
                        cld_search_run(search) || cld_search_get_result(&result, search);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0 && failed)
        fprintf(stderr, "%s\n", cld_last_error());
    else if (rank == 0)
        printf("energy %.6f after %" PRId64 " evaluations on %d ranks\n", result.value,
               result.evaluations, result.ranks);

    cld_search_release(search);
    cld_objective_release(objective);
    cld_space_release(space);
    cld_context_release(context);
    MPI_Finalize();
    return failed;
}
