#include "tsp/problem.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <inttypes.h>

static const double RADIANS = M_PI / 180;
static const double GEO_PI = 3.141592; /* as TSPLIB defines it */

/* The distances within this share of the longest are barriers if they are this far above the rest.
 */
static const double BARRIER_SHARE = 0.99;
static const double BARRIER_GAP = 0x1p16;

enum {
    COST_BITS = 30 /* of the longest real distance */
};

void cld_tsp_release(cld_tsp *tsp) {
    if (tsp == NULL || atomic_fetch_sub(&tsp->references, 1) > 1)
        return;
    free(tsp->matrix);
    free(tsp->points);
    free(tsp->positions);
    free(tsp->links);
    free(tsp->chain_ends);
    free(tsp);
}

static cld_status check_count(int64_t cities, int limit, const char *kind) {
    CLD_CHECK(cities >= 1, CLD_ERROR_ARGUMENT, "a tour needs at least one city");
    CLD_CHECK(cities <= limit, CLD_ERROR_LIMIT,
              "%" PRId64 " cities are past the limit of %d for %s", cities, limit, kind);
    return CLD_OK;
}

static cld_status create(cld_tsp **result, int64_t cities) {
    cld_tsp *tsp = *result = cld_allocate(1, sizeof *tsp);
    CLD_CHECK_ALLOCATED(tsp);
    atomic_init(&tsp->references, 1);
    tsp->cities = cities;
    tsp->symmetric = true;
    tsp->links = cld_allocate(cities, sizeof *tsp->links);
    tsp->chain_ends = cld_allocate(cities, sizeof *tsp->chain_ends);
    CLD_CHECK_ALLOCATED(tsp->links);
    CLD_CHECK_ALLOCATED(tsp->chain_ends);
    for (int32_t city = 0; city < cities; city++) {
        tsp->links[city] = (cld_links){CLD_NO_CITY, CLD_NO_CITY};
        tsp->chain_ends[city] = city;
    }
    return CLD_OK;
}

static cld_status keep_if_ok(cld_tsp **tsp, cld_status status) {
    if (status != CLD_OK) {
        cld_tsp_release(*tsp);
        *tsp = NULL;
    }
    return status;
}

static cld_status set_scale(cld_tsp *tsp, double longest) {
    CLD_CHECK(!tsp->whole || longest <= INT32_MAX, CLD_ERROR_LIMIT,
              "distances reach %.0f, and whole-number distances are limited to %d", longest,
              INT32_MAX);
    int exponent;
    frexp(fmax(longest, 1 / CLD_MAX_MAGNITUDE), &exponent);
    tsp->scale = tsp->whole ? 1 : ldexp(1, COST_BITS - exponent);
    return CLD_OK;
}

static cld_point unit_vector(double latitude, double longitude) {
    return (cld_point){cos(latitude) * cos(longitude), cos(latitude) * sin(longitude),
                       sin(latitude)};
}

/* The digits after the point are minutes. */
static double geo_radians(double coordinate) {
    const double degrees = trunc(coordinate);
    return GEO_PI * (degrees + 5.0 * (coordinate - degrees) / 3.0) / 180.0;
}

static cld_point prepare_point(cld_metric metric, const double *given) {
    if (metric == CLD_METRIC_EARTH)
        return unit_vector(given[0] * RADIANS, given[1] * RADIANS);
    if (metric == CLD_METRIC_GEO)
        return (cld_point){geo_radians(given[0]), geo_radians(given[1]), 0};
    return (cld_point){given[0], given[1], cld_metric_dimensions(metric) == 3 ? given[2] : 0};
}

cld_point cld_tsp_embed(const cld_tsp *tsp, int64_t city) {
    const cld_point point = tsp->points[city];
    return tsp->metric == CLD_METRIC_GEO ? unit_vector(point.x, point.y) : point;
}

/* An equirectangular map about the cities' own middle, so that the date line splits no region. */
static void project_globe(cld_tsp *tsp) {
    cld_point sum = {0, 0, 0};
    double south = 1;
    double north = -1;
    for (int64_t city = 0; city < tsp->cities; city++) {
        const cld_point point = cld_tsp_embed(tsp, city);
        sum.x += point.x;
        sum.y += point.y;
        south = fmin(south, point.z);
        north = fmax(north, point.z);
    }
    const double meridian = atan2(sum.y, sum.x);
    const double squeeze = cos((asin(south) + asin(north)) / 2);
    for (int64_t city = 0; city < tsp->cities; city++) {
        const cld_point point = cld_tsp_embed(tsp, city);
        const double longitude = remainder(atan2(point.y, point.x) - meridian, 2 * M_PI);
        tsp->positions[2 * city] = CLD_EARTH_RADIUS * squeeze * longitude;
        tsp->positions[2 * city + 1] = CLD_EARTH_RADIUS * asin(point.z);
    }
}

