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

/* Where a line came from. */
typedef struct origin {
    char file[MAX_FILE_NAME];
    long line;
} origin;

/* Moves past one line of text, which may be a #line. */
static const char *next_line(origin *at, const char *text, bool in_comment) {
    const size_t length = strcspn(text, "\n");
    char head[2 * MAX_FILE_NAME];
    char number[16];
    snprintf(head, sizeof head, "%.*s", (int)length, text);
    const bool is_directive =
        !in_comment && sscanf(head, " # line %9[0-9] \"%255[^\"]", number, at->file) >= 1;
    at->line = is_directive ? strtol(number, NULL, 10) : at->line + 1;
    return text + length + (text[length] == '\n');
}

static const cld_embedded_file *included_by(const char *line, size_t length) {
    char head[2 * MAX_FILE_NAME];
    char name[MAX_FILE_NAME];
    snprintf(head, sizeof head, "%.*s", (int)length, line);
    return sscanf(head, " # include %*1[\"<]%255[^\">]", name) == 1 ? find_file(name) : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): only embedded files nest, and none includes itself
static void expand(FILE *out, const char *text, const char *name) {
    origin at = {.line = 1};
    snprintf(at.file, sizeof at.file, "%s", name);
    fprintf(out, "#line 1 \"%s\"\n", name);
    for (bool in_comment = false; *text != '\0';) {
        const char *line = text;
        const size_t length = strcspn(line, "\n");
        const cld_embedded_file *included = in_comment ? NULL : included_by(line, length);
        text = next_line(&at, line, in_comment);
        in_comment = leaves_comment_open(line, length, in_comment);
        if (included != NULL) {
            expand(out, (const char *)included->text, included->name);
            fprintf(out, "#line %ld \"%s\"\n%s", at.line, at.file, in_comment ? "/*" : "");
        } else {
            fprintf(out, "%.*s\n", (int)length, line);
        }
    }
}

void cld_source_rewrite_log(FILE *out, const char *log, const char *expanded) {
    static const char mark[] = "<kernel>:";
    for (const char *found; (found = strstr(log, mark)) != NULL;) {
        char *rest;
        origin at = {.line = 1};
        const char *text = expanded;
        for (long line = strtol(found + strlen(mark), &rest, 10); line > 1 && *text != '\0'; line--)
            text = next_line(&at, text, false);
        fprintf(out, "%.*s%s:%ld", (int)(found - log), log, at.file, at.line);
        log = rest;
    }
    fputs(log, out);
}

cld_status cld_source_expand(char **expanded, const char *source) {
    cld_text text;
    CLD_TRY(cld_text_open(&text));
    /* PoCL prints its count of warnings on standard error. The option -w would also hide a missing
     * return, which makes a function's value garbage. */
    fputs("#pragma clang diagnostic ignored \"-Weverything\"\n"
          "#pragma clang diagnostic error \"-Wreturn-type\"\n",
          text.out);
    expand(text.out, source, "generated");
    CLD_TRY(cld_text_close(&text));
    *expanded = text.data;
    return CLD_OK;
}
