/* A user's elementwise function, and the generator that feeds random nodes. */
#ifndef CLD_TENSOR_FUNCTION_H
#define CLD_TENSOR_FUNCTION_H

#include "runtime/source.h"
#include "tensor/graph.h"

/* It holds no context, so that a node can release it under the graph's lock. */
struct cld_function {
    atomic_int references;
    cld_function_spec spec; /* with its own strings */
    uint64_t hash;          /* of all that its source text depends on */
    bool float64;
    /* For a trusted random function of reals, its maker may name one in fuse/attempts.cl. A CPU
     * calls that on all lanes, and then the function on those that are NaN. It is never freed. */
    const char *attempt;
};

/* Print the prototype of `cld_call_NUMBER`, and the source with that wrapper around it. The wrapper
 * always takes `rng`. */
void cld_function_declare(cld_text *text, const cld_function *function, int number);
void cld_function_define(cld_text *text, const cld_function *function, int number);

struct cld_generator {
    atomic_int references;
    cld_context *context;
    uint64_t seed, draws;
    uint64_t era; /* of the capture that made it, or 0 */
};

/* Takes a draw, and makes the constants for the seed and its number. */
cld_status cld_generator_draw(cld_node *inputs[2], cld_graph *graph, cld_generator *generator);

#endif
