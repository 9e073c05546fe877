#include "ranks.h"

#include <limits.h>
#include <stdlib.h>

#ifdef WITH_MPI
#include <cladist/mpi.h>
#endif

static int rank;

/* How many processes a launcher started, or 1. Slurm's count only tells with PMIx beside it: other
 * tasks of a step are independent. */
static long launched_ranks(void) {
    const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                                 getenv("PMIX_RANK") != NULL ? "SLURM_STEP_NUM_TASKS"
                                                             : "PMIX_SIZE"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *size = getenv(names[i]);
        if (size != NULL)
            return strtol(size, NULL, 10);
    }
    const char *place = getenv("PMIX_RANK");
    return place != NULL ? strtol(place, NULL, 10) + 1 : 1; /* at least */
}

bool is_first_rank(void) {
    return rank == 0;
}

#ifdef WITH_MPI

static bool has_started;
static int ranks = 1;

outcome start_ranks(void) {
    const long launched = launched_ranks();
    if (launched <= 1 && getenv("PMIX_RANK") == NULL)
        return DONE;
    int threading;
    has_started = MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading) == MPI_SUCCESS;
    REQUIRE(has_started, FAILED, "MPI could not be started");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    REQUIRE(ranks > 1 || launched <= 1, BAD_INPUT,
            "%ld ranks were started, but MPI sees only one: use the launcher of the MPI that this "
            "cladist was built with",
            launched);
    if (ranks > 1)
        hold_complaints(rank);
    return DONE;
}

void end_ranks(void) {
    if (has_started)
        MPI_Finalize();
}

outcome agree(outcome own) {
    if (ranks == 1)
        return own;
    const int claim[2] = {own == DONE ? INT_MAX : rank, (int)own};
    int first[2];
    MPI_Allreduce(claim, first, 1, MPI_2INT, MPI_MINLOC, MPI_COMM_WORLD);
    release_complaints(first[0] == rank);
    return (outcome)first[1];
}

outcome open_device(cld_context **context, const char *choice) {
    return library(ranks > 1 ? cld_mpi_context_create(context, MPI_COMM_WORLD, choice)
                             : cld_context_create(context, choice));
}

outcome join_ranks(cld_search *search) {
    return ranks > 1 ? library(cld_mpi_join(search, MPI_COMM_WORLD)) : DONE;
}

#else

outcome start_ranks(void) {
    REQUIRE(launched_ranks() <= 1, BAD_INPUT,
            "several ranks were started, but this cladist was built without MPI: run it alone, or "
            "install MPI (apt install libopenmpi-dev) and build it again");
    return DONE;
}

void end_ranks(void) {
}

outcome agree(outcome own) {
    return own;
}

outcome open_device(cld_context **context, const char *choice) {
    return library(cld_context_create(context, choice));
}

outcome join_ranks(cld_search *search) {
    (void)search;
    return DONE;
}

#endif
