#include "cities.h"

#include "number.h"
#include "table.h"

#include <ctype.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum role {
    X,
    Y,
    LATITUDE,
    LONGITUDE,
    Z,
    NAME,
    TOTAL,      /* not a heading, but the label of a spreadsheet's last row */
    OTHER_NAME, /* serves if no column is called "name" */
    ROLES
} role;

static const char *const headings[ROLES] = {
    [X] = " x xcoord xcoordinate easting ",
    [Y] = " y ycoord ycoordinate northing ",
    [LATITUDE] = " lat latitude latdeg latitudedeg ",
    [LONGITUDE] = " lon lng long longitude londeg longitudedeg ",
    [Z] = " z ",
    [NAME] = " name ",
    [TOTAL] = " total totals grandtotal sum ",
    [OTHER_NAME] = " city cityname town place label ",
};

typedef struct column_roles {
    size_t column[ROLES]; /* the first in each role */
    int count[ROLES];
} column_roles;

/* Case, punctuation and a unit in brackets do not matter. */
static bool has_role(const char *heading, role wanted) {
    char word[32] = " ";
    size_t length = 1;
    for (; *heading != '\0' && !strchr("([", *heading) && length + 2 < sizeof word; heading++)
        if (isalnum((unsigned char)*heading))
            word[length++] = (char)tolower((unsigned char)*heading);
    word[length] = ' ';
    return strstr(headings[wanted], word) != NULL;
}

/* "rad" must start a word: "Grad" and "grados" are degrees. */
static bool names_radians(const char *heading) {
    for (const char *at = heading; (at = strcasestr(at, "rad")) != NULL; at++)
        if (at == heading || !isalpha((unsigned char)at[-1]))
            return true;
    return false;
}

static column_roles find_roles(const csv_table *table, const table_row *row) {
    column_roles roles = {0};
    for (size_t column = 0; column < row->count; column++)
        for (role r = 0; r < ROLES; r++)
            if (has_role(table_cell(table, row, column), r) && roles.count[r]++ == 0)
                roles.column[r] = column;
    return roles;
}

static bool has_pair(const column_roles *roles, role first) {
    return roles->count[first] > 0 && roles->count[first + 1] > 0;
}

static bool is_header(const csv_table *table, const table_row *row) {
    const column_roles roles = find_roles(table, row);
    return has_pair(&roles, X) || has_pair(&roles, LATITUDE);
}

/* A table whose header has been understood. */
typedef struct city_table {
    csv_table table;
    const table_row *header;
    const table_row *rows;
    size_t count;
    const size_t *axes; /* the two columns */
    column_roles roles;
    bool on_earth;
    double *coordinates;
} city_table;

static const char *coordinate_text(const city_table *t, const table_row *row, size_t axis) {
    return table_cell(&t->table, row, t->axes[axis]);
}

static bool is_number(const char *text) {
    double value;
    return read_number(&value, text, '.') || read_number(&value, text, ',');
}

static outcome study_header(city_table *t) {
    const csv_table *table = &t->table;
    t->header = &table->rows[table->header];
    t->rows = t->header + 1;
    t->count = table->row_count - table->header - 1;
    t->roles = find_roles(table, t->header);
    t->on_earth = has_pair(&t->roles, LATITUDE);
    const role first = t->on_earth ? LATITUDE : X;
    t->axes = &t->roles.column[first];

    REQUIRE(!t->on_earth || !has_pair(&t->roles, X), BAD_INPUT,
            "%s:%ld: there are both x,y and latitude,longitude columns: rename one pair",
            table->path, t->header->line);
    for (size_t axis = 0; axis < 2; axis++)
        REQUIRE(t->roles.count[first + axis] == 1, BAD_INPUT,
                "%s:%ld: more than one column means '%s': rename the others", table->path,
                t->header->line, coordinate_text(t, t->header, axis));
    REQUIRE(!t->on_earth || !names_radians(coordinate_text(t, t->header, 0)), BAD_INPUT,
            "%s:%ld: latitude and longitude must be in degrees", table->path, t->header->line);
    for (const table_row *row = table->rows; row < t->header; row++)
        REQUIRE(!is_number(coordinate_text(t, row, 0)) || !is_number(coordinate_text(t, row, 1)),
                BAD_INPUT, "%s:%ld: this city lies above the header, which is on line %ld",
                table->path, row->line, t->header->line);
    REQUIRE(t->count > 0, BAD_INPUT, "%s: there are no cities below the header", table->path);
    const table_row *last = &t->rows[t->count - 1];
    REQUIRE(find_roles(table, last).count[TOTAL] == 0, BAD_INPUT,
            "%s:%ld: this looks like a row of totals: remove it, or rename it if it is a city",
            table->path, last->line);
    if (t->roles.count[Z] > 0)
        complain("%s: the column z is ignored; distances are in two dimensions", table->path);
    return DONE;
}

/* Any number that reads only one way settles the decimal mark for the whole file. */
static outcome find_decimal_mark(char *mark, const city_table *t) {
    const table_row *doubtful = NULL;
    const char *example = NULL;
    for (size_t i = 0; i < 2 * t->count; i++) {
        const char *text = coordinate_text(t, &t->rows[i / 2], i % 2);
        double by_point;
        double by_comma;
        /* No angle has thousands. */
        const double most = t->on_earth ? 1000 : INFINITY;
        const bool point = read_number(&by_point, text, '.') && fabs(by_point) < most;
        const bool comma = read_number(&by_comma, text, ',') && fabs(by_comma) < most;
        *mark = point ? '.' : ',';
        if (point != comma)
            return DONE;
        if (point && by_point != by_comma && doubtful == NULL &&
            (t->table.delimiter == ';' || strchr(text, ',') != NULL)) {
            doubtful = &t->rows[i / 2];
            example = text;
        }
    }
    *mark = '.';
    REQUIRE(doubtful == NULL, BAD_INPUT,
            "%s:%ld: '%s' could have decimals or thousands: drop the thousands separators, or "
            "write another number of decimals",
            t->table.path, doubtful->line, example);
    return DONE;
}

