/* Gives a harness the files that the arguments name. It must refuse just those called bad-*. */
#include "fuzz/fuzz.h"

static void replay(void **state) {
    const char *path = *state;
    cld_image input = read_file(path);
    LLVMFuzzerTestOneInput((const uint8_t *)input.bytes, (size_t)input.size);
    cld_image_release(&input);
    assert_int_equal(was_accepted, strstr(path, "/bad-") == NULL);
}

int main(int argc, char **argv) {
    struct CMUnitTest tests[argc];
    for (int i = 1; i < argc; i++)
        tests[i] = (struct CMUnitTest){basename(argv[i]), replay, .initial_state = argv[i]};
    return argc < 2 || _cmocka_run_group_tests("cases", tests + 1, (size_t)argc - 1, NULL, NULL);
}