/* No distance is longer than this. */
static double bound_distances(const cld_tsp *tsp) {
    cld_point low = tsp->points[0];
    cld_point high = low;
    for (int64_t city = 1; city < tsp->cities; city++) {
        const cld_point p = tsp->points[city];
        low = (cld_point){fmin(low.x, p.x), fmin(low.y, p.y), fmin(low.z, p.z)};
        high = (cld_point){fmax(high.x, p.x), fmax(high.y, p.y), fmax(high.z, p.z)};
    }
    return cld_metric_distance(tsp->metric, low, high);
}

static cld_status fill_points(cld_tsp *tsp, cld_metric metric, const double *coordinates) {
    const int dimensions = cld_metric_dimensions(metric);
    tsp->metric = metric;
    tsp->whole = metric > CLD_METRIC_EARTH;
    tsp->points = cld_allocate(tsp->cities, sizeof *tsp->points);
    tsp->positions = cld_allocate(tsp->cities, 2 * sizeof(double));
    CLD_CHECK_ALLOCATED(tsp->points);
    CLD_CHECK_ALLOCATED(tsp->positions);
    for (int64_t city = 0; city < tsp->cities; city++) {
        const double *given = coordinates + city * dimensions;
        for (int axis = 0; axis < dimensions; axis++)
            CLD_CHECK(fabs(given[axis]) <= CLD_MAX_MAGNITUDE, CLD_ERROR_ARGUMENT,
                      "the coordinate %g is not within %g of zero", given[axis], CLD_MAX_MAGNITUDE);
        CLD_CHECK(metric != CLD_METRIC_EARTH || fabs(given[0]) <= 90, CLD_ERROR_ARGUMENT,
                  "city %" PRId64 " has the latitude %g, which is outside -90..90", city, given[0]);
        tsp->points[city] = prepare_point(metric, given);
        memcpy(&tsp->positions[2 * city], given, 2 * sizeof(double));
    }
    if (metric == CLD_METRIC_EARTH || metric == CLD_METRIC_GEO)
        project_globe(tsp);
    return set_scale(tsp, bound_distances(tsp));
}

cld_status cld_tsp_from_coordinates(cld_tsp **tsp, cld_metric metric, int64_t cities,
                                    const double *coordinates) {
    CLD_CLEAR_RESULT(tsp);
    CLD_CHECK((unsigned)metric <= CLD_METRIC_XRAY2, CLD_ERROR_ARGUMENT, "%d is not a cld_metric",
              (int)metric);
    CLD_TRY(check_count(cities, CLD_MAX_CITIES, "coordinates"));
    CLD_CHECK_GIVEN(coordinates);
    const cld_status status = create(tsp, cities);
    return keep_if_ok(tsp, status == CLD_OK ? fill_points(*tsp, metric, coordinates) : status);
}

/* People forbid an edge by giving it a vast distance. Scaling to that would round all others away,
 * so it is only given a cost beyond any tour without it, which ranks the tours alike. */
static double find_barriers(cld_tsp *tsp, double longest) {
    double ordinary = 0;
    for (int64_t from = 0; from < tsp->cities; from++)
        for (int64_t to = 0; to < tsp->cities; to++)
            if (cld_tsp_between(tsp, from, to) < BARRIER_SHARE * longest)
                ordinary = fmax(ordinary, fabs(cld_tsp_between(tsp, from, to)));
    const double beyond = 2 * (double)tsp->cities * ordinary;
    tsp->has_barriers = ordinary > 0 && longest > BARRIER_GAP * ordinary &&
                        (!tsp->whole || (longest > INT32_MAX && beyond <= INT32_MAX));
    return tsp->has_barriers ? beyond : longest;
}

static cld_status study_matrix(cld_tsp *tsp) {
    double longest = 0;
    tsp->whole = true;
    for (int64_t from = 0; from < tsp->cities; from++) {
        for (int64_t to = 0; to < tsp->cities; to++) {
            const double distance = cld_tsp_between(tsp, from, to);
            CLD_CHECK(fabs(distance) <= CLD_MAX_MAGNITUDE, CLD_ERROR_ARGUMENT,
                      "the distance %g is not within %g of zero", distance, CLD_MAX_MAGNITUDE);
            longest = fmax(longest, fabs(distance));
            tsp->whole &= distance == floor(distance);
            tsp->symmetric = tsp->symmetric && distance == cld_tsp_between(tsp, to, from);
        }
    }
    return set_scale(tsp, find_barriers(tsp, longest));
}

