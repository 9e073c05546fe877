/* The function that a search minimises or maximises, with its space and data.
 * docs/objectives.md describes what its source may contain. */
#ifndef CLADIST_OBJECTIVE_H
#define CLADIST_OBJECTIVE_H

#include <cladist/space.h>
#include <cladist/tensor.h>

#define CLD_MAX_DATA 64         /* named tensors in an objective */
#define CLD_MAX_SCRATCH 64      /* scratch arrays */
#define CLD_MAX_GOALS 16        /* with the returned one */
#define CLD_MAX_GROUP_ITEMS 256 /* that score one candidate together */

/* What scores candidates: source or a host function, with its space, goals and data. */
typedef struct cld_objective cld_objective;

/* Whether the lower or the higher value of a goal is the better. */
typedef enum cld_direction {
    CLD_MINIMIZE = 0,
    CLD_MAXIMIZE = 1
} cld_direction;

/* How the work of scoring is spread over the device. */
typedef enum cld_scoring {
    CLD_BY_ITEM = 0,  /* A work item scores one candidate. */
    CLD_BY_GROUP = 1, /* A work group scores one, and shares out its CLD_PARALLEL_FOR loops. */
    CLD_BY_LANES = 2, /* A work item scores several in vector lanes, written with cld_vreal. */
    CLD_BY_EITHER = 3 /* Written as for a group, with the same result by item. A search chooses. */
} cld_scoring;

/* Scores `count` candidates on the host. It writes one value for each goal of each candidate, and
 * may write violations, which start at 0. Returning nonzero ends the call that asked for the
 * scores with CLD_ERROR_FAULT. */
typedef int (*cld_host_function)(double *values, double *violations, const double *candidates,
                                 int64_t count, void *user);

/* A batch of candidates that is still on the device. */
typedef struct cld_candidates cld_candidates;

/* A cld_host_function that fetches what it needs of the batch, as doubles or as tensors. The handle
 * is valid until it returns. */
typedef int (*cld_batch_function)(double *values, double *violations,
                                  const cld_candidates *candidates, int64_t count, void *user);

/* Copies the batch to the host: a row of cld_space_dimension() doubles for each candidate. */
CLD_API cld_status cld_candidates_read(double *values, const cld_candidates *candidates);

/* Makes a snapshot of one variable without leaving the device. It has a row for each candidate, or
 * one element if the variable is CLD_SCALAR, and the type of the variable's member in an
 * objective's source. The caller releases it, and may keep it. */
CLD_API cld_status cld_candidates_get_variable(cld_tensor **values,
                                               const cld_candidates *candidates, const char *name);

/* Makes an objective from OpenCL C source that defines
 *
 *     cld_real objective(cld_candidate c, cld_env env)
 *
 * `dtype` is the type of cld_real: CLD_FLOAT32, CLD_FLOAT64 or CLD_DEFAULT_FLOAT. The space is
 * copied. The source is compiled when it is first used. */
CLD_API cld_status cld_objective_create(cld_objective **objective, cld_context *context,
                                        const cld_space *space, cld_dtype dtype,
                                        const char *source);

/* Makes an objective that hands each batch of candidates to a function on the host. */
CLD_API cld_status cld_objective_create_host(cld_objective **objective, cld_context *context,
                                             const cld_space *space, cld_dtype dtype,
                                             cld_host_function function, void *user);

/* The same for a tensor program: the candidates stay on the device, and only scores cross. */
CLD_API cld_status cld_objective_create_batch(cld_objective **objective, cld_context *context,
                                              const cld_space *space, cld_dtype dtype,
                                              cld_batch_function function, void *user);

/* Ends the caller's hold. A search goes on with its snapshot. */
CLD_API void cld_objective_release(cld_objective *objective);

/* The type of cld_real: CLD_FLOAT32 or CLD_FLOAT64. */
CLD_API cld_dtype cld_objective_dtype(const cld_objective *objective);

/* Sets the direction of the value that the objective returns. The default is CLD_MINIMIZE. */
CLD_API cld_status cld_objective_set_direction(cld_objective *objective, cld_direction direction);

/* Adds a goal after the returned one. The source assigns it to `env->name`. */
CLD_API cld_status cld_objective_add_goal(cld_objective *objective, const char *name,
                                          cld_direction direction);

/* Makes a snapshot of `tensor` available as `env->name`, in place of any data of that name: a
 * row-major CLD_DATA array with its lengths in `env->shape.name`, or a number if the rank is 0.
 * Floating-point data becomes cld_real. New values or lengths compile nothing. */
CLD_API cld_status cld_objective_set_data(cld_objective *objective, const char *name,
                                          cld_tensor *tensor);

/* Gives each candidate a working array `env->name` in global memory, for arrays that are too large
 * for private memory or whose length is only known at run time. Its contents start undefined.
 * Either floating-point dtype means cld_real. */
CLD_API cld_status cld_objective_add_scratch(cld_objective *objective, const char *name,
                                             cld_dtype dtype, int64_t length);

/* Says how the source is written. The default is CLD_BY_ITEM. */
CLD_API cld_status cld_objective_set_scoring(cld_objective *objective, cld_scoring scoring);

/* Says whether the objective is random, so that a search looks for its best mean. By default it is
 * if its source names `rng`, `cld_uniform` or `cld_normal` outside comments. */
CLD_API cld_status cld_objective_set_noisy(cld_objective *objective, bool noisy);

/* Scores `count` candidates: one value for each goal of each and, unless `violations` is NULL, the
 * sum of its constraint violations. `seed` fixes the random streams. A candidate outside the space
 * is CLD_ERROR_ARGUMENT. */
CLD_API cld_status cld_objective_evaluate(double *values, double *violations,
                                          cld_objective *objective, const double *candidates,
                                          int64_t count, uint64_t seed);

/* After cld_objective_evaluate() has met a fault in device code, gives its code and the index of
 * the candidate that caused it. Either may be NULL. */
CLD_API cld_status cld_objective_get_fault(int *code, int64_t *index,
                                           const cld_objective *objective);

#endif
