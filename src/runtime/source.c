#include "runtime/source.h"

#include "runtime/error.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The widths in the scanf formats below are one less than this. */
enum {
    MAX_FILE_NAME = 256
};

cld_status cld_text_open(cld_text *text) {
    *text = (cld_text){0};
    text->out = open_memstream(&text->data, &text->length);
    CLD_CHECK_ALLOCATED(text->out);
    return CLD_OK;
}

cld_status cld_text_close(cld_text *text) {
    const bool failed = ferror(text->out) != 0;
    if (fclose(text->out) != 0 || failed) {
        free(text->data);
        text->data = NULL;
    }
    CLD_CHECK_ALLOCATED(text->data);
    return CLD_OK;
}

void cld_text_define(cld_text *text, const char *name, int64_t value) {
    fprintf(text->out, "#define %s %" PRId64 "\n", name, value);
}

void cld_text_add_user_source(cld_text *text, const char *name, const char *source) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(source, byte_order_mark, strlen(byte_order_mark)) == 0)
        source += strlen(byte_order_mark);
    fprintf(text->out, "#line 1 \"%s\"\n%s\n", name, source);
}

static const cld_embedded_file *find_file(const char *name) {
    for (const cld_embedded_file *file = cld_embedded_files; file->name != NULL; file++)
        if (strcmp(file->name, name) == 0)
            return file;
    return NULL;
}

/* Whether a block comment is open after a line, given whether one was before it. */
static bool leaves_comment_open(const char *line, size_t length, bool open) {
    for (size_t i = 0; i + 1 < length; i++) {
        if (!open && line[i] == '/' && line[i + 1] == '/')
            break;
        if (line[i] == (open ? '*' : '/') && line[i + 1] == (open ? '/' : '*')) {
            open = !open;
            i++;
        }
    }
    return open;
}

/* The depth is bounded because only embedded files nest, and none includes itself. */
static void expand(FILE *out, const char *text, const char *name) { // NOLINT(misc-no-recursion)
    char file_name[MAX_FILE_NAME];
    snprintf(file_name, sizeof file_name, "%s", name);
    fprintf(out, "#line 1 \"%s\"\n", file_name);
    bool in_comment = false;
    for (long number = 1; *text != '\0'; number++) {
        const size_t length = strcspn(text, "\n");
        const cld_embedded_file *included = NULL;
        if (!in_comment && text[strspn(text, " \t")] == '#') {
            char line[2 * MAX_FILE_NAME];
            char word[MAX_FILE_NAME];
            snprintf(line, sizeof line, "%.*s", (int)length, text);
            if (sscanf(line, " # include %*1[\"<]%255[^\">]", word) == 1)
                included = find_file(word);
            else if (sscanf(line, " # line %9[0-9] \"%255[^\"]", word, file_name) >= 1)
                number = strtol(word, NULL, 10) - 1;
        }
        in_comment = leaves_comment_open(text, length, in_comment);
        if (included != NULL) {
            expand(out, (const char *)included->text, included->name);
            fprintf(out, "#line %ld \"%s\"\n%s", number + 1, file_name, in_comment ? "/*" : "");
        } else {
            fprintf(out, "%.*s\n", (int)length, text);
        }
        text += length + (text[length] == '\n');
    }
}

cld_status cld_source_expand(char **expanded, const char *source) {
    cld_text text;
    CLD_TRY(cld_text_open(&text));
    expand(text.out, source, "generated");
    CLD_TRY(cld_text_close(&text));
    *expanded = text.data;
    return CLD_OK;
}
