#include "sheet.h"

#include "number.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    NO_MATCH,
    MATCH_PAST_UNIT,
    MATCH_LOOSELY,
    MATCH_EXACTLY
};

enum {
    LEAST_COUNTED = 3,
    LEAST_RISING = 8
};

static int match(const char *heading, const char *wanted) {
    if (strcmp(heading, wanted) == 0)
        return MATCH_EXACTLY;
    if (is_same_heading(heading, wanted, false))
        return MATCH_LOOSELY;
    return is_same_heading(heading, wanted, true) ? MATCH_PAST_UNIT : NO_MATCH;
}

/* Looking for the header by the name of one column. */
typedef struct heading_search {
    nearest_name nearest;
    bool saw_other_encoding;
} heading_search;

static bool has_heading(const csv_table *table, const table_row *row, void *user) {
    heading_search *search = user;
    bool is_data = false; /* whose texts are no headings to suggest */
    for (size_t column = 0; column < row->count; column++)
        is_data |= is_number(table_cell(table, row, column));
    for (size_t column = 0; column < row->count; column++) {
        const char *heading = table_cell(table, row, column);
        if (match(heading, search->nearest.wanted) != NO_MATCH)
            return true;
        if (!is_utf8(heading))
            search->saw_other_encoding = true;
        else if (!is_data)
            consider(&search->nearest, heading);
    }
    return false;
}

static outcome refuse_heading(const node *name, const char *path, const heading_search *search) {
    const nearest_name *nearest = &search->nearest;
    EXPECT(!search->saw_other_encoding, name,
           "%s has no column '%s', and is not UTF-8: save it as CSV UTF-8", path, nearest->wanted);
    EXPECT(nearest->name[0] != '\0', name, "%s has no header row, so no column '%s'", path,
           nearest->wanted);
    complain_at(name, "%s has no column '%s'; the nearest is '%s'", path, nearest->wanted,
                nearest->name);
    return BAD_INPUT;
}

static outcome find_column(size_t *found, data_sheet *sheet, const node *name) {
    csv_table *table = &sheet->table;
    heading_search search = {0};
    TRY(get_text(&search.nearest.wanted, name));
    if (!table->has_header)
        TRY(read_table(table, sheet->path, has_heading, &search));
    if (!table->has_header || !has_heading(table, &table->rows[table->header], &search))
        return refuse_heading(name, sheet->path, &search);
    const table_row *header = &table->rows[table->header];
    int best = NO_MATCH;
    bool is_tied = false;
    for (size_t column = 0; column < header->count; column++) {
        const int quality = match(table_cell(table, header, column), search.nearest.wanted);
        is_tied = quality == best || (is_tied && quality < best);
        if (quality > best) {
            best = quality;
            *found = column;
        }
    }
    REQUIRE(!is_tied, BAD_INPUT, "%s:%ld: more than one column is called '%s': rename the others",
            sheet->path, header->line, search.nearest.wanted);
    return DONE;
}

static outcome find_named(data_sheet *sheet, const node *names, bool is_list) {
    const size_t width = is_list ? json_array_size(names->value) : 1;
    if (width == 0)
        return refuse_type(names, "a list of one heading or more");
    sheet->columns = calloc(width, sizeof *sheet->columns);
    REQUIRE_MEMORY(sheet->columns);
    for (size_t i = 0; i < width; i++) {
        const node name = is_list ? element(names, i) : *names;
        TRY(find_column(&sheet->columns[i], sheet, &name));
    }
    sheet->part = columns_below_header(&sheet->table, sheet->columns, width);
    return DONE;
}

