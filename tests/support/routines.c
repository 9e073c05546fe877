#include "support/routines.h"

#include <float.h>

enum {
    MAX_BLOCKS = 4096
};

static void *blocks[MAX_BLOCKS];
static int block_count;
static uint64_t drawn;

static void *scratch(int64_t count) {
    assert_true(block_count < MAX_BLOCKS);
    return blocks[block_count++] = doubles(2 * count);
}

int release_samples(void **state) {
    while (block_count > 0)
        free(blocks[--block_count]);
    drawn = 0;
    return end_tensor_test(state);
}

/* Knuth's generator from MMIX, with its good high bits folded into the low ones. */
static uint64_t draw(void) {
    drawn = drawn * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return drawn ^ drawn >> 32;
}

typedef union element {
    int8_t int8;
    int16_t int16;
    int32_t int32;
    int64_t int64;
    uint64_t bits;
    float float32;
    double float64;
} element;

static long double value_of(cld_dtype dtype, element e) {
    const size_t size = cld_dtype_size(dtype);
    if (cld_dtype_is_float(dtype))
        return dtype == CLD_FLOAT32 ? e.float32 : e.float64;
    if (cld_dtype_is_signed(dtype))
        return size == 1 ? e.int8 : size == 2 ? e.int16 : size == 4 ? e.int32 : e.int64;
    return e.bits & UINT64_MAX >> (64 - 8 * size);
}

static uint64_t wrapped(long double integer) {
    return integer < 0 ? (uint64_t)(int64_t)integer : (uint64_t)integer;
}

static element draw_element(sample_kind kind, cld_dtype dtype) {
    static const double odd_floats[] = {0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY, FLT_MAX};
    const uint64_t choice = draw() % 8;
    if (dtype == CLD_BOOL)
        return (element){.bits = choice % 2};
    if (kind == WILD && choice < 4)
        return (element){.bits = draw()};
    const int64_t small = (int64_t)(draw() % 7) - 3;
    const bool is_odd = kind == WILD && choice == 4;
    if (!cld_dtype_is_float(dtype))
        return (element){.bits = (uint64_t)small +
                                 ((uint64_t)is_odd << (8 * cld_dtype_size(dtype) - 1))};
    const double real = is_odd         ? odd_floats[draw() % CLD_COUNT(odd_floats)]
                        : kind == UNIT ? ldexp((double)(draw() >> 11), -53)
                                       : (double)small;
    return dtype == CLD_FLOAT32 ? (element){.float32 = (float)real} : (element){.float64 = real};
}

cld_tensor *seeded(sample_kind kind, cld_dtype dtype, int rank, const int64_t *shape) {
    cld_shape checked;
    OK(cld_shape_make(&checked, rank, shape));
    const size_t size = cld_dtype_size(dtype);
    const int64_t count = cld_shape_count(&checked);
    char *bytes = scratch(count);
    for (int64_t i = 0; i < count; i++) {
        const element e = draw_element(kind, dtype);
        memcpy(bytes + (size_t)i * size, &e, size);
    }
    return MADE(cld_tensor_create, context, dtype, rank, shape, bytes);
}

cld_tensor *seeded_positions(int64_t count, int64_t low, int64_t high) {
    int64_t *positions = scratch(count);
    for (int64_t i = 0; i < count; i++)
        positions[i] = low + (int64_t)(draw() % (uint64_t)(high - low + 1));
    return MADE(cld_tensor_create, context, CLD_INT64, 1, &count, positions);
}

long double *elements_of(cld_tensor *tensor) {
    const size_t size = cld_dtype_size(tensor->dtype);
    long double *values = scratch(tensor->count);
    OK(cld_tensor_read(values, (size_t)tensor->count * size, tensor));
    for (int64_t i = tensor->count - 1; i >= 0; i--) {
        element e = {.bits = 0};
        memcpy(&e, (char *)values + (size_t)i * size, size);
        values[i] = value_of(tensor->dtype, e);
    }
    return values;
}

static bool same(long double a, long double b) {
    return a == b || (isnan(a) && isnan(b));
}

