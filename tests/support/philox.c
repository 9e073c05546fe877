#include "support/philox.h"

#include "runtime/launch.h"

#include <cladist/math/philox_lanes.h>

/* The counter sits in lane 5, among others that must not disturb it. */
static const char source[] =
    "#include <cladist/math/philox_lanes.h>\n"
    "kernel void run(uint first_group, cld_philox_block counter, ulong key, global uint *out) {\n"
    "    const cld_philox_block scalar = cld_philox(counter, key);\n"
    "    cld_u32_lanes lanes[4];\n"
    "    for (int w = 0; w < 4; w++)\n"
    "        lanes[w] = counter.word[w] + (uint8)(3, 1, 4, 1, 5, 0, 2, 6);\n"
    "    cld_philox_lanes(lanes, key);\n"
    "    for (int w = 0; w < 4; w++) {\n"
    "        out[w] = scalar.word[w];\n"
    "        out[4 + w] = lanes[w].s5;\n"
    "    }\n"
    "}\n";

void expect_philox(cld_philox_block counter, uint64_t key, cld_philox_block answer) {
    cld_philox_block got[4] = {cld_philox(counter, key)};
    cld_u32_lanes lanes[4];
    for (int w = 0; w < 4; w++)
        lanes[w] = counter.word[w] + (cld_u32_lanes){3, 1, 4, 1, 5, 0, 2, 6};
    cld_philox_lanes(lanes, key);
    for (int w = 0; w < 4; w++)
        got[1].word[w] = lanes[w][5];

    cld_kernel kernel;
    cld_buffer *out;
    OK(cld_kernel_create(&kernel, context, source, false, "run", 1));
    OK(cld_buffer_create(&out, context, 2 * sizeof answer, NULL));
    cld_call call = cld_call_begin(&kernel);
    cld_call_value(&call, &counter, sizeof counter);
    cld_call_value(&call, &key, sizeof key);
    cld_call_buffer(&call, out);
    OK(cld_call_launch(&call, 1));
    OK(cld_buffer_read(&got[2], out, 0, out->bytes));
    cld_buffer_release(out);
    cld_kernel_release(&kernel);
    for (int form = 0; form < 4; form++)
        assert_memory_equal(&got[form], &answer, sizeof answer);
}
