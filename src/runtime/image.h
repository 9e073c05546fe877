/* Bytes that are built for a file or a message, and read back: a row of named sections, which may
 * hold sections in turn. docs/checkpoints.md gives their layout. */
#ifndef CLD_RUNTIME_IMAGE_H
#define CLD_RUNTIME_IMAGE_H

#include "runtime/buffer.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "images hold numbers as they lie");

enum {
    CLD_SECTION_NAME = 32, /* bytes, with a final NUL */
    CLD_SECTION_ALIGNMENT = 8
};

/* Borrowed. `at` is NULL for what is missing. */
typedef struct cld_bytes {
    const char *at;
    int64_t size;
} cld_bytes;

/* Start it zeroed. After a failure nothing more is added, so the writer tests `status` once. */
typedef struct cld_image {
    char *bytes;
    int64_t size, capacity;
    cld_status status;
} cld_image;

void cld_image_release(cld_image *image);

static inline cld_bytes cld_image_bytes(const cld_image *image) {
    return (cld_bytes){image->bytes, image->size};
}

/* Adds zeros, and gives them until the next addition, or NULL after a failure. */
char *cld_image_extend(cld_image *image, int64_t size);

void cld_image_add(cld_image *image, const void *bytes, int64_t size);

/* What is added between these two is a section. */
int64_t cld_section_begin(cld_image *image, const char *name);
void cld_section_end(cld_image *image, int64_t begun);

/* Each adds a whole section. A text keeps its final NUL. */
void cld_section_put(cld_image *image, const char *name, const void *bytes, int64_t size);
void cld_section_put_text(cld_image *image, const char *name, const char *text);
void cld_section_put_buffer(cld_image *image, const char *name, const cld_buffer *buffer,
                            int64_t size);

/* Gives the section that is number `index`, from 0, among those with this name. */
cld_bytes cld_section_find(cld_bytes sections, const char *name, int64_t index);

/* These give the first with the name. One that is missing or unfit is CLD_ERROR_FILE. */
cld_status cld_section_view(cld_bytes *found, cld_bytes sections, const char *name, int64_t size);
cld_status cld_section_get(void *target, cld_bytes sections, const char *name, int64_t size);
cld_status cld_section_get_text(const char **text, cld_bytes sections, const char *name);

#endif
