/* Cladist: stochastic search on any OpenCL device.
 *
 * Rules that hold for every call:
 * - A call that can fail returns cld_status and leaves a message in cld_last_error().
 * - A call that makes an object returns it through its first argument, NULL on failure. The caller
 *   owns it and ends it with the matching release call. Releasing NULL does nothing.
 * - Objects keep what they depend on alive, so they can be released in any order.
 * - Arrays and strings passed in are copied.
 * - A struct that starts with `size` may grow in later releases: set `size` to its sizeof.
 * - Threads may share a context. Any other object serves one thread at a time.
 *
 * Sharing OpenCL handles needs <cladist/opencl.h>, and MPI <cladist/mpi.h>. Neither is included
 * here. */
#ifndef CLADIST_CLADIST_H
#define CLADIST_CLADIST_H

#include <cladist/checkpoint.h>
#include <cladist/context.h>
#include <cladist/distribution.h>
#include <cladist/front.h>
#include <cladist/job.h>
#include <cladist/kernels.h>
#include <cladist/log.h>
#include <cladist/migration.h>
#include <cladist/multivariate.h>
#include <cladist/objective.h>
#include <cladist/report.h>
#include <cladist/search.h>
#include <cladist/space.h>
#include <cladist/status.h>
#include <cladist/tensor.h>
#include <cladist/tensor/borders.h>
#include <cladist/tensor/capture.h>
#include <cladist/tensor/creation.h>
#include <cladist/tensor/elementwise.h>
#include <cladist/tensor/formula.h>
#include <cladist/tensor/function.h>
#include <cladist/tensor/indexing.h>
#include <cladist/tensor/joining.h>
#include <cladist/tensor/linalg.h>
#include <cladist/tensor/random.h>
#include <cladist/tensor/reductions.h>
#include <cladist/tensor/sorting.h>
#include <cladist/tensor/views.h>
#include <cladist/tsp.h>
#include <cladist/version.h>

#endif
