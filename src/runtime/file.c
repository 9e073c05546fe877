#include "runtime/file.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".cladist-part"

/* The name is always the same, so that killed writers leave at most one behind. */
typedef struct draft {
    char target[PATH_MAX];
    char name[PATH_MAX + sizeof SUFFIX];
    FILE *out;
} draft;

cld_status cld_cannot_write(const char *path) {
    return CLD_FAIL(CLD_ERROR_WRITE, "%s cannot be written: %s", path, strerror(errno));
}

/* Another writer may hold the draft, or have renamed it since it was opened. */
static bool is_ours(int file, const char *name) {
    struct stat opened;
    struct stat named;
    return (flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
           fstat(file, &opened) == 0 && stat(name, &named) == 0 && opened.st_ino == named.st_ino;
}

/* For a file that does not exist yet, which realpath() cannot name. */
static bool follow_link(char *target, const char *path) {
    char link[PATH_MAX] = "";
    const char *slash = strrchr(path, '/');
    const bool is_link = readlink(path, link, sizeof link - 1) > 0;
    const int folder = is_link && link[0] != '/' && slash != NULL ? (int)(slash - path) + 1 : 0;
    errno = ENAMETOOLONG;
    return snprintf(target, PATH_MAX, "%.*s%s", folder, path, is_link ? link : path) < PATH_MAX;
}

static cld_status begin(draft *new, const char *path) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || *path == '\0'))
        return cld_cannot_write(path);
    CLD_CHECK(!exists || S_ISREG(old.st_mode), CLD_ERROR_WRITE,
              "%s cannot be written: it is not an ordinary file", path);
    /* A link stays, and the file that it names is replaced. */
    if (exists ? access(path, W_OK) != 0 || realpath(path, new->target) == NULL
               : !follow_link(new->target, path))
        return cld_cannot_write(path);
    snprintf(new->name, sizeof new->name, "%s" SUFFIX, new->target);
    const int file = open(new->name, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW,
                          exists ? (old.st_mode & ACCESSPERMS) | S_IWUSR : DEFFILEMODE);
    if (file < 0)
        return cld_cannot_write(path);
    cld_status status = CLD_OK;
    if (!is_ours(file, new->name))
        status = CLD_FAIL(CLD_ERROR_WRITE, "%s is being written by another process", path);
    else if (ftruncate(file, 0) != 0 || (new->out = fdopen(file, "w")) == NULL)
        status = cld_cannot_write(path);
    if (status != CLD_OK)
        close(file);
    return status;
}

/* Makes the new name last. Where that fails, a crash leaves the old file, which is whole too. */
static void sync_folder(char *path) {
    const int folder = open(dirname(path), O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

cld_status cld_file_replace(const char *path, const void *bytes, size_t size, bool durable) {
    draft new;
    CLD_TRY(begin(&new, path));
    const bool is_written = fwrite(bytes, 1, size, new.out) == size && fflush(new.out) == 0 &&
                            (!durable || fsync(fileno(new.out)) == 0) &&
                            rename(new.name, new.target) == 0;
    const cld_status status = is_written ? CLD_OK : cld_cannot_write(path);
    if (!is_written)
        unlink(new.name);
    else if (durable)
        sync_folder(new.target);
    fclose(new.out);
    return status;
}

cld_status cld_file_probe(const char *path) {
    draft new;
    CLD_TRY(begin(&new, path));
    unlink(new.name);
    fclose(new.out);
    return CLD_OK;
}

int64_t cld_file_stamp(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0)
        return 0;
    return (int64_t)(cld_hash_bytes(file.st_ino, &file.st_mtim, sizeof file.st_mtim) | 1);
}
