#include "evolve/checkpoint/format.h"

#include "evolve/search.h"
#include "runtime/error.h"
#include "runtime/file.h"

#include <cladist/checkpoint.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A transfer as text would change one of these bytes. */
#define MAGIC                                                                                      \
    "\x89"                                                                                         \
    "CLD\r\n\x1a\n"

/* The first two fields are the same in every version. */
typedef struct file_head {
    char magic[sizeof MAGIC - 1];
    uint32_t version;
    uint32_t checksum; /* of the sections */
    int64_t size;      /* likewise */
} file_head;

void cld_checkpoint_begin(cld_image *image) {
    cld_image_extend(image, sizeof(file_head));
}

cld_status cld_checkpoint_write(cld_image *image, const char *path) {
    CLD_TRY(image->status);
    file_head head = {.version = CLD_CHECKPOINT_VERSION,
                      .size = image->size - (int64_t)sizeof head};
    memcpy(head.magic, MAGIC, sizeof head.magic);
    head.checksum = cld_checksum(0, image->bytes + sizeof head, head.size);
    memcpy(image->bytes, &head, sizeof head);
    return cld_file_replace(path, image->bytes, (size_t)image->size, true);
}

static cld_status read_head(file_head *head, FILE *in, int64_t file_size) {
    CLD_CHECK(file_size > 0, CLD_ERROR_FILE, "it is empty");
    const size_t count = fread(head, 1, sizeof *head, in);
    CLD_CHECK(memcmp(head->magic, MAGIC, count < sizeof head->magic ? count : sizeof head->magic) ==
                  0,
              CLD_ERROR_FILE, "it is not a Cladist checkpoint");
    CLD_CHECK(count == sizeof *head, CLD_ERROR_FILE, "it is damaged: it ends after %zu bytes",
              count);
    CLD_CHECK(head->version <= CLD_CHECKPOINT_VERSION, CLD_ERROR_FILE,
              "it has format version %u, and this release reads up to version %d: use a newer "
              "Cladist",
              head->version, CLD_CHECKPOINT_VERSION);
    CLD_CHECK(head->version > 0 && head->size >= 0, CLD_ERROR_FILE, "it is damaged in its head");
    CLD_CHECK(head->size == file_size - (int64_t)sizeof *head, CLD_ERROR_FILE,
              "it is damaged: it has %" PRId64 " bytes, and was saved with %" PRIu64, file_size,
              (uint64_t)head->size + sizeof *head);
    return CLD_OK;
}

static cld_status read_sections(cld_image *sections, FILE *in) {
    struct stat file;
    CLD_CHECK(fstat(fileno(in), &file) == 0 && S_ISREG(file.st_mode), CLD_ERROR_FILE,
              "it is not an ordinary file");
    file_head head;
    CLD_TRY(read_head(&head, in, file.st_size));
    char *bytes = cld_image_extend(sections, head.size);
    CLD_TRY(sections->status);
    CLD_CHECK(fread(bytes, 1, (size_t)head.size, in) == (size_t)head.size, CLD_ERROR_FILE, "%s",
              strerror(errno));
    CLD_CHECK(cld_checksum(0, bytes, head.size) == head.checksum, CLD_ERROR_FILE,
              "it is damaged: its checksum does not match");
    return CLD_OK;
}

cld_status cld_checkpoint_read(cld_image *sections, const char *path) {
    /* Opening a pipe would otherwise wait for a writer. */
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    CLD_CHECK(file >= 0, CLD_ERROR_FILE, "%s", strerror(errno));
    FILE *in = fdopen(file, "r");
    if (in == NULL)
        close(file);
    CLD_CHECK_ALLOCATED(in);
    const cld_status status = read_sections(sections, in);
    fclose(in);
    return status;
}

cld_status cld_checkpoint_open(cld_image *file, cld_search *search, const char *path) {
    cld_identity identity;
    CLD_TRY(cld_checkpoint_read(file, path));
    CLD_TRY(cld_section_get(&identity, cld_image_bytes(file), "problem", sizeof identity));
    CLD_TRY(cld_search_identify(search));
    return cld_identity_compare(&search->identity, &identity, CLD_ERROR_FILE);
}