static void expect_elements(cld_tensor *tensor, cld_dtype dtype, cld_shape shape,
                            const long double *wanted, long double tolerance) {
    assert_string_equal(cld_dtype_name(tensor->dtype), cld_dtype_name(dtype));
    assert_string_equal(CLD_SHAPE(tensor->rank, tensor->shape),
                        CLD_SHAPE(shape.rank, shape.lengths));
    const long double *got = elements_of(tensor);
    for (int64_t i = 0; i < tensor->count; i++)
        if (!same(got[i], wanted[i]) &&
            !(fabsl(got[i] - wanted[i]) <= tolerance * fabsl(wanted[i])))
            fail_msg("element %ld of %s %s is %.21Lg, not %.21Lg", (long)i, cld_dtype_name(dtype),
                     CLD_SHAPE(shape.rank, shape.lengths), got[i], wanted[i]);
}

static cld_shape vector(int64_t length) {
    return (cld_shape){1, {length}};
}

static int64_t stride_of(const cld_tensor *x, int axis) {
    int64_t stride = 1;
    for (int later = axis + 1; later < x->rank; later++)
        stride *= x->shape[later];
    return stride;
}

static cld_dtype total_type(cld_dtype dtype) {
    return cld_dtype_is_float(dtype)      ? dtype
           : cld_dtype_is_unsigned(dtype) ? CLD_UINT64
                                          : CLD_INT64;
}

static long double combine(cld_dtype dtype, long double a, long double b, bool multiplies) {
    if (cld_dtype_is_float(dtype))
        return multiplies ? a * b : a + b;
    const uint64_t bits = multiplies ? wrapped(a) * wrapped(b) : wrapped(a) + wrapped(b);
    return dtype == CLD_BOOL ? bits != 0 : value_of(dtype, (element){.bits = bits});
}

void check_cumulate(cld_reduction reduction, cld_tensor *x, int axis) {
    const cld_dtype dtype = total_type(x->dtype);
    const bool multiplies = reduction == CLD_REDUCE_PROD;
    const int64_t stride = stride_of(x, axis);
    long double *wanted = elements_of(x);
    for (int64_t i = 0; i < x->count; i++)
        if (i / stride % x->shape[axis] > 0)
            wanted[i] = combine(dtype, wanted[i - stride], wanted[i], multiplies);
    /* A sum is rounded once, and a product at each factor. The oracle's own error is about as
     * large as that of doubles. */
    const long double rounding = dtype == CLD_FLOAT32 ? FLT_EPSILON : 4 * DBL_EPSILON;
    expect_elements(MADE(cld_tensor_cumulate, reduction, x, axis, false), dtype, cld_shape_of(x),
                    wanted,
                    cld_dtype_is_float(dtype) ? rounding * (multiplies ? x->shape[axis] : 1) : 0);
}

void check_nonzero(cld_tensor *x) {
    cld_tensor *indices[CLD_MAX_RANK];
    OK(cld_tensor_nonzero(indices, x));
    const long double *values = elements_of(x);
    long double *wanted = scratch(x->count);
    for (int axis = 0; axis < x->rank; axis++) {
        const int64_t stride = stride_of(x, axis);
        int64_t count = 0;
        for (int64_t i = 0; i < x->count; i++)
            if (values[i] != 0)
                wanted[count++] = i / stride % x->shape[axis];
        expect_elements(cld_scope_keep(&scope, CLD_OK, &indices[axis]), CLD_INT64, vector(count),
                        wanted, 0);
    }
}

void check_scatter(cld_tensor *x, cld_tensor *positions, cld_tensor *values, bool adds) {
    long double *wanted = elements_of(x);
    const long double *where = elements_of(positions);
    const long double *what = elements_of(values);
    for (int64_t i = 0; i < positions->count; i++) {
        long double *target = &wanted[cld_clamp((int64_t)where[i], 0, x->count - 1)];
        const long double value = what[i % values->count];
        *target = adds ? combine(x->dtype, *target, value, false) : value;
    }
    OK(cld_tensor_scatter(x, positions, values, adds));
    expect_elements(x, x->dtype, cld_shape_of(x), wanted, 0);
}

static int compare(long double a, long double b) {
    return isnan(a) || isnan(b) ? (isnan(a) != 0) - (isnan(b) != 0) : (a > b) - (a < b);
}

typedef struct line {
    const long double *values;
    int64_t stride;
    int direction;
} line;

static int compare_places(const void *first, const void *second, void *user) {
    const line *along = user;
    const int64_t a = *(const int64_t *)first;
    const int64_t b = *(const int64_t *)second;
    const int order = compare(along->values[a * along->stride], along->values[b * along->stride]);
    return order != 0 ? order * along->direction : (a > b) - (a < b);
}

