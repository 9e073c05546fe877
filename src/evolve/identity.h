/* Checksums by which a checkpoint or another rank knows a search's problem. They are part of the
 * checkpoint format, so what goes into them never changes. */
#ifndef CLD_EVOLVE_IDENTITY_H
#define CLD_EVOLVE_IDENTITY_H

#include <cladist/search.h>

typedef struct cld_identity {
    uint32_t space, objective, operators, data;
    uint32_t bits; /* of a real; 0 for a tour */
    uint32_t goals;
    uint32_t maximized; /* a bit for each goal */
    uint32_t is_noisy;
} cld_identity;

/* Folds bytes into a CRC-32, which starts at 0. */
uint32_t cld_checksum(uint32_t sum, const void *bytes, int64_t size);

/* Works out the search's `identity` unless it has one. */
cld_status cld_search_identify(cld_search *search);

/* Fails with `status`, and names the first difference. */
cld_status cld_identity_compare(const cld_identity *ours, const cld_identity *theirs,
                                cld_status status);

#endif
