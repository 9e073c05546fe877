#include "files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_MEBIBYTES = 64,
    MAX_BYTES = MAX_MEBIBYTES << 20
};

/* What two paths to one file have in common: its inode, or if it does not exist yet, its folder's
 * and its name. */
typedef struct file_identity {
    struct stat status;
    char name[NAME_MAX + 1];
} file_identity;

static file_identity *inputs;
static size_t input_count;

static bool is_same_file(const file_identity *a, const file_identity *b) {
    const bool can_be_spoilt = S_ISREG(a->status.st_mode) || a->name[0] != '\0';
    return can_be_spoilt && a->status.st_dev == b->status.st_dev &&
           a->status.st_ino == b->status.st_ino && strcmp(a->name, b->name) == 0;
}

outcome note_input(const char *path) {
    file_identity input = {0};
    REQUIRE(stat(path, &input.status) == 0, BAD_INPUT, "%s: %s", path, strerror(errno));
    for (size_t i = 0; i < input_count; i++)
        if (is_same_file(&inputs[i], &input))
            return DONE;
    file_identity *grown = realloc(inputs, (input_count + 1) * sizeof *inputs);
    REQUIRE_MEMORY(grown);
    inputs = grown;
    inputs[input_count++] = input;
    return DONE;
}

static outcome check_length(size_t length, const char *path) {
    REQUIRE(length <= MAX_BYTES, BAD_INPUT, "%s: the file is past the limit of %d MiB", path,
            MAX_MEBIBYTES);
    return DONE;
}

outcome read_input(char **text, const char *path) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    *text = NULL;
    struct stat status;
    REQUIRE(stat(path, &status) == 0, BAD_INPUT, "%s: %s", path, strerror(errno));
    /* Only reading tells the length of a pipe. Pages that stay untouched cost nothing. */
    const size_t room = S_ISREG(status.st_mode) ? (size_t)status.st_size : MAX_BYTES;
    TRY(check_length(room, path));
    *text = calloc(room + 2, 1);
    REQUIRE_MEMORY(*text);
    FILE *file = fopen(path, "rb");
    REQUIRE(file != NULL, BAD_INPUT, "%s: %s", path, strerror(errno));
    const size_t length = fread(*text, 1, room + 1, file);
    const int error = ferror(file) ? errno : 0;
    fclose(file);
    REQUIRE(error == 0, BAD_INPUT, "%s: %s", path, strerror(error));
    REQUIRE(length > 0, BAD_INPUT, "%s: the file is empty", path);
    TRY(check_length(length, path));
    REQUIRE(length <= room, BAD_INPUT, "%s: the file grew while it was read", path);
    REQUIRE(strlen(*text) == length, BAD_INPUT,
            "%s: this is not plain text: save it as UTF-8 (in a spreadsheet, save it as CSV UTF-8)",
            path);
    const size_t mark = strlen(byte_order_mark);
    if (strncmp(*text, byte_order_mark, mark) == 0)
        memmove(*text, *text + mark, length - mark + 1);
    return note_input(path);
}

/* False, with errno, if the file can be neither written nor made. */
static bool identify_output(file_identity *output, const char *path) {
    *output = (file_identity){0};
    if (stat(path, &output->status) == 0)
        return access(path, W_OK) == 0;
    const char *name = basename(path);
    if (errno != ENOENT || *name == '\0' || lstat(path, &output->status) == 0)
        return false;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    snprintf(output->name, sizeof output->name, "%s", name);
    return stat(folder, &output->status) == 0 && access(folder, W_OK) == 0;
}

/* Whether writing the output would change the file. */
static bool touches(const output_file *output, const file_identity *file) {
    file_identity own;
    if (identify_output(&own, output->path) && is_same_file(&own, file))
        return true;
    char target[PATH_MAX];
    char draft[PATH_MAX + sizeof ".cladist-part"];
    snprintf(draft, sizeof draft, "%s.cladist-part",
             realpath(output->path, target) != NULL ? target : output->path);
    return output->has_draft && identify_output(&own, draft) && is_same_file(&own, file);
}

static outcome check_output(const output_file *output, const output_file *outputs, size_t count) {
    const char *path = output->path;
    file_identity file;
    REQUIRE(identify_output(&file, path), BAD_INPUT, "%s: %s", path, strerror(errno));
    REQUIRE(file.name[0] != '\0' || !S_ISDIR(file.status.st_mode), BAD_INPUT, "%s is a folder",
            path);
    for (size_t i = 0; i < input_count; i++)
        REQUIRE(!touches(output, &inputs[i]), BAD_INPUT,
                "--%s %s would overwrite an input: choose another output", output->option, path);
    for (const output_file *other = outputs; other < outputs + count; other++)
        REQUIRE(other == output || other->path == NULL || !touches(other, &file), BAD_INPUT,
                "--%s and --%s both write %s", output->option, other->option, path);
    file_identity printed = {0};
    REQUIRE(fstat(STDOUT_FILENO, &printed.status) != 0 || !touches(output, &printed), BAD_INPUT,
            "--%s and standard output both write %s", output->option, path);
    return DONE;
}

outcome check_outputs(const output_file *outputs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (outputs[i].path != NULL)
            TRY(check_output(&outputs[i], outputs, count));
    return DONE;
}
