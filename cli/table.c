#include "table.h"

#include "files.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TITLE_LINES = 100,
    MAX_HEADING_BYTES = 1024 /* in quotes, over several lines */
};

/* libcsv's callbacks cannot fail, so they note a lack of memory here. */
typedef struct table_builder {
    csv_table *table;
    size_t row_start; /* the first cell of the row being read */
    long line;        /* on which that row began */
    bool out_of_memory;
} table_builder;

/* Doubles an array whenever its length reaches a power of two. */
static void *make_room(void *array, size_t count, size_t size) {
    return (count & (count - 1)) == 0 ? realloc(array, (2 * count + 1) * size) : array;
}

static void add_cell(void *text, size_t length, void *user) {
    table_builder *builder = user;
    csv_table *table = builder->table;
    char **cells = make_room(table->cells, table->cell_count, sizeof *cells);
    char *cell = cells != NULL ? strndup(length > 0 ? text : "", length) : NULL;
    if (cells != NULL)
        table->cells = cells;
    if (cell != NULL)
        table->cells[table->cell_count++] = cell;
    builder->out_of_memory |= cell == NULL;
}

static void end_row(int terminator, void *user) {
    (void)terminator;
    table_builder *builder = user;
    csv_table *table = builder->table;
    while (table->cell_count > builder->row_start && *table->cells[table->cell_count - 1] == '\0')
        free(table->cells[--table->cell_count]);
    if (table->cell_count > builder->row_start) {
        table_row *rows = make_room(table->rows, table->row_count, sizeof *rows);
        builder->out_of_memory |= rows == NULL;
        if (rows != NULL) {
            table->rows = rows;
            rows[table->row_count++] = (table_row){builder->line, builder->row_start,
                                                   table->cell_count - builder->row_start};
        }
    }
    builder->row_start = table->cell_count;
    builder->line = 0;
}

static size_t line_length(const char *text) {
    const size_t length = strcspn(text, "\r\n");
    return length + (strncmp(text + length, "\r\n", 2) == 0 ? 2 : text[length] != '\0');
}

static bool is_overfull(const csv_table *table) {
    return table->has_header && table->most_rows > 0 &&
           table->row_count - table->header - 1 > table->most_rows;
}

/* Adds the rows of `length` bytes that start on `line`. The parser is fed line by line, so that
 * each row knows its own. */
static outcome add_rows(csv_table *table, const char *text, size_t length, long line, bool strict) {
    struct csv_parser parser;
    csv_init(&parser, (unsigned char)(CSV_REPALL_NL | (strict ? CSV_STRICT | CSV_STRICT_FINI : 0)));
    csv_set_delim(&parser, (unsigned char)table->delimiter);
    table_builder builder = {.table = table, .row_start = table->cell_count};
    bool parsed = true;
    for (const char *end = text + length; parsed && text < end && !is_overfull(table); line++) {
        const size_t bytes = line_length(text);
        if (builder.line == 0)
            builder.line = line;
        parsed = csv_parse(&parser, text, bytes, add_cell, end_row, &builder) == bytes;
        text += bytes;
    }
    parsed = parsed && csv_fini(&parser, add_cell, end_row, &builder) == 0;
    builder.out_of_memory |= csv_error(&parser) == CSV_ENOMEM;
    csv_free(&parser);
    REQUIRE(!builder.out_of_memory, FAILED, "out of memory");
    REQUIRE(!is_overfull(table), BAD_INPUT, "%s:%ld: the file is past the limit of %zu %s",
            table->path, table->rows[table->row_count - 1].line, table->most_rows, table->row_noun);
    REQUIRE(parsed, BAD_INPUT,
            "%s:%ld: a quotation mark is unclosed or misplaced (put the whole cell in quotes, and "
            "double those inside it)",
            table->path, builder.line);
    return DONE;
}

void free_table(csv_table *table) {
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i]);
    free(table->cells);
    free(table->rows);
    table->cells = NULL;
    table->rows = NULL;
    table->cell_count = table->row_count = 0;
}

/* The bytes of a row that may be the header: one line, or more where a heading in quotes wraps. */
static size_t heading_row_length(const char *text, char delimiter) {
    const char ends[] = {delimiter, '\r', '\n', '\0'};
    const char *at = text;
    for (;; at++) {
        const char *closing =
            *at == '"' ? memchr(at + 1, '"', strnlen(at + 1, MAX_HEADING_BYTES)) : NULL;
        if (closing != NULL && strchr(ends, closing[1]) != NULL)
            at = closing;
        at += strcspn(at, ends);
        if (*at != delimiter)
            return (size_t)(at - text) + line_length(at);
    }
}

typedef struct header_search {
    header_test is_header;
    void *user;
    size_t least_cells;
} header_search;

/* A title is free text, so rows are read one by one and loosely until the header. */
static outcome try_delimiter(csv_table *table, const char *text, const header_search *search) {
    for (long line = 1; *text != '\0' && line <= MAX_TITLE_LINES;) {
        const char *end = text + heading_row_length(text, table->delimiter);
        table->header = table->row_count;
        TRY(add_rows(table, text, (size_t)(end - text), line, false));
        for (; text < end; text += line_length(text))
            line++;
        table->has_header = table->row_count > table->header &&
                            table->rows[table->header].count >= search->least_cells &&
                            search->is_header(table, &table->rows[table->header], search->user);
        if (table->has_header)
            return add_rows(table, text, strlen(text), line, true);
    }
    return DONE;
}

/* The comma comes last, because it may also be the decimal mark. */
static outcome parse(csv_table *table, const char *text, header_test is_header, void *user) {
    for (header_search search = {is_header, user, 2}; search.least_cells > 0;
         search.least_cells--) {
        for (const char *delimiter = ";\t|,"; *delimiter != '\0'; delimiter++) {
            free_table(table);
            table->delimiter = *delimiter;
            TRY(try_delimiter(table, text, &search));
            if (strchr(text, *delimiter) == NULL)
                table->delimiter = ',';
            if (table->has_header)
                return DONE;
        }
    }
    return DONE;
}

outcome read_table(csv_table *table, const char *path, header_test is_header, void *user) {
    table->path = path;
    char *text;
    outcome ending = read_input(&text, path);
    if (ending == DONE)
        ending = parse(table, text, is_header, user);
    free(text);
    return ending;
}

const char *table_cell(const csv_table *table, const table_row *row, size_t column) {
    return column < row->count ? table->cells[row->first + column] : "";
}
