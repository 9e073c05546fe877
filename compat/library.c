/* The calls that belong to no distribution: the last message, and where the headers are. */
#include "error.h"

#include <cladist/kernels.h>

#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    TEXT_BYTES = PATH_MAX + 256
};

static _Thread_local char message[TEXT_BYTES];

void clprobdist_set_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
}

const char *clprobdistGetErrorString(void) {
    return message;
}

/* CLPROBDIST_ROOT, or NULL if that is unset or empty. */
static const char *chosen_root(void) {
    const char *root = getenv("CLPROBDIST_ROOT");
    return root != NULL && *root != '\0' ? root : NULL;
}

const char *clprobdistGetLibraryRoot(void) {
    static _Thread_local char path[PATH_MAX];
    const char *folder;
    if (chosen_root() != NULL)
        return chosen_root();
    if (cld_include_folder(&folder) != CLD_OK)
        return CLPROBDIST_FAIL(NULL, "%s", cld_last_error());
    snprintf(path, sizeof path, "%s", folder);
    return dirname(path);
}

static bool has_header(const char *root, const char *name) {
    char path[TEXT_BYTES];
    snprintf(path, sizeof path, "%s/include/%s", root, name);
    return access(path, F_OK) == 0;
}

static clprobdistStatus option_for_root(const char **option, const char *root) {
    static _Thread_local char text[TEXT_BYTES];
    if (strlen(root) >= PATH_MAX)
        return CLPROBDIST_FAIL(CLPROBDIST_OUT_OF_RESOURCES,
                               "CLPROBDIST_ROOT is longer than a path can be");
    if (strpbrk(root, " \t\n\v\f\r\"") != NULL)
        return CLPROBDIST_FAIL(CLPROBDIST_INVALID_ENVIRONMENT,
                               "CLPROBDIST_ROOT is '%s', but a build option cannot hold a space or "
                               "a quotation mark: unset it",
                               root);
    /* The original's kernels would compile, and then misread the objects made here. */
    if (has_header(root, "clProbDist/clProbDist.clh") && !has_header(root, "cladist/math"))
        return CLPROBDIST_FAIL(CLPROBDIST_INVALID_ENVIRONMENT,
                               "CLPROBDIST_ROOT is '%s', whose headers are not Cladist's: unset it",
                               root);
    snprintf(text, sizeof text, "-I%s/include", root);
    *option = text;
    return CLPROBDIST_SUCCESS;
}

const char *clprobdistGetLibraryDeviceIncludes(cl_int *err) {
    const char *root = chosen_root();
    const char *option = NULL;
    clprobdistStatus status = CLPROBDIST_SUCCESS;
    if (root != NULL)
        status = option_for_root(&option, root);
    else if (cld_build_option(&option) != CLD_OK)
        status = CLPROBDIST_FAIL(CLPROBDIST_INVALID_ENVIRONMENT, "%s", cld_last_error());
    if (err != NULL)
        *err = status;
    return option;
}
