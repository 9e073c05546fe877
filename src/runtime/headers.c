/* Finds the math headers on disk, for kernels that the caller builds. */
#include "runtime/error.h"

#include <cladist/kernels.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Every build and install leaves this beside the library: the folder, or a link to it. */
#define HEADERS "cladist-include"

/* Drivers split options at these. PoCL 3.1 takes no quoting or escape that would prevent it. */
static const char separators[] = " \t\n\v\f\r\"'\\";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_located;
static char found_folder[PATH_MAX];
static char found_option[sizeof "-I" + PATH_MAX];

static cld_status find_folder(void) {
    Dl_info symbol;
    struct link_map *loaded;
    char library[PATH_MAX];
    CLD_CHECK(dladdr1(found_folder, &symbol, (void **)&loaded, RTLD_DL_LINKMAP) != 0,
              CLD_ERROR_FILE, "cannot tell from which file Cladist was loaded");
    /* A program that holds the archive has no name here. */
    const char *file = *loaded->l_name != '\0' ? loaded->l_name : "/proc/self/exe";
    CLD_CHECK(realpath(file, library) != NULL, CLD_ERROR_FILE,
              "cannot find %s, beside which Cladist's headers lie: %s", file, strerror(errno));

    char beside[PATH_MAX + sizeof HEADERS];
    char sample[sizeof beside + sizeof "/cladist/math/portable.h"];
    snprintf(beside, sizeof beside, "%s/" HEADERS, dirname(library));
    snprintf(sample, sizeof sample, "%s/cladist/math/portable.h", beside);
    CLD_CHECK(access(sample, R_OK) == 0 && realpath(beside, found_folder) != NULL, CLD_ERROR_FILE,
              "Cladist's headers are missing: cannot read %s (%s). Install Cladist again, and move "
              "its prefix only as a whole",
              sample, strerror(errno));
    return CLD_OK;
}

static cld_status write_option(void) {
    if (strpbrk(found_folder, separators) == NULL) {
        snprintf(found_option, sizeof found_option, "-I%s", found_folder);
        return CLD_OK;
    }
    /* Never closed, because the option may be used at any time. */
    const int descriptor = open(found_folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    CLD_CHECK(descriptor >= 0, CLD_ERROR_FILE, "cannot open %s: %s", found_folder, strerror(errno));
    snprintf(found_option, sizeof found_option, "-I/proc/self/fd/%d", descriptor);
    return CLD_OK;
}

static cld_status locate_unlocked(void) {
    if (!is_located) {
        CLD_TRY(find_folder());
        CLD_TRY(write_option());
        is_located = true;
    }
    return CLD_OK;
}

static cld_status locate(void) {
    pthread_mutex_lock(&lock);
    const cld_status status = locate_unlocked();
    pthread_mutex_unlock(&lock);
    return status;
}

cld_status cld_include_folder(const char **folder) {
    CLD_CLEAR_RESULT(folder);
    CLD_TRY(locate());
    *folder = found_folder;
    return CLD_OK;
}

cld_status cld_build_option(const char **option) {
    CLD_CLEAR_RESULT(option);
    CLD_TRY(locate());
    *option = found_option;
    return CLD_OK;
}
