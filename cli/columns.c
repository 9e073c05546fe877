#include "columns.h"

#include "number.h"
#include "text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    BY_POINT = 1,
    BY_COMMA = 2
};

table_columns columns_below_header(const csv_table *table, const size_t *columns, size_t width) {
    const table_row *header = &table->rows[table->header];
    return (table_columns){.table = table,
                           .header = header,
                           .rows = header + 1,
                           .columns = columns,
                           .height = table->row_count - table->header - 1,
                           .width = width,
                           .noun = "row"};
}

static const char *cell(const table_columns *part, const table_row *row, size_t column) {
    return table_cell(part->table, row, part->columns[column]);
}

/* One number may be part of a title, as in "Year, 2024". */
static bool holds_data(const table_columns *part, const table_row *row) {
    for (size_t column = 0; column < part->width; column++)
        if (!is_number(cell(part, row, column)))
            return false;
    return part->width > 1 || row->count >= part->header->count;
}

static bool is_totals(const csv_table *table, const table_row *row) {
    static const char *const labels[] = {"total", "totals", "grand total", "sum"};
    for (size_t column = 0; column < row->count; column++)
        for (size_t i = 0; i < COUNT(labels); i++)
            if (is_same_heading(table_cell(table, row, column), labels[i], true))
                return true;
    return false;
}

outcome check_rows(const table_columns *part) {
    const csv_table *table = part->table;
    const table_row *header = part->header;
    REQUIRE(part->height > 0, BAD_INPUT, "%s: there are no rows below the header", table->path);
    for (const table_row *row = table->rows; header != NULL && row < header; row++)
        REQUIRE(!holds_data(part, row), BAD_INPUT,
                "%s:%ld: this %s lies above the header, which is on line %ld", table->path,
                row->line, part->noun, header->line);
    const table_row *last = &part->rows[part->height - 1];
    for (const table_row *row = part->rows; header != NULL && row <= last; row++)
        REQUIRE(row->count <= header->count, BAD_INPUT,
                "%s:%ld: the row has %zu cells and the header %zu (does a cell hold an unquoted "
                "'%c'?)",
                table->path, row->line, row->count, header->count, table->delimiter);
    REQUIRE(!is_totals(table, last), BAD_INPUT,
            "%s:%ld: this looks like a row of totals: remove it, or rename it if it is none",
            table->path, last->line);
    return DONE;
}

/* The decimal marks under which a text is a number, or none if that makes no difference. */
static int readings(const char *text, double limit) {
    double by_point;
    double by_comma;
    const bool point = read_number(&by_point, text, '.') && fabs(by_point) < limit;
    const bool comma = read_number(&by_comma, text, ',') && fabs(by_comma) < limit;
    return point && comma && by_point == by_comma ? 0 : point * BY_POINT + comma * BY_COMMA;
}

/* The marks that some cell of the rows needs, in any column. */
static int marks_in_use(const table_columns *part) {
    int marks = 0;
    for (const table_row *row = part->rows; row < part->rows + part->height; row++) {
        for (size_t column = 0; column < row->count; column++) {
            const int found = readings(table_cell(part->table, row, column), INFINITY);
            marks |= found != (BY_POINT | BY_COMMA) ? found : 0;
        }
    }
    return marks;
}

/* Any number that reads only one way settles the mark: first those wanted, and then the others. */
static outcome find_decimal_mark(char *mark, const table_columns *part) {
    const table_row *doubtful = NULL;
    const char *example = NULL;
    for (size_t i = 0; i < part->height * part->width; i++) {
        const table_row *row = &part->rows[i / part->width];
        const char *text = cell(part, row, i % part->width);
        const int found = readings(text, part->lacks_thousands ? 1000 : INFINITY);
        *mark = found == BY_COMMA ? ',' : '.';
        if (found == BY_POINT || found == BY_COMMA)
            return DONE;
        if (found != 0 && (doubtful == NULL || (strchr(text, ',') && !strchr(example, ',')))) {
            doubtful = row;
            example = text;
        }
    }
    const char delimiter = part->table->delimiter;
    if (doubtful == NULL || (delimiter == ',' && strchr(example, ',') == NULL))
        return DONE;
    const int marks = marks_in_use(part);
    *mark = marks == BY_COMMA ? ',' : '.';
    REQUIRE(marks == BY_POINT || marks == BY_COMMA ||
                (marks == 0 && delimiter != ';' && strchr(example, ',') == NULL),
            BAD_INPUT, "%s:%ld: '%s' could have decimals or thousands: %s", part->table->path,
            doubtful->line, example,
            part->is_data ? "beside \"file\", say \"decimal\": \",\" or \"decimal\": \".\""
                          : "drop the thousands separators, or write another number of decimals");
    return DONE;
}

static outcome read_cell(double *value, const table_columns *part, const table_row *row,
                         size_t column, char mark) {
    const char *text = cell(part, row, column);
    if (read_number(value, text, mark))
        return DONE;
    *value = strcasecmp(text, "true") == 0;
    if (part->is_data && (*value == 1 || strcasecmp(text, "false") == 0))
        return DONE;
    char numbered[32];
    snprintf(numbered, sizeof numbered, "column %zu", part->columns[column] + 1);
    const char *heading = part->header != NULL ? cell(part, part->header, column) : "";
    heading = *heading != '\0' ? heading : numbered;
    REQUIRE(*text != '\0', BAD_INPUT, "%s:%ld: %s is missing", part->table->path, row->line,
            heading);
    complain("%s:%ld: %s is '%s', %s", part->table->path, row->line, heading, text,
             !is_number(text)  ? "which is not a plain decimal number"
             : part->mark == 0 ? "but other numbers use the other decimal mark"
                               : "but \"decimal\" names the other mark");
    return BAD_INPUT;
}

static outcome check_currency(const table_columns *part, size_t column) {
    const char *first = NULL;
    for (const table_row *row = part->rows; row < part->rows + part->height; row++) {
        const char *sign = currency_of(cell(part, row, column));
        first = first != NULL ? first : sign;
        REQUIRE(sign == NULL || sign == first, BAD_INPUT,
                "%s:%ld: '%s' is in another currency than the %s above it", part->table->path,
                row->line, cell(part, row, column), first);
    }
    return DONE;
}

outcome read_numbers(double **values, const table_columns *part) {
    const size_t count = part->height * part->width;
    *values = calloc(count, sizeof **values);
    REQUIRE_MEMORY(*values);
    char mark = part->mark;
    if (mark == 0)
        TRY(find_decimal_mark(&mark, part));
    for (size_t i = 0; i < count; i++)
        TRY(read_cell(&(*values)[i], part, &part->rows[i / part->width], i % part->width, mark));
    for (size_t column = 0; column < part->width; column++)
        TRY(check_currency(part, column));
    return DONE;
}

outcome read_name(char **name, const csv_table *table, const table_row *row, size_t column) {
    const char *text = table_cell(table, row, column);
    REQUIRE(is_utf8(text), BAD_INPUT, "%s:%ld: the name is not UTF-8: save the file as CSV UTF-8",
            table->path, row->line);
    *name = printable_copy(text);
    REQUIRE_MEMORY(*name);
    return DONE;
}
