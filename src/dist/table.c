#include "dist/table.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/math/all.h>

#define POSITIVE "finite and above 0"
#define NONNEGATIVE "finite and at least 0"
#define FINITE "finite"
#define COUNT "a whole number from 0 up"
#define PROBABILITY "from 0 to 1"

/* The elements of `p` as arguments, by kind and count of shapes. */
#define SHAPES_0(type)
#define SHAPES_1(type) (type) p[0],
#define SHAPES_2(type) SHAPES_1(type)(type) p[1],
#define SHAPES_3(type) SHAPES_2(type)(type) p[2],
#define DISCRETE_ARGUMENTS(type, shapes) SHAPES_##shapes(type)(type) p[shapes]
#define CONTINUOUS_ARGUMENTS(type, shapes) DISCRETE_ARGUMENTS(type, shapes), (type)p[(shapes) + 1]

/* The header's functions under types that all distributions share. */
#define FAMILY(name, kind, brief, shapes, names, rules)                                            \
    _Static_assert(sizeof(cld_##name##_dist) <= sizeof(cld_any_dist), "the object fits");          \
    static void name##_prepare(void *object, const double *p) {                                    \
        *(cld_##name##_dist *)object = cld_##name##_prepare(kind##_ARGUMENTS(double, shapes));     \
    }                                                                                              \
    static int name##_prepare_f32(void *object, const double *p) {                                 \
        cld_##name##_dist_f32 *d = object;                                                         \
        *d = cld_##name##_prepare_f32(kind##_ARGUMENTS(float, shapes));                            \
        return d->placement.invalid;                                                               \
    }                                                                                              \
    static cld_scaled name##_density(const void *object, double x) {                               \
        return cld_##name##_dist_density(object, x);                                               \
    }                                                                                              \
    static cld_tail name##_tail(const void *object, double x) {                                    \
        return cld_##name##_dist_tail(object, x);                                                  \
    }                                                                                              \
    static double name##_quantile(const void *object, double probability, bool is_upper) {         \
        return cld_##name##_dist_quantile(object, probability, is_upper);                          \
    }                                                                                              \
    static cld_moments name##_moments(const void *object) {                                        \
        return cld_##name##_std_moments(object);                                                   \
    }                                                                                              \
    static void name##_draw(const void *object, cld_host_stream *stream, int64_t count,            \
                            double *draws) {                                                       \
        const cld_##name##_dist d = *(const cld_##name##_dist *)object;                            \
        for (int64_t i = 0; i < count; i++)                                                        \
            draws[i] = cld_##name##_dist_rvs(&d, &stream->rng);                                    \
    }
#include "dist/families.h"
#undef FAMILY

#define LISTED(...) __VA_ARGS__
#define DISCRETE_ABOUT(shapes, names, rules)                                                       \
    true, shapes, (shapes) + 1, {LISTED names "loc"}, {                                            \
        LISTED rules FINITE                                                                        \
    }
#define CONTINUOUS_ABOUT(shapes, names, rules)                                                     \
    false, shapes, (shapes) + 2, {LISTED names "loc", "scale"}, {                                  \
        LISTED rules FINITE, POSITIVE                                                              \
    }
#define FAMILY(name, kind, brief, shapes, names, rules)                                            \
    {{#name, kind##_ABOUT(shapes, names, rules)},                                                  \
     CLD_SHORT_##brief,                                                                            \
     sizeof(cld_##name##_dist),                                                                    \
     sizeof(cld_##name##_dist_f32),                                                                \
     name##_prepare,                                                                               \
     name##_prepare_f32,                                                                           \
     name##_density,                                                                               \
     name##_tail,                                                                                  \
     name##_quantile,                                                                              \
     name##_moments,                                                                               \
     name##_draw},

static const cld_family families[] = {
#include "dist/families.h"
};

const cld_distribution *cld_distribution_at(int index) {
    return index >= 0 && index < (int)CLD_COUNT(families) ? &families[index].about : NULL;
}

cld_status cld_distribution_find(const cld_distribution **distribution, const char *name) {
    CLD_CLEAR_RESULT(distribution);
    CLD_CHECK_GIVEN(name);
    for (size_t i = 0; i < CLD_COUNT(families); i++)
        if (strcmp(families[i].about.name, name) == 0)
            *distribution = &families[i].about;
    CLD_CHECK(
        *distribution != NULL, CLD_ERROR_ARGUMENT,
        "there is no distribution '%.64s' (the names are SciPy's, such as norm and weibull_min)",
        name);
    return CLD_OK;
}

cld_status cld_family_of(const cld_family **family, const cld_distribution *distribution) {
    const uintptr_t offset = (uintptr_t)distribution - (uintptr_t)families;
    CLD_CHECK(offset < sizeof families && offset % sizeof *families == 0, CLD_ERROR_ARGUMENT,
              "the distribution must come from cld_distribution_find() or cld_distribution_at()");
    *family = &families[offset / sizeof *families];
    return CLD_OK;
}

cld_status cld_family_count_arguments(int *count, const cld_family *family, cld_quantity quantity) {
    CLD_CHECK((unsigned)quantity <= CLD_SUPPORT_HIGH, CLD_ERROR_ARGUMENT, "%d is no cld_quantity",
              (int)quantity);
    *count = family->about.parameter_count + (quantity <= CLD_ISF);
    return CLD_OK;
}
