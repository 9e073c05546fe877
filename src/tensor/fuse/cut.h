/* Where to cut a graph that is too large, in the order of its making. That follows the program's
 * own steps, and the cheapest cut lies at the same place in each, so the pieces of a loop repeat
 * and are compiled once. */
#ifndef CLD_TENSOR_FUSE_CUT_H
#define CLD_TENSOR_FUSE_CUT_H

#include "tensor/node.h"

/* Sorts collected nodes, drops the constants that are no targets, and notes in `last_use` the
 * number of each one's last user. `costs`, which the caller frees, gets the bytes that a cut before
 * each node would store. */
cld_status cld_cuts_measure(int64_t **costs, cld_nodes *nodes);

/* The best of the cuts before the nodes `low` to `high`, where 0 < low <= high. */
int64_t cld_cut_choose(const int64_t *costs, const cld_nodes *nodes, int64_t low, int64_t high);

#endif
