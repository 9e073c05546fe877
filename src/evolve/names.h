/* Users' names become members of structs in kernel source. */
#ifndef CLD_EVOLVE_NAMES_H
#define CLD_EVOLVE_NAMES_H

#include <cladist/space.h>

typedef char cld_name[CLD_MAX_NAME + 1];

/* Copies `text` if it can only ever be read as an identifier. `what` is, say, "variable". */
cld_status cld_name_set(cld_name name, const char *text, const char *what);

#endif
