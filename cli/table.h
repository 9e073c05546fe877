/* A CSV file as rows of text. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "command.h"

typedef struct table_row {
    long line;
    size_t first, count; /* in the table's cells */
} table_row;

/* Holds no blank rows, and no empty cells at a row's end. Start it zeroed, but for any limit. */
typedef struct csv_table {
    const char *path;
    char delimiter;
    char **cells;
    table_row *rows;
    size_t cell_count, row_count;
    bool has_header;
    size_t header; /* the rows before it are a title */
    /* If set before reading: the most rows below the header, and what they are, such as "cities".
     */
    size_t most_rows;
    const char *row_noun;
} csv_table;

typedef bool (*header_test)(const csv_table *table, const table_row *row, void *user);

/* Reads a UTF-8 file. Its header, if it has one, is the first row that passes the test with one of
 * the usual delimiters. A row of one cell is more often a title, so it only serves if no other
 * does.
 */
outcome read_table(csv_table *table, const char *path, header_test is_header, void *user);
void free_table(csv_table *table);

/* "" past the row's end. */
const char *table_cell(const csv_table *table, const table_row *row, size_t column);

#endif
