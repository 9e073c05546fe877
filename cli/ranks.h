/* The processes that run one command together under an MPI launcher. Without one there is only
 * rank 0, and MPI is never started. Every rank makes each of these calls. */
#ifndef CLI_RANKS_H
#define CLI_RANKS_H

#include "command.h"

outcome start_ranks(void);
void end_ranks(void);

bool is_first_rank(void);

/* Ends a step alike on all ranks: as on the first where it failed, which alone says why. */
outcome agree(outcome own);

outcome open_device(cld_context **context, const char *choice);
outcome join_ranks(cld_search *search);

#endif
