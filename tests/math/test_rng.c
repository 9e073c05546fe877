#include "support/philox.h"

#include <cladist/math/rng.h>

enum {
    DRAWS = 200000
};

/* The C++26 standard requires 1955073260 as the 10,000th output of std::philox4x32, whose default
 * key is 20111115. */
static void every_form_gives_the_value_that_cpp_requires(void **state) {
    cld_rng rng = cld_rng_start(20111115, 0, 0, 0);
    cld_philox_block last;
    for (int i = 0; i < 10000; i++)
        last.word[i % 4] = cld_rng_u32(&rng);
    assert_int_equal(last.word[3], 1955073260);
    expect_philox((cld_philox_block){{2499, 0, 0, 0}}, 20111115, last);
}

static void uniforms_never_reach_their_ends(void **state) {
    assert_true(cld_unit_f32(0) > 0);
    assert_true(cld_unit_f32(UINT32_MAX) < 1);
}

/* Without rejection, a third of these values would come twice as often as the rest. */
static void bounded_integers_have_no_bias(void **state) {
    cld_rng rng = cld_rng_start(1, 2, 3, 4);
    int multiples = 0;
    int low_third = 0;
    for (int i = 0; i < DRAWS; i++) {
        multiples += cld_rng_below(&rng, 3U << 30) % 3 == 0;
        const uint64_t wide = cld_rng_below64(&rng, UINT64_C(3) << 62);
        assert_true(wide < UINT64_C(3) << 62);
        low_third += wide < UINT64_C(1) << 62;
    }
    LIKELY(multiples, DRAWS, 1.0 / 3);
    LIKELY(low_third, DRAWS, 1.0 / 3);
    assert_int_equal(cld_rng_below(&rng, 1) + cld_rng_below64(&rng, 1), 0);
}

static void draws_follow_their_distributions(void **state) {
    for (int step = 1; step < 8; step++) {
        const double cut = step / 8.0;
        const double z = step - 4;
        cld_rng rng = cld_rng_start(7, (uint32_t)step, 0, 0);
        int below[4] = {0};
        for (int i = 0; i < DRAWS; i++) {
            below[0] += cld_rng_uniform_f32(&rng) < cut;
            below[1] += cld_rng_uniform_f64(&rng) < cut;
            below[2] += cld_rng_normal_f32(&rng) < z;
            below[3] += cld_rng_normal_f64(&rng) < z;
        }
        for (int kind = 0; kind < 4; kind++)
            LIKELY(below[kind], DRAWS, kind < 2 ? cut : erfc(-z / sqrt(2)) / 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_form_gives_the_value_that_cpp_requires), TEST(uniforms_never_reach_their_ends),
        TEST(bounded_integers_have_no_bias), TEST(draws_follow_their_distributions)};
    return RUN(tests);
}
