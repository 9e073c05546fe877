/* The release, as built against and as linked. */
#ifndef CLADIST_VERSION_H
#define CLADIST_VERSION_H

#include <cladist/export.h>

/* Major, minor and patch. */
#define CLD_VERSION "1.0.0"

/* The CLD_VERSION of the library in use. */
CLD_API const char *cld_version(void);

#endif