static void order_line(int64_t *order, int64_t length, line along) {
    for (int64_t i = 0; i < length; i++)
        order[i] = i;
    qsort_r(order, (size_t)length, sizeof *order, compare_places, &along);
}

void check_sort(cld_tensor *x, int axis, bool descending) {
    const int64_t stride = stride_of(x, axis);
    const int64_t length = x->shape[axis];
    const long double *values = elements_of(x);
    long double *sorted = scratch(x->count);
    long double *places = scratch(x->count);
    int64_t *order = scratch(length);
    for (int64_t first = 0; first < x->count; first++) {
        if (first / stride % length > 0)
            continue;
        order_line(order, length, (line){values + first, stride, descending ? -1 : 1});
        for (int64_t i = 0; i < length; i++) {
            sorted[first + i * stride] = values[first + order[i] * stride];
            places[first + i * stride] = order[i];
        }
    }
    expect_elements(MADE(cld_tensor_argsort, x, axis, descending), CLD_INT64, cld_shape_of(x),
                    places, 0);
    cld_tensor *result = MADE(cld_tensor_sort, x, axis, descending);
    expect_elements(result, x->dtype, cld_shape_of(x), sorted, 0);
    const long double *got = elements_of(result);
    for (int64_t i = 0; i < x->count; i++)
        assert_true(!signbit(got[i]) == !signbit(sorted[i]));
}

void check_searchsorted(cld_tensor *unsorted, cld_tensor *values) {
    cld_tensor *sorted = MADE(cld_tensor_sort, unsorted, 0, false);
    const long double *among = elements_of(unsorted);
    for (int after = 0; after < 2; after++) {
        long double *wanted = elements_of(values);
        for (int64_t i = 0; i < values->count; i++) {
            int64_t before = 0;
            for (int64_t j = 0; j < unsorted->count; j++)
                before += compare(among[j], wanted[i]) < after;
            wanted[i] = before;
        }
        expect_elements(MADE(cld_tensor_searchsorted, sorted, values, after), CLD_INT64,
                        cld_shape_of(values), wanted, 0);
    }
}

void check_unique(cld_tensor *x) {
    const long double *values = elements_of(x);
    int64_t *order = scratch(x->count);
    order_line(order, x->count, (line){values, 1, 1});
    long double *distinct = scratch(x->count);
    long double *firsts = scratch(x->count);
    long double *inverse = scratch(x->count);
    long double *counts = scratch(x->count);
    int64_t found = 0;
    for (int64_t i = 0; i < x->count; i++) {
        if (found == 0 || values[order[i]] != distinct[found - 1]) {
            distinct[found] = values[order[i]];
            firsts[found++] = order[i];
        }
        inverse[order[i]] = found - 1;
        counts[found - 1]++;
    }
    cld_tensor *got[4];
    OK(cld_tensor_unique(&got[0], &got[1], &got[2], &got[3], x));
    for (size_t i = 0; i < CLD_COUNT(got); i++)
        cld_scope_keep(&scope, CLD_OK, &got[i]);
    expect_elements(got[0], x->dtype, vector(found), distinct, 0);
    expect_elements(got[1], CLD_INT64, vector(found), firsts, 0);
    expect_elements(got[2], CLD_INT64, cld_shape_of(x), inverse, 0);
    expect_elements(got[3], CLD_INT64, vector(found), counts, 0);
    expect_elements(MADE(cld_tensor_unique, NULL, NULL, NULL, x), x->dtype, vector(found), distinct,
                    0);
}

void check_histogram(cld_tensor *x, cld_tensor *edges, cld_tensor *weights) {
    const int64_t bins = edges->count - 1;
    const long double *values = elements_of(x);
    const long double *bounds = elements_of(edges);
    const long double *amounts = weights != NULL ? elements_of(weights) : NULL;
    long double *wanted = scratch(bins);
    for (int64_t i = 0; i < x->count; i++) {
        if (!(values[i] >= bounds[0] && values[i] <= bounds[bins]))
            continue;
        int64_t bin = bins - 1;
        while (bounds[bin] > values[i])
            bin--;
        wanted[bin] += amounts != NULL ? amounts[i] : 1;
    }
    expect_elements(MADE(cld_tensor_histogram, x, edges, weights),
                    weights != NULL ? total_type(weights->dtype) : CLD_INT64, vector(bins), wanted,
                    0);
}
