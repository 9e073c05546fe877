/* A checkpoint, restored into a search and read by the host. No generation follows, since kernels
 * trust their state.
 *
 * Most of such a file is that state, so an input is a list of edits to a fixture, one a line. The
 * size and the checksum in the head are then made to fit.
 *
 *     tour-eax        The first line names the fixture.
 *     standing:3=0    Sets word 3 of the last section of this name, to an int64 or a double. Word
 * -1 is a section's size, and the words of "CLD" are those of the head. twice           Adds a copy
 * of all members, as a job of more ranks would have saved. cut=100         Drops so many bytes from
 * the end. open            Leaves the algorithm and all settings to the file. */
#include "fuzz/fuzz.h"

#include "evolve/checkpoint/member.h"
#include "support/subjects.h"

enum {
    WORD = sizeof(int64_t),
    CHECKSUM_AT = 12,
    SIZE_AT = 16,
    HEAD_BYTES = 24,
    MOST_BYTES = 1 << 20
};

static const char *const names[] = {"ga",    "de",    "cmaes",    "pso",      "anneal",
                                    "nsga2", "nsga3", "tour-eax", "tour-aco", "tour-ga"};

static bool load_fixture(cld_image *file, const char *name) {
    static cld_image fixtures[CLD_COUNT(names)];
    for (size_t i = 0; i < CLD_COUNT(names); i++) {
        if (strcmp(name, names[i]) != 0)
            continue;
        char path[64];
        snprintf(path, sizeof path, "tests/fixtures/checkpoint-1/%s.gz", name);
        if (fixtures[i].size == 0)
            fixtures[i] = read_file(path);
        cld_image_add(file, fixtures[i].bytes, fixtures[i].size);
        choose_subject(name);
        return true;
    }
    return false;
}

/* Where the contents of the first or the last section of this name start, or 0. */
static int64_t find(const cld_image *file, const char *name, bool last) {
    char padded[CLD_SECTION_NAME] = "";
    snprintf(padded, sizeof padded, "%s", name);
    int64_t found = 0;
    for (int64_t at = HEAD_BYTES; at + CLD_SECTION_NAME + WORD <= file->size; at += WORD)
        if (file->bytes[at] == *name && (last || found == 0) &&
            memcmp(file->bytes + at, padded, sizeof padded) == 0)
            found = at + CLD_SECTION_NAME + WORD;
    return found;
}

static void set_word(cld_image *file, const char *name, const char *index, const char *text) {
    const int64_t start = find(file, name, true);
    const int64_t at = start + WORD * cld_clamp(strtoll(index, NULL, 10), -MOST_BYTES, MOST_BYTES);
    char *end;
    const int64_t whole = strtoll(text, &end, 0);
    const double real = strtod(text, NULL);
    if ((start > 0 || strcmp(name, "CLD") == 0) && at >= 0 && at + WORD <= file->size)
        memcpy(file->bytes + at, *end == '\0' ? (const void *)&whole : &real, WORD);
}

static void double_members(cld_image *file) {
    const int64_t start = find(file, "member", false) - CLD_SECTION_NAME - WORD;
    const int64_t size = file->size - start;
    if (start > 0 && file->size < MOST_BYTES && cld_image_extend(file, size) != NULL)
        memcpy(file->bytes + start + size, file->bytes + start, (size_t)size);
}

static void leave_open(cld_search *search) {
    search->charter.is_auto = true;
    for (int i = 0; i < search->common.count; i++)
        search->common.values[i].inherited = true;
    for (int i = 0; i < search->specific.count; i++)
        search->specific.values[i].inherited = true;
}

static void edit(cld_image *file, cld_search *search, char *line) {
    char *key = strsep(&line, "=");
    const char *name = strsep(&key, ":");
    if (key != NULL && line != NULL)
        set_word(file, name, key, line);
    else if (strcmp(name, "cut") == 0 && line != NULL)
        file->size -= cld_clamp(strtoll(line, NULL, 10), 0, file->size);
    else if (strcmp(name, "twice") == 0)
        double_members(file);
    else if (strcmp(name, "open") == 0)
        leave_open(search);
}

static void seal(cld_image *file) {
    const int64_t size = file->size - HEAD_BYTES;
    const uint32_t checksum = cld_checksum(0, file->bytes + HEAD_BYTES, size);
    memcpy(file->bytes + CHECKSUM_AT, &checksum, sizeof checksum);
    memcpy(file->bytes + SIZE_AT, &size, sizeof size);
}

static void read_all(cld_search *search) {
    const cld_result result = result_of(search);
    assert_true(result.generations >= 0 && result.evaluations >= 0 && result.nan_count >= 0);
    assert_true(result.seconds >= 0 && isfinite(result.seconds));
    for (int64_t i = 0; i < cld_search_history_length(search); i++)
        assert_true(record_of(search, i).generation >= 0);
    free_snapshot(take_snapshot(search));

    /* The command and the report use a tour's cities as indices. */
    double best[SUBJECT_DIMENSION];
    if (cld_search_get_best(best, search) == CLD_OK && tested->is_tour)
        OK(cld_candidate_admit(best, search->problem.layout->space));
    int code;
    const cld_status fault = cld_search_get_fault(&code, best, search);
    assert_true(fault == CLD_OK || fault == CLD_ERROR_STATE);
    cld_image again = {0};
    cld_member_write(&again, search);
    OK(again.status);
    cld_image_release(&again);
}

static void restore_edited(cld_image *file, char *lines) {
    cld_search *search = subject_search(BOWL);
    while (lines != NULL)
        edit(file, search, strsep(&lines, "\n"));
    seal(file);
    const char *path = put_input("search.cld", file->bytes, (size_t)file->size);
    char note[16];
    judge(cld_checkpoint_read_note(note, sizeof note, NULL, path), path);
    judge(cld_search_restore(search, path), path);
    if (was_accepted)
        read_all(search);
    cld_search_release(search);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (context == NULL)
        open_device(NULL);
    needs_float64(); /* as the fixtures do */
    char *text = strndup((const char *)data, size);
    char *lines = text;
    cld_image file = {0};
    if (load_fixture(&file, strsep(&lines, "\n")))
        restore_edited(&file, lines);
    cld_image_release(&file);
    free(text);
    return check_released(NULL);
}
