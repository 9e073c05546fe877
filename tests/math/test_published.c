/* Philox against the known answers of Random123. */
#include "support/philox.h"

enum {
    SKIPPED = 77
};

static FILE *answers;

static void matches_the_known_answers(void **state) {
    char line[256];
    int checked = 0;
    for (; fgets(line, sizeof line, answers) != NULL; checked++) {
        char *next = line + strlen("philox4x32 10");
        uint32_t w[10];
        for (int i = 0; i < 10; i++)
            w[i] = (uint32_t)strtoul(next, &next, 16);
        expect_philox((cld_philox_block){{w[0], w[1], w[2], w[3]}}, (uint64_t)w[5] << 32 | w[4],
                      (cld_philox_block){{w[6], w[7], w[8], w[9]}});
    }
    assert_int_equal(checked, 3);
}

int main(void) {
    char path[4096];
    const char *data = getenv("CLADIST_DATA");
    snprintf(path, sizeof path, "%s/rng/philox4x32_10.txt", data != NULL ? data : "");
    answers = fopen(path, "r");
    if (answers == NULL) {
        puts("skipped: CLADIST_DATA holds no rng/philox4x32_10.txt");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {TEST(matches_the_known_answers)};
    const int failures = RUN(tests);
    fclose(answers);
    return failures;
}