cld_status cld_tsp_adopt_matrix(cld_tsp **tsp, int64_t cities, double *matrix) {
    const cld_status status = create(tsp, cities);
    if (status == CLD_OK)
        (*tsp)->matrix = matrix;
    else
        free(matrix);
    return keep_if_ok(tsp, status == CLD_OK ? study_matrix(*tsp) : status);
}

cld_status cld_tsp_from_matrix(cld_tsp **tsp, int64_t cities, const double *distances) {
    CLD_CLEAR_RESULT(tsp);
    CLD_TRY(check_count(cities, CLD_MAX_MATRIX_CITIES, "a matrix"));
    CLD_CHECK_GIVEN(distances);
    double *matrix = cld_duplicate(distances, cities * cities, sizeof(double));
    CLD_CHECK_ALLOCATED(matrix);
    return cld_tsp_adopt_matrix(tsp, cities, matrix);
}

static cld_status check_city(const cld_tsp *tsp, int64_t city) {
    CLD_CHECK(tsp != NULL, CLD_ERROR_ARGUMENT, "the tour problem is NULL");
    CLD_CHECK(city >= 0 && city < tsp->cities, CLD_ERROR_ARGUMENT,
              "city %" PRId64 " is outside 0..%" PRId64, city, tsp->cities - 1);
    return CLD_OK;
}

cld_status cld_tsp_fix_edge(cld_tsp *tsp, int64_t from, int64_t to) {
    CLD_TRY(check_city(tsp, from));
    CLD_TRY(check_city(tsp, to));
    CLD_CHECK(tsp->references == 1, CLD_ERROR_STATE, "fix edges before making a search");
    CLD_CHECK(from != to, CLD_ERROR_ARGUMENT, "a fixed edge cannot join a city to itself");
    if (cld_tsp_is_fixed(tsp, from, to))
        return CLD_OK;

    cld_links *a = &tsp->links[from];
    cld_links *b = &tsp->links[to];
    int32_t *leaving = tsp->symmetric && a->first != CLD_NO_CITY ? &a->second : &a->first;
    int32_t *entering = tsp->symmetric && b->first == CLD_NO_CITY ? &b->first : &b->second;
    CLD_CHECK(*leaving == CLD_NO_CITY && *entering == CLD_NO_CITY, CLD_ERROR_ARGUMENT,
              "this fixed edge meets a city that has all its edges fixed already");
    const int32_t start = tsp->chain_ends[from];
    const int32_t end = tsp->chain_ends[to];
    CLD_CHECK(start != to || tsp->fixed_edges + 1 == tsp->cities, CLD_ERROR_ARGUMENT,
              "this fixed edge closes a loop that leaves cities out");
    *leaving = (int32_t)to;
    *entering = (int32_t)from;
    tsp->chain_ends[start] = end;
    tsp->chain_ends[end] = start;
    tsp->fixed_edges++;
    return CLD_OK;
}

cld_status cld_tsp_describe(cld_tsp_info *info, const cld_tsp *tsp) {
    CLD_CHECK_GIVEN(tsp);
    const cld_tsp_info now = {.name = tsp->name,
                              .cities = tsp->cities,
                              .fixed_edges = tsp->fixed_edges,
                              .is_symmetric = tsp->symmetric,
                              .has_whole_distances = tsp->whole,
                              .has_positions = tsp->positions != NULL};
    return cld_fill_sized(info, &now, sizeof now);
}

cld_status cld_tsp_get_distance(double *distance, const cld_tsp *tsp, int64_t from, int64_t to) {
    CLD_CHECK_GIVEN(distance);
    CLD_TRY(check_city(tsp, from));
    CLD_TRY(check_city(tsp, to));
    *distance = cld_tsp_between(tsp, from, to);
    return CLD_OK;
}

cld_status cld_tsp_get_position(double position[2], const cld_tsp *tsp, int64_t city) {
    CLD_CHECK_GIVEN(position);
    CLD_TRY(check_city(tsp, city));
    CLD_CHECK(tsp->positions != NULL, CLD_ERROR_STATE,
              "the problem has distances but no positions");
    memcpy(position, &tsp->positions[2 * city], 2 * sizeof(double));
    return CLD_OK;
}
