/* The TSPLIB format: Reinelt, "TSPLIB: a traveling salesman problem library", 1991. */
#include "runtime/util.h"
#include "tsp/problem.h"
#include "tsp/scanner.h"

#include <inttypes.h>
#include <strings.h>

typedef struct weight_type {
    const char *name;
    cld_metric metric;
    bool is_explicit;
} weight_type;

static const weight_type weight_types[] = {
    {"EXPLICIT", CLD_METRIC_PLANE, true}, {"EUC_2D", CLD_METRIC_EUC_2D, false},
    {"EUC_3D", CLD_METRIC_EUC_3D, false}, {"CEIL_2D", CLD_METRIC_CEIL_2D, false},
    {"MAN_2D", CLD_METRIC_MAN_2D, false}, {"MAN_3D", CLD_METRIC_MAN_3D, false},
    {"MAX_2D", CLD_METRIC_MAX_2D, false}, {"MAX_3D", CLD_METRIC_MAX_3D, false},
    {"ATT", CLD_METRIC_ATT, false},       {"GEO", CLD_METRIC_GEO, false},
    {"XRAY1", CLD_METRIC_XRAY1, false},   {"XRAY2", CLD_METRIC_XRAY2, false},
};

/* Which entries of each row are listed. A triangle by columns is the other triangle by rows. */
typedef struct matrix_format {
    const char *name;
    bool below, diagonal, above;
} matrix_format;

