/* The CSV log. It holds numbers and fixed words, and no text of the user's. */
#include <cladist/log.h>

#include "runtime/error.h"
#include "runtime/file.h"
#include "runtime/util.h"
#include "watch/markup.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static const char HEADER[] = "seconds,generation,evaluations,best,violation,generation_best,mean,"
                             "worst,feasible,rate,seed,status\n";

enum {
    GENERATION_COLUMN = 1,
    SEED_COLUMN = 10,
    COLUMNS = 12,
    LONGEST_ROW = 512
};

/* The usual interval, as a share of the time so far and at most. */
static const double INTERVAL_SHARE = 0.01;
static const double LONGEST_INTERVAL = 1;

struct cld_log {
    int file;     /* -1 until the first row */
    off_t length; /* of the whole rows that stay */
    bool needs_cut;
    double interval; /* NaN for the usual one */
    double started_at, written_at;
    bool has_row;
    cld_result latest; /* at the latest row, or where the search resumed */
    double rate;
    char path[];
};

static bool read_whole(int64_t *number, const char *cell) {
    char *end;
    *number = strtoll(cell, &end, 10);
    return end > cell && *end == '\0';
}

static bool read_row(int64_t *generation, int64_t *seed, char *line) {
    const char *cells[COLUMNS];
    int count = 0;
    while (line != NULL && count < COLUMNS)
        cells[count++] = strsep(&line, ",");
    return line == NULL && count == COLUMNS && read_whole(generation, cells[GENERATION_COLUMN]) &&
           read_whole(seed, cells[SEED_COLUMN]);
}

/* Checks that the file is a log, and measures the part that a `resumed` search keeps. */
static cld_status read_old_log(off_t *kept, FILE *in, const char *path, const cld_result *resumed) {
    char line[LONGEST_ROW];
    const size_t length = fread(line, 1, strlen(HEADER), in);
    CLD_CHECK(memcmp(line, HEADER, length) == 0, CLD_ERROR_FILE,
              "%s does not start with a log's header: remove it, or choose another file", path);
    off_t end = (off_t)length;
    /* A last line that does not end was torn by a crash. */
    for (int64_t number = 2; fgets(line, sizeof line, in) != NULL && !feof(in); number++) {
        int64_t generation;
        int64_t seed;
        end += (off_t)strlen(line);
        CLD_CHECK(strchr(line, '\n') != NULL && read_row(&generation, &seed, line), CLD_ERROR_FILE,
                  "%s:%" PRId64 ": this is not a row of a log: remove it, or choose another file",
                  path, number);
        CLD_CHECK(resumed == NULL || seed == resumed->seed, CLD_ERROR_FILE,
                  "%s is the log of another search, whose seed was %" PRId64
                  ": remove it, or choose another file",
                  path, seed);
        if (resumed != NULL && generation <= resumed->generations)
            *kept = end;
    }
    CLD_CHECK(!ferror(in), CLD_ERROR_FILE, "%s cannot be read: %s", path, strerror(errno));
    return CLD_OK;
}

static cld_status inspect(off_t *kept, const char *path, const cld_result *resumed) {
    struct stat old;
    if (stat(path, &old) != 0 || S_ISDIR(old.st_mode))
        return cld_file_probe(path);
    if (!S_ISREG(old.st_mode)) /* a terminal or a pipe */
        return access(path, W_OK) == 0 ? CLD_OK : cld_cannot_write(path);
    FILE *in = fopen(path, "r+e");
    if (in == NULL)
        return cld_cannot_write(path);
    const cld_status status = read_old_log(kept, in, path, resumed);
    fclose(in);
    return status;
}

cld_status cld_log_create(cld_log **log, const char *path, const cld_search *search) {
    CLD_CLEAR_RESULT(log);
    CLD_CHECK_GIVEN(path);
    CLD_CHECK_GIVEN(search);
    cld_log made = {.file = -1, .interval = NAN, .latest.size = sizeof made.latest, .rate = NAN};
    const bool resumes = cld_search_history_length(search) > 0;
    if (resumes)
        CLD_TRY(cld_search_get_result(&made.latest, search));
    CLD_TRY(inspect(&made.length, path, resumes ? &made.latest : NULL));
    *log = malloc(sizeof made + strlen(path) + 1);
    CLD_CHECK_ALLOCATED(*log);
    **log = made;
    memcpy((*log)->path, path, strlen(path) + 1);
    return CLD_OK;
}

