#include "runtime/source.h"

#include "runtime/error.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILE_NAME = 256 /* The widths in the scanf formats below are one less than this. */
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

static bool is_directive(const char *line) {
    return line[strspn(line, " \t")] == '#';
}

/* Moves past one line of text, which may be a #line. */
static const char *next_line(origin *at, const char *text, bool in_comment) {
    const size_t length = strcspn(text, "\n");
    at->line++;
    if (!in_comment && is_directive(text)) {
        char head[2 * MAX_FILE_NAME];
        char number[16];
        snprintf(head, sizeof head, "%.*s", (int)length, text);
        if (sscanf(head, " # line %9[0-9] \"%255[^\"]", number, at->file) >= 1)
            at->line = strtol(number, NULL, 10);
    }
    return text + length + (text[length] == '\n');
}

static const cld_embedded_file *included_by(const char *line, size_t length) {
    char head[2 * MAX_FILE_NAME];
    char name[MAX_FILE_NAME];
    snprintf(head, sizeof head, "%.*s", (int)length, line);
    return sscanf(head, " # include %*1[\"<]%255[^\">]", name) == 1 ? find_file(name) : NULL;
}

/* A file that is being expanded, and the files that include it. */
typedef struct inclusion {
    const char *text, *name;
    const struct inclusion *parent;
    /* For each embedded file, whether this tree of math headers has it already. They include one
     * another unconditionally and behind guards, and without this their text would multiply. */
    bool *seen;
    long lines_before; /* `text` in its file */
} inclusion;

/* generic.h includes again the header that included it, of which only the last branch then counts.
 */
static inclusion generic_body(const inclusion *header) {
    static const char branch[] = "#elif defined(CLD_NUM)\n";
    inclusion body = *header;
    body.text = strstr(header->text, branch) + strlen(branch);
    for (const char *at = header->text; at < body.text; at++)
        body.lines_before += *at == '\n';
    return body;
}

static void expand(FILE *out, const inclusion *file);

// NOLINTNEXTLINE(misc-no-recursion): only embedded files nest, and a header is not entered twice
static void include(FILE *out, const inclusion *parent, const cld_embedded_file *included) {
    inclusion file = {(const char *)included->text, included->name, parent, parent->seen, 0};
    bool seen[CLD_MAX_EMBEDDED_FILES] = {0};
    if (strstr(file.text, "\n#ifndef CLADIST_MATH_") != NULL) {
        file.seen = file.seen != NULL ? file.seen : seen;
        if (file.seen[included - cld_embedded_files])
            return;
        file.seen[included - cld_embedded_files] = true;
    }
    expand(out, &file);
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static void expand(FILE *out, const inclusion *file) {
    static const char generic[] = "#include CLD_GENERIC\n";
    origin at = {.line = 1};
    snprintf(at.file, sizeof at.file, "%s", file->name);
    at.line += file->lines_before;
    fprintf(out, "#line %ld \"%s\"\n", at.line, file->name);
    bool in_comment = false;
    for (const char *text = file->text; *text != '\0';) {
        const char *line = text;
        const size_t length = strcspn(line, "\n");
        const cld_embedded_file *included =
            in_comment || !is_directive(line) ? NULL : included_by(line, length);
        text = next_line(&at, line, in_comment);
        in_comment = leaves_comment_open(line, length, in_comment);
        if (included != NULL) {
            include(out, file, included);
        } else if (file->seen != NULL && strncmp(line, generic, strlen(generic)) == 0) {
            const inclusion body = generic_body(file->parent);
            fputs("#if 1\n", out);
            expand(out, &body);
        } else {
            fwrite(line, 1, length, out);
            fputc('\n', out);
            continue;
        }
        fprintf(out, "#line %ld \"%s\"\n%s", at.line, at.file, in_comment ? "/*" : "");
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
    expand(text.out, &(inclusion){.text = source, .name = "generated"});
    CLD_TRY(cld_text_close(&text));
    *expanded = text.data;
    return CLD_OK;
}