static const matrix_format matrix_formats[] = {
    {"FULL_MATRIX", true, true, true},     {"UPPER_ROW", false, false, true},
    {"LOWER_ROW", true, false, false},     {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_ROW", true, true, false}, {"UPPER_COL", true, false, false},
    {"LOWER_COL", false, false, true},     {"UPPER_DIAG_COL", true, true, false},
    {"LOWER_DIAG_COL", false, true, true},
};

typedef struct fixed_edge {
    int64_t from, to;
    long line;
} fixed_edge;

typedef struct reader {
    cld_scanner in;
    long line; /* of the keyword being read */
    char name[sizeof((cld_tsp *)0)->name];
    bool claims_symmetry, is_directed, has_three_coordinates;
    int64_t cities;
    const weight_type *type;
    const matrix_format *format;
    double *coordinates, *display, *matrix;
    fixed_edge *edges;
    int64_t edge_count;
} reader;

static bool is(const char *word, const char *keyword) {
    return strcasecmp(word, keyword) == 0;
}

static cld_status read_dimension(reader *r, const char *value) {
    char *end;
    const long long cities = strtoll(value, &end, 10);
    CLD_EXPECT(&r->in, r->line, *end == '\0' && cities >= 1,
               "DIMENSION is '%s', and must be a whole number from 1", value);
    CLD_EXPECT(&r->in, r->line, r->cities == 0 || r->cities == cities, "DIMENSION is given twice");
    if (cities > CLD_MAX_CITIES)
        return cld_scanner_blame(
            &r->in, r->line,
            CLD_FAIL(CLD_ERROR_LIMIT, "%s cities are past the limit of %d", value, CLD_MAX_CITIES));
    r->cities = cities;
    return CLD_OK;
}

static cld_status read_weight_type(reader *r, const char *value) {
    CLD_EXPECT(&r->in, r->line, r->type == NULL || is(value, r->type->name),
               "EDGE_WEIGHT_TYPE is given twice");
    CLD_EXPECT(&r->in, r->line, !is(value, "SPECIAL"),
               "EDGE_WEIGHT_TYPE SPECIAL leaves the distances undefined: list them as EXPLICIT");
    for (size_t i = 0; i < CLD_COUNT(weight_types); i++)
        if (is(value, weight_types[i].name))
            r->type = &weight_types[i];
    if (r->type != NULL)
        return CLD_OK;
    cld_set_error("unknown EDGE_WEIGHT_TYPE '%s'; known are", value);
    for (size_t i = 0; i < CLD_COUNT(weight_types); i++)
        cld_set_error("%s %s", cld_last_error(), weight_types[i].name);
    return cld_scanner_blame(&r->in, r->line, CLD_ERROR_FILE);
}

static cld_status read_weight_format(reader *r, const char *value) {
    r->format = NULL;
    for (size_t i = 0; i < CLD_COUNT(matrix_formats); i++)
        if (is(value, matrix_formats[i].name))
            r->format = &matrix_formats[i];
    CLD_EXPECT(&r->in, r->line, r->format != NULL || is(value, "FUNCTION"),
               "unknown EDGE_WEIGHT_FORMAT '%s'", value);
    return CLD_OK;
}

/* Keys that say nothing about the distances, such as COMMENT, are passed over. */
static cld_status read_header_line(reader *r, const char *key) {
    char value[sizeof r->name];
    CLD_TRY(cld_scanner_take_line(value, sizeof value, &r->in));
    if (is(key, "NAME"))
        memcpy(r->name, value, strlen(value) + 1);
    if (is(key, "DIMENSION"))
        return read_dimension(r, value);
    value[strcspn(value, " \t")] = '\0'; /* Some files add a remark after the keyword. */
    if (is(key, "EDGE_WEIGHT_TYPE"))
        return read_weight_type(r, value);
    if (is(key, "EDGE_WEIGHT_FORMAT"))
        return read_weight_format(r, value);
    if (is(key, "NODE_COORD_TYPE"))
        r->has_three_coordinates = is(value, "THREED_COORDS");
    if (is(key, "TYPE")) {
        r->claims_symmetry = is(value, "TSP");
        r->is_directed = is(value, "ATSP");
        CLD_EXPECT(&r->in, r->line, r->claims_symmetry || r->is_directed,
                   "TYPE is '%s', and only TSP and ATSP are tour problems", value);
    }
    return CLD_OK;
}

static cld_status check_city(int64_t *city, const reader *r, double number, long line) {
    CLD_EXPECT(&r->in, line, number >= 1 && number <= (double)r->cities && number == floor(number),
               "the city number %.15g is outside 1..%" PRId64 " (DIMENSION)", number, r->cities);
    *city = (int64_t)number - 1;
    return CLD_OK;
}

static cld_status read_point(double *points, int dimensions, reader *r) {
    cld_scanner *in = &r->in;
    const long line = in->line;
    double number;
    int64_t city;
    CLD_TRY(cld_scanner_take_number(&number, in));
    CLD_TRY(check_city(&city, r, number, line));
    double *point = points + city * dimensions;
    CLD_EXPECT(in, line, isnan(*point), "city %" PRId64 " is listed twice", city + 1);
    for (int axis = 0; axis < dimensions; axis++) {
        CLD_EXPECT(in, line, in->line == line && in->word[0] != '\0',
                   "city %" PRId64 " has only %d of its %d coordinates", city + 1, axis,
                   dimensions);
        CLD_TRY(cld_scanner_take_number(&point[axis], in));
        CLD_EXPECT(in, line, fabs(point[axis]) <= CLD_MAX_MAGNITUDE,
                   "the coordinate %g is not within %g of zero", point[axis], CLD_MAX_MAGNITUDE);
    }
    CLD_EXPECT(in, line, in->line != line || !cld_scanner_at_number(in),
               "city %" PRId64 " has more than %d coordinates", city + 1, dimensions);
    return CLD_OK;
}

static cld_status read_points(double **points, int dimensions, reader *r, const char *section) {
    CLD_EXPECT(&r->in, r->line, *points == NULL, "%s comes twice", section);
    *points = cld_allocate(r->cities * dimensions, sizeof(double));
    CLD_CHECK_ALLOCATED(*points);
    for (int64_t city = 0; city < r->cities; city++)
        (*points)[city * dimensions] = NAN;
    for (int64_t i = 0; i < r->cities; i++) {
        CLD_EXPECT(&r->in, r->in.line, cld_scanner_at_number(&r->in),
                   "%s ends after %" PRId64 " of %" PRId64 " cities (is the file cut short?)",
                   section, i, r->cities);
        CLD_TRY(read_point(*points, dimensions, r));
    }
    return CLD_OK;
}

static cld_status read_matrix_row(reader *r, int64_t row) {
    const matrix_format *format = r->format;
    const int64_t n = r->cities;
    const int64_t end = format->above ? n : row + format->diagonal;
    r->matrix[row * n + row] = 0;
    for (int64_t column = 0; !format->below && column < row; column++)
        r->matrix[row * n + column] = r->matrix[column * n + row];
    for (int64_t column = format->below ? 0 : row + !format->diagonal; column < end; column++) {
        const long line = r->in.line;
        double *entry = &r->matrix[row * n + column];
        CLD_EXPECT(&r->in, line,
                   r->in.word[0] != '\0' && !is(r->in.word, "EOF") &&
                       strcasestr(r->in.word, "_SECTION") == NULL,
                   "EDGE_WEIGHT_SECTION ends in row %" PRId64 " of a %s of %" PRId64
                   " cities (is the file cut short?)",
                   row + 1, format->name, n);
        CLD_TRY(cld_scanner_take_number(entry, &r->in));
        if (column >= row)
            continue;
        double *mirror = &r->matrix[column * n + row];
        if (!format->above)
            *mirror = *entry;
        CLD_EXPECT(&r->in, line, !r->claims_symmetry || *entry == *mirror,
                   "cities %" PRId64 " and %" PRId64
                   " are %.15g apart one way and %.15g the other, "
                   "but TYPE is TSP (should it be ATSP?)",
                   column + 1, row + 1, *mirror, *entry);
    }
    return CLD_OK;
}

static cld_status read_matrix(reader *r) {
    CLD_EXPECT(&r->in, r->line, r->matrix == NULL, "EDGE_WEIGHT_SECTION comes twice");
    CLD_EXPECT(&r->in, r->line, r->type->is_explicit,
               "EDGE_WEIGHT_SECTION needs EDGE_WEIGHT_TYPE EXPLICIT, not %s", r->type->name);
    CLD_EXPECT(&r->in, r->line, r->format != NULL,
               "EDGE_WEIGHT_SECTION needs an EDGE_WEIGHT_FORMAT before it, such as FULL_MATRIX");
    if (r->cities > CLD_MAX_MATRIX_CITIES)
        return cld_scanner_blame(
            &r->in, r->line,
            CLD_FAIL(CLD_ERROR_LIMIT, "%" PRId64 " cities are past the limit of %d for a matrix",
                     r->cities, CLD_MAX_MATRIX_CITIES));
    /* The matrix grows with the rows that are there, since DIMENSION is only a promise. */
    for (int64_t row = 0, room = 0; row < r->cities; row++) {
        if (row == room) {
            room = cld_min(2 * room + 1, r->cities);
            double *grown = realloc(r->matrix, (size_t)(room * r->cities) * sizeof *grown);
            CLD_CHECK_ALLOCATED(grown);
            r->matrix = grown;
        }
        CLD_TRY(read_matrix_row(r, row));
    }
    return CLD_OK;
}

static cld_status read_fixed_edges(reader *r) {
    CLD_EXPECT(&r->in, r->line, r->edges == NULL, "FIXED_EDGES_SECTION comes twice");
    const int64_t most = 2 * r->cities; /* each edge of a tour, in both directions */
    r->edges = cld_allocate(most, sizeof *r->edges);
    CLD_CHECK_ALLOCATED(r->edges);
    for (int64_t ends = 0;; ends++) {
        const long line = r->in.line;
        double number;
        CLD_EXPECT(&r->in, line, cld_scanner_at_number(&r->in),
                   "FIXED_EDGES_SECTION does not end with -1 (is the file cut short?)");
        CLD_TRY(cld_scanner_take_number(&number, &r->in));
        if (number == -1 && ends % 2 == 0)
            return CLD_OK;
        CLD_EXPECT(&r->in, line, ends / 2 < most, "there are more fixed edges than a tour has");
        fixed_edge *edge = &r->edges[ends / 2];
        edge->line = line;
        CLD_TRY(check_city(ends % 2 == 0 ? &edge->from : &edge->to, r, number, line));
        r->edge_count = (ends + 1) / 2;
    }
}

static cld_status read_section(reader *r, const char *section) {
    CLD_EXPECT(&r->in, r->line, r->cities > 0, "DIMENSION must come before %s", section);
    CLD_TRY(cld_scanner_advance(&r->in));
    if (is(section, "FIXED_EDGES_SECTION"))
        return read_fixed_edges(r);
    if (is(section, "DISPLAY_DATA_SECTION"))
        return read_points(&r->display, 2, r, section);
    CLD_EXPECT(&r->in, r->line, r->type != NULL, "EDGE_WEIGHT_TYPE must come before %s", section);
    if (is(section, "EDGE_WEIGHT_SECTION"))
        return read_matrix(r);
    CLD_EXPECT(&r->in, r->line, is(section, "NODE_COORD_SECTION"),
               "%s is not part of a tour problem over all pairs of cities", section);
    if (!r->type->is_explicit)
        return read_points(&r->coordinates, cld_metric_dimensions(r->type->metric), r, section);

    /* Beside a matrix, coordinates are only for drawing. */
    const int dimensions = r->has_three_coordinates ? 3 : 2;
    CLD_TRY(read_points(&r->coordinates, dimensions, r, section));
    for (int64_t city = 0; city < r->cities; city++)
        memmove(&r->coordinates[2 * city], &r->coordinates[dimensions * city], 2 * sizeof(double));
    return CLD_OK;
}

static cld_status read_entries(reader *r) {
    cld_scanner *in = &r->in;
    CLD_CHECK(in->word[0] != '\0', CLD_ERROR_FILE, "%s: the file is empty", in->path);
    while (in->word[0] != '\0' && !is(in->word, "EOF")) {
        char key[sizeof in->word];
        memcpy(key, in->word, sizeof key);
        r->line = in->line;
        CLD_EXPECT(in, r->line, !cld_scanner_at_number(in),
                   "expected a TSPLIB keyword, found '%s'%s", key,
                   r->cities > 0 ? " (is there more data than DIMENSION says?)" : "");
        CLD_TRY(strcasestr(key, "_SECTION") ? read_section(r, key) : read_header_line(r, key));
    }
    CLD_CHECK(r->cities > 0, CLD_ERROR_FILE, "%s: there is no DIMENSION (is this a TSPLIB file?)",
              in->path);
    CLD_CHECK(r->type != NULL, CLD_ERROR_FILE, "%s: there is no EDGE_WEIGHT_TYPE", in->path);
    CLD_CHECK((r->type->is_explicit ? r->matrix : r->coordinates) != NULL, CLD_ERROR_FILE,
              "%s: there is no %s (is the file cut short?)", in->path,
              r->type->is_explicit ? "EDGE_WEIGHT_SECTION" : "NODE_COORD_SECTION");
    return CLD_OK;
}

static double *take(double **array) {
    double *taken = *array;
    *array = NULL;
    return taken;
}

static cld_status build(cld_tsp **result, reader *r) {
    const cld_status status =
        r->type->is_explicit
            ? cld_tsp_adopt_matrix(result, r->cities, take(&r->matrix))
            : cld_tsp_from_coordinates(result, r->type->metric, r->cities, r->coordinates);
    CLD_CHECK(status == CLD_OK, status, "%s: %s", r->in.path, cld_last_error());
    cld_tsp *tsp = *result;
    if (r->is_directed && r->edge_count > 0)
        tsp->symmetric = false; /* Fixed edges have a direction, whatever the distances. */
    memcpy(tsp->name, r->name, sizeof tsp->name);
    if (r->display != NULL || tsp->positions == NULL) {
        free(tsp->positions);
        tsp->positions = take(r->display != NULL ? &r->display : &r->coordinates);
    }
    for (int64_t i = 0; i < r->edge_count; i++)
        if (cld_tsp_fix_edge(tsp, r->edges[i].from, r->edges[i].to) != CLD_OK)
            return cld_scanner_blame(&r->in, r->edges[i].line, CLD_ERROR_FILE);
    return CLD_OK;
}

cld_status cld_tsp_read(cld_tsp **tsp, const char *path) {
    CLD_CLEAR_RESULT(tsp);
    CLD_CHECK_GIVEN(path);
    reader r = {0};
    cld_status status = cld_scanner_open(&r.in, path);
    if (status == CLD_OK)
        status = read_entries(&r);
    if (status == CLD_OK)
        status = build(tsp, &r);
    if (status != CLD_OK) {
        cld_tsp_release(*tsp);
        *tsp = NULL;
    }
    cld_scanner_close(&r.in);
    free(r.coordinates);
    free(r.display);
    free(r.matrix);
    free(r.edges);
    return status;
}