void cld_log_release(cld_log *log) {
    if (log != NULL && log->file >= 0)
        close(log->file);
    free(log);
}

/* A pipe or a terminal has nothing to cut. */
static bool cut_to_length(cld_log *log) {
    log->needs_cut = ftruncate(log->file, log->length) != 0 && errno != EINVAL;
    return !log->needs_cut;
}

static cld_status append(cld_log *log, const char *text, size_t size) {
    if (log->file < 0) {
        log->file = open(log->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, DEFFILEMODE);
        log->needs_cut = true;
    }
    if (log->file < 0 || (log->needs_cut && !cut_to_length(log)))
        return cld_cannot_write(log->path);
    for (size_t done = 0; done < size;) {
        const ssize_t written = TEMP_FAILURE_RETRY(write(log->file, text + done, size - done));
        if (written < 0) {
            const cld_status status = cld_cannot_write(log->path);
            cut_to_length(log);
            return status;
        }
        done += (size_t)written;
    }
    log->length += (off_t)size;
    return CLD_OK;
}

typedef struct cell {
    char text[32];
} cell;

/* With the digits that it takes to read back the same number. NaN is an empty cell. */
static cell exact(double number) {
    cell made = {""};
    for (int digits = 15; digits <= 17 && !isnan(number); digits++) {
        snprintf(made.text, sizeof made.text, "%.*g", digits, number + 0.0);
        if (strtod(made.text, NULL) == number)
            break;
    }
    return made;
}

static cld_status write_row(cld_log *log, const cld_search *search, const cld_result *now,
                            const char *state) {
    cld_record record = {.size = sizeof record};
    CLD_TRY(cld_search_get_records(&record, search, cld_search_history_length(search) - 1, 1));
    if (now->evaluations > log->latest.evaluations && now->seconds > log->latest.seconds)
        log->rate = (double)(now->evaluations - log->latest.evaluations) /
                    (now->seconds - log->latest.seconds);
    char row[sizeof HEADER + LONGEST_ROW];
    locale_t callers;
    CLD_TRY(cld_enter_c_locale(&callers));
    const int size =
        snprintf(row, sizeof row,
                 "%s%.4f,%" PRId64 ",%" PRId64 ",%s,%s,%s,%s,%s,%" PRId64 ",%s,%" PRId64 ",%s\n",
                 log->length == 0 ? HEADER : "", now->seconds, now->generations, now->evaluations,
                 exact(now->value).text, exact(now->violation).text, exact(record.best).text,
                 exact(record.mean).text, exact(record.worst).text, record.feasible,
                 exact(round(log->rate * 100) / 100).text, now->seed, state);
    cld_leave_c_locale(callers);
    return append(log, row, (size_t)size);
}

static bool is_due(const cld_log *log) {
    const double now = cld_now();
    const double usual = fmin(INTERVAL_SHARE * (now - log->started_at), LONGEST_INTERVAL);
    return !log->has_row || now - log->written_at >= (isnan(log->interval) ? usual : log->interval);
}

static cld_status record_state(cld_log *log, const cld_search *search, bool is_final) {
    if (log == NULL || cld_search_history_length(search) == 0 || !(is_final || is_due(log)))
        return CLD_OK;
    cld_result now = {.size = sizeof now};
    CLD_TRY(cld_search_get_result(&now, search));
    const char *state =
        is_final && now.reason == CLD_RUNNING ? "stopped" : cld_reason_name(now.reason);
    /* The callback after the last generation may have told the end already. */
    const bool is_told = is_final && log->has_row && now.reason != CLD_RUNNING &&
                         now.reason == log->latest.reason &&
                         now.evaluations == log->latest.evaluations;
    if (now.rank != 0 || is_told)
        return CLD_OK;
    log->written_at = cld_now();
    CLD_TRY(write_row(log, search, &now, state));
    if (!log->has_row)
        log->started_at = log->written_at;
    log->has_row = true;
    log->latest = now;
    return CLD_OK;
}

cld_status cld_log_update(cld_log *log, const cld_search *search) {
    return record_state(log, search, false);
}

cld_status cld_log_finish(cld_log *log, const cld_search *search) {
    return record_state(log, search, true);
}

cld_status cld_log_set_interval(cld_log *log, double seconds) {
    CLD_CHECK(seconds >= 0, CLD_ERROR_ARGUMENT, "a log's interval cannot be %g", seconds);
    if (log != NULL)
        log->interval = seconds;
    return CLD_OK;
}
