#include "fuzz/fuzz.h"

#include <limits.h>
#include <sys/stat.h>

bool was_accepted;

const char *put_input(const char *name, const void *bytes, size_t size) {
    static const char *folder;
    static char path[PATH_MAX];
    if (folder == NULL) {
        folder = scratch_path();
        assert_int_equal(mkdir(folder, S_IRWXU), 0);
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    write_file(path, (cld_bytes){bytes, (int64_t)size});
    return path;
}

void judge(cld_status status, const char *path) {
    was_accepted = status == CLD_OK;
    const bool blames_input =
        status == CLD_ERROR_FILE || status == CLD_ERROR_LIMIT || status == CLD_ERROR_ARGUMENT;
    if (!was_accepted && !(blames_input && strstr(cld_last_error(), path) != NULL))
        fail_msg("status %d: %s", status, cld_last_error());
}
