/* Lets the caller's own OpenCL kernels include the headers in <cladist/math/>.
 *
 * The headers are found from where the library lies, so a build folder, an installed prefix that
 * was moved, and a wheel all serve. If they are missing, both calls fail with CLD_ERROR_FILE. The
 * strings belong to the library and last as long as it does. */
#ifndef CLADIST_KERNELS_H
#define CLADIST_KERNELS_H

#include <cladist/status.h>

/* The absolute path of the folder that holds cladist/math/. */
CLD_API cld_status cld_include_folder(const char **folder);

/* The option for clBuildProgram that searches that folder. It is one word, and is meant for this
 * process: a path that a driver would split is given through a file descriptor. */
CLD_API cld_status cld_build_option(const char **option);

#endif
