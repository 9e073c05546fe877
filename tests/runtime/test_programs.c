#include "support/support.h"

#include "runtime/launch.h"
#include "runtime/source.h"

static const char marker[] = "kernel void mark(uint first_group, global int *visits) {\n"
                             "    visits[first_group + get_group_id(0)] += sizeof(1.0);\n"
                             "}\n";

static void includes_are_expanded_outside_comments(void **state) {
    char *text;
    OK(cld_source_expand(&text, "/*\n#include <cladist/math/rng.h>\n*/\n"
                                "  #  include \"cladist/math/philox.h\"\n#include <absent.h>"));
    assert_non_null(strstr(text, "CLD_PHILOX_ROUNDS"));
    assert_non_null(strstr(text, "CLADIST_MATH_PORTABLE_H"));
    assert_null(strstr(text, "cld_rng_start"));
    assert_non_null(strstr(text, "#line 5 \"generated\"\n#include <absent.h>"));
    free(text);
}

static void a_log_that_ignores_line_directives_is_rewritten(void **state) {
    char *text;
    OK(cld_source_expand(&text, "#line 7 \"mine.cl\"\n#include <cladist/math/rng.h>\n\noops"));
    int lines = 0;
    for (const char *c = text; *c != '\0'; c++)
        lines += *c == '\n';
    char log[64];
    snprintf(log, sizeof log, "first\n<kernel>:%d:1: error: oops\n", lines);
    cld_text rewritten;
    OK(cld_text_open(&rewritten));
    cld_source_rewrite_log(rewritten.out, log, text);
    OK(cld_text_close(&rewritten));
    assert_string_equal(rewritten.data, "first\nmine.cl:9:1: error: oops\n");
    free(rewritten.data);
    free(text);
}

static void a_source_compiles_once_for_each_precision(void **state) {
    const uint64_t before = current_stats().compilations;
    for (int i = 0; i < 6; i++) {
        cld_kernel kernel;
        OK(cld_kernel_create(&kernel, context, marker, i % 2, "mark", 1));
        cld_kernel_release(&kernel);
    }
    assert_int_equal(current_stats().compilations, before + 2);
}

static void a_kernel_is_recycled_once_it_is_released(void **state) {
    cld_kernel first;
    cld_kernel second;
    OK(cld_kernel_create(&first, context, marker, false, "mark", 1));
    OK(cld_kernel_create(&second, context, marker, false, "mark", 1));
    assert_ptr_not_equal(first.handle, second.handle);
    cl_kernel released = first.handle;
    cld_kernel_release(&first);
    OK(cld_kernel_create(&first, context, marker, true, "mark", 1));
    assert_ptr_not_equal(first.handle, released);
    cld_kernel_release(&first);
    OK(cld_kernel_create(&first, context, marker, false, "mark", 1));
    assert_true(first.is_recycled && first.handle == released);
    cld_kernel_release(&first);
    cld_kernel_release(&second);
}

static bool always(void *user) {
    return true;
}

/* The marker adds the size of a literal, which is 4 in a single-precision program. */
static void a_paced_launch_runs_each_group_once_or_is_abandoned(void **state) {
    enum {
        GROUPS = 50000
    };
    static int32_t visits[GROUPS];
    cld_kernel kernel;
    cld_buffer *buffer;
    OK(cld_kernel_create(&kernel, context, marker, false, "mark", 1));
    OK(cld_buffer_create(&buffer, context, sizeof visits, visits));
    cld_call call = cld_call_begin(&kernel);
    cld_call_buffer(&call, buffer);

    const uint64_t before = current_stats().launches;
    OK(cld_call_launch_paced(&call, 5, GROUPS - 5, &(cld_pace){0}, NULL, NULL));
    assert_true(current_stats().launches > before + 1);
    OK(cld_call_launch_paced(&call, 5, GROUPS - 5, &(cld_pace){0}, always, NULL));
    OK(cld_buffer_read(visits, buffer, 0, sizeof visits));
    for (int i = 0; i < GROUPS; i++)
        assert_int_equal(visits[i], i < 5 + context->device.info.compute_units ? 8 : 4);
    cld_buffer_release(buffer);
    cld_kernel_release(&kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(includes_are_expanded_outside_comments),
                                       TEST(a_log_that_ignores_line_directives_is_rewritten),
                                       TEST(a_source_compiles_once_for_each_precision),
                                       TEST(a_kernel_is_recycled_once_it_is_released),
                                       TEST(a_paced_launch_runs_each_group_once_or_is_abandoned)};
    return RUN(tests);
}
