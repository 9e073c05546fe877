/* Numbers and names out of some columns of a table. Every row counts, or is an error. */
#ifndef CLI_COLUMNS_H
#define CLI_COLUMNS_H

#include "table.h"

typedef struct table_columns {
    const csv_table *table;
    const table_row *header; /* or NULL */
    const table_row *rows;
    const size_t *columns;
    size_t height, width;
    const char *noun;     /* for a row */
    char mark;            /* the decimal one, or 0 to work it out */
    bool lacks_thousands; /* as angles do */
    bool is_data;         /* of a problem file, which can state the mark and hold TRUE and FALSE */
} table_columns;

table_columns columns_below_header(const csv_table *table, const size_t *columns, size_t width);

/* Refuses rows that are not what they seem: one above the header, one too long, or totals. */
outcome check_rows(const table_columns *part);

/* Row by row. The caller frees the values, also on failure. */
outcome read_numbers(double **values, const table_columns *part);

/* A copy of a cell that is valid UTF-8 with no control characters. */
outcome read_name(char **name, const csv_table *table, const table_row *row, size_t column);

#endif
