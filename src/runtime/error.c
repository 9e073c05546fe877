#include "runtime/error.h"

#include <cladist/version.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Room for a compiler's first errors. */
enum {
    MESSAGE_BYTES = 8192
};

static _Thread_local char message[MESSAGE_BYTES];

void cld_set_error(const char *format, ...) {
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}

const char *cld_last_error(void) {
    return message;
}

const char *cld_version(void) {
    return CLD_VERSION;
}

cld_status cld_fill_sized(void *target, const void *source, size_t source_size) {
    CLD_CHECK(target != NULL, CLD_ERROR_ARGUMENT, "the struct to fill is NULL");
    size_t size;
    memcpy(&size, target, sizeof size);
    CLD_CHECK(size > sizeof size && size <= source_size, CLD_ERROR_ARGUMENT,
              "the struct's size is %zu: set it to the struct's sizeof, %zu in this release", size,
              source_size);
    memcpy((char *)target + sizeof size, (const char *)source + sizeof size, size - sizeof size);
    return CLD_OK;
}

cld_status cld_fail(cld_status status, const char *text) {
    return CLD_FAIL(status, "%s", text != NULL ? text : "");
}
