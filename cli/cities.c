#include "cities.h"

#include "columns.h"
#include "files.h"
#include "text.h"

#include <ctype.h>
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

static bool is_header(const csv_table *table, const table_row *row, void *unused) {
    (void)unused;
    const column_roles roles = find_roles(table, row);
    return has_pair(&roles, X) || has_pair(&roles, LATITUDE);
}

/* A table whose header has been understood. */
typedef struct city_table {
    csv_table table;
    column_roles roles;
    table_columns axes;
    bool on_earth;
    double *coordinates;
} city_table;

static outcome study_header(city_table *t) {
    const csv_table *table = &t->table;
    REQUIRE(table->has_header, BAD_INPUT,
            "%s: no header row names the columns x and y, or latitude and longitude", table->path);
    const table_row *header = &table->rows[table->header];
    t->roles = find_roles(table, header);
    t->on_earth = has_pair(&t->roles, LATITUDE);
    const role first = t->on_earth ? LATITUDE : X;
    const size_t *axes = &t->roles.column[first];
    t->axes = columns_below_header(table, axes, 2);
    t->axes.noun = "city";
    t->axes.lacks_thousands = t->on_earth;

    REQUIRE(!t->on_earth || !has_pair(&t->roles, X), BAD_INPUT,
            "%s:%ld: there are both x,y and latitude,longitude columns: rename one pair",
            table->path, header->line);
    for (size_t axis = 0; axis < 2; axis++)
        REQUIRE(t->roles.count[first + axis] == 1, BAD_INPUT,
                "%s:%ld: more than one column means '%s': rename the others", table->path,
                header->line, table_cell(table, header, axes[axis]));
    REQUIRE(!t->on_earth || !names_radians(table_cell(table, header, axes[0])), BAD_INPUT,
            "%s:%ld: latitude and longitude must be in degrees", table->path, header->line);
    REQUIRE(t->axes.height > 0, BAD_INPUT, "%s: there are no cities below the header", table->path);
    if (t->roles.count[Z] > 0)
        remark("%s: the column z is ignored; distances are in two dimensions", table->path);
    return check_rows(&t->axes);
}

static outcome check_angles(const city_table *t) {
    for (size_t i = 0; i < t->axes.height; i++) {
        const double *point = &t->coordinates[2 * i];
        const long line = t->axes.rows[i].line;
        REQUIRE(fabs(point[0]) <= 90, BAD_INPUT,
                "%s:%ld: latitude %g is outside -90..90 (are lat and lon swapped?)", t->table.path,
                line, point[0]);
        REQUIRE(point[1] >= -180 && point[1] <= 360, BAD_INPUT,
                "%s:%ld: longitude %g is outside -180..360", t->table.path, line, point[1]);
    }
    return DONE;
}

static outcome read_names(city_file *cities, const city_table *t) {
    const role source = t->roles.count[NAME] > 0 ? NAME : OTHER_NAME;
    if (t->roles.count[source] == 0)
        return DONE;
    cities->names = calloc(t->axes.height, sizeof *cities->names);
    REQUIRE_MEMORY(cities->names);
    cities->name_count = t->axes.height;
    for (size_t i = 0; i < cities->name_count; i++)
        TRY(read_name(&cities->names[i], &t->table, &t->axes.rows[i], t->roles.column[source]));
    return DONE;
}

static outcome read_csv(city_file *cities, city_table *t, const char *path) {
    TRY(read_table(&t->table, path, is_header, NULL));
    TRY(study_header(t));
    TRY(read_numbers(&t->coordinates, &t->axes));
    if (t->on_earth)
        TRY(check_angles(t));
    TRY(read_names(cities, t));
    cities->unit = t->on_earth ? " km" : "";
    const cld_status status =
        cld_tsp_from_coordinates(&cities->tsp, t->on_earth ? CLD_METRIC_EARTH : CLD_METRIC_PLANE,
                                 (int64_t)t->axes.height, t->coordinates);
    REQUIRE(status == CLD_OK, outcome_of(status), "%s: %s", path, cld_last_error());
    return DONE;
}

outcome read_cities(city_file *cities, const char *path) {
    const char *file_name = basename(path);
    const char *ending = strrchr(file_name, '.');
    cities->unit = "";
    if (ending != NULL && (strcasecmp(ending, ".csv") == 0 || strcasecmp(ending, ".tsv") == 0)) {
        city_table table = {.table = {.most_rows = CLD_MAX_CITIES, .row_noun = "cities"}};
        const outcome read = read_csv(cities, &table, path);
        free_table(&table.table);
        free(table.coordinates);
        TRY(read);
    } else {
        const outcome read = library(cld_tsp_read(&cities->tsp, path));
        if (read != DONE && ending != NULL && strcasestr(ending, "tsp") == NULL)
            complain("(it was read as TSPLIB; the name of a CSV file ends in .csv or .tsv)");
        TRY(read);
        TRY(note_input(path));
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
