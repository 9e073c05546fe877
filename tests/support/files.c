#include "support/files.h"

#include <ftw.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

enum {
    MOST_PATHS = 512,
    PATH_BYTES = 64,
    MOST_ARGUMENTS = 8
};

static char folder[] = "/tmp/cladist-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(void) {
    static char paths[MOST_PATHS][PATH_BYTES];
    static int count;
    if (count == 0) {
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    assert_true(count < MOST_PATHS);
    snprintf(paths[count], PATH_BYTES, "%s/%d", folder, count);
    return paths[count++];
}

/* zlib passes a file that is not packed through as it is. */
cld_image read_file(const char *path) {
    cld_image contents = {0};
    gzFile in = gzopen(path, "rb");
    assert_non_null(in);
    char block[BUFSIZ];
    for (int count; (count = gzread(in, block, sizeof block)) > 0;)
        cld_image_add(&contents, block, count);
    gzclose(in);
    return contents;
}

void write_file(const char *path, cld_bytes contents) {
    gzFile out = gzopen(path, "wbT");
    assert_non_null(out);
    assert_int_equal(gzwrite(out, contents.at, (unsigned)contents.size), contents.size);
    gzclose(out);
}

const char *unpack_fixture(const char *name) {
    char packed[PATH_BYTES * 2];
    snprintf(packed, sizeof packed, "tests/fixtures/%s.gz", name);
    cld_image contents = read_file(packed);
    const char *path = scratch_path();
    write_file(path, cld_image_bytes(&contents));
    cld_image_release(&contents);
    return path;
}

int run_again(const char *first, ...) {
    const char *arguments[MOST_ARGUMENTS + 2] = {"/proc/self/exe", first};
    va_list rest;
    va_start(rest, first);
    for (int i = 2; i <= MOST_ARGUMENTS && arguments[i - 1] != NULL; i++)
        arguments[i] = va_arg(rest, const char *);
    va_end(rest);
    pid_t pid;
    assert_int_equal(posix_spawn(&pid, arguments[0], NULL, NULL, (char *const *)arguments, environ),
                     0);
    return pid;
}

int await_child(int pid) {
    int status;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    return status;
}
