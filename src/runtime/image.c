#include "runtime/image.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <stdio.h>

typedef struct section_head {
    char name[CLD_SECTION_NAME];
    int64_t size;
} section_head;

void cld_image_release(cld_image *image) {
    free(image->bytes);
    *image = (cld_image){0};
}

char *cld_image_extend(cld_image *image, int64_t size) {
    if (image->status != CLD_OK)
        return NULL;
    if (image->bytes == NULL || image->size + size > image->capacity) {
        const int64_t capacity = image->size + size + image->capacity / 2 + BUFSIZ;
        char *bytes = realloc(image->bytes, (size_t)capacity);
        if (bytes == NULL) {
            image->status = CLD_OUT_OF_MEMORY();
            return NULL;
        }
        image->bytes = bytes;
        image->capacity = capacity;
    }
    image->size += size;
    return memset(image->bytes + image->size - size, 0, (size_t)size);
}

void cld_image_add(cld_image *image, const void *bytes, int64_t size) {
    char *room = cld_image_extend(image, size);
    if (room != NULL && size > 0)
        memcpy(room, bytes, (size_t)size);
}

int64_t cld_section_begin(cld_image *image, const char *name) {
    section_head head = {0};
    snprintf(head.name, sizeof head.name, "%s", name);
    cld_image_add(image, &head, sizeof head);
    return image->size;
}

void cld_section_end(cld_image *image, int64_t begun) {
    const int64_t size = image->size - begun;
    if (cld_image_extend(image, cld_round_up(size, CLD_SECTION_ALIGNMENT) - size) != NULL)
        memcpy(image->bytes + begun - sizeof size, &size, sizeof size);
}

void cld_section_put(cld_image *image, const char *name, const void *bytes, int64_t size) {
    const int64_t begun = cld_section_begin(image, name);
    cld_image_add(image, bytes, size);
    cld_section_end(image, begun);
}

void cld_section_put_text(cld_image *image, const char *name, const char *text) {
    cld_section_put(image, name, text, (int64_t)strlen(text) + 1);
}

void cld_section_put_buffer(cld_image *image, const char *name, const cld_buffer *buffer,
                            int64_t size) {
    const int64_t begun = cld_section_begin(image, name);
    char *room = cld_image_extend(image, size);
    if (room != NULL)
        image->status = cld_buffer_read(room, buffer, 0, size);
    cld_section_end(image, begun);
}

cld_bytes cld_section_find(cld_bytes sections, const char *name, int64_t index) {
    section_head head;
    for (int64_t at = 0; at + (int64_t)sizeof head <= sections.size;) {
        memcpy(&head, sections.at + at, sizeof head);
        at += (int64_t)sizeof head;
        if (head.size < 0 || head.size > sections.size - at)
            break;
        if (strncmp(head.name, name, sizeof head.name) == 0 && index-- == 0)
            return (cld_bytes){sections.at + at, head.size};
        at += cld_round_up(head.size, CLD_SECTION_ALIGNMENT);
    }
    return (cld_bytes){0};
}

static cld_status refuse(const char *name) {
    return CLD_FAIL(CLD_ERROR_FILE, "its part '%s' is missing or has the wrong size", name);
}

cld_status cld_section_view(cld_bytes *found, cld_bytes sections, const char *name, int64_t size) {
    *found = cld_section_find(sections, name, 0);
    return found->at != NULL && found->size == size ? CLD_OK : refuse(name);
}

cld_status cld_section_get(void *target, cld_bytes sections, const char *name, int64_t size) {
    cld_bytes found;
    CLD_TRY(cld_section_view(&found, sections, name, size));
    memcpy(target, found.at, (size_t)size);
    return CLD_OK;
}

cld_status cld_section_get_text(const char **text, cld_bytes sections, const char *name) {
    const cld_bytes found = cld_section_find(sections, name, 0);
    *text = found.at;
    return found.size > 0 && found.at[found.size - 1] == '\0' ? CLD_OK : refuse(name);
}
