/* legacy.c's kernel, with an object in each address space. Groups have one item. */
#define CLPROBDIST_NORMAL_OBJ_MEM CLPROBDIST_MEM_TYPE_PRIVATE
#define CLPROBDIST_LOGNORMAL_OBJ_MEM CLPROBDIST_MEM_TYPE_CONSTANT
#define CLPROBDIST_EXPONENTIAL_OBJ_MEM CLPROBDIST_MEM_TYPE_PRIVATE
#define CLPROBDIST_POISSON_OBJ_MEM CLPROBDIST_MEM_TYPE_LOCAL

/* clRNG's headers repeat the types, before clProbDist's or after. */
typedef double cl_double;
typedef int cl_int;

#include <clProbDist/exponential.clh>
#include <clProbDist/gamma.clh>
#include <clProbDist/lognormal.clh>
#include <clProbDist/normal.clh>
#include <clProbDist/poisson.clh>

typedef float cl_float;
typedef ulong cl_ulong;

#define RECORD(call) (*err = CLPROBDIST_ABSTRACT_FUNCTION, *out++ = (call), *out++ = *err)

__kernel void
evaluate(__global const clprobdistNormal *global_normal, __constant clprobdistLognormal *lognormal,
         __global clprobdistExponential *global_exponential, __global const clprobdistGamma *gamma,
         __global clprobdistPoisson *global_poisson, __local clprobdistPoisson *poisson,
         __global const cl_double *rows, __global cl_double *out, cl_uint width) {
    clprobdistNormal own_normal, *normal = &own_normal;
    clprobdistExponential own_exponential, *exponential = &own_exponential;
    clprobdistNormalCopyOverFromGlobal(normal, global_normal);
    clprobdistExponentialCopyOverFromGlobal(exponential, global_exponential);
    clprobdistPoissonCopyOverFromGlobal(poisson, global_poisson);

    const cl_long row = get_global_id(0);
    const cl_double a = rows[4 * row], b = rows[4 * row + 1];
    const cl_double x = rows[4 * row + 2], u = rows[4 * row + 3];
    clprobdistStatus status, *err = &status;
    out += row * width;
#include "legacy_calls.h"
}
