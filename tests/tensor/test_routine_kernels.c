/* The routines' kernels on inputs small enough for Oclgrind. With groups of 8 items, a tile of the
 * sort has 64 elements and a span of a scan 128, so that a few hundred take every path. */
#include "support/routines.h"

static void use_small_groups(void) {
    context->device.max_group_size = 8;
    context->device.info.compute_units = 2;
}

static void scans(void **state) {
    use_small_groups();
    check_cumulate(CLD_REDUCE_SUM, seeded(UNIT, CLD_FLOAT32, DIMS(1500)), 0);
    check_cumulate(CLD_REDUCE_SUM, seeded(UNIT, CLD_FLOAT32, DIMS(3, 300)), 1);
    check_cumulate(CLD_REDUCE_SUM, seeded(UNIT, CLD_FLOAT32, DIMS(2, 256)), 1);
    check_cumulate(CLD_REDUCE_SUM, seeded(UNIT, CLD_FLOAT32, DIMS(70, 3)), 1);
    check_cumulate(CLD_REDUCE_SUM, seeded(UNIT, CLD_FLOAT32, DIMS(2, 100, 5)), 1);
    check_cumulate(CLD_REDUCE_SUM, seeded(UNIT, CLD_FLOAT32, DIMS(2100, 2)), 0);
    check_cumulate(CLD_REDUCE_PROD, seeded(SMALL, CLD_FLOAT32, DIMS(2, 200)), 1);
    check_cumulate(CLD_REDUCE_SUM, seeded(WILD, CLD_INT8, DIMS(300)), 0);
    check_nonzero(seeded(SMALL, CLD_FLOAT32, DIMS(20, 21)));
}

static void sorts(void **state) {
    use_small_groups();
    check_sort(seeded(WILD, CLD_FLOAT32, DIMS(333)), 0, false);
    check_sort(seeded(WILD, CLD_FLOAT32, DIMS(3, 130)), 1, true);
    static const int64_t lengths[] = {1, 2, 3, 8, 13, 64};
    for (size_t i = 0; i < CLD_COUNT(lengths); i++)
        check_sort(seeded(WILD, CLD_FLOAT32, DIMS(100 / lengths[i] + 1, lengths[i])), 1, i % 2);
    check_sort(seeded(WILD, CLD_UINT8, DIMS(150)), 0, true);
    check_sort(seeded(WILD, CLD_INT64, DIMS(128)), 0, false);
    check_searchsorted(seeded(WILD, CLD_FLOAT32, DIMS(37)), seeded(WILD, CLD_FLOAT32, DIMS(50)));
    check_unique(seeded(WILD, CLD_FLOAT32, DIMS(10, 15)));
}

static void scatters(void **state) {
    use_small_groups();
    cld_tensor *x = seeded(SMALL, CLD_FLOAT32, DIMS(40));
    for (int adds = 0; adds < 2; adds++) {
        cld_tensor *values = seeded(SMALL, CLD_FLOAT32, DIMS(400));
        check_scatter(x, seeded_positions(400, -2, 41), values, adds);
        check_scatter(x, seeded_positions(400, 7, 7), values, adds);
        check_scatter(x, seeded_positions(5, 0, 2), seeded(SMALL, CLD_FLOAT32, DIMS(5)), adds);
    }
    check_scatter(seeded(SMALL, CLD_FLOAT32, DIMS(3)), seeded_positions(300, 0, 2),
                  seeded(SMALL, CLD_FLOAT32, DIMS(300)), true);
    check_scatter(seeded(WILD, CLD_BOOL, DIMS(40)), seeded_positions(50, 0, 39),
                  seeded(WILD, CLD_BOOL, DIMS(50)), true);
    check_scatter(seeded(WILD, CLD_INT16, DIMS(9)), seeded_positions(50, 0, 8),
                  seeded(WILD, CLD_INT16, DIMS(50)), true);
}

static void histograms(void **state) {
    use_small_groups();
    cld_tensor *x = seeded(WILD, CLD_FLOAT32, DIMS(300));
    cld_tensor *edges = array_of(CLD_FLOAT32, DIMS(5), ITEMS(-2, 0, 0, 0.5, 3));
    check_histogram(x, edges, NULL);
    check_histogram(x, edges, seeded(SMALL, CLD_FLOAT32, DIMS(300)));
    check_histogram(x, array_of(CLD_FLOAT32, DIMS(4100), 4100, NULL), NULL);
}

static void full_groups(void **state) {
    check_cumulate(CLD_REDUCE_SUM, seeded(UNIT, CLD_FLOAT32, DIMS(4200)), 0);
    check_sort(seeded(WILD, CLD_FLOAT32, DIMS(2100)), 0, false);
    check_histogram(seeded(SMALL, CLD_FLOAT32, DIMS(500)),
                    array_of(CLD_FLOAT32, DIMS(3), ITEMS(-2, 0, 3)), NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {ROUTINE_TEST(scans), ROUTINE_TEST(sorts),
                                       ROUTINE_TEST(scatters), ROUTINE_TEST(histograms),
                                       ROUTINE_TEST(full_groups)};
    return RUN(tests);
}
