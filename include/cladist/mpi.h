/* Islands over MPI, in the library cladist_mpi. The caller starts and ends MPI, and releases the
 * search before that end. All ranks of the communicator make each call. See docs/islands.md. */
#ifndef CLADIST_MPI_H
#define CLADIST_MPI_H

#include <cladist/job.h>

#include <mpi.h>

/* Opens the device that cld_device_find() gives for the rank's place on its machine. */
CLD_API cld_status cld_mpi_context_create(cld_context **context, MPI_Comm comm, const char *choice);

/* As cld_search_join(), over a duplicate of the communicator. */
CLD_API cld_status cld_mpi_join(cld_search *search, MPI_Comm comm);

#endif