/* What stands for a missing number counts too, so that its row is not taken for a heading. */
static bool is_value(const char *text) {
    static const char *const words[] = {"true", "false", "nan",  "na", "n/a",
                                        "null", "inf",   "-inf", "-",  "?"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    const bool is_error = text[0] == '#' && strpbrk(text, "/!?") != NULL; /* such as #REF! */
    const bool is_percentage =
        *text != '%' && strcmp(text + strspn(text, "0123456789+-., "), "%") == 0;
    return is_number(text) || is_error || is_percentage;
}

static bool has_value(const csv_table *table, const table_row *row, void *unused) {
    (void)unused;
    for (size_t column = 0; column < row->count; column++)
        if (is_value(table_cell(table, row, column)))
            return true;
    return false;
}

/* A matrix starts at the first row with a number. The row above is its header if that is as wide,
 * and "header" settles what that rule cannot: headings that are numbers. */
static outcome find_matrix_rows(table_columns *part, const node *request) {
    const csv_table *table = part->table;
    const table_row *first = &table->rows[table->header];
    const table_row *end = table->rows + table->row_count;
    const size_t width = end[-1].count;
    const node stated = member(request, "header");
    bool has_header = first > table->rows && first[-1].count >= first->count;
    TRY(get_optional_flag(&has_header, &stated));
    if (stated.value != NULL) {
        first = table->rows;
        while (has_header && first->count < width)
            first++;
        first += has_header;
    }
    REQUIRE(stated.value != NULL || has_header || *table_cell(table, first, 0) != '\0', BAD_INPUT,
            "%s:%ld: the first cell is empty: if this row is a header, say \"header\": true",
            table->path, first->line);
    part->header = has_header ? first - 1 : NULL;
    part->rows = first;
    part->width = (first - has_header)->count;
    part->height = (size_t)(end - first);
    return DONE;
}

static bool holds_text(const table_columns *part, size_t column) {
    for (size_t i = 0; i < part->height; i++)
        if (is_value(table_cell(part->table, &part->rows[i], column)))
            return false;
    return true;
}

/* Whole numbers that rise, by steps of one or for too long to be chance, may be the rows' names. */
static bool may_number_the_rows(const table_columns *part) {
    double last = 0;
    bool is_counting = part->height >= LEAST_COUNTED;
    for (size_t i = 0; i < part->height; i++) {
        double number;
        if (!read_number(&number, table_cell(part->table, &part->rows[i], 0), '.') ||
            number != floor(number) || (i > 0 && number <= last))
            return false;
        is_counting &= i == 0 || number == last + 1;
        last = number;
    }
    return is_counting || part->height >= LEAST_RISING;
}

static outcome check_matrix_row(const table_columns *part, const table_row *row, size_t cells) {
    const char *path = part->table->path;
    REQUIRE(part->header != NULL || row->count == cells, BAD_INPUT,
            "%s:%ld: the row has %zu cells, but line %ld has %zu (if that is a title or a header, "
            "say \"header\": true)",
            path, row->line, row->count, part->rows->line, cells);
    REQUIRE(row->count >= cells, BAD_INPUT,
            "%s:%ld: the row has only %zu of the header's %zu cells", path, row->line, row->count,
            cells);
    REQUIRE(cells > 1 || strchr(table_cell(part->table, row, 0), ' ') == NULL, BAD_INPUT,
            "%s:%ld: '%s' could be several numbers: part them with commas, semicolons or tabs",
            path, row->line, table_cell(part->table, row, 0));
    return DONE;
}

static outcome find_matrix(data_sheet *sheet, const node *request) {
    table_columns *part = &sheet->part;
    TRY(read_table(&sheet->table, sheet->path, has_value, NULL));
    REQUIRE(sheet->table.has_header, BAD_INPUT,
            "%s: there are no numbers, parted by commas, semicolons or tabs", sheet->path);
    *part = (table_columns){.table = &sheet->table, .noun = "row"};
    TRY(find_matrix_rows(part, request));
    const node stated = member(request, "row_labels");
    bool has_labels = holds_text(part, 0) ||
                      (part->header != NULL && *table_cell(part->table, part->header, 0) == '\0');
    TRY(get_optional_flag(&has_labels, &stated));

    const size_t cells = part->width;
    for (size_t i = 0; i < part->height; i++)
        TRY(check_matrix_row(part, &part->rows[i], cells));
    if (stated.value == NULL && !has_labels && part->header != NULL && cells > 1)
        EXPECT(!may_number_the_rows(part), request,
               "%s: the first column, '%s', could be data or name the rows: say \"row_labels\": "
               "true or false",
               sheet->path, table_cell(part->table, part->header, 0));
    part->width = cells - has_labels;
    REQUIRE(part->width > 0, BAD_INPUT, "%s: there are no numbers beside the labels", sheet->path);
    part->columns = sheet->columns = calloc(part->width, sizeof *sheet->columns);
    REQUIRE_MEMORY(sheet->columns);
    for (size_t i = 0; i < part->width; i++)
        sheet->columns[i] = i + has_labels;
    for (size_t i = 0; part->header != NULL && part->height > 0 && i < part->width; i++)
        EXPECT(!holds_text(part, part->columns[i]), request,
               "%s: the column '%s' holds no numbers: name the \"columns\" that you want",
               sheet->path, table_cell(part->table, part->header, part->columns[i]));
    return DONE;
}

outcome open_sheet(data_sheet *sheet, const node *request) {
    const node file = member(request, "file");
    const node one = member(request, "column");
    const node several = member(request, "columns");
    const node decimal = member(request, "decimal");
    const node *names = one.value != NULL ? &one : &several;
    EXPECT(one.value == NULL || several.value == NULL, &several,
           "give \"column\" or \"columns\", not both");
    EXPECT(names->value == NULL || (member(request, "header").value == NULL &&
                                    member(request, "row_labels").value == NULL),
           request, "\"header\" and \"row_labels\" are for a whole matrix, not for named columns");
    const char *mark = "";
    if (decimal.value != NULL)
        TRY(get_text(&mark, &decimal));
    if (decimal.value != NULL && find_word(mark, ". ,") < 0)
        return refuse_type(&decimal, "\".\" or \",\"");
    TRY(get_path(sheet->path, &file));
    TRY(names->value != NULL ? find_named(sheet, names, names == &several)
                             : find_matrix(sheet, request));
    sheet->part.mark = *mark;
    sheet->part.is_data = true;
    return check_rows(&sheet->part);
}

void close_sheet(data_sheet *sheet) {
    free_table(&sheet->table);
    free(sheet->columns);
}
