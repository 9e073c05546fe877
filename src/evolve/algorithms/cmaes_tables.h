/* The constants that the host works out for CMA-ES. */
#ifndef CLD_EVOLVE_ALGORITHMS_CMAES_TABLES_H
#define CLD_EVOLVE_ALGORITHMS_CMAES_TABLES_H

#include "evolve/algorithms/cmaes.h"
#include "evolve/layout.h"

/* For rounds of `samples`, which is at least 2. */
cld_cmaes_rates cld_cmaes_rates_for(int64_t dimension, int64_t samples, bool full, bool noisy);

/* Puts each gene's axis on the device, in the layout's precision. */
cld_status cld_cmaes_upload_axes(cld_buffer **buffer, const cld_layout *layout,
                                 cld_context *context);

#endif
