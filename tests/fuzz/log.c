/* The CSV log that a started search reads back. Once continued, it must be a log again. */
#include "fuzz/fuzz.h"

#include "support/subjects.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static cld_search *search;
    if (search == NULL) {
        open_device(NULL);
        choose_subject("ga");
        search = subject_search(BOWL);
        OK(cld_search_step(search, 10));
    }
    const char *path = put_input("log.csv", data, size);
    cld_log *log;
    judge(cld_log_create(&log, path, search), path);
    if (was_accepted) {
        OK(cld_log_finish(log, search));
        cld_log_release(log);
        OK(cld_log_create(&log, path, search));
    }
    cld_log_release(log);
    return 0;
}