static outcome read_point(double point[2], const city_table *t, const table_row *row, char mark) {
    const char *path = t->table.path;
    REQUIRE(row->count <= t->header->count, BAD_INPUT,
            "%s:%ld: the row has %zu cells and the header %zu (does a cell hold an unquoted '%c'?)",
            path, row->line, row->count, t->header->count, t->table.delimiter);
    for (size_t axis = 0; axis < 2; axis++) {
        const char *text = coordinate_text(t, row, axis);
        const char *heading = coordinate_text(t, t->header, axis);
        REQUIRE(*text != '\0', BAD_INPUT, "%s:%ld: %s is missing", path, row->line, heading);
        REQUIRE(read_number(&point[axis], text, mark), BAD_INPUT, "%s:%ld: %s is '%s', %s", path,
                row->line, heading, text,
                is_number(text) ? "but other numbers use the other decimal mark"
                                : "which is not a plain decimal number");
    }
    REQUIRE(!t->on_earth || fabs(point[0]) <= 90, BAD_INPUT,
            "%s:%ld: latitude %g is outside -90..90 (are lat and lon swapped?)", path, row->line,
            point[0]);
    REQUIRE(!t->on_earth || (point[1] >= -180 && point[1] <= 360), BAD_INPUT,
            "%s:%ld: longitude %g is outside -180..360", path, row->line, point[1]);
    return DONE;
}

static bool is_utf8(const char *text) {
    json_t *string = json_string(text);
    const bool valid = string != NULL;
    json_decref(string);
    return valid;
}

/* Control characters would act on a terminal, and XML has no place for them. */
static char *printable_copy(const char *text) {
    char *copy = strdup(text);
    for (char *c = copy; c != NULL && *c != '\0'; c++)
        if (iscntrl((unsigned char)*c))
            *c = ' ';
    return copy;
}

static outcome read_names(city_file *cities, const city_table *t) {
    const role source = t->roles.count[NAME] > 0 ? NAME : OTHER_NAME;
    if (t->roles.count[source] == 0)
        return DONE;
    cities->names = calloc(t->count, sizeof *cities->names);
    REQUIRE_MEMORY(cities->names);
    cities->name_count = t->count;
    for (size_t i = 0; i < t->count; i++) {
        const char *name = table_cell(&t->table, &t->rows[i], t->roles.column[source]);
        REQUIRE(is_utf8(name), BAD_INPUT,
                "%s:%ld: the name is not UTF-8: save the file as CSV UTF-8", t->table.path,
                t->rows[i].line);
        cities->names[i] = printable_copy(name);
        REQUIRE_MEMORY(cities->names[i]);
    }
    return DONE;
}

static outcome read_csv(city_file *cities, city_table *t, const char *path) {
    TRY(read_table(&t->table, path, is_header, "the columns x and y, or latitude and longitude"));
    TRY(study_header(t));
    char mark;
    TRY(find_decimal_mark(&mark, t));
    t->coordinates = calloc(t->count, 2 * sizeof(double));
    REQUIRE_MEMORY(t->coordinates);
    for (size_t i = 0; i < t->count; i++)
        TRY(read_point(&t->coordinates[2 * i], t, &t->rows[i], mark));
    TRY(read_names(cities, t));
    cities->unit = t->on_earth ? " km" : "";
    const cld_status status =
        cld_tsp_from_coordinates(&cities->tsp, t->on_earth ? CLD_METRIC_EARTH : CLD_METRIC_PLANE,
                                 (int64_t)t->count, t->coordinates);
    REQUIRE(status == CLD_OK, outcome_of(status), "%s: %s", path, cld_last_error());
    return DONE;
}

outcome read_cities(city_file *cities, const char *path) {
    const char *file_name = basename(path);
    const char *ending = strrchr(file_name, '.');
    cities->unit = "";
    if (ending != NULL && (strcasecmp(ending, ".csv") == 0 || strcasecmp(ending, ".tsv") == 0)) {
        city_table table = {0};
        const outcome read = read_csv(cities, &table, path);
        free_table(&table.table);
        free(table.coordinates);
        TRY(read);
    } else {
        const outcome read = library(cld_tsp_read(&cities->tsp, path));
        if (read != DONE && ending != NULL && strcasestr(ending, "tsp") == NULL)
            complain("(it was read as TSPLIB; the name of a CSV file ends in .csv or .tsv)");
        TRY(read);
    }
    cities->info.size = sizeof cities->info;
    TRY(library(cld_tsp_describe(&cities->info, cities->tsp)));
    const char *title = *cities->info.name != '\0' ? cities->info.name : file_name;
    cities->title = printable_copy(is_utf8(title) ? title : "tour");
    REQUIRE_MEMORY(cities->title);
    return DONE;
}

void free_cities(city_file *cities) {
    for (size_t i = 0; i < cities->name_count; i++)
        free(cities->names[i]);
    free(cities->names);
    free(cities->title);
    cld_tsp_release(cities->tsp);
}
