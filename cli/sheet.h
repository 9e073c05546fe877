/* The part of a CSV file that a problem file asks for: {"file": ..., "column": ...}. */
#ifndef CLI_SHEET_H
#define CLI_SHEET_H

#include "columns.h"
#include "fields.h"

#define SHEET_KEYS "file column columns header row_labels decimal"

/* Start it zeroed, and do not move it. */
typedef struct data_sheet {
    char path[PATH_MAX];
    csv_table table;
    size_t *columns;
    table_columns part;
} data_sheet;

/* Finds the "column" or "columns" of `request`, or without either the file's whole matrix. */
outcome open_sheet(data_sheet *sheet, const node *request);
void close_sheet(data_sheet *sheet);

#endif
